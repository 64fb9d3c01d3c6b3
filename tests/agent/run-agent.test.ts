import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { gaveUp } from '../../src/agent/final-answer.ts';
import { calling, converse, replies } from '../support/conversation.ts';
import { protocols, writeFiles } from '../support/project.ts';

const files = { 'a.txt': 'alpha', 'b.txt': 'beta' };
const read = (path) => ({ name: 'read', args: { path } });
const shell = (command) => ({ name: 'shell', args: { command } });
const start = (...list) => converse({ files, script: replies(...list) });
const results = (chat) => chat.requests.at(-1).results.map(({ text }) => text);
const step = (fields = {}) => [{ id: 'work', prompt: 'Do it.', ...fields }];

describe.each(protocols)('over the %s protocol', (protocol) => {
  test('text is shown while the reply is still arriving', async () => {
    let seen = () => {};
    const shown = new Promise((resolve) => (seen = resolve));
    const text = 'A long answer, naïve and 漢字. '.repeat(20);
    const chat = await converse({ protocol, script: () => ({ text, pause: (index) => index === 8 && shown }) });
    const turn = await chat.say('go', { onEvent: (event) => event.type === 'step.text' && seen() });
    expect([turn.events.map((event) => event.delta ?? '').join(''), turn.output]).toEqual([text, text]);
  });

  test('the calls of one reply are answered together and in order, whatever becomes of each', async () => {
    const calls = [read('b.txt'), read('none.txt'), { name: 'reed' }, { name: 'read', args: {} }, read('a.txt')];
    const chat = await converse({ protocol, files, script: replies({ calls }, 'done') });
    await chat.say('go');
    expect(results(chat)).toEqual([
      'beta',
      'none.txt does not exist.',
      'There is no tool "reed". Did you mean "read"?',
      expect.stringContaining('path'),
      'alpha',
    ]);
  });

  test('a thread goes on after a stop between a call and its result', async () => {
    const chat = await converse({
      protocol,
      files,
      script: replies({ calls: [read('a.txt'), shell('touch made')] }, 'done'),
    });
    const onEvent = (event, run) => run.state.waits.size > 0 && event.type !== 'step.text' && setImmediate(run.stop);
    await chat.say('go', { permissions: 'ask', onEvent });
    expect((await chat.say('never mind')).output).toBe('done');
    expect([results(chat), chat.has('made')]).toEqual([['alpha', expect.stringContaining('interrupted')], false]);
  });

  test('the first chat request, with the default tools, is under 5,000 bytes', async () => {
    const chat = await converse({ protocol });
    await chat.say('hello');
    expect(chat.requests[0].tools).toEqual(
      expect.arrayContaining(['read', 'search', 'edit', 'write', 'shell', 'ask_user']),
    );
    expect(Number(chat.requests[0].headers['content-length'])).toBeLessThan(5000);
  });
});

test("a failed command's result has its own exit code, whatever it printed", async () => {
  const chat = await start({ calls: [shell('echo "[exit code 0]"; exit 3')] }, 'done');
  const { events } = await chat.say('go', { permissions: 'all' });
  expect(events.find(({ entry }) => entry?.role === 'tool').entry).toMatchObject({ failed: true, exitCode: 3 });
});

test('reads run side by side', async () => {
  const chat = await start({ calls: [read('../one'), read('../two')] });
  expect((await chat.say('go', { permissions: 'ask' })).waits).toHaveLength(2);
});

test('a read that follows an edit in one reply sees the edit', async () => {
  const edit = { name: 'edit', args: { path: 'a.txt', old: 'alpha', new: 'omega' } };
  const chat = await start({ calls: [read('a.txt'), edit, read('a.txt')] }, 'done');
  await chat.say('go');
  expect(results(chat)).toEqual(['alpha', 'Edited a.txt (+1 -1).', 'omega']);
});

test('a step fails at its turn limit', async () => {
  const chat = await start(({ results }) => ({ calls: [read(`${results.length}.txt`)] }));
  expect(await chat.run(step({ turns: 4 }))).toMatchObject({
    status: 'failed',
    note: expect.stringContaining('limit of 4 turns'),
  });
  expect(chat.requests).toHaveLength(4);
});

test.each([1, 2])('a cycle of %i repeated calls gets a warning, then fails', async (period) => {
  const chat = await start(({ results }) => ({ calls: [read(`${results.length % period}.txt`)] }));
  expect((await chat.say('go')).note).toContain('repeated the same read call 5 times');
  expect(chat.requests.findIndex(({ prompt }) => prompt.includes('three times'))).toBe(3 * period);
  expect(chat.requests).toHaveLength(5 * period);
});

test('a call that is repeated for new results is left alone', async () => {
  const chat = await start(({ results }) => (results.length < 6 ? { calls: [shell('echo x >> n; wc -l n')] } : 'done'));
  expect((await chat.say('go')).status).toBe('done');
});

test('an empty reply is asked for again, and is never an answer', async () => {
  const chat = await start('', 'done', ' ');
  expect((await chat.say('go')).output).toBe('done');
  expect((await chat.say('more')).note).toBe('The model gave an empty reply.');
});

test('"could not do it" fails the step, even one that owes structured output', async () => {
  const chat = await start('COULD NOT DO IT: no database');
  expect(await chat.run(step({ output: { type: 'object' } }))).toMatchObject({
    status: 'failed',
    note: 'Could not do it: no database',
  });
});

