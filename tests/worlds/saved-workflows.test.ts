import { expect, test } from 'vitest';
import { idle, openChat } from '../support/chat.ts';
import { calling } from '../support/conversation.ts';
import { writeFiles } from '../support/project.ts';
import { setUpSchedule } from '../support/schedules.ts';
import { appFor } from '../support/setup.ts';
import { keys } from '../support/terminal.ts';
import { oneStep, setUpWorlds } from '../support/worlds.ts';

const [own, other] = ['claude-sonnet-5-6', 'claude-haiku-4-5'];

test("a workflow's exact model outranks the chat's, and gives way only to --model", async () => {
  const { define, inThread, requests, write, app, weft } = await setUpWorlds();
  define('exact', oneStep({ model: `anthropic/${own}` }, { cache: 'none' }));
  define('loose', oneStep({}, { cache: 'none' }));
  const { slash } = inThread({});
  async function modelOf(name, options) {
    await slash('run', [name], options);
    return requests.at(-1).model;
  }
  await slash('model', [`anthropic/${other}`]);
  expect([await modelOf('exact'), await modelOf('loose')]).toEqual([own, other]);
  // Where the folder names a model, the chat carries its own choice into each run.
  write({ '.weft/settings.json': { model: 'large' } });
  await weft('trust');
  expect(app.settings.read().model).toBe('large');
  await slash('model', [`anthropic/${other}`]);
  expect([await modelOf('exact'), await modelOf('loose')]).toEqual([own, other]);
  expect(await modelOf('exact', { model: `anthropic/${other}` })).toBe(other);
});

test.each(['openai/gpt-5', 'anthropic/claude-gone-1'])(
  'where %s cannot be had, nothing stands in for it',
  async (model) => {
    const { define, inThread, requests } = await setUpWorlds();
    define('job', oneStep({ model }));
    const { slash } = inThread({ model: `anthropic/${other}`, chatModel: true });
    await expect(slash('run', ['job'])).rejects.toThrow(/openai|claude-gone-1/i);
    expect(requests).toEqual([]);
  },
);

test("effort holds through a resume, though the role's file and the preset change", async () => {
  const project = await setUpWorlds();
  const { weft, define, home, requests } = project;
  const role = (effort) =>
    writeFiles(home, { 'roles/poet.md': `---\ndescription: Writes\neffort: ${effort}\ntools: []\n---\nWrite.` });
  role('low');
  const after = (id, more) => ({ id, needs: ['q'], prompt: `Step ${id}.`, ...more });
  define('job', { steps: [{ id: 'q', ask: 'Ready?' }, after('a', { role: 'poet' }), after('b')] });
  const efforts = () =>
    ['Step a.', 'Step b.'].map(
      (text) => requests.findLast(({ prompt }) => prompt.includes(text)).body.output_config?.effort,
    );
  const first = await weft('run', ['job'], { preset: 'speed' });
  await weft('answer', [first.id, 'yes']);
  const began = efforts();
  expect(began).toEqual(['low', 'low']);

  const { id } = await weft('run', ['job'], { preset: 'speed' });
  role('high');
  await weft('answer', [id, 'go'], { preset: 'balanced' }, { app: appFor(project) });
  expect(efforts()).toEqual(began);
});

test('a run that lacks a detail waits under "Needs you" and goes on, and the reply is no default for a later run', async () => {
  const script = ({ results }) =>
    results.length > 0 ? `For ${results[0].text ?? results[0]}` : calling('ask_user', { question: 'Which client?' });
  const { weft, define, sent, inThread } = await setUpWorlds({ script });
  define('job', { steps: [{ id: 'do', prompt: 'Write the invoice.' }] });
  const first = await inThread().slash('run', ['job']);
  expect(first.status).toBe('waiting');
  expect((await weft('activity')).text).toMatch(/Needs you[\s\S]*Which client\?/);
  expect((await weft('answer', [first.id, 'Acme'])).step('do').output).toContain('Acme');
  sent();
  const later = await weft('run', ['job']);
  await weft('stop', [later.id]);
  const again = await weft('again', [later.id]);
  expect([later.status, again.status, again.inputs]).toEqual(['waiting', 'waiting', {}]);
  expect(sent()).not.toContain('Acme');
});

