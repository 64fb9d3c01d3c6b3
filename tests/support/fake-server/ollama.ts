import { demand, demandPairs, Rejection, split, tokens } from './wire.ts';

const line = (value) => `${JSON.stringify(value)}\n`;

export function modelNamed(name, fake) {
  const model = fake.ollamaModels.find((each) => each.name === name);
  if (!model) throw new Rejection(404, `model '${name}' not found`, {});
  return model;
}

export const ollama = {
  name: 'ollama',
  needsKey: false,
  contentType: 'application/x-ndjson',
  serves: (path) => path.startsWith('/api/'),
  error: (_status, error) => ({ error }),

  lookUp(path, body, fake) {
    if (path === '/api/tags')
      return {
        models: fake.ollamaModels.map(({ name, size }) => ({ name, model: name, size, details: { family: 'llama' } })),
      };
    if (path !== '/api/show') return undefined;
    const { capabilities, window, remote_host } = modelNamed(body.model, fake);
    return {
      capabilities,
      remote_host,
      model_info: { 'general.architecture': 'llama', 'llama.context_length': window },
    };
  },

  read(body, fake) {
    const { capabilities, window } = modelNamed(body.model, fake);
    demand(!body.tools?.length || capabilities.includes('tools'), `${body.model} does not support tools`);
    demand(!body.think || capabilities.includes('thinking'), `${body.model} does not support thinking`);
    const [system, ...rest] = body.messages;
    const messages = rest.map(({ role, content, tool_calls, tool_call_id, tool_name, images }) => {
      demand(role !== 'tool' || tool_name, 'a tool result needs tool_name');
      const calls = tool_calls?.map(({ id, function: { name, arguments: args } }) => ({ id, name, args }));
      demand(calls?.every(({ args }) => typeof args === 'object') ?? true, 'cannot unmarshal string into arguments');
      return { role, text: content, id: tool_call_id, calls, image: images?.[0] };
    });
    demandPairs(messages);
    // Like the real server, it silently drops what does not fit, unless told not to.
    const room = Math.min(body.options?.num_ctx ?? 4096, window);
    const size = () => tokens(system.content + messages.map(({ text }) => text).join(''));
    if (size() > room && body.truncate === false)
      throw new Rejection(400, 'the input length exceeds the context length', {});
    while (size() > room && messages.length > 1) messages.shift();
    if (size() > room) messages[0].text = messages[0].text.slice(-room * 3);
    return { system: system.content, tools: (body.tools ?? []).map((tool) => tool.function.name), messages };
  },

  write({ text, thinking, calls, usage, stop }, { model }) {
    const part = (message) => line({ model, message: { role: 'assistant', content: '', ...message }, done: false });
    const toolCalls = calls.map(({ name, args, rawArgs }) => ({
      function: { name, arguments: rawArgs ?? args ?? {} },
    }));
    const counts = { prompt_eval_count: usage.input + usage.cacheRead + usage.cacheWrite, eval_count: usage.output };
    return {
      pieces: [
        {},
        ...split(thinking).map((piece) => ({ thinking: piece })),
        ...split(text).map((content) => ({ content })),
        ...toolCalls.map((call) => ({ tool_calls: [call] })),
      ].map(part),
      closing: line({
        model,
        message: { role: 'assistant', content: '' },
        done: true,
        done_reason: stop === 'length' ? 'length' : 'stop',
        ...counts,
      }),
      failure: line({ error: 'Overloaded' }),
    };
  },
};
