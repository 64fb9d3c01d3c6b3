import type { Entry } from '../agent/history.ts';
import { type Receipt, receiptOf } from '../engine/receipt.ts';
import type { RunState } from '../engine/run-state.ts';
import { isTurn } from '../engine/run-store.ts';
import { ownWorld } from '../store/worlds.ts';
import { attachedAt } from '../text/attached.ts';
import { findMention, mentionsIn } from './attachments.ts';
import { type Thread, worldOf } from './thread.ts';

/** Something that the user asked for in a thread, and that was answered. */
export type Request = {
  run: string;
  at: number;
  typed: string;
  /** With what was pasted or piped in, and without what was attached. Of a workflow, its job. */
  text: string;
  /** The paths that it attached. */
  files: string[];
  /** Those that the answer called, and was allowed to. */
  tools: string[];
  world: string;
  receipt: Receipt;
};

/** Oldest first. */
export function requestsIn(thread: Thread): Request[] {
  const { events } = thread;
  const ends = new Map<string, { entries: Entry[]; receipt: Receipt }>();
  for (const event of events) {
    if (event.type !== 'ended') continue;
    const entries = [...(ends.get(event.run)?.entries ?? []), ...event.entries];
    ends.set(event.run, { entries, receipt: event.receipt });
  }
  return events.flatMap((event) => {
    const end = event.type === 'started' && ends.get(event.run);
    if (!end) return [];
    const { run, at, said: typed } = event;
    const { entries, receipt } = end;
    if (!isAnswered(receipt)) return [];
    const asked = entries.find((entry) => entry.role === 'user' && !entry.aside);
    // A compaction is a turn that nobody asked anything in.
    if (isTurn(run) && !asked) return [];
    const whole = isTurn(run) ? (asked?.text ?? '') : (receipt.inputs.job ?? '');
    const files = mentionsIn(typed).flatMap((spellings) => spellings.find((name) => isAttached(name)) ?? []);
    function isAttached(name: string): boolean {
      return attachedAt(whole, name) >= 0 || findMention([name], receipt.workspace) !== undefined;
    }
    const cuts = files.map((name) => attachedAt(whole, name)).filter((index) => index >= 0);
    const tools = entries.flatMap((entry) => (entry.role === 'tool' && !entry.refused ? entry.name : []));
    const text = whole.slice(0, Math.min(whole.length, ...cuts));
    return {
      run,
      at,
      typed,
      text,
      files: [...new Set(files)],
      tools: [...new Set(tools)],
      world: worldOf(thread),
      receipt,
    };
  });
}

const isAnswered = ({ status }: Receipt) => status === 'done' || status === 'partial';

/** For a run that was started in no thread. */
export function requestsOfRun(state: RunState): Request[] {
  const { id: run, at, inputs, world = ownWorld } = state.header;
  const [receipt, text] = [receiptOf(state), inputs.job ?? ''];
  return isAnswered(receipt) ? [{ run, at, typed: text, text, files: [], tools: [], world, receipt }] : [];
}

const opensAsReply =
  /^(and|but|so|now|also|then|ok(ay)?|yes|no|thanks|great|good|instead|actually|again|same|more|shorter|longer|continue|go on|(what|how) about)\b/i;
const pointsBack =
  /\b(the above|as before|the same for|(previous|last|your) (answer|reply|version|draft)|the (first|second|third|last|other) ones?|you (just )?(said|wrote|gave|found|suggested))\b/i;
const hasEarlyPronoun =
  /^(\S+\s+){0,3}(it|them|those|(that|this|these)(?=\s*($|[.,?!]|(to|in|into|as|for|with|a|more)\b)))\b/i;

/** A guess from the wording, in English. The user is told what was made of it, and can overrule it. */
export const isFollowUp = ({ text, typed, files }: Request): boolean =>
  opensAsReply.test(text) ||
  pointsBack.test(typed) ||
  (text === typed && files.length === 0 && hasEarlyPronoun.test(text));
