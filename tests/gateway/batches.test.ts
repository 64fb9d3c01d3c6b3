import { describe, expect, test } from 'vitest';
import { needsUser } from '../../src/commands/activity.ts';
import { billOf, echo, expectSettled, fanOut, itemOf, items, tallyOf } from '../support/batched-runs.ts';
import { held, nextEvent, receiptFor, setUpRuns } from '../support/runs.ts';

const outputs = items.map((item) => `did ${item}`);
const sizes = ({ batches }) => batches.all.map(({ requests }) => requests.length);
const once = (action, fault) => {
  let struck = false;
  return (each) => {
    if (each !== action || struck) return undefined;
    struck = true;
    return fault;
  };
};

describe.each(['anthropic', 'responses'])('batches over %s', (protocol) => {
  async function setUpBatches(steps = fanOut(), script = echo) {
    const runs = await setUpRuns(steps, { protocol, script });
    return { ...runs, batches: runs.server.batches, resume: (id, given = {}) => runs.command('resume', [id], given) };
  }

  test('a fan-out is one batch whatever --jobs says, waits without needing the user, and costs half', async () => {
    // A long prefix in common is what makes calls that are made at once wait for the first.
    const runs = await setUpBatches(fanOut(items, { prompt: `${'Take care. '.repeat(900)}Item {{ item }}` }));
    runs.batches.hold = true;
    const state = await (await runs.start({ jobs: 2 })).ended;
    const parked = receiptFor(state);
    expect(parked.status).toBe('waiting');
    expect(parked.waits).toMatchObject([{ kind: 'batch', reason: expect.stringContaining('batch of 5 calls') }]);
    expect(parked.step('fan').children[4]).toMatchObject({ status: 'waiting', note: expect.stringContaining('batch') });
    expect(needsUser(state)).toBe(false);
    expect((await runs.resume(parked.id)).status).toBe('waiting');

    await runs.batches.end();
    const receipt = await runs.resume(parked.id);
    expect(receipt.step('fan').output).toEqual(outputs);
    expect(sizes(runs.server)).toEqual([5]);
    expectSettled(runs, receipt);
    expect(tallyOf(runs).saved.batch).toBeCloseTo(billOf(runs.server), 7);
    expect(tallyOf(runs).saved.routing).toBeGreaterThan(billOf(runs.server));
  });

  test('--batch takes an agent through its turns, thinking and all, but not a step that is urgent', async () => {
    const script = ({ prompt, results }) =>
      prompt.includes('Now') || results.length > 0
        ? 'read it'
        : { thinking: 'hm', calls: [{ name: 'search', args: { pattern: 'steps' } }] };
    const runs = await setUpBatches(
      [
        { id: 'slow', prompt: 'Look' },
        { id: 'now', prompt: 'Now', urgent: true },
      ],
      script,
    );
    const receipt = await runs.run({ batch: '', wait: '' });
    expect(receipt.statuses).toEqual({ slow: 'done', now: 'done' });
    expect(sizes(runs.server)).toEqual([1, 1]);
    expect(JSON.stringify(runs.batches.all[1].requests[0].body)).toMatch(/signature-|sealed-/);
    expectSettled(runs, receipt);
  });

  test('the helper of a step that is not urgent goes in a batch too', async () => {
    const script = ({ tools, results }) =>
      tools.includes('helper') && results.length === 0 ? { calls: [{ name: 'helper', args: { task: 'Look' } }] } : 'ok';
    const runs = await setUpBatches([{ id: 'a', prompt: 'Go', tools: ['helper', 'read'], urgent: false }], script);
    const receipt = await runs.run({ wait: '' });
    expect(runs.server.billed.map(({ batch }) => batch)).toEqual([true, true, true]);
    expectSettled(runs, receipt);
  });

  test('a call that errored or expired goes in a later batch, and one that is invalid fails alone', async () => {
    let overloaded = false;
    const runs = await setUpBatches(fanOut(), (request) => {
      if (itemOf(request) === 'a') return { status: 400, error: 'no such thing' };
      if (itemOf(request) !== 'b' || overloaded) return echo(request);
      overloaded = true;
      return { status: 529 };
    });
    const { id } = await runs.run({ jobs: 1 });
    await runs.batches.run(runs.batches.all[0], 3);
    await runs.batches.end('expired');
    const receipt = await runs.resume(id, { wait: '' });
    expect(receipt.step('fan').children.map(({ output, note }) => output ?? note)).toEqual([
      expect.stringContaining('no such thing'),
      ...outputs.slice(1),
    ]);
    expect(sizes(runs.server)).toEqual([5, 3]);
    expectSettled(runs, receipt);
  });

  test('a call fails after expiring three times, or once somebody else cancels its batch', async () => {
    for (const [how, note, times] of [
      ['expired', 'Tried in 3 batches', 3],
      ['cancelled', 'not by Weft', 1],
    ]) {
      const runs = await setUpBatches(fanOut(['a']));
      runs.batches.after = () => runs.batches.end(how);
      const receipt = await runs.run({ wait: '' });
      expect(receipt.step('fan').children).toMatchObject([{ status: 'failed', note: expect.stringContaining(note) }]);
      expect(runs.batches.all).toHaveLength(times);
      expectSettled(runs, receipt);
    }
  });

  test.each(['its owner', 'another process'])(
    'a stop by %s cancels it, and what was billed is settled and kept',
    async (who) => {
      const runs = await setUpBatches();
      runs.batches.hold = true;
      const run = await runs.start(who === 'its owner' ? { wait: '' } : {});
      await (who === 'its owner' ? nextEvent(run, 'batch.submitted') : run.ended);
      await runs.batches.run(runs.batches.all[0], 2);
      const { id } = run.state.header;
      const stopped = await runs.command('stop', [id]);
      expect(stopped).toMatchObject({ status: 'stopped', waits: [], remarks: [] });
      expect(runs.batches.all[0].ended).toBe('cancelled');
      expect(stopped.costUsd).toBeGreaterThan(0);
      expectSettled(runs, stopped);

      runs.batches.hold = false;
      const receipt = await runs.resume(id, { wait: '' });
      expect(receipt.step('fan').output).toEqual(outputs);
      expect(sizes(runs.server)).toEqual([5, 3]);
      expectSettled(runs, receipt);
    },
  );

  test.each([
    ['is refused for now', 'before', 'create', 429],
    ['is dropped before it arrives', 'before', 'create', 'drop'],
    ['is dropped after it arrives', 'after', 'create', 'drop'],
    ['fails with a 500 after it arrives', 'after', 'create', 500],
    ['is followed by a failed download', 'before', 'results', 500],
  ])('a submission that %s is run once', async (_, when, action, fault) => {
    const runs = await setUpBatches();
    runs.batches[when] = once(action, fault);
    const receipt = await runs.run({ wait: '' });
    expect(receipt.step('fan').output).toEqual(outputs);
    expect(sizes(runs.server)).toEqual([5]);
    expectSettled(runs, receipt);
  });

  test("another run's batch of the same size is not taken for one that was lost", async () => {
    const runs = await setUpBatches(fanOut(['x']));
    await runs.run({ wait: '' });
    runs.define(fanOut(['y']));
    runs.batches.before = once('create', 'drop');
    expect((await runs.run({ wait: '' })).step('fan').output).toEqual(['did y']);
  });

  test.each([
    ['approve', 'done', [5, 5]],
    ['reject', 'stopped', [5]],
  ])(
    'a batch that cannot be looked for is one uncertain wait, and counts in full: %s',
    async (command, status, expected) => {
      const runs = await setUpBatches();
      Object.assign(runs.batches, { after: once('create', 'drop'), before: (action) => action === 'list' && 403 });
      const parked = await runs.run({ wait: '' });
      expect(parked.waits.map(({ kind }) => kind)).toEqual(['uncertain', 'batch']);
      const { held: reserved } = tallyOf(runs).sums.month;

      const settled = await runs.command(command, [parked.id]);
      const receipt = command === 'approve' ? await runs.resume(parked.id) : settled;
      expect(receipt.status).toBe(status);
      expect(sizes(runs.server)).toEqual(expected);
      expect(tallyOf(runs).sums.month).toMatchObject({
        held: 0,
        spent: expect.toSatisfy((spent) => spent >= reserved),
      });
    },
  );
});

