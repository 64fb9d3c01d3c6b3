import type Anthropic from '@anthropic-ai/sdk';
import type { Found, Provider } from '../protocol.ts';
import { anthropicUsage } from './reported-usage.ts';

/** The results' own text comes encrypted, so an excerpt is what the model cites of it. */
export function anthropicSearch(api: Anthropic.Messages): Provider['search'] {
  return async (model, { system, messages, maxOutputTokens }, { signal }) => {
    const { content, usage } = await api.create(
      {
        model: model.id,
        max_tokens: maxOutputTokens,
        system,
        messages: messages.map(({ text }) => ({ role: 'user', content: text })),
        // Later versions filter the results by running code, in turns whose cost has no bound.
        tools: [{ type: 'web_search_20250305', name: 'web_search', max_uses: 1 }],
        ...(model.efforts.includes('low') && { output_config: { effort: 'low' } }),
      },
      { signal },
    );
    const [outcome] = content.flatMap((block) => (block.type === 'web_search_tool_result' ? [block.content] : []));
    const cited = content
      .flatMap((block) => (block.type === 'text' && block.citations) || [])
      .flatMap((citation): Found[] =>
        citation.type === 'web_search_result_location' ? [{ url: citation.url, excerpt: citation.cited_text }] : [],
      );
    return {
      message: { role: 'assistant', text: '', calls: [] },
      stop: 'end',
      usage: anthropicUsage(undefined, usage),
      ...(Array.isArray(outcome)
        ? { found: [...outcome.map(({ url, title }) => ({ url, title })), ...cited] }
        : { detail: outcome?.error_code }),
    };
  };
}
