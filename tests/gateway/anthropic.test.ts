import { expect, test } from 'vitest';
import { calling, converse, replies } from '../support/conversation.ts';
import { dummyKey } from '../support/fake-server/server.ts';

const files = { 'a.txt': 'alpha' };
const reading = (thinking) => calling('read', { path: 'a.txt' }, { thinking });
const thoughts = ({ body }) => body.messages.flatMap(({ content }) => content).flatMap((block) => block.thinking ?? []);

test('thinking goes back unchanged, even when empty, within a turn and across turns', async () => {
  const chat = await converse({ files, script: replies(reading(''), { thinking: 'second', text: 'done' }, 'again') });
  await chat.say('one');
  await chat.say('two');
  expect(chat.requests.map(thoughts)).toEqual([[], [''], ['', 'second']]);
});

test('thinking is stripped once the system prompt has changed, and later thinking is kept', async () => {
  const chat = await converse({ files, script: replies({ thinking: 'old', text: 'done' }, reading('new'), 'done') });
  await chat.say('one');
  chat.write({ 'AGENTS.md': 'Be kind.' });
  await chat.say('two');
  expect(chat.requests.map(thoughts)).toEqual([[], [], ['new']]);
});

test('each model gets only its own reasoning as a thread moves between models and providers', async () => {
  const script = ({ model, messages }) => (messages.at(-1).role === 'user' ? reading(model) : 'done');
  const chat = await converse({ files, script, env: { OPENAI_API_KEY: dummyKey } });
  for (const model of ['medium', 'large', 'openai/gpt-6-luna', 'medium'])
    expect((await chat.say('go', { model })).status).toBe('done');
  expect(thoughts(chat.requests[3])).toEqual(['claude-opus-5-6']);
  expect(chat.requests[5].body.input.filter(({ type }) => type === 'reasoning')).toHaveLength(1);
  expect(thoughts(chat.requests[7])).toEqual(['claude-sonnet-5-6', 'claude-sonnet-5-6']);
});

test('a paused reply is sent back as it is, and the answer is the whole of it', async () => {
  const paused = { thinking: 'first', text: 'One,', stop: 'pause_turn' };
  const chat = await converse({ script: replies(paused, { thinking: 'second', text: ' two.' }, 'next') });
  expect((await chat.say('count')).output).toBe('One, two.');
  expect(chat.requests[1].messages.at(-1)).toMatchObject({ role: 'assistant', text: 'One,' });
  await chat.say('more');
  expect(thoughts(chat.requests[2])).toEqual(['first', 'second']);
});

test('a paused reply is not taken for the answer after a resume', async () => {
  const chat = await converse({ script: replies({ text: 'One,', stop: 'pause_turn' }, ' two.') });
  const onEvent = (event, run) => event.entry?.role === 'assistant' && run.leave();
  const { id, status } = await chat.say('count', { onEvent });
  expect([status, chat.requests.length]).toEqual([expect.not.stringMatching('done'), 1]);
  expect((await chat.resume(id)).output).toBe('One, two.');
});

test.each(['schema_enforcement_failed', 'a_reason_from_the_future'])(
  'nothing runs after the stop reason %s',
  async (stop) => {
    const chat = await converse({ script: () => calling('write', { path: 'b.txt', content: 'b' }, { stop }) });
    expect([(await chat.say('go')).status, chat.has('b.txt')]).toEqual(['failed', false]);
  },
);

test.each([
  ['claude-sonnet-5-6', { type: 'adaptive', display: 'summarized' }, { effort: 'medium' }],
  ['claude-haiku-4-5', undefined, undefined],
])('%s is sent the thinking and effort that it accepts', async (id, thinking, effort) => {
  const chat = await converse();
  await chat.say('go', { model: `anthropic/${id}` });
  expect([chat.requests[0].body.thinking, chat.requests[0].body.output_config]).toEqual([thinking, effort]);
});