test('a fan-out whose worst case is over the cap goes in several batches, without asking or cutting replies short', async () => {
  const runs = await setUpRuns(fanOut(), { script: echo });
  const receipt = await runs.run({ budget: 0.2, wait: '' });
  expect(receipt.step('fan').output).toEqual(outputs);
  expect(sizes(runs.server)).toEqual([2, 2, 1]);
  expect(new Set(runs.server.requests.map(({ body }) => body.max_tokens))).toEqual(new Set([16_000]));
});

test('a call that does not fit the cap by itself asks the user', async () => {
  const runs = await setUpRuns(fanOut(['a']), { script: echo });
  expect((await runs.run({ budget: 0.001 })).waits).toMatchObject([{ kind: 'budget' }]);
  expect(runs.server.batches.all).toEqual([]);
});

test('a batch is submitted while another step is at work, and the wait outlasts a time-out', async () => {
  const steps = [
    { id: 'late', prompt: 'Item a', urgent: false, timeout: '2s' },
    { id: 'busy', run: held('busy') },
  ];
  const runs = await setUpRuns(steps, { script: echo });
  const run = await runs.start();
  expect(await nextEvent(run, 'step.finished', 'late')).toMatchObject({ status: 'done' });
  runs.write({ 'busy.go': '' });
  expect((await run.ended).status).toBe('done');
});

