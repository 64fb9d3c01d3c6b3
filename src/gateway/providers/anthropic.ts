import type Anthropic from '@anthropic-ai/sdk';
import { BaseAnthropic } from '@anthropic-ai/sdk/client';
import { Messages } from '@anthropic-ai/sdk/resources/messages';
import { Models } from '@anthropic-ai/sdk/resources/models';
import type { Usage } from '../../budget/prices.ts';
import type { Connection } from '../connections.ts';
import {
  efforts,
  type Model,
  type ModelRequest,
  type ModelTraits,
  type Provider,
  parseArguments,
  type Reply,
  reconcileEffort,
  type StopReason,
} from '../protocol.ts';
import { classify, endedEarly } from '../provider-error.ts';
import { asJson, type Fetch } from '../transport.ts';
import { anthropicBatches } from './anthropic-batches.ts';
import { toAnthropicPrompt } from './anthropic-prompt.ts';
import { anthropicSearch } from './anthropic-search.ts';
import { anthropicUsage } from './reported-usage.ts';

const stops: Record<Anthropic.StopReason, StopReason> = {
  end_turn: 'end',
  stop_sequence: 'end',
  tool_use: 'end',
  max_tokens: 'length',
  pause_turn: 'pause',
  refusal: 'refusal',
  model_context_window_exceeded: 'overflow',
  schema_enforcement_failed: 'unusable',
};

export function createProvider(connection: Connection, fetch: Fetch): Provider {
  // The gateway retries, so that each attempt is metered and shown.
  const client = new BaseAnthropic({
    apiKey: connection.key,
    authToken: null,
    baseURL: connection.url,
    maxRetries: 0,
    openTelemetry: false,
    fetch,
  });
  // The whole client has hundreds of resources, which a start would have to load.
  const messages = new Messages(client);
  const models = new Models(client);
  return {
    list: async (signal) => (await models.list({ limit: 100 }, { signal })).data.map((model) => model.id),

    search: anthropicSearch(messages),

    batches: anthropicBatches(messages, toBody, (model, message, prefix) => ({
      ...toReply(model, prefix, message.content, message),
      usage: anthropicUsage(undefined, message.usage),
    })),

    async describe(id, signal) {
      try {
        return traitsOf(id, await models.retrieve(id, {}, { signal }));
      } catch (error) {
        // Proxies often serve messages alone; if the model really is missing, the call itself will say so.
        if (signal.aborted || classify(error).fault === 'key') throw error;
        return traitsOf(id);
      }
    },

    async complete(model, request, listener) {
      const { body, prefix } = toBody(model, request);
      const streamed = { ...body, stream: true } as const;
      const beta = body.speed ? { 'anthropic-beta': 'fast-mode-2026-02-01' } : undefined;
      const stream = await messages.create(streamed, { signal: listener.signal, ...asJson(streamed, beta) });

      const blocks: Anthropic.ContentBlock[] = [];
      const json: string[] = [];
      let usage: Usage | undefined;
      let ending: Anthropic.RawMessageDeltaEvent.Delta | undefined;
      let finished = false;
      for await (const event of stream) {
        listener.progress();
        if (event.type === 'message_start') listener.promptRead();
        if (event.type === 'message_start' || event.type === 'message_delta') {
          usage = anthropicUsage(usage, event.type === 'message_start' ? event.message.usage : event.usage);
          if (usage) listener.usage(usage);
          if (event.type === 'message_delta') ending = event.delta;
        } else if (event.type === 'content_block_start') blocks[event.index] = event.content_block;
        else if (event.type === 'message_stop') finished = true;
        else if (event.type === 'content_block_delta') {
          const { delta, index } = event;
          const block = blocks[index];
          if (delta.type === 'text_delta' && block?.type === 'text') {
            block.text += delta.text;
            listener.text(delta.text);
          } else if (delta.type === 'thinking_delta' && block?.type === 'thinking') {
            block.thinking += delta.thinking;
            listener.progress(delta.thinking);
          } else if (delta.type === 'signature_delta' && block?.type === 'thinking') block.signature = delta.signature;
          else if (delta.type === 'input_json_delta') {
            json[index] = (json[index] ?? '') + delta.partial_json;
            listener.progress(delta.partial_json);
          }
        }
      }
      // The SDK's raw stream ends without an error on an abort or an early end of file.
      if (!finished || !ending?.stop_reason) throw endedEarly();
      return { ...toReply(model, prefix, blocks, ending, json), usage };
    },
  };
}

function toBody(model: Model, request: ModelRequest) {
  const { prefix, ...prompt } = toAnthropicPrompt(model, request);
  const effort = reconcileEffort(request.effort ?? 'medium', model.efforts);
  const body: Anthropic.MessageCreateParamsNonStreaming = {
    model: model.id,
    max_tokens: request.maxOutputTokens,
    ...prompt,
    ...(model.thinking && { thinking: { type: 'adaptive', display: 'summarized' } }),
    ...(effort && { output_config: { effort } }),
    ...(request.fast && model.fast && { speed: 'fast' }),
  };
  return { body, prefix };
}

/** `json` holds the arguments of the calls that were streamed, by the index of their block. */
function toReply(
  model: Model,
  prefix: string | undefined,
  blocks: Anthropic.ContentBlock[],
  ending: Pick<Anthropic.Message, 'stop_reason' | 'stop_details'>,
  json: string[] = [],
): Reply {
  const message: Reply['message'] = { role: 'assistant', text: '', calls: [] };
  const items: unknown[] = [];
  for (const [index, block] of blocks.entries()) {
    if (block?.type === 'text') {
      message.text += block.text;
      if (block.text.trim()) items.push({ type: 'text', text: block.text });
    } else if (block?.type === 'tool_use') {
      // Under any other stop reason the arguments may be cut off, however whole they look.
      if (ending.stop_reason !== 'tool_use') continue;
      const args = parseArguments(json[index] || JSON.stringify(block.input));
      message.calls.push({ id: block.id, name: block.name, args });
      items.push({ type: 'tool_use', id: block.id, name: block.name, input: args ?? {} });
    } else if (block) items.push(block);
  }
  // A reply that was cut off may end in thinking that was never signed.
  if (ending.stop_reason !== 'max_tokens') message.replay = { model: model.name, items, prefix };
  return {
    message,
    stop: (ending.stop_reason && stops[ending.stop_reason]) ?? 'unusable',
    detail: ending.stop_details?.explanation ?? undefined,
  };
}

function traitsOf(id: string, info?: Partial<Anthropic.ModelInfo>): ModelTraits {
  const capabilities = info?.capabilities;
  const adaptive = /^claude-[a-z]+-([5-9]|4-[6-9](?!\d))/.test(id);
  const assumed = (effort: string) => adaptive && !(effort === 'xhigh' && id.includes('-4-6'));
  return {
    window: info?.max_input_tokens ?? (adaptive ? 1_000_000 : 200_000),
    maxOutputTokens: info?.max_tokens ?? (adaptive ? 128_000 : 8192),
    tools: true,
    vision: capabilities?.image_input?.supported ?? true,
    thinking: capabilities?.thinking?.types?.adaptive?.supported ?? adaptive,
    efforts: efforts.filter((effort) =>
      capabilities?.effort ? capabilities.effort[effort]?.supported : assumed(effort),
    ),
    fast: /^claude-(opus|fable)-[5-9]/.test(id),
    cacheMinimum: /^claude-[a-z]+-[5-9]/.test(id) ? 512 : /haiku|opus-4-[5-7]/.test(id) ? 4096 : 1024,
    billing: 'key',
    reported: Boolean(info?.max_input_tokens),
  };
}