test('a reply reaches no later run in its thread, and what was built on it does not reach the same workflow', async () => {
  const { weft, define, sent, inThread } = await setUpWorlds({ script: () => 'Invoice 7 is ready' });
  define('bill', {
    steps: [
      { id: 'q', ask: 'Which client?' },
      { id: 'do', needs: ['q'], prompt: 'Bill.' },
    ],
  });
  define('other', { steps: [{ id: 'do', prompt: 'Go on.' }] });
  const { slash, say } = inThread();
  await weft('answer', [(await slash('run', ['bill'])).id, 'Acme']);
  sent();
  await weft('answer', [(await slash('run', ['bill'])).id, 'Zenith']);
  expect(sent()).not.toMatch(/Acme|Invoice 7/);
  await slash('run', ['other']);
  expect(sent()).toSatisfy((text) => text.includes('Invoice 7') && !/Acme|Zenith/.test(text));
  await say('Whom did I bill?');
  expect(sent()).toContain('Acme');
});

test('a reply that an agent, the chat or a summary repeats reaches no other workflow', async () => {
  const script = ({ prompt, results }) =>
    prompt.includes('Bill.') && results.length === 0
      ? calling('ask_user', { question: 'Which client?' })
      : 'Invoice 7 for ZOE’s firm, Müller & Co, is in muller_q3.md. It covers the roofing. 山田様へ';
  const { weft, define, sent, inThread } = await setUpWorlds({ script });
  define('bill', { steps: [{ id: 'do', prompt: 'Bill.' }] });
  define('other', { steps: [{ id: 'do', prompt: 'Go on.' }] });
  const [first, second] = [inThread(), inThread()];
  const { id } = await first.slash('run', ['bill', 'the roofing']);
  await weft('answer', [id, 'Zoë Müller, 山田, for roofing']);
  async function expectHidden({ slash }) {
    sent();
    await slash('run', ['other']);
    const text = sent();
    expect(text).toMatch(/Invoice 7 for \[private\].*covers the roofing/);
    expect(text).not.toMatch(/zo[eë]|m[uü]ller|山田/i);
  }
  await expectHidden(first);
  await first.say('Whom did I bill?');
  await expectHidden(first);
  await first.slash('compact');
  await expectHidden(first);
  expect((await second.slash('again', [id])).step('do').status).toBe('reused');
  await expectHidden(second);
});

test("a schedule's next run asks again, and has its world but not the last reply", async () => {
  const steps = [
    { id: 'q', ask: 'Which client?' },
    { id: 'do', needs: ['q'], prompt: 'Write the invoice.' },
  ];
  const weft = await setUpSchedule(steps);
  await weft.say('world', ['remember', 'We charge by the day.']);
  await weft.set();
  const [first] = await weft.tick();
  await weft.command('answer', [first.id, 'Acme']);
  const [next] = await weft.tick('2030-01-02T09:00Z');
  expect(next.status).toBe('waiting');
  await weft.command('answer', [next.id, 'Zenith']);
  const { system, prompt } = weft.server.requests.at(-1);
  expect(`${system}${prompt}`.match(/by the day|Acme|Zenith/g)).toEqual(['by the day', 'Zenith']);
});

test('in the chat, inputs are shown in one form, a world is used, and saved work is opened', async () => {
  const project = await setUpWorlds({ script: ({ prompt }) => `Done: ${prompt.split('\n').at(-1)}` });
  const inputs = { tone: { default: 'brief' }, client: { required: true, description: 'Who it is for' } };
  project.define('bill', oneStep({ inputs }, { prompt: 'Bill {{ inputs.client }}, {{ inputs.tone }}.' }));
  await project.worlds({ studio: 'We charge by the day.' });
  const chat = await openChat(project);
  await chat.send('/world use studio');
  await chat.sees('world studio   ');
  await chat.send('/workflow bill');
  expect(await chat.sees('bill needs "client"')).toMatch(/tone +brief \(default\)[\s\S]*client +\(required\)/);
  chat.type(`${keys.enter}Acme`);
  await chat.sees('Start bill with these inputs?');
  chat.type(keys.shiftTab);
  expect(await chat.sees('› tone')).toContain('· ask ·');
  chat.type(keys.enter);
  await chat.sees((text) => text.includes('Done: Bill Acme, brief.') && idle(text));
  expect(project.sent()).toContain('by the day');
  await chat.send('/workflow bill');
  await chat.sees('bill needs "client"');
  chat.type(keys.escape);
  expect(await chat.sees('bill was not started')).not.toContain('✗');
  chat.type('\x15');
  await chat.send('/vault');
  await chat.sees('Saved work');
  chat.type(keys.enter);
  await chat.sees('/vault export');
  expect(project.requests).toEqual([]);
});
