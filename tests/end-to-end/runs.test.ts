import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { journalFile, listRunIds } from '../../src/engine/run-store.ts';
import { isAlive, markOf } from '../../src/store/process-mark.ts';
import { held, setUpRuns } from '../support/runs.ts';

const start = ['run', 'w.yaml', '--permissions', 'all'];
const until = (weft, file) => expect.poll(() => weft.has(file)).toBe(true);
const latest = (weft) => listRunIds(weft.app.home)[0];

test.each([
  ['done', 0, { run: 'true' }],
  ['failed', 1, { run: 'false' }],
  ['waiting', 3, { ask: 'Well?' }],
  ['partial', 4, { verify: 'test', optional: true }],
])('a run that is %s exits %i, with no provider', async (status, code, step) => {
  const weft = await setUpRuns([{ id: 'a', ...step }], { protocol: 'none' });
  const receipt = await weft.json(...start);
  expect([receipt.status, receipt.exitCode]).toEqual([status, code]);
  expect(await weft.json('runs')).toEqual([receipt]);
});

test.each([
  ['an invalid definition', { run: 'true', needs: 'z' }, [], 'does not exist'],
  ['a missing provider', { prompt: 'Hello.' }, [], /provider/i],
  ['an unknown input', { run: 'true' }, ['--input', 'z=1'], 'no input "z"'],
  ['a bad option', { run: 'true' }, ['--jobs', '0'], '--jobs takes'],
])('%s exits 2, and nothing runs', async (_, step, more, message) => {
  const weft = await setUpRuns(
    [
      { id: 'first', run: 'touch ran' },
      { id: 'a', ...step },
    ],
    { protocol: 'none' },
  );
  const { exitCode, stderr } = await weft.weft([...start, ...more]);
  expect(stderr).toMatch(message);
  expect([exitCode, weft.has('ran'), latest(weft)]).toEqual([2, false, undefined]);
});

test('bad usage still gives --json its document', async () => {
  const weft = await setUpRuns([], { protocol: 'none' });
  const { error, exitCode } = await weft.json('run');
  expect([error, exitCode]).toEqual(["missing required argument 'workflow'", 2]);
});

test('--events prints the journal', async () => {
  const weft = await setUpRuns([
    { id: 'a', prompt: 'Hello.' },
    { id: 'b', needs: 'a', run: 'false' },
  ]);
  const { stdout, exitCode } = await weft.weft([...start, '--events']);
  expect(`${stdout}\n`).toBe(readFileSync(journalFile(weft.app.home, latest(weft)), 'utf8'));
  expect([exitCode, JSON.parse(stdout.split('\n').at(-1))]).toMatchObject([1, { type: 'run.ended', status: 'failed' }]);
});

test.each([
  ['SIGINT', 130, (_, owner) => owner.kill('SIGINT')],
  ['SIGTERM', 130, (_, owner) => owner.kill('SIGTERM')],
  ['SIGKILL', undefined, (_, owner) => owner.kill('SIGKILL')],
  ['weft stop', 130, async (weft) => expect((await weft.json('stop', latest(weft))).status).toBe('stopped')],
])('%s ends a run and every process under it', async (_, code, stop) => {
  const weft = await setUpRuns([
    { id: 'a', run: `(trap '' TERM; sleep 600) & echo $! > pid; ${held('a')}` },
    { id: 'b', needs: 'a', run: 'touch after' },
  ]);
  const owner = weft.weft(start);
  await until(weft, 'a.started');
  const grandchild = markOf(Number(weft.read('pid')));
  expect(isAlive(grandchild)).toBe(true);
  await stop(weft, owner);
  expect([(await owner).exitCode, weft.has('after')]).toEqual([code, false]);
  await expect.poll(() => isAlive(grandchild)).toBe(false);
});

test('after kill -9 a run resumes with its frozen definition, and pays for no finished call again', async () => {
  const append = { calls: [{ name: 'shell', args: { command: 'echo tool >> log' } }] };
  const weft = await setUpRuns(
    [
      { id: 'a', run: 'echo a >> log' },
      { id: 'b', needs: 'a', prompt: 'Work.', tools: ['shell'] },
      { id: 'c', needs: 'b', run: 'echo frozen >> log' },
    ],
    { script: ({ results }) => (results.length ? { text: 'So', fault: 'stall' } : append) },
  );
  const owner = weft.weft(start);
  await expect.poll(() => weft.server.requests.length).toBe(2);
  owner.kill('SIGKILL');
  await owner;
  expect((await weft.json('show', latest(weft))).status).toBe('interrupted');
  weft.write({ 'w.yaml': 'not: [valid' });
  weft.server.script = () => 'ok';
  expect((await weft.json('resume', latest(weft))).status).toBe('done');
  expect([weft.read('log'), weft.server.requests.length]).toEqual(['a\ntool\nfrozen\n', 3]);
});

test('a command cut off by kill -9 is run again only once that is approved', async () => {
  const weft = await setUpRuns([{ id: 'a', run: `echo a >> log; ${held('a')}` }]);
  const owner = weft.weft(start);
  await until(weft, 'a.started');
  owner.kill('SIGKILL');
  await owner;
  weft.write({ 'a.go': '' });
  expect(await weft.json('resume', latest(weft))).toMatchObject({ status: 'waiting', waits: [{ kind: 'uncertain' }] });
  expect(weft.read('log')).toBe('a\n');
  expect((await weft.json('approve', latest(weft))).status).toBe('done');
});

test('of several processes that resume a run at once, one becomes its owner', async () => {
  const weft = await setUpRuns([{ id: 'a', run: `test -e mended && { echo a >> log; ${held('a')}; }` }]);
  const { id } = await weft.run();
  weft.write({ mended: '' });
  const ended = [];
  for (let n = 0; n < 3; n++) weft.weft(['resume', id]).then((result) => ended.push(result));
  await expect.poll(() => ended.length).toBe(2);
  weft.write({ 'a.go': '' });
  await expect.poll(() => ended.map(({ exitCode }) => exitCode)).toEqual([2, 2, 0]);
  expect(ended[0].stderr).toMatch('is already running');
  expect(weft.read('log')).toBe('a\n');
});

test.each([
  ['finishes', (weft) => weft.write({ 'a.go': '' })],
  ['is killed', (_, holder) => holder.kill('SIGKILL')],
])("a claim keeps another process's run out until its holder %s", async (_, release) => {
  const weft = await setUpRuns([{ id: 'a', run: held('a'), writes: ['src/**/*.js'] }]);
  const holder = weft.weft(start);
  await until(weft, 'a.started');
  weft.define([{ id: 'b', run: 'touch b', writes: ['src/deep/b.js'] }]);
  const rival = await weft.start();
  await expect.poll(() => rival.state.steps.get('b').note).toMatch('Waiting for run');
  expect(weft.has('b')).toBe(false);
  release(weft, holder);
  expect((await rival.ended).status).toBe('done');
});
