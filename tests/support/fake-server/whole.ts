import { EventEmitter } from 'node:events';

const assemble = {
  anthropic(events) {
    const { message } = events[0];
    const json = [];
    for (const { type, index, content_block, delta, usage } of events) {
      if (type === 'content_block_start') message.content[index] = content_block;
      else if (type === 'message_delta') Object.assign(message, delta, { usage: { ...message.usage, ...usage } });
      else if (delta?.partial_json) json[index] = (json[index] ?? '') + delta.partial_json;
      else
        for (const key of ['text', 'thinking', 'signature'])
          if (delta?.[key]) message.content[index][key] += delta[key];
    }
    for (const [index, text] of json.entries()) if (text) message.content[index].input = JSON.parse(text);
    return message;
  },
  responses: (events) => ({ object: 'response', ...events.at(-1).response }),
  chat(events) {
    const choices = events.flatMap((event) => event.choices);
    const message = { role: 'assistant', content: choices.map(({ delta }) => delta.content ?? '').join('') };
    const choice = { index: 0, message, finish_reason: choices.at(-1).finish_reason };
    return { id: events[0].id, object: 'chat.completion', choices: [choice], usage: events.at(-1).usage };
  },
};

/** The reply to a request that does not stream, put together from the stream that `handle` would have sent. */
export async function wholeReply(handle, protocol, headers, body, ended = () => {}) {
  let text = '';
  const outgoing = Object.assign(new EventEmitter(), {
    writeHead() {},
    write: (piece) => (text += piece),
    end(piece) {
      text += piece;
      ended();
    },
  });
  const usage = protocol.name === 'chat' && { stream_options: { include_usage: true } };
  await handle(protocol, { headers }, outgoing, { ...body, ...usage });
  return assemble[protocol.name]([...text.matchAll(/^data: (\{.*)$/gm)].map(([, data]) => JSON.parse(data)));
}
