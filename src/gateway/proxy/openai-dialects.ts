import * as z from 'zod/mini';
import type { Route } from '../directory.ts';
import { responseUsage, splitUsage } from '../providers/reported-usage.ts';
import {
  type Body,
  builtInToolTokens,
  check,
  type Dialect,
  defaultSearches,
  imageExtra,
  type Part,
  partsOf,
  refuseAny,
  unbounded,
  wantsVariety,
} from './dialect.ts';

/** It varies widely with the model and the detail. This is above the dearest. */
const imageTokens = 50_000;

const count = z.nullish(z.int().check(z.gte(1)));
const list = z.nullish(z.array(z.unknown()));

const errorCodes: Record<number, string> = { 401: 'invalid_api_key', 429: 'insufficient_quota' };
const common: Pick<Dialect, 'provider' | 'outOfMoney' | 'error'> = {
  provider: 'openai',
  outOfMoney: 429,
  error(status, message) {
    const type = status === 429 ? 'insufficient_quota' : status < 500 ? 'invalid_request_error' : 'server_error';
    return { error: { message, type, param: null, code: errorCodes[status] ?? null } };
  },
};

/** Left out, the tier follows the project's setting, which may be a dearer one than was reserved for. */
function tierOf({ service_tier: tier }: Body, { connection }: Route): { fast: boolean; sent: Body } {
  if (!tier) return { fast: false, sent: connection.name === 'openai' ? { service_tier: 'default' } : {} };
  if (['default', 'flex', 'scale'].includes(String(tier))) return { fast: false, sent: {} };
  if (['auto', 'priority', 'fast'].includes(String(tier))) return { fast: true, sent: {} };
  throw unbounded(`the service tier "${tier}"`);
}

const isData = (url: unknown) => typeof url === 'string' && url.startsWith('data:');
const extraFor = (urls: unknown[]) => urls.reduce<number>((sum, url) => sum + imageExtra(imageTokens, url), 0);

/** With nothing in it but instructions and one message from the user. */
function isOneQuestion(items: Part[]): boolean {
  const said = items.filter(({ role }) => role !== 'system' && role !== 'developer');
  return said.length === 1 && said[0]?.role === 'user';
}

const responsesSchema = z.object({
  max_output_tokens: count,
  max_tool_calls: count,
  input: z.nullish(z.union([z.string(), z.array(z.looseObject({}))])),
  tools: list,
  previous_response_id: z.nullish(z.string()),
});

const toolsIn = (tools: unknown): Part[] => partsOf(tools).flatMap((tool) => [tool, ...toolsIn(tool.tools)]);
const isOwnTool = ({ type }: Part) => ['function', 'custom', 'namespace'].includes(String(type));
const isSearch = ({ type }: Part) => String(type).startsWith('web_search');

function runsAtClient({ type, execution, environment }: Part): boolean {
  if (type === 'tool_search') return execution === 'client';
  if (type === 'shell') return (environment as Part)?.type === 'local';
  return /^(local_shell|apply_patch|computer.*)$/.test(String(type));
}

type Response = Parameters<typeof responseUsage>[0];

export const responsesDialect: Dialect = {
  ...common,
  path: '/v1/responses',
  serves: ({ protocol }) => protocol === 'responses',

  read(body, route) {
    const { max_output_tokens, max_tool_calls, input, previous_response_id } = check(responsesSchema, body);
    // A stored prompt may bring tools of its own.
    refuseAny(body, ['background', 'context_management', 'prompt']);
    const mode = (body.reasoning as Part)?.mode;
    if (mode && mode !== 'standard') throw unbounded(`the reasoning mode "${mode}"`);

    const items: Part[] = Array.isArray(input) ? input : [{ role: 'user' }];
    const tools = toolsIn([body.tools, items.map((item) => item.tools)]);
    const builtIn = tools.filter((tool) => !isOwnTool(tool));
    const stray = builtIn.find((tool) => !runsAtClient(tool) && !isSearch(tool));
    if (stray) throw unbounded(`the server tool ${stray.type}`);
    const searches = tools.some(isSearch) ? (max_tool_calls ?? defaultSearches) : 0;

    const parts = partsOf(items);
    const images = parts.flatMap(({ type, image_url }) =>
      type === 'input_image' || type === 'computer_screenshot' ? [image_url] : [],
    );
    const isReference = ({ type, role, encrypted_content }: Part) =>
      type === 'item_reference' || (!type && !role) || (type === 'reasoning' && !encrypted_content);
    const held = body.conversation || items.some(isReference);
    const { fast, sent } = tierOf(body, route);
    return {
      limit: max_output_tokens ?? undefined,
      extraTokens: extraFor(images) + builtIn.length * builtInToolTokens,
      unseen: parts.some(({ type }) => type === 'input_file')
        ? 'a file'
        : held
          ? 'a conversation that the provider holds'
          : undefined,
      after: previous_response_id ?? undefined,
      terms: { fast, searches },
      repeatable: tools.length === 0 && isOneQuestion(items) && !wantsVariety(body) && images.every(isData),
      send: (limit) => ({
        ...body,
        ...sent,
        max_output_tokens: limit,
        ...(searches > 0 && { max_tool_calls: searches }),
      }),
    };
  },

  hear(hearing, data) {
    const {
      type,
      delta,
      response = data as Response,
    } = data as { type?: string; delta?: unknown; response?: Response };
    hearing.usage = responseUsage(response) ?? hearing.usage;
    hearing.id = response.id ?? hearing.id;
    hearing.complete = response.status === 'completed';
    hearing.over = type === 'response.completed' || type === 'response.incomplete';
    return typeof delta === 'string' ? delta : undefined;
  },
};

