import { readdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openAnswerStore } from '../../src/gateway/caches/answer-store.ts';
import { converse, ledgerOf, replies } from '../support/conversation.ts';
import { writeFiles } from '../support/project.ts';
import { held, nextEvent, receiptFor, setUpRuns } from '../support/runs.ts';
import { setUp } from '../support/setup.ts';

const ask = (more = {}) => ({ id: 'ask', tools: [], prompt: 'Name a colour.', ...more });
function counting() {
  let calls = 0;
  return () => `answer ${++calls}`;
}
const stored = ({ home }) => readdirSync(join(home, 'answers')).map((name) => join(home, 'answers', name));

test('another process gets the stored answer for nothing, labelled, and the ledger has what it saved', async () => {
  const project = await setUp({ files: { 'w.yaml': { name: 'w', steps: [ask()] } }, script: counting() });
  const first = await project.json('run', 'w.yaml');
  const second = await project.json('run', 'w.yaml', '--budget', '0.000001');
  expect([first.step('ask').cached, first.remarks, project.server.requests.length]).toEqual([undefined, [], 1]);
  expect(second).toMatchObject({ status: 'done', costUsd: 0, remarks: ['ask: answered from the exact cache'] });
  expect(second.step('ask')).toMatchObject({ output: 'answer 1', cached: 'exact' });
  expect(ledgerOf(project)[1].settled.saved.exact).toBeCloseTo(first.costUsd, 8);
  expect(stored(project).map((file) => statSync(file).mode & 0o777)).toEqual([0o600]);
});

test.each([
  ['its prompt', { prompt: 'Name a color.' }],
  ['its model', { model: 'anthropic/claude-opus-5-6' }],
  ['its effort', { effort: 'high' }],
  ['its role', { role: 'auditor' }],
  ['"cache: none"', { cache: 'none' }],
])('a step that differs in %s is asked anew', async (_, change) => {
  const weft = await setUpRuns([ask()], { script: counting() });
  await weft.run();
  weft.define([ask(change)]);
  expect((await weft.run()).step('ask').output).toBe('answer 2');
});

test('a step that is offered tools is asked every time, although it used none', async () => {
  const weft = await setUpRuns([ask({ tools: ['read'] })], { script: counting() });
  await weft.run();
  expect((await weft.run()).step('ask').output).toBe('answer 2');
});

test('a turn of chat is never cached, even with a model that has no tools', async () => {
  const ollamaModels = [{ name: 'plain:1b', size: 1, window: 8192, capabilities: ['completion'] }];
  const chat = await converse({ protocol: 'ollama', server: { ollamaModels }, script: counting() });
  await chat.say('Hello');
  expect(chat.requests[0].tools).toEqual([]);
  expect(readdirSync(chat.home)).not.toContain('answers');
});

test.each([
  ['a refusal', { text: 'No.', stop: 'refusal' }],
  ['a cut-off reply', { text: '{}', stop: 'length' }],
  ['an empty reply', ' '],
  ['giving up', 'COULD NOT DO IT: no colours here'],
  ['an answer that fails its schema', '[]'],
])('%s is not stored, nor is its correction', async (_, bad) => {
  const weft = await setUpRuns([ask({ output: { type: 'object' } })], { script: replies(bad, '{}') });
  await weft.run();
  expect(readdirSync(weft.home)).not.toContain('answers');
});

test('a forced step is asked anew, and its answer replaces the stored one', async () => {
  const weft = await setUpRuns([ask()], { script: counting() });
  const { id } = await weft.run();
  expect((await weft.command('again', [id], { force: 'ask' })).step('ask').output).toBe('answer 2');
  expect((await weft.run()).step('ask')).toMatchObject({ output: 'answer 2', cached: 'exact' });
});

test('a later round of a loop is asked anew, also below a step that fans out', async () => {
  const steps = [
    { id: 'first', run: 'true' },
    { id: 'ask', needs: ['first'], tools: [], branches: { one: 'Name a colour.' } },
    { id: 'check', needs: ['ask'], run: 'test -e seen || { touch seen; false; }', loop: { to: 'first', max: 1 } },
  ];
  const weft = await setUpRuns(steps, { script: counting() });
  expect((await weft.run()).step('ask').output).toEqual({ one: 'answer 2' });
  expect(new Set(weft.asked()).size).toBe(1);
});

test('a retried step is asked anew, although another run has stored an answer since', async () => {
  const weft = await setUpRuns([ask()], { script: replies({ status: 400 }, counting()) });
  const failed = await weft.run();
  await weft.run();
  expect((await weft.command('resume', [failed.id])).step('ask').output).toBe('answer 2');
});

