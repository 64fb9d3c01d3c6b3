import type {
  ChatCompletionChunk,
  ChatCompletionCreateParamsStreaming,
  ChatCompletionMessageParam,
} from 'openai/resources/chat/completions';
import type { Usage } from '../../budget/prices.ts';
import { type Connection, isLoopback } from '../connections.ts';
import {
  argumentText,
  dataUrl,
  type Message,
  type Model,
  type Provider,
  parseArguments,
  type StopReason,
  withOwnIds,
} from '../protocol.ts';
import { endedEarly, ProviderError } from '../provider-error.ts';
import { asJson, type Fetch } from '../transport.ts';
import { embedWith, listModels, openAiClient } from './openai-client.ts';
import { splitUsage } from './reported-usage.ts';

type Delta = ChatCompletionChunk.Choice.Delta & {
  reasoning_content?: string;
  reasoning?: string;
  reasoning_details?: unknown[];
};
type Counts = Partial<NonNullable<ChatCompletionChunk['usage']>> & { cost?: unknown };
type PartialCall = { id?: string; index?: number; name: string; json: string };

const stops: Record<string, StopReason> = { length: 'length', content_filter: 'refusal' };

/** Any server that speaks Chat Completions. Few follow it exactly, so little is taken for granted. */
export function createProvider(connection: Connection, fetch: Fetch): Provider {
  const client = openAiClient(connection, fetch);
  return {
    list: async (signal) => (await listModels(client, signal)).filter((id) => !/embed/i.test(id)),
    embed: embedWith(client),

    async describe() {
      const window = connection.window ?? 128_000;
      const billing = isLoopback(connection.url) ? 'local' : 'key';
      return {
        window,
        maxOutputTokens: Math.floor(window / 4),
        tools: true,
        vision: true,
        thinking: false,
        efforts: [],
        billing,
      };
    },

    async complete(model, request, listener) {
      const tools = request.tools.map((tool) => ({ type: 'function' as const, function: tool }));
      const body: ChatCompletionCreateParamsStreaming = {
        model: model.id,
        messages: [
          { role: 'system', content: request.system },
          ...request.messages.map((message) => toChat(message, model)),
        ],
        ...(tools.length > 0 && { tools }),
        max_tokens: request.maxOutputTokens,
        stream: true,
        stream_options: { include_usage: true },
      };
      const stream = await client.chat.completions.create(body, { signal: listener.signal, ...asJson(body) });

      const calls: PartialCall[] = [];
      const reasoning: unknown[] = [];
      let [raw, shown, refusal] = ['', '', ''];
      let usd: number | undefined;
      let finish: string | undefined;
      let usage: Usage | undefined;
      for await (const chunk of stream) {
        const choice = chunk.choices?.[0];
        const delta: Delta = choice?.delta ?? {};
        listener.progress(delta.reasoning_content ?? delta.reasoning);
        const counts: Counts = chunk.usage ?? {};
        usage = splitUsage(counts.prompt_tokens, counts.completion_tokens, counts.prompt_tokens_details) ?? usage;
        if (usage) listener.usage(usage);
        if (typeof counts.cost === 'number' && counts.cost > 0) usd = counts.cost;
        refusal += delta.refusal ?? '';
        if (delta.content) {
          raw += delta.content;
          const fresh = shown ? delta.content : afterThinking(raw);
          shown += fresh;
          if (fresh) listener.text(fresh);
          else listener.progress(delta.content);
        }
        for (const part of delta.tool_calls ?? []) {
          addCallPart(calls, part);
          listener.progress(argumentText(part.function?.arguments));
        }
        reasoning.push(...(delta.reasoning_details ?? []));
        finish = choice?.finish_reason ?? finish;
      }
      if (!finish) throw endedEarly();
      if (finish === 'error') throw new ProviderError('the server failed in the middle of the reply', 'transient');

      // Some servers say "stop" beside tool calls, so the calls decide.
      const stop = refusal ? 'refusal' : (stops[finish] ?? 'end');
      const whole = stop === 'end' ? calls.filter((call, index) => !isEcho(call, calls[index - 1])) : [];
      const message = {
        role: 'assistant' as const,
        text: shown,
        calls: withOwnIds(
          whole.map(({ id, name, json }) => ({ id, name, args: parseArguments(json) })),
          request,
        ),
        ...(reasoning.length > 0 && { replay: { model: model.name, items: reasoning } }),
      };
      return { message, stop, detail: refusal || undefined, usage, usd };
    },
  };
}

/** The text after a leading <think> block; nothing while that block is, or may be, still open. */
function afterThinking(text: string): string {
  const start = text.trimStart();
  if ('<think>'.startsWith(start)) return '';
  if (!start.startsWith('<think>')) return text;
  const end = start.indexOf('</think>');
  return end === -1 ? '' : start.slice(end + '</think>'.length).trimStart();
}

/** Indexes and ids may each be missing, the same for every call, or new in every part. Only a name begins a call. */
function addCallPart(calls: PartialCall[], part: Partial<ChatCompletionChunk.Choice.Delta.ToolCall>): void {
  const name = part.function?.name ?? '';
  let call = calls.findLast((each) => part.index == null || each.index === part.index);
  if (!call || (name && call.name && isOver(call, name, part.id))) {
    call = { index: part.index, name: '', json: '' };
    calls.push(call);
  }
  call.id ||= part.id;
  call.name ||= name;
  call.json += argumentText(part.function?.arguments);
}

function isOver(call: PartialCall, nextName: string, nextId?: string): boolean {
  const whole = call.json.trim() && parseArguments(call.json);
  return Boolean(whole || nextName !== call.name || (nextId && call.id && nextId !== call.id));
}

/** A server that names the call in every part may close it with a part that holds nothing else. */
const isEcho = (call: PartialCall, before?: PartialCall) =>
  !call.json && call.name === before?.name && call.id === before.id && call.index === before.index;

function toChat(message: Message, model: Model): ChatCompletionMessageParam {
  if (message.role === 'tool') return { role: 'tool', tool_call_id: message.callId, content: message.text };
  if (message.role === 'user') {
    const images = (message.images ?? []).map((image) => ({
      type: 'image_url' as const,
      image_url: { url: dataUrl(image) },
    }));
    return {
      role: 'user',
      content: images.length > 0 ? [{ type: 'text', text: message.text }, ...images] : message.text,
    };
  }
  const calls = message.calls.map(({ id, name, args }) => ({
    id,
    type: 'function' as const,
    function: { name, arguments: JSON.stringify(args ?? {}) },
  }));
  return {
    role: 'assistant',
    content: message.text,
    ...(calls.length > 0 && { tool_calls: calls }),
    ...(message.replay?.model === model.name && { reasoning_details: message.replay.items }),
  };
}
