import type { AnswerCache } from '../../budget/entries.ts';
import type { Meter } from '../../budget/meter.ts';
import { noUsage, promptTokens } from '../../budget/prices.ts';
import { digest } from '../../text/digest.ts';
import { messageOf } from '../../text/user-error.ts';
import type { Answered, Caller } from '../call.ts';
import type { Route } from '../directory.ts';
import { chargeFor } from '../metered-call.ts';
import type { ModelRequest } from '../protocol.ts';
import type { AnswerStore, StoredAnswer } from './answer-store.ts';

/** A caller's leave to answer from a cache, and to store the answer. */
export type CachePolicy = {
  /** What the receipt calls the step. */
  name: string;
  /** It wants a new answer, which takes the place of the stored one. */
  refresh?: boolean;
  accepts(answer: string): Promise<boolean>;
  /** Allows the similar cache. `wording` is the text of the request, and `fixed` is all in it that may not vary. */
  similar?: { wording: string; fixed: unknown };
};

export type CacheServices = { store: AnswerStore; meter: Meter };

/** With tools, an answer depends on what they would find now. A later turn is a correction or a conversation. */
export function policyOf({ tools, messages }: ModelRequest, { cache, seat, spender }: Caller): CachePolicy | undefined {
  if (!cache || tools.length > 0 || messages.length > 1) return undefined;
  // A call that went into a batch before a resume is paid for either way, and must be collected.
  return seat?.desk.callOf(spender.step) ? { ...cache, refresh: true } : cache;
}

/** `text` stands for the text of the request's one message. */
export function keyOf(
  { model, connection }: Route,
  { system, messages: [first], effort }: ModelRequest,
  text: unknown,
): string {
  return digest([connection.url, model.name, effort, system, first?.role === 'user' && first.images, text]);
}

/** What may be kept of a reply: nothing, unless it is new, whole and accepted. */
export async function keepable(
  { message, stop, usage, cached }: Answered,
  policy: CachePolicy,
): Promise<StoredAnswer | undefined> {
  const { text, calls } = message;
  if (cached || stop !== 'end' || calls.length > 0 || !text.trim() || !(await policy.accepts(text))) return undefined;
  return { at: Date.now(), text, input: promptTokens(usage), output: usage.output };
}

/** The answer has been paid for, so a cache that cannot be written does not fail it. */
export function keep(store: AnswerStore, key: string, answer: StoredAnswer, caller: Caller): void {
  try {
    store.write(key, answer);
  } catch (error) {
    caller.warn(`An answer could not be cached: ${messageOf(error).split(',')[0]}`);
  }
}

/** A hit goes through the meter like any call, at no cost, so that the ledger has what it saved. */
export async function serve(
  meter: Meter,
  route: Route,
  caller: Caller,
  { text, input, output }: StoredAnswer,
  cached: AnswerCache,
): Promise<Answered> {
  const avoided = chargeFor(route, { ...noUsage, input, output }, caller);
  const reservation = await meter.reserve({ model: route.model.name, costOf: () => 0, outputTokens: 0 }, caller);
  const saved = { ...avoided.saved, [cached]: avoided.usd };
  meter.settle(reservation, { ...avoided, usd: 0, usage: noUsage, saved, cached }, caller);
  caller.text(text);
  return { message: { role: 'assistant', text, calls: [] }, stop: 'end', usage: noUsage, cached };
}
