import { type ChatRequest, type ModelResponse, Ollama, type Message as OllamaMessage, type Tool } from 'ollama/browser';
import { noUsage } from '../../budget/prices.ts';
import { estimateTokens } from '../../text/amounts.ts';
import type { Connection } from '../connections.ts';
import {
  argumentText,
  type Message,
  type Model,
  type ModelRequest,
  type Provider,
  parseArguments,
  type Reply,
  reconcileEffort,
  type StreamListener,
  type ToolCall,
  withOwnIds,
} from '../protocol.ts';
import { classify, endedEarly } from '../provider-error.ts';
import type { Fetch } from '../transport.ts';

const smallestWindow = 8192;

const embeds = ({ name, details }: ModelResponse) => /embed|bert|minilm/i.test(`${name} ${details?.family}`);

/** The client reads a body only as a web stream, where the other SDKs take whatever can be iterated. */
function withWebStream(response: Response): Response {
  const body = { getReader: () => ReadableStream.from(response.body ?? []).getReader() };
  return { ok: true, json: () => response.json(), body } as Response;
}

export function createProvider(connection: Connection, fetch: Fetch): Provider {
  /** Changing the window reloads the model, so for each model it only grows, and by doubling. */
  const windows = new Map<string, number>();

  function clientFor(signal: AbortSignal): Ollama {
    return new Ollama({
      host: connection.url,
      headers: connection.key ? { Authorization: `Bearer ${connection.key}` } : undefined,
      // The client takes no signal, drops the headers of an error and prints to the console on one that is not JSON.
      async fetch(url, init) {
        const response = await fetch(url, { ...init, signal });
        if (response.ok) return withWebStream(response);
        const body = await response.text();
        const message = String(parseArguments(body)?.error ?? (body || response.statusText));
        throw Object.assign(new Error(message), { status: response.status, headers: response.headers });
      },
    });
  }

  return {
    async list(signal) {
      const client = clientFor(signal);
      const { models } = await client.list();
      const chatModels = models.filter((model) => !embeds(model));
      const ranked = await Promise.all(
        chatModels.map(async ({ name, size }) => {
          const shown = await client.show({ model: name }).catch(() => undefined);
          // Staying on the machine counts most, then using tools, then size.
          const rank = (shown && 'remote_host' in shown ? 0 : 2) + (shown?.capabilities?.includes('tools') ? 1 : 0);
          return { name, size, rank };
        }),
      );
      return ranked.sort((one, other) => other.rank - one.rank || other.size - one.size).map(({ name }) => name);
    },

    async listEmbedders(signal) {
      const { models } = await clientFor(signal).list();
      return models.filter((model) => embeds(model) && !('remote_host' in model)).map(({ name }) => name);
    },

    async embed(model, input, signal) {
      // By default it drops the end of a long text, and with it whatever tells two texts apart.
      const { embeddings, prompt_eval_count } = await clientFor(signal).embed({ model, input, truncate: false });
      return { vectors: embeddings, tokens: prompt_eval_count };
    },

    async describe(id, signal) {
      const shown = await clientFor(signal).show({ model: id });
      const length = Object.entries(shown.model_info ?? {}).find(([key]) => key.endsWith('.context_length'))?.[1];
      const window = typeof length === 'number' ? length : 131_072;
      const can = (capability: string) => shown.capabilities?.includes(capability);
      const remote = connection.needsKey || 'remote_host' in shown;
      return {
        window,
        maxOutputTokens: Math.min(remote ? 32_768 : 8192, Math.floor(window / 4)),
        tools: can('tools') ?? true,
        vision: can('vision') ?? false,
        thinking: can('thinking') ?? false,
        efforts: can('thinking') && id.includes('gpt-oss') ? ['low', 'medium', 'high'] : [],
        billing: remote ? 'plan' : 'local',
      };
    },

    async complete(model, request, listener) {
      const texts = request.messages.map((message) => (message.role === 'assistant' ? message : message.text));
      const needed = estimateTokens(JSON.stringify([request.system, request.tools, texts])) + request.maxOutputTokens;
      let window = Math.max(windows.get(model.id) ?? smallestWindow, 2 ** Math.ceil(Math.log2(needed)));
      for (; ; window *= 2) {
        window = Math.min(window, model.window);
        windows.set(model.id, window);
        try {
          return await chat(clientFor(listener.signal), model, request, window, listener);
        } catch (error) {
          // The estimate runs low on digits and rare scripts.
          if (window === model.window || classify(error).fault !== 'overflow') throw error;
        }
      }
    },
  };
}

async function chat(
  client: Ollama,
  model: Model,
  request: ModelRequest,
  window: number,
  listener: StreamListener,
): Promise<Reply> {
  const level = reconcileEffort(request.effort ?? 'medium', model.efforts) as ChatRequest['think'];
  const body = {
    model: model.id,
    messages: [
      { role: 'system', content: request.system },
      ...request.messages.map((message) => toOllama(message, model)),
    ],
    ...(request.tools.length > 0 && {
      tools: request.tools.map((tool): Tool => ({ type: 'function', function: tool })),
    }),
    ...(model.thinking && { think: level ?? request.effort !== 'low' }),
    options: { num_ctx: window, num_predict: request.maxOutputTokens },
    // Ollama drops the oldest messages silently once the window is full, unless told not to.
    truncate: false,
    shift: false,
    stream: true as const,
  };
  const calls: ToolCall[] = [];
  let [text, thinking] = ['', ''];
  for await (const part of await client.chat(body)) {
    listener.progress(part.message?.thinking);
    thinking += part.message?.thinking ?? '';
    text += part.message?.content ?? '';
    if (part.message?.content) listener.text(part.message.content);
    for (const call of part.message?.tool_calls ?? []) {
      const { name, arguments: args } = call.function;
      const id = 'id' in call && typeof call.id === 'string' ? call.id : '';
      calls.push({ id, name, args: parseArguments(argumentText(args)) });
    }
    if (!part.done) continue;
    const cutOff = part.done_reason === 'length';
    const replay = thinking ? { model: model.name, items: [thinking] } : undefined;
    return {
      message: { role: 'assistant', text, calls: cutOff ? [] : withOwnIds(calls, request), replay },
      stop: cutOff ? 'length' : 'end',
      usage: part.eval_count ? { ...noUsage, input: part.prompt_eval_count ?? 0, output: part.eval_count } : undefined,
    };
  }
  throw endedEarly();
}

function toOllama(message: Message, model: Model): OllamaMessage & { tool_call_id?: string } {
  if (message.role === 'tool')
    return { role: 'tool', content: message.text, tool_name: message.name, tool_call_id: message.callId };
  if (message.role === 'user')
    return { role: 'user', content: message.text, images: message.images?.map((image) => image.base64) };
  const calls = message.calls.map(({ id, name, args }) => ({ id, function: { name, arguments: args ?? {} } }));
  return {
    role: 'assistant',
    content: message.text,
    ...(calls.length > 0 && { tool_calls: calls }),
    ...(message.replay?.model === model.name && { thinking: message.replay.items.join('') }),
  };
}
