import type Anthropic from '@anthropic-ai/sdk';
import { type BatchApi, type BatchResult, clockMarginMs } from '../batches/batch-api.ts';
import type { Model, Reply } from '../protocol.ts';
import { ProviderError } from '../provider-error.ts';

/** An error in a batch has a type but no status. */
const statuses: Record<string, number> = {
  rate_limit_error: 429,
  api_error: 500,
  timeout_error: 504,
  overloaded_error: 529,
};

export function anthropicBatches(
  { batches }: Anthropic.Messages,
  encode: BatchApi['encode'],
  read: (model: Model, message: Anthropic.Message, prefix?: string) => Reply,
): BatchApi {
  function resultOf({ custom_id: id, result }: Anthropic.Messages.MessageBatchIndividualResponse): BatchResult {
    if (result.type === 'succeeded')
      return { id, type: 'succeeded', read: (model, prefix) => read(model, result.message, prefix) };
    if (result.type !== 'errored') return { id, type: result.type === 'expired' ? 'expired' : 'cancelled' };
    const { type, message } = result.error.error;
    return { id, type: 'errored', error: Object.assign(new Error(message), { type, status: statuses[type] ?? 400 }) };
  }

  return {
    encode,

    stage: async (_tag, lines, signal) => async () => {
      const requests = lines.map(({ id, body }) => ({
        custom_id: id,
        params: body as Anthropic.MessageCreateParamsNonStreaming,
      }));
      return (await batches.create({ requests }, { signal })).id;
    },

    // A batch has no label here. Its time and size narrow it down, and the ids in its results decide.
    async find({ tag, at, calls }, signal) {
      let undecided = false;
      for await (const batch of batches.list({ limit: 100 }, { signal })) {
        const age = at - Date.parse(batch.created_at);
        if (age > clockMarginMs) break;
        const size = Object.values(batch.request_counts).reduce((sum, amount) => sum + amount, 0);
        if (size !== calls.length || -age > 2 * clockMarginMs) continue;
        if (batch.processing_status !== 'ended') undecided = true;
        else if (!batch.results_url) throw expired();
        else
          for await (const { custom_id } of await batches.results(batch.id, {}, { signal })) {
            if (custom_id.startsWith(tag)) return { id: batch.id };
            break;
          }
      }
      return undecided ? 'undecided' : 'absent';
    },

    async results(id, { calls }, signal) {
      const { processing_status, results_url } = await batches.retrieve(id, {}, { signal });
      if (processing_status !== 'ended') return undefined;
      if (!results_url) throw expired();
      const results: BatchResult[] = [];
      for await (const line of await batches.results(id, {}, { signal })) results.push(resultOf(line));
      if (results.length < calls.length) throw new ProviderError('the results broke off before their end', 'transient');
      return results;
    },

    cancel: (id, signal) => batches.cancel(id, {}, { signal }),
  };
}

const expired = () => new ProviderError('the results are no longer kept', 'missing');
