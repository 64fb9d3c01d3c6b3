import { worstCase } from '../../budget/prices.ts';
import type { Route } from '../directory.ts';
import { promptOverheadTokens } from '../prompt-bound.ts';
import type { OwnQuote } from '../protocol.ts';
import type { Reading } from './dialect.ts';

/** For a client that sets no output limit. */
const defaultOutputTokens = 32_000;
/** Only Anthropic reports a model's window. No other model takes more than this. */
const widestWindow = 1_050_000;
/** What one web search is taken to add to the prompt. No provider states a limit. */
const searchTokens = 40_000;

/** The most that a client's request can cost. `held` is the size of the reply that it goes on from, where known. */
export function quoteReading(
  { model, tariff, connection }: Route,
  reading: Reading,
  bytes: number,
  held?: number,
): OwnQuote & { unseen?: string } {
  const { terms, choices = 1, limit = Math.min(model.maxOutputTokens, defaultOutputTokens) } = reading;
  const unseen =
    reading.unseen ?? (reading.after && held === undefined ? 'a reply that the provider holds' : undefined);
  const window = connection.protocol === 'anthropic' ? model.window : Math.max(model.window, widestWindow);
  const seen = promptOverheadTokens + bytes + reading.extraTokens + (held ?? 0);
  const promptTokens = unseen ? Math.max(seen, window) : seen;
  const searches = terms.searches ?? 0;
  // After each search the model reads everything again, with the results and what it has written so far.
  const readOverAll = (output: number) =>
    promptTokens * (searches + 1) + searches * (output + (searchTokens * (searches + 1)) / 2);
  return {
    promptTokens,
    outputTokens: limit * choices,
    costOf: (output) => worstCase(tariff, readOverAll(output), output, terms),
    fixed: reading.fixed || choices > 1,
    unseen,
  };
}
