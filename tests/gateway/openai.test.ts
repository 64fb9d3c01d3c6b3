import { describe, expect, test } from 'vitest';
import { calling, converse, ledgerOf, replies } from '../support/conversation.ts';
import { dummyKey } from '../support/fake-server/server.ts';
import { setUp } from '../support/setup.ts';

const files = { 'a.txt': 'alpha', 'b.txt': 'beta' };
const results = (chat) => chat.requests.at(-1).results.map(({ text }) => text);

test('Responses stores nothing, and gets back its finished reasoning and each message phase', async () => {
  const script = replies(calling('read', { path: 'a.txt' }, { thinking: 'so', text: 'Looking.' }), 'done');
  const chat = await converse({ protocol: 'responses', files, script });
  await chat.say('go');
  expect(chat.requests[1].body).toMatchObject({
    store: false,
    input: [
      { role: 'user' },
      { type: 'reasoning', encrypted_content: expect.stringMatching(/^sealed/) },
      { type: 'message', phase: 'final_answer' },
      { type: 'function_call' },
      { type: 'function_call_output', output: 'alpha' },
    ],
  });
});

describe('a compatible server', () => {
  const stream = (...chunks) => ({ raw: chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join('') });
  const delta = (value) => ({ choices: [{ delta: value }] });
  const stop = { choices: [{ finish_reason: 'stop' }] };
  const part = (index, id, name, args) => delta({ tool_calls: [{ index, id, function: { name, arguments: args } }] });
  const [a, b] = ['{"path":"a.txt"}', '{"path":"b.txt"}'];
  const start = (...list) => converse({ protocol: 'chat', files, script: replies(...list) });
  const priced = (chat) =>
    chat.app.settings.update(({ prices }) => Object.assign(prices, { 'local/fake-model': { input: 1, output: 1 } }));

  test('that says stop beside calls, omits ids and usage, and thinks inline still works', async () => {
    const calls = Object.keys(files).map((path) => ({ name: 'read', args: { path } }));
    const script = replies({ calls }, { thinking: 'x'.repeat(3000), text: 'done' });
    const chat = await converse({ protocol: 'chat', files, script, server: { sloppy: true } });
    expect([(await chat.say('go')).output, results(chat)]).toEqual(['done', ['alpha', 'beta']]);
    expect(ledgerOf(chat)[1].settled).toMatchObject({
      estimated: true,
      usage: { output: expect.toSatisfy((n) => n > 750) },
    });
  });

  test.each([
    ['one id for every call', [part(0, 'x', 'read', a), part(1, 'x', 'read', b)]],
    ['one id and one index for every call', [part(0, 'x', 'read', a), part(0, 'x', 'read', ''), part(0, 'x', '', b)]],
    [
      'a new id in every part',
      [part(0, 'p', 'read', a.slice(0, 5)), part(0, 'q', '', a.slice(5)), part(1, 'r', 'read', b)],
    ],
    [
      'the name in every part',
      [
        part(0, 'x', 'read', a.slice(0, 5)),
        part(0, 'x', 'read', a.slice(5)),
        part(0, 'x', 'read', ''),
        part(1, 'y', 'read', b),
      ],
    ],
    [
      'calls in turns',
      [part(0, 'x', 'read', ''), part(1, 'y', 'read', ''), part(0, null, null, a), part(1, null, null, b)],
    ],
    ['arguments as objects', [part(0, 'x', 'read', JSON.parse(a)), part(1, 'y', 'read', JSON.parse(b))]],
  ])('that sends %s has each call run once', async (_, parts) => {
    const chat = await start(stream(...parts, stop), 'done');
    await chat.say('go');
    expect(results(chat)).toEqual(['alpha', 'beta']);
  });

  test('that numbers its calls afresh in each reply leaves a thread that another provider accepts', async () => {
    const script = replies(
      stream(part(0, 'read:0', 'read', a), stop),
      stream(part(0, 'read:0', 'read', b), stop),
      'done',
    );
    const chat = await converse({ protocol: 'chat', files, script, env: { ANTHROPIC_API_KEY: dummyKey } });
    await chat.say('go', { model: 'local/fake-model' });
    expect((await chat.say('and now', { model: 'medium' })).status).toBe('done');
  });

  test.each([{}, { prompt_tokens: 0, completion_tokens: 0 }, { total_tokens: 9 }])(
    'that reports the usage %j is charged an estimate',
    async (usage) => {
      const chat = await start(stream(delta({ content: 'done' }), { ...stop, usage }));
      await priced(chat);
      expect((await chat.say('go')).costUsd).toBeGreaterThan(0);
    },
  );

  test('that states its charge is taken at its word', async () => {
    const chat = await start(
      stream(delta({ content: 'done' }), { ...stop, usage: { prompt_tokens: 9, completion_tokens: 1, cost: 0.002 } }),
    );
    await priced(chat);
    expect((await chat.say('go')).costUsd).toBe(0.002);
  });

  test('that reports lack of credit inside a 200 is not asked again', async () => {
    const chat = await start(stream({ error: { code: 402, message: 'Insufficient credits' } }));
    expect([(await chat.say('go')).note, chat.requests.length]).toEqual(['local: Insufficient credits (HTTP 402).', 1]);
  });

  test('that streams a refusal fails with its words', async () => {
    const chat = await start(stream(delta({ refusal: 'not this' }), stop));
    expect((await chat.say('go')).note).toBe('The model refused: not this');
  });

  test('gets its reasoning details back', async () => {
    const reasoning_details = [{ type: 'reasoning.encrypted', data: 'sealed' }];
    const chat = await start(stream(delta({ reasoning_details }), part(0, 'x', 'read', a), stop), 'done');
    await chat.say('go');
    expect(chat.requests[1].body.messages[2].reasoning_details).toEqual(reasoning_details);
  });

  test("sees nothing of the user's OpenAI account", async () => {
    const env = { OPENAI_API_KEY: 'private', OPENAI_ORG_ID: 'private', OPENAI_CUSTOM_HEADERS: 'x-token: private' };
    const project = await setUp({ protocol: 'chat', env });
    await project.weft(['-p', 'go', '--model', 'local/fake-model']);
    expect(JSON.stringify(project.server.requests[0].headers)).not.toContain('private');
  });
});