test('a batch that is slow to cancel stays held, and a second stop settles it', async () => {
  const runs = await setUpRuns(fanOut(), { script: echo });
  const { batches } = runs.server;
  const { id } = await runs.run();
  Object.assign(batches, { slowToCancel: true, before: (action) => action === 'retrieve' && new Promise(() => {}) });
  expect((await runs.command('stop', [id])).remarks).toEqual([expect.stringContaining(`weft stop ${id}`)]);
  expect(tallyOf(runs).sums.month.held).toBeGreaterThan(0);

  batches.before = () => {};
  await batches.run(batches.all[0], 1);
  await batches.end('cancelled');
  const receipt = await runs.command('stop', [id]);
  expect(receipt).toMatchObject({ status: 'stopped', remarks: [] });
  expectSettled(runs, receipt);
});

test('a run that is handed over leaves its batch going', async () => {
  const runs = await setUpRuns(fanOut(), { script: echo });
  runs.server.batches.hold = true;
  const run = await runs.start({ wait: '' });
  await nextEvent(run, 'batch.submitted');
  run.leave();
  const { status, header } = await run.ended;
  expect(status).toBe('interrupted');
  runs.server.batches.hold = false;
  expect((await runs.command('resume', [header.id])).step('fan').output).toEqual(outputs);
  expect(sizes(runs.server)).toEqual([5]);
});

test('--no-batch collects what was submitted and makes later calls at once', async () => {
  const steps = [
    { id: 'one', prompt: 'Item a' },
    { id: 'two', needs: ['one'], prompt: 'Item b' },
  ];
  const runs = await setUpRuns(steps, { script: echo });
  const { id } = await runs.run({ batch: '' });
  expect((await runs.command('resume', [id], { 'no-batch': '' })).status).toBe('done');
  expect(runs.server.billed.map(({ batch }) => batch)).toEqual([true, undefined]);
});

test.each(['ollama', 'anthropic'])(
  '%s with no batch API runs the call at once, and the receipt says so',
  async (protocol) => {
    const runs = await setUpRuns(fanOut(), { protocol, script: echo });
    runs.server.batches.before = () => 404;
    const receipt = await runs.run();
    expect(receipt.step('fan').output).toEqual(outputs);
    expect(receipt.remarks).toEqual([expect.stringContaining(`${protocol} has no batch API`)]);
    expect(tallyOf(runs).open).toEqual({});
  },
);
