import { type OpenAI, toFile } from 'openai';
import type { Response } from 'openai/resources/responses/responses';
import { type BatchApi, type BatchResult, clockMarginMs } from '../batches/batch-api.ts';
import type { Model, Reply } from '../protocol.ts';

type Fault = { code?: string | null; type?: string; message?: string };
type ResultLine = {
  custom_id: string;
  response?: { status_code: number; body: Response } | null;
  error?: Fault | null;
};

const endpoint = '/v1/responses';
/** Uploads hold prompts, so they are not left at the provider for longer than a batch can take. */
const keepUploadSeconds = 3 * 86_400;

export function openAiBatches(
  client: OpenAI,
  encode: BatchApi['encode'],
  read: (model: Model, response: Response) => Reply,
): BatchApi {
  function resultOf({ custom_id: id, response, error }: ResultLine): BatchResult {
    if (response?.status_code === 200) return { id, type: 'succeeded', read: (model) => read(model, response.body) };
    if (error?.code === 'batch_expired') return { id, type: 'expired' };
    if (error?.code === 'batch_cancelled') return { id, type: 'cancelled' };
    return errored(id, response?.body?.error ?? error, response?.status_code);
  }

  return {
    encode,

    async stage(tag, lines, signal) {
      const text = lines.map(
        ({ id, body }) => `${JSON.stringify({ custom_id: id, method: 'POST', url: endpoint, body })}\n`,
      );
      const file = await client.files.create(
        {
          file: await toFile(Buffer.from(text.join('')), `${tag}.jsonl`),
          purpose: 'batch',
          expires_after: { anchor: 'created_at', seconds: keepUploadSeconds },
        },
        { signal },
      );
      const batch = { input_file_id: file.id, endpoint, completion_window: '24h', metadata: { weft: tag } } as const;
      return async () => (await client.batches.create(batch, { signal })).id;
    },

    async find({ tag, at }, signal) {
      for await (const { id, metadata, created_at } of client.batches.list({ limit: 100 }, { signal })) {
        if (metadata?.weft === tag) return { id };
        if (at - created_at * 1000 > clockMarginMs) break;
      }
      return 'absent';
    },

    async results(id, { calls }, signal) {
      const { status, errors, output_file_id, error_file_id } = await client.batches.retrieve(id, { signal });
      if (status === 'failed') return calls.map((call) => errored(call.id, errors?.data?.[0]));
      if (status !== 'completed' && status !== 'expired' && status !== 'cancelled') return undefined;
      const files = [output_file_id, error_file_id].flatMap((file) => file ?? []);
      const texts = await Promise.all(files.map(async (file) => (await client.files.content(file, { signal })).text()));
      const results = texts
        .flatMap((text) => text.split('\n').filter(Boolean))
        .map((line) => resultOf(JSON.parse(line)));
      if (status === 'completed') return results;
      // A batch that was cut short need not list the requests that it never came to.
      const listed = new Set(results.map((result) => result.id));
      return [
        ...results,
        ...calls.filter((call) => !listed.has(call.id)).map((call) => ({ id: call.id, type: status })),
      ];
    },

    cancel: (id, signal) => client.batches.cancel(id, { signal }),
  };
}

function errored(id: string, fault: Fault | null | undefined, status = 400): BatchResult {
  const error = new Error(fault?.message ?? 'the batch failed');
  return { id, type: 'errored', error: Object.assign(error, { code: fault?.code, type: fault?.type, status }) };
}
