import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { onTestFinished } from 'vitest';
import { gateway } from '../../src/commands/gateway.ts';
import { dummyKey } from './fake-server/server.ts';
import { appFor, setUp } from './setup.ts';

export function clientsFor({ url, token }, maxRetries = 0) {
  return {
    anthropic: new Anthropic({ baseURL: url, apiKey: token, authToken: null, maxRetries, timeout: 60_000 }),
    openai: new OpenAI({ baseURL: `${url}/v1`, apiKey: token, maxRetries }),
  };
}

/** One question in each protocol, put through its real SDK, and where the text is in its replies. */
export const dialects = {
  anthropic: {
    ask: ({ anthropic }, content, more = {}, options = {}) =>
      anthropic.messages.create(
        { model: 'claude-sonnet-5-6', max_tokens: 2000, messages: [{ role: 'user', content }], ...more },
        options,
      ),
    whole: (reply) => reply.content[0].text,
    piece: (event) => event.delta?.text,
  },
  responses: {
    ask: ({ openai }, content, more = {}, options = {}) =>
      openai.responses.create(
        { model: 'gpt-6.2-sol', max_output_tokens: 2000, input: [{ role: 'user', content }], ...more },
        options,
      ),
    whole: (reply) => reply.output_text,
    piece: (event) => event.delta,
  },
  chat: {
    ask({ openai }, content, more = {}, options = {}) {
      const messages = [
        { role: 'system', content: 'Be brief.' },
        { role: 'user', content },
      ];
      return openai.chat.completions.create(
        { model: 'gpt-6.2-sol', max_completion_tokens: 2000, messages, ...more },
        options,
      );
    },
    whole: (reply) => reply.choices[0].message.content,
    piece: (chunk) => chunk.choices[0].delta.content,
  },
};

/** A gateway in this process, with both providers connected to the fake server. */
export async function setUpGateway({ webSearch = false, budget = 5, script = undefined, ...options } = {}) {
  const project = await setUp({ script, env: { OPENAI_API_KEY: dummyKey }, ...options });
  const app = appFor(project);
  const { json, stop } = await gateway.run(
    { args: [], options: { ...(webSearch && { 'web-search': [''] }), port: ['0'], budget: [String(budget)] } },
    { app },
  );
  onTestFinished(stop);
  const clients = clientsFor(json);
  const ask = (name, ...rest) => dialects[name].ask(clients, ...rest);
  async function text(name, ...rest) {
    const reply = await ask(name, ...rest);
    if (!reply[Symbol.asyncIterator]) return dialects[name].whole(reply);
    let joined = '';
    for await (const event of reply) joined += dialects[name].piece(event) ?? '';
    return joined;
  }
  return { ...project, app, ...clients, url: json.url, token: json.token, stop, ask, text };
}
