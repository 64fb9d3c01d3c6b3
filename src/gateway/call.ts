import type { AnswerCache } from '../budget/entries.ts';
import type { Account } from '../budget/meter.ts';
import type { Tariff, Usage } from '../budget/prices.ts';
import type { BatchSeat } from './batches/batched-call.ts';
import type { CachePolicy } from './caches/answers.ts';
import type { Route } from './directory.ts';
import type { ModelRequest, Reply } from './protocol.ts';

export type Retry = { attempt: number; of: number; delayMs: number; reason: string };

/** Who makes a call, and where its money and its progress go. */
export type Caller = Account & {
  /** The role that it calls as. */
  agent?: string;
  /** Present where its model was chosen by tier: the prices that routing is compared with. */
  largeTariff?: Tariff;
  /** Without it, no answer is taken from a cache or put in one. */
  cache?: CachePolicy;
  promptRead?(): void;
  /** False lets it wait for a batch, which needs a `seat`. */
  urgent?: boolean;
  seat?: BatchSeat;
  text(delta: string): void;
  /** Whatever text came before is void. */
  retrying(retry: Retry): void;
};

export type Answered = Reply & { usage: Usage; cached?: AnswerCache };

/** A way to get a reply. The gateway is a stack of these, each of which may answer itself or ask the next. */
export type Call = (route: Route, request: ModelRequest, caller: Caller) => Promise<Answered>;
