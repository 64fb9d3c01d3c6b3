import { describe, expect, test } from 'vitest';
import { held, nextEvent, receiptFor, setUpRuns } from '../support/runs.ts';

test('a waiting step holds no slot, and answers go to the oldest wait or the one named', async () => {
  const weft = await setUpRuns([...['a', 'b', 'c'].map((id) => ({ id, ask: `${id}?` })), { id: 'd', run: 'true' }]);
  const { id, status, statuses } = await weft.run({ jobs: 1 });
  expect([status, statuses.d]).toEqual(['waiting', 'done']);
  await expect(weft.command('approve', [id])).rejects.toThrow('waits for something else: a?');
  await weft.command('answer', [id, 'third'], { id: 'w3' });
  await weft.command('answer', [id, 'first']);
  expect((await weft.command('answer', [id, 'second'])).steps.map(({ output }) => output)).toEqual([
    'first',
    'second',
    'third',
    '',
  ]);
  await expect(weft.command('answer', [id, 'more'])).rejects.toThrow('waits for nothing');
});

describe.each([
  ['no owner', false],
  ['a live owner', true],
])('with %s', (_, attended) => {
  async function settled(weft, given, command, words = [], options = {}) {
    const run = await weft.start({ permissions: 'ask', ...given });
    run.setAttended(attended);
    await (attended ? nextEvent(run, 'wait.opened') : run.ended);
    expect([weft.has('made'), weft.server.requests.length]).toEqual([false, 0]);
    const receipt = await weft.command(command, [run.state.header.id, ...words], options);
    return attended ? receiptFor(await run.ended) : receipt;
  }

  test.each([
    ['approve', [], 'done', true],
    ['reject', [], 'stopped', false],
    ['reject', ['not there'], 'failed', false],
  ])('%s %j leaves the run %s', async (command, words, status, made) => {
    const weft = await setUpRuns([{ id: 'a', run: 'touch made' }]);
    expect([(await settled(weft, {}, command, words)).status, weft.has('made')]).toEqual([status, made]);
  });

  test('an answer becomes the output, and options given with it apply', async () => {
    const weft = await setUpRuns([
      { id: 'q', ask: 'Name?' },
      { id: 'a', needs: 'q', run: 'echo {{ steps.q.output }}' },
    ]);
    expect((await settled(weft, {}, 'answer', ['Ada'], { permissions: 'all' })).step('a').output).toBe('Ada');
  });

  test.each([
    ['approve', [], {}, { status: 'done' }],
    ['approve', [], { budget: 3 }, { status: 'done', budgetUsd: 3 }],
    ['answer', ['$2'], {}, { status: 'done', budgetUsd: 2 }],
    ['reject', [], {}, { status: 'stopped', budgetUsd: 0.0001, costUsd: 0 }],
  ])('a call over the budget waits, and %s %j %j settles it', async (command, words, options, expected) => {
    const weft = await setUpRuns([{ id: 'a', prompt: 'One.' }]);
    expect(await settled(weft, { budget: 0.0001 }, command, words, options)).toMatchObject(expected);
  });
});

test('a run that waits for budget goes on when resumed with more', async () => {
  const weft = await setUpRuns([{ id: 'a', branches: { one: 'x', two: 'y' } }]);
  const { id, waits } = await weft.run({ budget: 0 });
  expect(waits.map(({ kind }) => kind)).toEqual(['budget', 'budget']);
  expect(await weft.command('resume', [id], { budget: 1 })).toMatchObject({ status: 'done', waits: [] });
});

test('of two answers given at once to one question, one is taken and the other is refused', async () => {
  const weft = await setUpRuns([{ id: 'q', ask: 'Which?' }]);
  const { id } = await weft.run();
  const words = ['one', 'two'];
  const results = await Promise.allSettled(words.map((word) => weft.command('answer', [id, word])));
  const taken = words.filter((_, index) => results[index].status === 'fulfilled');
  expect(taken).toEqual([(await weft.command('show', [id])).step('q').output]);
});

test('answers given at once to different questions are all taken', async () => {
  const ids = ['w1', 'w2', 'w3'];
  const weft = await setUpRuns(ids.map((id) => ({ id, ask: 'Which?', writes: [id] })));
  const { id, waits } = await weft.run();
  await Promise.all(waits.map((wait) => weft.command('answer', [id, wait.step], { id: wait.id })));
  await expect.poll(async () => (await weft.command('show', [id])).steps.map(({ output }) => output)).toEqual(ids);
});

test('a stop starts nothing new, and a resume does only what is left', async () => {
  const weft = await setUpRuns([
    { id: 'a', run: 'echo a >> log' },
    { id: 'b', needs: 'a', run: held('b') },
    { id: 'queued', needs: 'a', run: 'echo queued >> log' },
  ]);
  const run = await weft.start({ jobs: 1 });
  await expect.poll(() => weft.has('b.started')).toBe(true);
  run.stop();
  expect(receiptFor(await run.ended)).toMatchObject({
    status: 'stopped',
    statuses: { a: 'done', b: 'stopped', queued: 'skipped' },
  });
  weft.write({ 'b.go': '' });
  expect((await weft.command('resume', [run.state.header.id])).status).toBe('done');
  expect(weft.read('log')).toBe('a\nqueued\n');
});

test('a stop cancels a call to the model', async () => {
  const weft = await setUpRuns([{ id: 'a', prompt: 'Hang.' }], { script: () => ({ text: 'So', fault: 'stall' }) });
  const run = await weft.start();
  await nextEvent(run, 'step.text');
  run.stop();
  expect((await run.ended).status).toBe('stopped');
  await weft.server.requests[0].closed;
});

test('a run that waits with no owner can be stopped', async () => {
  const weft = await setUpRuns([{ id: 'q', ask: 'Well?' }]);
  expect(await weft.command('stop', [(await weft.run()).id])).toMatchObject({ status: 'stopped', waits: [] });
});

test("a step that waits for another run's files leaves its slot to others", async () => {
  const weft = await setUpRuns([{ id: 'holder', run: held('holder'), writes: ['src'] }]);
  const first = await weft.start();
  await nextEvent(first, 'step.started');
  weft.define([
    { id: 'rival', run: 'test -e holder.go', writes: ['src/a.js'] },
    { id: 'free', run: 'touch holder.go' },
  ]);
  expect((await weft.run({ jobs: 1 })).status).toBe('done');
  await first.ended;
});