test('identical calls in flight are paid for once', async () => {
  const list = { id: 'list', run: 'printf "a\\na\\na\\n"' };
  const weft = await setUpRuns([list, ask({ needs: ['list'], each: 'steps.list.output' })], { script: counting() });
  const { step, remarks } = await weft.run();
  expect([step('ask').output, remarks]).toEqual([Array(3).fill('answer 1'), ['ask: answered from the exact cache']]);
});

/** Two runs with one request, whose first call is never answered. The second has reached the gateway. */
async function sharing() {
  const script = replies(() => new Promise(() => {}), 'own answer');
  const weft = await setUpRuns([ask()], { script });
  const leader = await weft.start();
  await expect.poll(() => weft.server.requests.length, { timeout: 10_000 }).toBe(1);
  const waiter = await weft.start();
  await expect.poll(() => waiter.state.steps.get('ask').progress?.transcript.length, { timeout: 10_000 }).toBe(1);
  return { weft, leader, waiter };
}

test('a waiter makes its own call when the one that it shared is stopped', async () => {
  const { leader, waiter } = await sharing();
  leader.stop();
  expect(receiptFor(await waiter.ended).step('ask')).toMatchObject({ status: 'done', output: 'own answer' });
  await leader.ended;
});

test('a waiter can be stopped without touching the call that it shares', async () => {
  const { weft, leader, waiter } = await sharing();
  waiter.stop();
  expect([(await waiter.ended).status, leader.state.status, weft.server.requests.length]).toEqual([
    'stopped',
    'running',
    1,
  ]);
  leader.stop();
  await leader.ended;
});

test('a call that waits for budget is not waited for', async () => {
  // The command keeps the first run, and so its call, alive.
  const weft = await setUpRuns([ask(), { id: 'busy', run: held('busy') }]);
  const poor = await weft.start({ budget: '0.000001' });
  await nextEvent(poor, 'wait.opened');
  weft.define([ask()]);
  expect((await weft.run()).status).toBe('done');
  poor.stop();
  await poor.ended;
});

test.each(['{"version":1,"te', '{"version":2,"at":9e15,"text":"new","input":1,"output":1}'])(
  'the entry %s is a miss',
  async (text) => {
    const weft = await setUpRuns([ask()], { script: counting() });
    await weft.run();
    writeFileSync(stored(weft)[0], text);
    expect((await weft.run()).step('ask').output).toBe('answer 2');
  },
);

test('an answer that cannot be stored is still given', async () => {
  const weft = await setUpRuns([ask()]);
  writeFiles(weft.home, { answers: 'in the way' });
  expect(await weft.run()).toMatchObject({ status: 'done', remarks: [expect.stringContaining('could not be cached')] });
});

test('the store drops what is too old, and the oldest once it is full', async () => {
  const project = await setUp();
  const open = () => openAnswerStore(join(project.home, 'answers'), { ageMs: 3_600_000, bytes: 100_000 });
  const answer = (at) => ({ at, text: 'x'.repeat(5000), input: 1, output: 1 });
  const store = open();
  function write(key, at) {
    store.write(key, answer(at));
    utimesSync(join(project.home, 'answers', `${key}.json`), at / 1000, at / 1000);
  }
  write('old', Date.now() - 3_700_000);
  expect(store.read('old')).toBeUndefined();
  open().write('new', answer(Date.now()));
  expect(stored(project)).toHaveLength(1);
  for (let index = 0; index < 60; index++) write(`k${index}`, Date.now() + index * 1000 - 100_000);
  expect(stored(project).reduce((sum, file) => sum + statSync(file).size, 0)).toBeLessThanOrEqual(100_000);
  expect([store.read('k0'), store.read('k59')?.input]).toEqual([undefined, 1]);
});

test('a call that is already in a batch is collected and settled, although an answer has been stored since', async () => {
  const weft = await setUpRuns([ask({ urgent: false })], { script: counting() });
  weft.server.batches.hold = true;
  const parked = await weft.json('run', 'w.yaml');
  weft.define([ask()]);
  await weft.run();
  await weft.server.batches.end();
  const resumed = await weft.json('resume', parked.id);
  expect([parked.status, resumed.step('ask').output]).toEqual(['waiting', 'answer 2']);
  expect(ledgerOf(weft).map(({ settled }) => settled?.usd > 0)).toEqual([true, true]);
});
