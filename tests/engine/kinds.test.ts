import { describe, expect, test } from 'vitest';
import { held, nextEvent, setUpRuns } from '../support/runs.ts';

const echo = ({ prompt }) => `said ${prompt.split('\n').at(-1)}`;

describe('prompt', () => {
  test('an agent is given the job and the outputs of its needs, and only the tools it names', async () => {
    const weft = await setUpRuns([
      { id: 'near', run: 'echo needed' },
      { id: 'far', run: 'echo unrelated' },
      { id: 'agent', needs: 'near', prompt: 'Go.', tools: ['search'] },
    ]);
    expect((await weft.run({}, 'the job')).step('agent')).toMatchObject({ status: 'done', output: 'ok' });
    expect(weft.server.requests).toMatchObject([
      { tools: ['search'], prompt: '<job>\nthe job\n</job>\n\n<result step="near">\nneeded\n</result>\n\nGo.' },
    ]);
  });

  test('an answer that does not fit its schema is sent back, and its fields can be used', async () => {
    const output = { type: 'object', required: ['n'], properties: { n: { type: 'integer' } } };
    const weft = await setUpRuns(
      [
        { id: 'a', prompt: 'Count.', output },
        { id: 'b', needs: 'a', run: 'echo {{ steps.a.output.n }}' },
      ],
      { script: ({ messages }) => (messages.length === 1 ? '{"n":"four"}' : '{"n":4}') },
    );
    expect((await weft.run()).steps.map((step) => step.output)).toEqual([{ n: 4 }, '4']);
  });

  test('"I could not do it" fails the step, and nothing is paid for after it', async () => {
    const weft = await setUpRuns(
      [
        { id: 'a', prompt: 'One.' },
        { id: 'b', needs: 'a', prompt: 'Two.' },
      ],
      { script: () => 'I could not do it.' },
    );
    expect((await weft.run()).statuses).toEqual({ a: 'failed', b: 'skipped' });
    expect(weft.asked()).toEqual(['One.']);
  });
});

describe('run', () => {
  test('its output is its standard output, and a failure says why', async () => {
    const weft = await setUpRuns([
      { id: 'a', run: 'echo out; echo noise >&2' },
      { id: 'b', run: 'echo broken >&2; exit 3' },
    ]);
    expect((await weft.run()).steps).toMatchObject([
      { output: 'out' },
      { status: 'failed', note: 'exit code 3: broken' },
    ]);
  });

  test('optional excuses a missing program, but not a failure', async () => {
    const steps = (run) => [
      { id: 'a', run, optional: true },
      { id: 'b', needs: 'a', run: 'true' },
    ];
    const weft = await setUpRuns(steps('no-such-program'));
    expect(await weft.run()).toMatchObject({ status: 'partial', statuses: { a: 'untested', b: 'done' } });
    weft.define(steps('false'));
    expect(await weft.run()).toMatchObject({ status: 'failed', statuses: { a: 'failed', b: 'skipped' } });
  });
});

describe('branches', () => {
  test('they run side by side, and their outputs come by name', async () => {
    const waiting = [];
    const script = (request) =>
      new Promise((resolve) => {
        if (waiting.push(() => resolve(echo(request))) === 2) for (const reply of waiting) reply();
      });
    const weft = await setUpRuns([{ id: 'a', prompt: 'Shared.', branches: { one: 'x', two: 'y' } }], { script });
    expect((await weft.run()).step('a').output).toEqual({ one: 'said x', two: 'said y' });
    expect(weft.asked().sort()).toEqual(['Shared.\n\nx', 'Shared.\n\ny']);
  });

  test('they cannot write, whatever their role and the permissions', async () => {
    const script = ({ results }) =>
      results.length ? 'ok' : { calls: [{ name: 'shell', args: { command: 'touch made' } }] };
    const weft = await setUpRuns([{ id: 'a', branches: { one: { prompt: 'x', role: 'implementer' } } }], { script });
    await weft.run();
    expect(weft.server.requests[0].tools).not.toContain('write');
    expect(weft.has('made')).toBe(false);
  });
});

describe('each', () => {
  const fanOut = (list, more = {}) => [
    { id: 'list', run: `printf '${list}'` },
    { id: 'all', needs: 'list', each: 'steps.list.output', prompt: '{{ item }}', ...more },
  ];

  test.each([
    ['b\\na\\n\\nb', ['said b', 'said a', 'said b']],
    ['[1, {"k": 2}]', ['said 1', 'said {"k":2}']],
    ['', []],
  ])('over %j it gives one output an item, in order, even with one job', async (list, output) => {
    const weft = await setUpRuns(fanOut(list), { script: echo });
    expect((await weft.run({ jobs: 1 })).step('all')).toMatchObject({ status: 'done', output });
  });

  test('it fails on what is not a list', async () => {
    const weft = await setUpRuns(fanOut('{"a":1}'));
    expect((await weft.run()).step('all')).toMatchObject({
      status: 'failed',
      note: expect.stringMatching('not a list'),
    });
  });

  test('an item may write only what it claims', async () => {
    const script = ({ results, prompt }) =>
      results.length ? 'ok' : { calls: [{ name: 'write', args: { path: 'a', content: `by ${prompt}` } }] };
    const weft = await setUpRuns(fanOut('a\\nb', { tools: ['write'], writes: ['{{ item }}'] }), { script });
    expect((await weft.run()).step('all').children.map(({ status }) => status)).toEqual(['done', 'failed']);
    expect(weft.read('a')).toBe('by a');
  });
});