const chatSchema = z.object({
  max_tokens: count,
  max_completion_tokens: count,
  n: count,
  messages: z.array(z.looseObject({})),
  tools: list,
  stream_options: z.nullish(z.looseObject({})),
});

type Chunk = {
  service_tier?: string;
  choices?: { delta?: Body; message?: Body; finish_reason?: string | null }[];
  usage?: { prompt_tokens?: number; completion_tokens?: number; prompt_tokens_details?: Body; cost?: unknown };
};

export const chatDialect: Dialect = {
  ...common,
  path: '/v1/chat/completions',
  serves: ({ protocol }) => protocol !== 'anthropic',

  read(body, route) {
    const { max_tokens, max_completion_tokens, n, messages, stream_options } = check(chatSchema, body);
    refuseAny(body, ['audio', 'prediction', 'web_search_options', 'best_of', 'models', 'plugins']);
    if (/search/.test(route.model.id) && route.connection.name === 'openai') throw unbounded('a model that searches');
    const tools = toolsIn(body.tools);
    const stray = tools.find((tool) => !isOwnTool(tool));
    if (stray) throw unbounded(`the server tool ${stray.type}`);
    const parts = partsOf(messages);
    if (parts.some(({ type, audio }) => type === 'input_audio' || audio)) throw unbounded('audio');

    const images = parts.flatMap(({ type, image_url }) => (type === 'image_url' ? [(image_url as Part)?.url] : []));
    const { fast, sent } = tierOf(body, route);
    // OpenAI's reasoning models refuse the older name, and other servers may pass over the newer.
    const own = route.connection.name === 'openai';
    const limits = {
      max_tokens: max_tokens || !own,
      max_completion_tokens: max_completion_tokens || (own && !max_tokens),
    };
    return {
      limit: max_completion_tokens ?? max_tokens ?? undefined,
      choices: n ?? 1,
      extraTokens: extraFor(images),
      unseen: parts.some(({ type }) => type === 'file' || type === 'video_url') ? 'a file' : undefined,
      terms: { fast },
      repeatable:
        tools.length === 0 &&
        !body.functions &&
        (n ?? 1) === 1 &&
        isOneQuestion(messages) &&
        !wantsVariety(body) &&
        images.every(isData),
      send: (limit) => ({
        ...body,
        ...sent,
        ...(limits.max_tokens && { max_tokens: limit }),
        ...(limits.max_completion_tokens && { max_completion_tokens: limit }),
        ...(body.stream === true && { stream_options: { ...stream_options, include_usage: true } }),
      }),
      hides: (event) =>
        !stream_options?.include_usage && (event as Chunk).choices?.length === 0 && Boolean((event as Chunk).usage),
    };
  },

  hear(hearing, data) {
    if (data === '[DONE]') {
      hearing.over = true;
      return undefined;
    }
    const { choices, usage, service_tier } = data as Chunk;
    const tokens = splitUsage(usage?.prompt_tokens, usage?.completion_tokens, usage?.prompt_tokens_details);
    if (tokens) hearing.usage = { ...tokens, ...(/priority|fast/.test(service_tier ?? '') && { fast: true }) };
    if (typeof usage?.cost === 'number' && usage.cost > 0) hearing.usd = usage.cost;
    hearing.complete ||= choices?.[0]?.finish_reason === 'stop';
    const written = choices?.flatMap(({ delta, message }) => Object.values(delta ?? message ?? {}));
    return written?.map((value) => (typeof value === 'string' ? value : value ? JSON.stringify(value) : '')).join('');
  },
};
