import { describe, expect, test } from 'vitest';
import { calling, converse, filesUnder, ledgerOf, replies } from '../support/conversation.ts';
import { dummyKey } from '../support/fake-server/server.ts';
import { protocols } from '../support/project.ts';

const retries = ({ events }) => events.flatMap((event) => event.retry ?? []);
const writing = { path: 'out.txt', content: 'whole' };

describe.each(protocols)('over the %s protocol', (protocol) => {
  const start = (...list) => converse({ protocol, script: replies(...list) });

  test('a 429 is retried after the time that it asks for', async () => {
    const chat = await start({ status: 429, headers: { 'retry-after': '0.05' } }, 'fine');
    const turn = await chat.say('hello');
    expect(turn.output).toBe('fine');
    expect(retries(turn)).toMatchObject([{ attempt: 2, delayMs: 50, reason: expect.stringContaining('HTTP 429') }]);
  });

  test('nothing is sent while a retry is awaited, and a stop ends the wait', async () => {
    const chat = await start({ status: 429, headers: { 'retry-after': '500' } }, 'fine');
    const onEvent = async (event, run) => {
      if (!event.retry) return;
      await chat.run([{ id: 'meanwhile', run: 'echo a whole other run, during which an early retry would arrive' }]);
      run.stop();
    };
    expect((await chat.say('hello', { onEvent })).status).toBe('stopped');
    expect(chat.requests).toHaveLength(1);
  });

  test('a wait of hours is reported instead of sat out', async () => {
    const chat = await start({ status: 429, headers: { 'retry-after': '7200' } });
    expect((await chat.say('hello')).note).toContain('It asks to wait 120 minutes');
  });

  test('a lasting 529 fails after a bounded number of tries, none of them paid for', async () => {
    const chat = await start({ status: 529, error: 'Overloaded' });
    const turn = await chat.say('hello');
    expect(turn).toMatchObject({
      status: 'failed',
      note: expect.stringMatching(/Overloaded \(HTTP 529\)\. Tried 3 times/),
    });
    expect([chat.requests.length, ledgerOf(chat)]).toEqual([3, []]);
  });

  test.each([400, 402, 403])('a %i is not retried', async (status) => {
    const chat = await start({ status, error: 'No' });
    expect((await chat.say('hello')).status).toBe('failed');
    expect(chat.requests).toHaveLength(1);
  });

  test.each(['eof', 'drop', 'error'])(
    'a stream that ends in %s is void, metered and asked for again',
    async (fault) => {
      const chat = await start(calling('write', writing, { text: 'half', fault }), 'fine');
      const turn = await chat.say('hello');
      expect([turn.output, retries(turn).length, chat.has('out.txt')]).toEqual(['fine', 1, false]);
      expect(chat.requests[1].messages).toEqual(chat.requests[0].messages);
      expect(ledgerOf(chat).map(({ settled }) => settled.estimated)).toEqual([true, undefined]);
    },
  );

  test('a stalled stream is closed and asked for again', async () => {
    const script = replies({ text: 'half', fault: 'stall' }, 'fine');
    const chat = await converse({ protocol, script, patience: { stallMs: 150, attempts: 12 } });
    const turn = await chat.say('hello');
    expect([turn.output, retries(turn)[0].reason]).toEqual(['fine', expect.stringContaining('stalled')]);
    await chat.requests[0].closed;
  });

  test('a stop closes the stream and keeps nothing of it as an answer', async () => {
    const chat = await start({ text: 'half', fault: 'stall' });
    const turn = await chat.say('hello', { onEvent: (event, run) => event.type === 'step.text' && run.stop() });
    expect([turn.status, turn.output]).toEqual(['stopped', undefined]);
    await chat.requests[0].closed;
    await expect.poll(() => ledgerOf(chat)[0].settled?.estimated).toBe(true);
  });

  test('arguments that are not JSON go back to the model as an error', async () => {
    const chat = await start({ calls: [{ name: 'write', rawArgs: '{"path": "out.txt", "content": ' }] }, 'fine');
    expect((await chat.say('hello')).output).toBe('fine');
    expect([chat.requests[1].results[0].text, chat.has('out.txt')]).toEqual([
      expect.stringContaining('not a JSON object'),
      false,
    ]);
  });

  test('arguments that were cut off are never run, however whole they look', async () => {
    const chat = await start(calling('write', writing, { thinking: 'so', text: 'Writing.', stop: 'length' }), 'fine');
    expect((await chat.say('hello')).output).toBe('fine');
    expect([chat.requests[1].prompt, chat.has('out.txt')]).toEqual([expect.stringContaining('cut off'), false]);
  });

  test('a reply that is always cut off fails', async () => {
    const chat = await start({ text: 'The answer is', stop: 'length' });
    expect(await chat.say('hello')).toMatchObject({ status: 'failed', note: expect.stringContaining('output limit') });
  });
});

test.each(['anthropic', 'responses', 'chat'])(
  'a refusal over %s fails, and its partial output is dropped',
  async (protocol) => {
    const chat = await converse({
      protocol,
      script: replies(calling('write', writing, { text: 'partial', stop: 'refusal' }), 'fine'),
    });
    expect(await chat.say('hello')).toMatchObject({ status: 'failed', note: expect.stringContaining('refused') });
    await chat.say('something else');
    expect([JSON.stringify(chat.requests[1].messages).includes('partial'), chat.has('out.txt')]).toEqual([
      false,
      false,
    ]);
  },
);

test('a request that is given up on before anything came back is still counted', async () => {
  const chat = await converse({
    script: replies(() => new Promise(() => {}), 'fine'),
    patience: { stallMs: 300, attempts: 12 },
  });
  await chat.say('hello');
  expect(ledgerOf(chat)[0].settled).toMatchObject({ estimated: true, usd: expect.toSatisfy((usd) => usd > 0) });
});

test('a key that a server quotes in a long error is taken out whole', async () => {
  const chat = await converse({
    script: () => ({ status: 400, error: `${'x'.repeat(385)} ${dummyKey}\n${dummyKey}` }),
  });
  const { note } = await chat.say('hello');
  expect(note + JSON.stringify(filesUnder(chat.home))).not.toContain(dummyKey.slice(0, 9));
});

test.each([
  [
    { ANTHROPIC_API_KEY: 'sk-first\nsecond' },
    'ANTHROPIC_API_KEY holds spaces or unusual characters, so it is not a key.',
  ],
  [{ ANTHROPIC_BASE_URL: 'HOST' }, 'The address of anthropic is not a URL that starts with http:// or https://.'],
  [
    { ANTHROPIC_BASE_URL: 'http://me:pw@HOST' },
    'The address of anthropic holds a user name or password. Give it a key instead.',
  ],
])('%j is refused without being quoted', async (env, message) => {
  const chat = await converse();
  for (const name in env) chat.env[name] = env[name].replace('HOST', new URL(chat.server.url).host);
  await expect(chat.say('hello')).rejects.toHaveProperty('message', message);
});
