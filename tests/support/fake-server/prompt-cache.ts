import { createHash } from 'node:crypto';
import { tokens } from './wire.ts';

const unbilled = ['cache_control', 'prompt_cache_breakpoint', 'signature', 'encrypted_content'];
const plain = (value) => JSON.stringify(value, (key, each) => (unbilled.includes(key) ? undefined : each)) ?? '';
const parts = (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []));
const block = (value, marked = false) => ({ text: plain(value), marked: Boolean(marked) });

/** Anthropic writes only at markers, and from each looks back 20 blocks for an entry. */
function anthropicRules(body) {
  const conversation = body.messages.flatMap(({ content }) => parts(content));
  const blocks = [...(body.tools ?? []), ...parts(body.system), ...conversation].map((each) =>
    block(each, each.cache_control),
  );
  if (body.cache_control) blocks.at(-1).marked = true;
  const minimum = body.model.includes('haiku-4-5') ? 4096 : /-4-\d/.test(body.model) ? 1024 : 512;
  return { blocks, minimum, lookBack: 20, minutes: 5 };
}

/** From GPT-5.6 on, OpenAI writes at the end of the prompt unless told not to, and at breakpoints. */
function responsesRules(body) {
  const conversation = parts(body.input).flatMap((item) => (item.role === 'user' ? parts(item.content) : [item]));
  const blocks = [
    block([body.tools, body.instructions]),
    ...conversation.map((each) => block(each, each.prompt_cache_breakpoint)),
  ];
  if (!takesBreakpoints(body.model)) return anyPrefix(blocks);
  if (body.prompt_cache_options?.mode !== 'explicit') blocks.at(-1).marked = true;
  return { blocks, minimum: 1024, lookBack: Infinity, minutes: 30 };
}

export const takesBreakpoints = (model) => /^gpt-(5\.[6-9]|[6-9])/.test(model);

/** Older models and compatible servers keep any prefix by themselves, in steps of 128 tokens, and charge no write. */
function anyPrefix(blocks) {
  const steps = blocks
    .map(({ text }) => text)
    .join('')
    .match(/[\s\S]{1,512}/g);
  return { blocks: steps.map((text) => ({ text, marked: true })), minimum: 1024, lookBack: 1, minutes: 30, free: true };
}

const chatRules = (body) => anyPrefix([body.tools, ...body.messages].map((each) => block(each)));
const rules = { anthropic: anthropicRules, responses: responsesRules, chat: chatRules, ollama: chatRules };

/** The providers' prompt caches. With `on` false there is none, and `now` is the clock that entries expire by. */
export function createPromptCache() {
  const expiries = new Map();
  const cache = {
    on: true,
    now: () => Date.now(),
    /** How a prompt is billed. What it writes can be read only after `commit`. */
    look(protocol, body) {
      const { blocks, minimum, lookBack, minutes, free } = rules[protocol](body);
      const hash = createHash('sha1').update(plain([body.model, body.speed]));
      let length = 0;
      const prefixes = blocks.map(({ text, marked }) => {
        length += tokens(text);
        return { key: hash.update(text).copy().digest('hex'), length, marked };
      });
      const marks = prefixes.filter((prefix) => cache.on && prefix.marked && prefix.length >= minimum);
      const found = prefixes.findLast(
        ({ key }, index) =>
          expiries.get(key) > cache.now() &&
          prefixes.slice(index, index + lookBack).some((each) => marks.includes(each)),
      );
      const cacheRead = found?.length ?? 0;
      const cacheWrite = free ? 0 : Math.max(0, (marks.at(-1)?.length ?? 0) - cacheRead);
      return {
        usage: { input: length - cacheRead - cacheWrite, cacheRead, cacheWrite },
        commit() {
          for (const { key } of found ? [found, ...marks] : marks) expiries.set(key, cache.now() + minutes * 60_000);
        },
      };
    },
  };
  return cache;
}
