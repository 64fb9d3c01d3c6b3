import { toResponseInputItems } from 'openai/lib/responses/ResponseInputItems';
import type {
  Response,
  ResponseCreateParamsNonStreaming,
  ResponseInputItem,
  ResponseOutputItem,
} from 'openai/resources/responses/responses';
import { mayGoOn, sharedPrefix } from '../caches/prefix.ts';
import type { Connection } from '../connections.ts';
import {
  dataUrl,
  type Message,
  type Model,
  type ModelRequest,
  type Provider,
  parseArguments,
  type Reply,
  reconcileEffort,
} from '../protocol.ts';
import { endedEarly } from '../provider-error.ts';
import { asJson, type Fetch } from '../transport.ts';
import { openAiBatches } from './openai-batches.ts';
import { embedWith, listModels, openAiClient } from './openai-client.ts';
import { openAiSearch } from './openai-search.ts';
import { responseUsage } from './reported-usage.ts';

/** These charge for a cache write, and by themselves write only the whole prompt. Older ones keep any prefix for free. */
const takesBreakpoints = ({ id }: Model) => /^gpt-(5\.[6-9]|[6-9])/.test(id);

export function createProvider(connection: Connection, fetch: Fetch): Provider {
  const client = openAiClient(connection, fetch);
  return {
    list: (signal) => listModels(client, signal),
    embed: embedWith(client),
    search: openAiSearch(client),

    batches: openAiBatches(
      client,
      (model, request) => ({ body: { ...toBody(model, request), service_tier: undefined } }),
      (model, response) => toReply(model, response, response.output ?? []),
    ),

    async describe(id) {
      const reasons = /^(gpt-[5-9]|o\d)/.test(id) && !id.includes('-chat');
      const highest = /^gpt-[6-9]/.test(id) ? (['xhigh'] as const) : [];
      return {
        window: reasons ? 272_000 : 128_000,
        maxOutputTokens: reasons ? 100_000 : 16_384,
        tools: true,
        vision: true,
        thinking: reasons,
        efforts: reasons ? ['low', 'medium', 'high', ...highest] : [],
        fast: true,
        cacheMinimum: 1024,
        billing: 'key',
      };
    },

    async complete(model, request, listener) {
      const body = { ...toBody(model, request), stream: true } as const;
      const stream = await client.responses.create(body, { signal: listener.signal, ...asJson(body) });

      const items: ResponseOutputItem[] = [];
      let response: Response | undefined;
      for await (const event of stream) {
        if (event.type === 'response.output_text.delta') listener.text(event.delta);
        else listener.progress('delta' in event ? event.delta : undefined);
        if (event.type === 'response.output_item.added') listener.promptRead();
        // Only the finished item holds the whole of its encrypted reasoning.
        if (event.type === 'response.output_item.done') items.push(event.item);
        else if (event.type === 'error') throw Object.assign(new Error(event.message), { code: event.code });
        else if (
          event.type === 'response.completed' ||
          event.type === 'response.incomplete' ||
          event.type === 'response.failed'
        ) {
          response = event.response;
          const { error } = response;
          const usage = responseUsage(response);
          if (usage) listener.usage(usage);
          if (event.type === 'response.failed')
            throw Object.assign(new Error(error?.message ?? 'the response failed'), { code: error?.code });
          if (event.type === 'response.incomplete') response.status = 'incomplete';
        }
      }
      if (!response) throw endedEarly();
      return toReply(model, response, items.length > 0 ? items : (response.output ?? []));
    },
  };
}

function toBody(model: Model, request: ModelRequest): ResponseCreateParamsNonStreaming {
  const effort = reconcileEffort(request.effort ?? 'medium', model.efforts);
  const tools = request.tools.map((tool) => ({ type: 'function' as const, ...tool, strict: false }));
  const cut = (takesBreakpoints(model) && sharedPrefix(model, request)?.text.length) || 0;
  return {
    model: model.id,
    instructions: request.system,
    input: request.messages.flatMap((message, index) => toItems(message, model, index === 0 ? cut : 0)),
    ...(tools.length > 0 && { tools }),
    ...(effort && { reasoning: { effort: effort as 'high' }, include: ['reasoning.encrypted_content'] }),
    max_output_tokens: request.maxOutputTokens,
    // Left out, it follows the project's setting, which may be a dearer tier than was reserved for.
    service_tier: request.fast ? 'priority' : 'default',
    ...(takesBreakpoints(model) && !mayGoOn(request) && { prompt_cache_options: { mode: 'explicit' as const } }),
    store: false,
  };
}

function toReply(model: Model, response: Response, items: ResponseOutputItem[]): Reply {
  const parts = items.flatMap((item) => (item.type === 'message' ? item.content : []));
  const text = parts.map((part) => (part.type === 'output_text' ? part.text : '')).join('');
  const refusal = parts.find((part) => part.type === 'refusal')?.refusal;
  const usage = responseUsage(response);
  if (response.status === 'incomplete' || response.status === 'failed' || refusal) {
    const reason = response.incomplete_details?.reason;
    const refused = refusal || reason === 'content_filter';
    return {
      message: { role: 'assistant', text, calls: [] },
      stop: refused ? 'refusal' : reason === 'max_output_tokens' ? 'length' : 'unusable',
      detail: refusal,
      usage,
    };
  }
  const calls = items.flatMap((item) =>
    item.type === 'function_call' ? [{ id: item.call_id, name: item.name, args: parseArguments(item.arguments) }] : [],
  );
  const replay = { model: model.name, items: toResponseInputItems(items) };
  return { message: { role: 'assistant', text, calls, replay }, stop: 'end', usage };
}

/** Where `cut` is above 0, the text up to there gets a cache breakpoint. */
function toItems(message: Message, model: Model, cut: number): ResponseInputItem[] {
  if (message.role === 'tool') return [{ type: 'function_call_output', call_id: message.callId, output: message.text }];
  if (message.role === 'user') {
    const images = (message.images ?? []).map((image) => ({
      type: 'input_image' as const,
      image_url: dataUrl(image),
      detail: 'auto' as const,
    }));
    const [shared, own] = [message.text.slice(0, cut), message.text.slice(cut)];
    const part = (text: string) => ({ type: 'input_text' as const, text });
    if (!shared || !own) return [{ role: 'user', content: [part(message.text), ...images] }];
    const marked = { ...part(shared), prompt_cache_breakpoint: { mode: 'explicit' as const } };
    return [{ role: 'user', content: [...images, marked, part(own)] }];
  }
  if (message.replay?.model === model.name) return message.replay.items as ResponseInputItem[];
  const calls = message.calls.map(
    ({ id, name, args }): ResponseInputItem => ({
      type: 'function_call',
      call_id: id,
      name,
      arguments: JSON.stringify(args ?? {}),
    }),
  );
  return message.text ? [{ role: 'assistant', content: message.text }, ...calls] : calls;
}