test('a tool step makes one call with no model, and fails where the call does', async () => {
  const weft = await setUpRuns(
    [
      { id: 'put', tool: 'write', with: { path: 'f.txt', content: '{{ inputs.job }}' } },
      { id: 'get', needs: 'put', tool: 'read', with: { path: 'f.txt' } },
      { id: 'miss', tool: 'read', with: { path: 'none.txt' } },
    ],
    { protocol: 'none' },
  );
  const receipt = await weft.run({}, 'words');
  expect(receipt).toMatchObject({ filesChanged: ['f.txt'], statuses: { put: 'done', get: 'done', miss: 'failed' } });
  expect(receipt.step('get').output).toBe('words');
});

describe('workflow', () => {
  const inner = {
    inputs: { who: { required: true } },
    steps: [
      { id: 'a', run: 'echo {{ inputs.who }}' },
      { id: 'b', needs: 'a', run: 'echo {{ steps.a.output }}!', writes: ['f'] },
    ],
  };

  test("it has its own inputs and ids, and works on its parent's slot and claims", async () => {
    const weft = await setUpRuns(
      [
        { id: 'a', run: 'echo outer' },
        { id: 'sub', needs: 'a', workflow: 'inner', with: { who: 'not {{ steps.a.output }}' }, writes: ['.'] },
      ],
      { workflows: { inner } },
    );
    expect((await weft.run({ jobs: 1 })).step('sub')).toMatchObject({
      output: 'not outer!',
      children: [{ id: 'a' }, { id: 'b' }],
    });
  });

  test('a question inside it is answered from outside, and what came before is not done again', async () => {
    const steps = [
      { id: 'a', run: 'echo a >> log' },
      { id: 'q', needs: 'a', ask: 'Name?' },
    ];
    const weft = await setUpRuns([{ id: 'sub', workflow: 'inner' }], { workflows: { inner: { steps } } });
    const { id, waits } = await weft.run();
    expect(waits).toMatchObject([{ step: 'sub/q', reason: 'Name?' }]);
    expect((await weft.command('answer', [id, 'Ada'])).step('sub')).toMatchObject({ status: 'done', output: 'Ada' });
    expect(weft.read('log')).toBe('a\n');
  });
});

describe('a time-out', () => {
  test.each([
    ['a command', { run: `trap 'exit 0' TERM; ${held('a')}` }],
    ['an agent', { prompt: 'Hang.' }],
  ])('fails %s that hangs, though it is optional', async (_, hung) => {
    const weft = await setUpRuns(
      [
        { id: 'a', ...hung, timeout: '200ms', optional: true },
        { id: 'b', needs: 'a', run: 'true' },
      ],
      {
        script: () => ({ text: 'All done.', fault: 'stall' }),
      },
    );
    expect((await weft.run()).steps).toMatchObject([
      { status: 'failed', note: 'Timed out after 0.2s.' },
      { status: 'skipped' },
    ]);
  });

  test('of a parent ends its children, and skips those not begun', async () => {
    const steps = [
      { id: 'a', run: held('a') },
      { id: 'b', needs: 'a', run: 'true' },
    ];
    const weft = await setUpRuns([{ id: 'sub', workflow: 'inner', timeout: '500ms' }], {
      workflows: { inner: { steps } },
    });
    expect((await weft.run()).step('sub')).toMatchObject({
      status: 'failed',
      children: [{ status: 'failed' }, { status: 'skipped' }],
    });
  });

  test('pauses while the step, or its child, waits for a person', async () => {
    const weft = await setUpRuns(
      [
        { id: 'sub', workflow: 'inner', timeout: '1s' },
        { id: 'clock', run: held('clock'), timeout: '1500ms' },
      ],
      { workflows: { inner: { steps: [{ id: 'q', ask: 'Well?', timeout: '1s' }] } } },
    );
    const run = await weft.start();
    run.setAttended(true);
    await nextEvent(run, 'step.finished', 'clock');
    run.settle('w1', { type: 'answer', text: 'yes' });
    expect((await run.ended).steps.get('sub').outcome).toMatchObject({ status: 'done', output: 'yes' });
  });
});
