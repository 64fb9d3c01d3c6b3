import type { Home } from '../store/home.ts';
import { readRunJournal } from './run-store.ts';

/** What the user replied to a run's questions, and to those of the runs whose results it may have reused. */
export function repliesTo(home: Home, id: string): string[] {
  const journal = readRunJournal(home, id);
  if (!journal) return [];
  const replies = journal.header.previous ? repliesTo(home, journal.header.previous) : [];
  /** By wait, the answers that are Weft's own words: what to do with a draft. */
  const questions = new Map<string, string[]>();
  for (const event of journal.events) {
    if (event.type === 'wait.opened' && event.request.kind === 'question')
      questions.set(event.id, (event.request.draft && event.request.choices) ?? []);
    if (event.type !== 'wait.settled' || event.answer.type !== 'answer') continue;
    if (questions.get(event.id)?.includes(event.answer.text) === false) replies.push(event.answer.text);
  }
  return replies;
}
