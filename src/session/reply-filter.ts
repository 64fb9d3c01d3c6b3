import type { Entry } from '../agent/history.ts';
import { repliesTo } from '../engine/replies.ts';
import { hidingReplies } from '../skills/privacy.ts';
import type { Home } from '../store/home.ts';
import { historyOf, type Thread, type ThreadEvent } from './thread.ts';

const isUsersOwn = (entry: Entry) => entry.role === 'user' && !entry.aside;

/**
 * For each entry, what takes the replies to the thread's runs out of its text. A reply may be repeated by the run's
 * agents, by a later turn of chat, or by the summary that has replaced both.
 */
export function replyFilter(thread: Thread, home: Home): (entry: Entry) => (text: string) => string {
  const found = thread.events.map((event) => repliesIn(event, home));
  const first = found.findIndex((replies) => replies.length > 0);
  if (first < 0) return () => (text) => text;
  const earlier = new Set(historyOf(thread, first));
  const hide = hidingReplies(found.flat(), thread.events.flatMap(typedIn).join('\n'));
  return (entry) => (earlier.has(entry) || isUsersOwn(entry) ? (text) => text : hide);
}

function repliesIn(event: ThreadEvent, home: Home): string[] {
  if (event.type !== 'ended') return [];
  // An older thread has only the mark, and the replies are in the run's journal.
  return event.entries.flatMap((entry) =>
    entry.role === 'user' && entry.replied ? (entry.replied.replies ?? repliesTo(home, event.run)) : [],
  );
}

/** What the user has said openly in the thread is theirs to pass on, though a reply had the same words. */
function typedIn(event: ThreadEvent): string[] {
  if (event.type === 'started') return [event.said];
  return event.type === 'ended' ? Object.values(event.receipt.inputs) : [];
}
