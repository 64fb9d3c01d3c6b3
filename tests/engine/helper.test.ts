import { describe, expect, test } from 'vitest';
import { helperLimits } from '../../src/engine/steps/helper.ts';
import { latch, openChat } from '../support/chat.ts';
import { calling, ledgerOf } from '../support/conversation.ts';
import { nextEvent, receiptFor, setUpRuns } from '../support/runs.ts';
import { setUp } from '../support/setup.ts';

const asks = (...tasks) => ({
  calls: tasks.map((task) => ({ name: 'helper', args: typeof task === 'string' ? { task } : task })),
});
const numbered = (amount) => Array.from({ length: amount }, (_, index) => `task ${index}`);
const lead = (more = {}) => ({ id: 'lead', prompt: 'LEAD', tools: ['read', 'helper'], ...more });
const writer = { task: 'task', role: 'implementer' };
const writing = (path) => (request) => (request.results.length ? 'wrote' : calling('write', { path, content: 'x' }));

/** The lead makes its calls, and then answers with their results. */
const team =
  (calls, help = ({ prompt }) => `did ${prompt}`) =>
  (request) => {
    if (!request.prompt.includes('LEAD')) return help(request);
    return request.results.length === 0 ? calls : request.results.map(({ text }) => `> ${text}`).join('\n');
  };
const helpersIn = (weft) => weft.server.requests.filter(({ prompt }) => !prompt.includes('LEAD'));

test("a helper sees only its task, as written, on its parent's model, and is metered in the run", async () => {
  const model = 'anthropic/claude-haiku-4-5';
  const steps = [{ id: 'before', run: 'echo earlier' }, lead({ needs: ['before'], model })];
  const weft = await setUpRuns(steps, { script: team(asks({ task: 'find {{ inputs.job }}', role: 'planner' })) });
  const receipt = await weft.run({ jobs: 1 }, 'the job');
  const { output, children, costUsd } = receipt.step('lead');
  expect(helpersIn(weft).map(({ prompt }) => prompt)).toEqual(['find {{ inputs.job }}']);
  expect(output).toBe('> did find {{ inputs.job }}');
  expect(children).toMatchObject([{ title: 'find {{ inputs.job }}', status: 'done', model }]);
  expect(ledgerOf(weft).map(({ run }) => run)).toEqual(Array(3).fill(receipt.id));
  expect(costUsd).toBeCloseTo(
    ledgerOf(weft).reduce((sum, { settled }) => sum + settled.usd, 0),
    7,
  );
});

describe('a helper has at most', () => {
  test.each([
    [['read', 'search', 'write', 'shell', 'helper'], undefined, ['read', 'search']],
    [['read', 'write', 'helper'], 'implementer', ['read', 'write']],
    [['read', 'helper'], 'implementer', ['read']],
    [['read', 'helper'], 'delegator', ['read']],
  ])("its parent's tools, and never helper: %j with the role %s gives %j", async (tools, role, given) => {
    const files = { '../home/weft/roles/delegator.md': '---\ndescription: x\ntools: [read, helper]\n---\nDelegate.' };
    const weft = await setUpRuns([lead({ tools })], { files, script: team(asks({ task: 'task', role })) });
    await weft.run();
    expect(helpersIn(weft)[0].tools).toEqual(given);
  });

  test.each([
    ['claims', { writes: ['src'] }, {}],
    ['permissions', {}, { permissions: 'read-only' }],
  ])("its parent's %s", async (_, more, options) => {
    const script = team(asks(writer), writing('outside.txt'));
    const weft = await setUpRuns([lead({ tools: ['write', 'helper'], ...more })], { script });
    expect((await weft.run(options)).step('lead').output).toContain('The helper failed. Its edit was not made');
    expect(weft.has('outside.txt')).toBe(false);
  });

  test('what a branch may do', async () => {
    const help = ({ results }) => (results.length ? 'tried' : calling('shell', { command: 'touch made' }));
    const steps = [{ id: 'views', branches: { one: 'LEAD' }, tools: ['shell', 'helper'] }];
    const weft = await setUpRuns(steps, { script: team(asks(writer), help) });
    await weft.run();
    expect([helpersIn(weft).length, weft.has('made')]).toEqual([2, false]);
  });
});

test("a helper's failure is a result for its parent, and stays as it is on a resume", async () => {
  const help = ({ prompt }) => (prompt === 'bad' ? { status: 400, error: 'no such luck' } : 'fine');
  const steps = [lead(), { id: 'after', needs: ['lead'], run: 'test -e go' }];
  const weft = await setUpRuns(steps, { script: team(asks('bad', 'good', { task: 'x', role: 'nobody' }), help) });
  const { id } = await weft.run();
  weft.write({ go: '' });
  const receipt = await weft.command('resume', [id]);
  expect([receipt.status, receipt.step('lead').children.map(({ status }) => status)]).toEqual([
    'done',
    ['failed', 'done'],
  ]);
  expect(receipt.step('lead').output).toMatch(/^> The helper failed.*no such luck.*\n> fine\n> .*"role" must be/);
});

