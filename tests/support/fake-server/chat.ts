import { demand, demandPairs, onlyKeys, openAiError, openAiModels, split } from './wire.ts';

const data = (value) => `data: ${JSON.stringify(value)}\n\n`;
const textOf = (content) =>
  Array.isArray(content) ? content.flatMap((part) => part.text ?? []).join('\n') : (content ?? '');

export const chat = {
  name: 'chat',
  needsKey: false,
  contentType: 'text/event-stream',
  serves: (path) => path.startsWith('/compatible/v1/') || path === '/v1/chat/completions',
  error: openAiError,
  lookUp: (path) => (path.endsWith('/models') ? openAiModels : undefined),

  read(body) {
    const newer = body.model.startsWith('gpt-') ? ' max_completion_tokens n service_tier' : '';
    onlyKeys(body, `model messages tools max_tokens stream stream_options${newer}`);
    demand(body.tools?.length !== 0, 'tools must not be empty');
    const [system, ...rest] = body.messages;
    demand(system.role === 'system', 'this server knows the system role, not the developer one');
    const messages = rest.map(({ role, content, tool_calls, tool_call_id }) => {
      demand(tool_calls?.length !== 0, 'tool_calls must not be empty');
      const calls = tool_calls?.map(({ id, function: { name, arguments: json } }) => ({
        id,
        name,
        args: JSON.parse(json),
      }));
      return {
        role,
        text: textOf(content),
        id: tool_call_id,
        calls,
        image: content?.find?.((part) => part.image_url)?.image_url.url,
      };
    });
    demandPairs(messages);
    return { system: system.content, tools: (body.tools ?? []).map((tool) => tool.function.name), messages };
  },

  write({ text, thinking, calls, usage, stop, serial }, body, { sloppy }) {
    const chunk = (delta, finish_reason = null) =>
      data({
        id: `chatcmpl-${serial}`,
        object: 'chat.completion.chunk',
        choices: [{ index: 0, delta, finish_reason }],
      });
    const callParts = calls.flatMap(({ id, name, json }, index) => [
      { ...(!sloppy && { index, id }), type: 'function', function: { name, arguments: '' } },
      ...split(json).map((part) => ({ ...(!sloppy && { index }), function: { arguments: part } })),
    ]);
    const thoughts =
      sloppy && thinking
        ? ['<th', 'ink>', thinking, '</think>\n'].map((content) => ({ content }))
        : split(thinking).map((part) => ({ reasoning_content: part }));
    const finish =
      { length: 'length', refusal: 'content_filter' }[stop] ?? (calls.length > 0 && !sloppy ? 'tool_calls' : 'stop');
    const counts = {
      prompt_tokens: usage.input + usage.cacheRead + usage.cacheWrite,
      completion_tokens: usage.output,
      prompt_tokens_details: { cached_tokens: usage.cacheRead, cache_write_tokens: usage.cacheWrite },
    };
    const reported = body.stream_options?.include_usage && !sloppy ? data({ choices: [], usage: counts }) : '';
    return {
      pieces: [
        ': keep-alive\n\n',
        ...[
          { role: 'assistant' },
          ...thoughts,
          ...split(text).map((content) => ({ content })),
          ...callParts.map((part) => ({ tool_calls: [part] })),
        ].map((delta) => chunk(delta)),
      ],
      closing: `${chunk({}, finish)}${reported}data: [DONE]\n\n`,
      failure: data({ error: { message: 'Overloaded', code: 502 } }),
    };
  },
};
