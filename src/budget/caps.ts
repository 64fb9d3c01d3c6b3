import type { Document } from '../store/document.ts';
import type { Settings } from '../store/settings.ts';
import { count, formatUsd } from '../text/amounts.ts';
import type { Counted } from './entries.ts';
import { monthOf } from './ledger.ts';

export const capNames = ['job', 'thread', 'month', 'pictures', 'clips'] as const;
export type CapName = (typeof capNames)[number];
export type Caps = Record<CapName, number>;

/** In USD, and in pieces a month. */
export const defaultCaps: Caps = { job: 5, thread: 25, month: 100, pictures: 200, clips: 20 };

export const warnAt = 0.8;

export const isCounted = (cap: CapName): cap is Counted => cap === 'pictures' || cap === 'clips';

/** Names the one thread or month for which a cap was raised. */
function raisedKey(cap: CapName, thread: string | undefined): string {
  return cap === 'thread' ? `thread ${thread}` : `${cap} ${monthOf(Date.now())}`;
}

/** The caps in force. A run has a job cap of its own, which starts as the one here. */
export function capsOf({ budget, raised }: Settings, thread?: string): Caps {
  return Object.fromEntries(
    capNames.map((cap) => [cap, raised[raisedKey(cap, thread)] ?? budget?.[cap] ?? defaultCaps[cap]]),
  ) as Caps;
}

/** Raises a cap for this thread or this month only. */
export function raiseCap(
  settings: Document<Settings>,
  cap: Exclude<CapName, 'job'>,
  amount: number,
  thread?: string,
): Promise<void> {
  return settings.update(({ raised }) => {
    raised[raisedKey(cap, thread)] = amount;
  });
}

/** Sets a cap from now on, for the threads and months that had it raised too. */
export function setCap(settings: Document<Settings>, cap: CapName, amount: number): Promise<void> {
  return settings.update((data) => {
    data.budget = { ...data.budget, [cap]: amount };
    for (const key of Object.keys(data.raised)) if (key.startsWith(`${cap} `)) delete data.raised[key];
  });
}

export const formatAmount = (cap: CapName, amount: number): string =>
  isCounted(cap) ? count(Math.round(amount), cap.slice(0, -1)) : formatUsd(amount);

/** As in "this job's budget". `ofJob` is what to call that one, for work that the user does not know as a job. */
export const capPhrase = (cap: CapName, ofJob?: string): string =>
  (cap === 'job' && ofJob) || (isCounted(cap) ? "this month's limit" : `this ${cap}'s budget`);