describe('bounds', () => {
  const { atOnce, perStep, perRun } = helperLimits;

  test('calls in one reply run side by side, a few at once, up to the limit for a step', async () => {
    const full = latch();
    let [working, most] = [0, 0];
    const weft = await setUpRuns([lead()], {
      script: team(asks(...numbered(100)), async () => {
        if (helpersIn(weft).length === atOnce) full.open();
        await full.opened;
        return 'ok';
      }),
    });
    const run = await weft.start();
    run.listen(({ type, path }) => {
      if (path?.includes('/')) working += { 'step.started': 1, 'step.finished': -1 }[type] ?? 0;
      most = Math.max(most, working);
    });
    const { output, children } = receiptFor(await run.ended).step('lead');
    expect([most, children.length, helpersIn(weft).length]).toEqual([atOnce, perStep, perStep]);
    expect(output.match(/limit of 12 helpers in one step/g)).toHaveLength(100 - perStep);
  });

  test('a run has a limit of its own, and one slot is enough', async () => {
    const steps = [{ id: 'many', each: 'inputs.job', prompt: 'LEAD', tools: ['helper'] }];
    const weft = await setUpRuns(steps, { script: team(asks(...numbered(10))) });
    expect((await weft.run({ jobs: 1 }, '[1,2,3,4,5,6]')).status).toBe('done');
    expect(helpersIn(weft)).toHaveLength(perRun);
  });

  test('a stop reaches every helper and starts no more, and a resume takes up only those not finished', async () => {
    const help = ({ prompt }) => (prompt === 'task 0' ? 'first' : { text: 'slow', fault: 'stall' });
    const weft = await setUpRuns([lead()], { script: team(asks(...numbered(8)), help) });
    const run = await weft.start();
    await expect.poll(() => helpersIn(weft).length).toBe(atOnce + 1);
    run.stop();
    const stopped = receiptFor(await run.ended);
    await Promise.all(helpersIn(weft).map(({ closed }) => closed));
    expect(stopped.step('lead').children.map(({ status }) => status)).toEqual([
      'done',
      ...Array(atOnce).fill('stopped'),
    ]);

    weft.server.requests.length = 0;
    weft.server.script = team(asks('anew'), () => 'later');
    const { output, children } = (await weft.command('resume', [stopped.id])).step('lead');
    expect([output, children.length, helpersIn(weft).length]).toEqual([`> first${'\n> later'.repeat(7)}`, 8, 7]);
  });
});

test('after kill -9, a helper goes on from its last turn', async () => {
  const help = ({ results }) => (results.length ? { text: 'x', fault: 'stall' } : calling('read', { path: 'w.yaml' }));
  const weft = await setUpRuns([lead()], { script: team(asks('task'), help) });
  const running = weft.weft(['run', 'w.yaml']);
  await expect.poll(() => helpersIn(weft).length).toBe(2);
  running.kill('SIGKILL');
  await running;
  weft.server.requests.length = 0;
  weft.server.script = team(asks('anew'), ({ results }) => `read ${results.length}`);
  expect((await weft.command('resume', [(await weft.json('runs'))[0].id])).step('lead').output).toBe('> read 1');
  expect(weft.server.requests).toHaveLength(2);
});

describe("a helper's approval", () => {
  const setUpWriters = (amount) =>
    setUpRuns([lead({ tools: ['write', 'helper'] })], {
      script: team(asks(...Array(amount).fill(writer)), writing('a')),
    });

  test('reaches the user, and parks the run while others wait their turn', async () => {
    const weft = await setUpWriters(6);
    const { id, status, waits } = await weft.run({ permissions: 'ask' });
    expect([status, waits.map(({ step }) => step)]).toEqual(['waiting', [expect.stringMatching(/^lead\/helper-/)]]);
    const receipt = await weft.command('approve', [id], { always: '' });
    expect([receipt.status, receipt.filesChanged, receipt.step('lead').children.length]).toEqual(['done', ['a'], 6]);
  });

  test('when rejected with no direction, stops the parent too', async () => {
    const weft = await setUpWriters(1);
    const run = await weft.start({ permissions: 'ask' });
    run.setAttended(true);
    run.settle((await nextEvent(run, 'wait.opened')).id, { type: 'reject' });
    expect([(await run.ended).status, weft.server.requests.length]).toEqual(['stopped', 2]);
  });
});

test.each([
  ['read', 'task', ({ results }) => (results.length ? 'seen' : calling('read', { path: 'a' }))],
  ['wrote', writer, writing('a')],
])('a step is reused only while what its helper %s is unchanged', async (_, task, help) => {
  const weft = await setUpRuns([lead({ tools: ['read', 'write', 'helper'] })], {
    files: task === writer ? {} : { a: 'one' },
    script: team(asks(task), help),
  });
  const { id } = await weft.run();
  expect((await weft.command('again', [id])).statuses.lead).toBe('reused');
  weft.write({ a: 'two' });
  expect((await weft.command('again', [id])).statuses.lead).toBe('done');
});

test('a tool step cannot start one', async () => {
  const weft = await setUpRuns([{ id: 'a', tool: 'helper', with: { task: 'x' } }]);
  await expect(weft.run()).rejects.toThrow('only an agent can');
});

test('helpers are lines in a turn of chat, and rows on a card', async () => {
  let hold = latch();
  const project = await setUp({
    files: { 'w.yaml': { name: 'w', steps: [lead()] } },
    script: team(asks('survey the parser', 'survey the lexer'), () => hold.opened.then(() => 'all clear')),
  });
  const chat = await openChat(project, { rows: 40 });
  await chat.send('LEAD');
  await chat.sees(/(\S) Helper: survey the parser.*\n *\1 Helper: survey the lexer/);
  hold.open();
  await chat.sees((text) => /Helper: survey the lexer.*all clear/.test(text) && !text.includes('Working'));
  hold = latch();
  await chat.send('/run w.yaml');
  await chat.sees(/│ \S lead .*\n.*│ {3}\S survey the parser.*\n.*│ {3}\S survey the lexer/);
  hold.open();
  await chat.sees('Done');
});
