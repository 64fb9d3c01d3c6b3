import * as z from 'zod/mini';
import { imageTokens } from '../prompt-bound.ts';
import { anthropicUsage } from '../providers/reported-usage.ts';
import {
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

const count = z.nullish(z.int().check(z.gte(0)));
const typed = z.looseObject({ type: z.nullish(z.string()) });
const schema = z.object({
  max_tokens: count,
  messages: z.array(z.unknown()),
  tools: z.nullish(z.array(z.extend(typed, { max_uses: count }))),
  thinking: z.nullish(z.looseObject({ budget_tokens: count })),
  context_management: z.nullish(z.looseObject({ edits: z.nullish(z.array(typed)) })),
});

const runByClient = /^(bash|text_editor|computer|browser|memory|wait)_/;
const isSearch = ({ type }: Part) => String(type).startsWith('web_search_');

const errorTypes: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  402: 'billing_error',
  403: 'permission_error',
  404: 'not_found_error',
  413: 'request_too_large',
};

type Counts = Parameters<typeof anthropicUsage>[1];
type Heard = {
  type?: string;
  usage?: Counts;
  message?: { usage?: Counts };
  stop_reason?: string;
  delta?: { stop_reason?: string; text?: string; thinking?: string; partial_json?: string };
};

export const anthropicDialect: Dialect = {
  path: '/v1/messages',
  provider: 'anthropic',
  serves: ({ protocol }) => protocol === 'anthropic',
  outOfMoney: 402,
  error: (status, message) => ({ type: 'error', error: { type: errorTypes[status] ?? 'api_error', message } }),

  read(body) {
    const { max_tokens, messages, tools: offered, thinking, context_management } = check(schema, body);
    refuseAny(body, ['mcp_servers', 'container', 'fallbacks', 'compaction']);
    if (body.inference_geo && body.inference_geo !== 'global') throw unbounded('"inference_geo"');
    // Tokens spent on compacting are left out of the reply's usage.
    const edit = context_management?.edits?.find(({ type }) => !type?.startsWith('clear_'));
    if (edit) throw unbounded(`the edit ${edit.type}`);

    const parts = partsOf([body.system, messages]);
    const added = parts.flatMap(({ type, tool }) =>
      type === 'tool_addition' ? partsOf((tool as Part)?.definition) : [],
    );
    const tools = (offered ?? []).map((tool) =>
      isSearch(tool) ? { ...tool, max_uses: tool.max_uses ?? defaultSearches } : tool,
    );
    const builtIn = [...tools, ...added].filter(({ type }) => type && type !== 'custom');
    const stray = builtIn.find(
      (tool) => !runByClient.test(String(tool.type)) && (!isSearch(tool) || added.includes(tool)),
    );
    if (stray) throw unbounded(`the server tool ${stray.type}`);

    const sourceOf = ({ source }: Part): Part => (source ?? {}) as Part;
    const images = parts.filter(({ type }) => type === 'image');
    const document = parts.some(
      (part) => part.type === 'document' && !['text', 'content'].includes(String(sourceOf(part).type)),
    );
    const held = (body.thread as Part)?.type === 'continue' || (body.resumption as Part)?.token;
    const markers = [body, ...tools, ...added, ...parts].flatMap(({ cache_control }) => partsOf(cache_control));
    // A write costs more than plain input, so it is made only where a later turn is likely to read it.
    const goesOn = tools.length > 0 || messages.length > 1;
    return {
      limit: max_tokens ?? undefined,
      fixed: Boolean(thinking?.budget_tokens),
      extraTokens: images.reduce(
        (sum, image) => sum + imageExtra(imageTokens, sourceOf(image).data),
        builtIn.length * builtInToolTokens,
      ),
      unseen: document ? 'a document' : held ? 'a conversation that the provider holds' : undefined,
      terms: {
        fast: body.speed === 'fast',
        cacheHour: markers.some(({ ttl }) => ttl && ttl !== '5m'),
        searches: tools.filter(isSearch).reduce((sum, { max_uses }) => sum + (max_uses ?? 0), 0),
      },
      repeatable: !goesOn && !body.thread && !wantsVariety(body) && images.every((image) => sourceOf(image).data),
      send: (limit) => ({
        ...body,
        max_tokens: limit,
        ...(offered && { tools }),
        ...(goesOn && markers.length === 0 && { cache_control: { type: 'ephemeral' } }),
      }),
    };
  },

  hear(hearing, data) {
    const { type, usage, message, delta, stop_reason } = data as Heard;
    hearing.usage = anthropicUsage(hearing.usage, message?.usage ?? usage);
    hearing.complete ||= ['end_turn', 'stop_sequence'].includes(stop_reason ?? delta?.stop_reason ?? '');
    hearing.over = type === 'message_stop';
    return delta?.text ?? delta?.thinking ?? delta?.partial_json;
  },
};
