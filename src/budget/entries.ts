import type { ProcessMark } from '../store/process-mark.ts';
import type { Usage } from './prices.ts';

export const ledgerVersion = 1;

/** Who pays: a key, a subscription, or nobody. */
export type Billing = 'key' | 'plan' | 'local';

export const levers = ['prefix', 'exact', 'similar', 'routing', 'batch'] as const;
export type Lever = (typeof levers)[number];

/** The caches that give a whole answer. */
export type AnswerCache = 'exact' | 'similar';

/** What is counted by the piece as well as by its price. */
export type Counted = 'pictures' | 'clips';

export type Spender = { run: string; step: string; thread?: string };

export type Charge = {
  model: string;
  billing: Billing;
  usd: number;
  usage: Usage;
  /** The role that made the call. */
  agent?: string;
  /** The provider reported no usage, as when a stream breaks off, so `usd` is an estimate. */
  estimated?: boolean;
  /** With an estimate: the most that it can have cost, which is what counts against the caps. */
  atMostUsd?: number;
  /** No call was made: this cache gave the answer. */
  cached?: AnswerCache;
  saved?: Partial<Record<Lever, number>>;
};

/** One with no `owner`, such as a batch, outlives its process and is settled by whoever takes the work up. */
export type Reserved = {
  type: 'reserved';
  id: string;
  at: number;
  model: string;
  usd: number;
  owner?: ProcessMark;
  detached?: string;
  counts?: Counted;
} & Spender;

export type LedgerEntry =
  | { type: 'ledger'; version: number }
  | Reserved
  | ({ type: 'settled'; id: string; at: number } & Charge)
  /** The call was never made. */
  | { type: 'released'; id: string };