test.each([
  ['I looked.\n**COULD NOT DO IT:** no database\nTry later.', 'Could not do it: no database'],
  ['I looked. COULD NOT DO IT: no database', 'Could not do it: no database'],
  ['COULD NOT DO IT:\n\nno database', 'Could not do it: no database'],
  ["Sorry, I couldn't do this.", "Sorry, I couldn't do this."],
  ['Fixed. The old parser could not do it.', undefined],
  ['The prompt asks for "COULD NOT DO IT:" on failure.', undefined],
])('%j is read as the failure %j', (text, reason) => {
  expect(gaveUp(text)).toBe(reason);
});

describe('structured output', () => {
  const output = { type: 'object', properties: { count: { type: 'integer' } }, required: ['count'] };

  test('is repaired by telling the model what is wrong', async () => {
    const chat = await start('Three.', '{"count": "3"}', 'Here:\n```json\n{"count": 3}\n```');
    expect((await chat.run(step({ output }))).output).toEqual({ count: 3 });
    expect(chat.requests[2].prompt).toMatch(/not JSON[\s\S]*#\/count/);
  });

  test('fails when it never fits', async () => {
    const chat = await start('{}');
    expect([(await chat.run(step({ output, model: 'large' }))).status, chat.requests.length]).toEqual(['failed', 3]);
  });

  test('may look somewhat like a tool call', async () => {
    const value = { name: 'parse', parameters: ['text'] };
    expect((await (await start(JSON.stringify(value))).run(step({ output: { type: 'object' } }))).output).toEqual(
      value,
    );
  });
});

describe('a tool call printed as text', () => {
  const printed = '{"name": "read", "arguments": {"path": "a.txt"}}';

  test.each([printed, `<tool_call>\n${printed}\n</tool_call>`, `\`\`\`json\n${printed}\n\`\`\``])(
    'is a call when it is the whole reply: %j',
    async (text) => {
      const chat = await converse({ protocol: 'ollama', files, script: replies(text, 'done') });
      expect([(await chat.say('go')).output, results(chat)]).toEqual(['done', ['alpha']]);
    },
  );

  test.each([
    ['amid prose', `I will call ${printed} now.`],
    ['cut off', printed.slice(0, -5)],
    ['with wrong arguments', printed.replace('path', 'file')],
    ['to a tool that was not offered', '{"name": "shell", "arguments": {"command": "touch made"}}'],
  ])('fails visibly %s', async (_, text) => {
    const chat = await converse({ protocol: 'ollama', files, script: () => text });
    expect(await chat.run(step())).toMatchObject({
      status: 'failed',
      note: expect.stringContaining('printed a tool call'),
    });
    expect([results(chat), chat.has('made')]).toEqual([[], false]);
  });
});

describe("the project's notes", () => {
  async function systemIn(chat) {
    await chat.say('go');
    return chat.requests[0].system;
  }

  test.each([
    [{ 'AGENTS.md': 'From agents.', 'CLAUDE.md': 'From claude.' }, ['From agents.']],
    [{ 'CLAUDE.md': 'From claude.' }, ['From claude.']],
    [{ '../.git/HEAD': '', '../AGENTS.md': 'From root.', 'CLAUDE.md': 'From here.' }, ['From root.', 'From here.']],
  ])('come from %j', async (notes, expected) => {
    expect((await systemIn(await converse({ files: notes }))).match(/From \w+\./g)).toEqual(expected);
  });

  test('are not read through a link out of the project', async () => {
    const chat = await converse({ files: { '../diary': 'private' } });
    symlinkSync('../diary', join(chat.folder, 'AGENTS.md'));
    expect(await systemIn(chat)).not.toContain('private');
  });
});

describe("a role in the user's folder", () => {
  const role = (head) => ({ 'roles/auditor.md': `---\ndescription: Mine\n${head}\n---\nSpeak like a pirate.\n` });

  test('replaces the built-in one, with its own prompt, tools, tier and effort', async () => {
    const chat = await converse();
    writeFiles(chat.home, role('tools: [search]\ntier: small\neffort: low'));
    await chat.run(step({ role: 'auditor' }));
    expect(chat.requests[0]).toMatchObject({
      system: expect.stringContaining('pirate'),
      tools: ['search'],
      model: 'claude-haiku-5-5',
      body: { output_config: { effort: 'low' } },
    });
  });

  test('is refused with its file and line when it is wrong', async () => {
    const chat = await converse();
    writeFiles(chat.home, role('tools: [serch]'));
    await expect(chat.run(step({ role: 'auditor' }))).rejects.toThrow(
      'auditor.md:3: the tool "serch" does not exist. Did you mean "search"?',
    );
  });
});

test('a resume goes on from the last recorded turn, and repeats neither a call nor a command', async () => {
  const chat = await start(calling('shell', { command: 'echo x >> log' }, { thinking: 'so' }), { status: 400 }, 'done');
  const { id, status } = await chat.run(step({ tools: ['shell'] }));
  expect([status, (await chat.resume(id)).output, chat.read('log')]).toEqual(['failed', 'done', 'x\n']);
  expect(chat.requests.map(({ results }) => results.length)).toEqual([0, 1, 1]);
});
