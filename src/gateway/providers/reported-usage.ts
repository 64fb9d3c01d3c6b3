import type Anthropic from '@anthropic-ai/sdk';
import type { Response } from 'openai/resources/responses/responses';
import type { Usage } from '../../budget/prices.ts';

/** Counts are cumulative, so a later one replaces an earlier one. */
export function anthropicUsage(
  known: Usage | undefined,
  reported: Partial<Anthropic.MessageDeltaUsage & Pick<Anthropic.Usage, 'cache_creation' | 'speed'>> | undefined,
): Usage | undefined {
  if (!reported) return known;
  const cacheWriteHour = reported.cache_creation?.ephemeral_1h_input_tokens;
  const searches = reported.server_tool_use?.web_search_requests;
  return {
    ...known,
    input: reported.input_tokens ?? known?.input ?? 0,
    output: reported.output_tokens ?? known?.output ?? 0,
    cacheRead: reported.cache_read_input_tokens ?? known?.cacheRead ?? 0,
    cacheWrite: reported.cache_creation_input_tokens ?? known?.cacheWrite ?? 0,
    ...(cacheWriteHour && { cacheWriteHour }),
    ...(searches && { searches }),
    ...(reported.speed === 'fast' && { fast: true }),
  };
}

/** Both of OpenAI's protocols count cached tokens inside the prompt's total. Counts that are missing or zero are no report at all. */
export function splitUsage(
  prompt?: number,
  output?: number,
  details?: { cached_tokens?: number; cache_write_tokens?: number } | null,
): Usage | undefined {
  if (!prompt || typeof output !== 'number') return undefined;
  const cacheRead = details?.cached_tokens ?? 0;
  const cacheWrite = details?.cache_write_tokens ?? 0;
  return { input: Math.max(0, prompt - cacheRead - cacheWrite), output, cacheRead, cacheWrite };
}

export function responseUsage({ usage, service_tier, output }: Response): Usage | undefined {
  const tokens = splitUsage(usage?.input_tokens, usage?.output_tokens, usage?.input_tokens_details);
  const searches = output?.filter(({ type }) => type === 'web_search_call').length;
  const fast = /priority|fast/.test(service_tier ?? '');
  return tokens && { ...tokens, ...(fast && { fast }), ...(searches && { searches }) };
}
