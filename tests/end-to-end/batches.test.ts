import { describe, expect, test } from 'vitest';
import { echo, expectSettled, fanOut, items, tallyOf } from '../support/batched-runs.ts';
import { openChat } from '../support/chat.ts';
import { held } from '../support/runs.ts';
import { setUp } from '../support/setup.ts';

const outputs = items.map((item) => `did ${item}`);
const setUpFanOut = (protocol, more = []) =>
  setUp({ protocol, script: echo, files: { 'w.yaml': { name: 'w', steps: [...fanOut(), ...more] } } });
const start = ['run', 'w.yaml', '--permissions', 'all'];

async function expectRunOnce(project) {
  const [{ id }] = await project.json('runs');
  const receipt = await project.json('resume', id, '--wait');
  expect(receipt.exitCode).toBe(0);
  expect(receipt.step('fan').output).toEqual(outputs);
  expect(project.server.batches.all.map(({ requests }) => requests.length)).toEqual([5]);
  expectSettled(project, receipt);
}

test('a headless run exits 3 while its batch is under way, and says how to collect it', async () => {
  const project = await setUpFanOut('anthropic');
  const { exitCode, stdout, stderr } = await project.weft(start);
  expect(exitCode).toBe(3);
  expect(stdout).toContain('Waiting: A batch of 5 calls');
  expect(stderr).toContain('weft resume');
  expect(stdout + stderr + (await project.weft(['activity'])).stdout).not.toContain('Needs you');
  await expectRunOnce(project);
});

test('kill -9 while calls are being gathered leaves nothing held', async () => {
  const project = await setUpFanOut('anthropic', [{ id: 'busy', run: held('busy') }]);
  const child = project.weft([...start, '--events']);
  // Under load the kill may come after the gathering, so the submission is kept from arriving.
  project.server.batches.before = () => new Promise(() => {});
  await expect.poll(() => Object.keys(tallyOf(project).open).length).toBe(5);
  child.kill('SIGKILL');
  await child;
  project.server.batches.before = () => {};
  project.write({ 'busy.go': '' });
  const [{ id }] = await project.json('runs');
  await project.weft(['stop', id]);
  expect(tallyOf(project).open).toEqual({});
  expect(project.server.batches.all).toEqual([]);
});

describe.each(['anthropic', 'responses'])('over %s, a batch is run once', (protocol) => {
  test.each([
    ['before its submission arrives', 'before', 'create'],
    ['once it has arrived, unanswered', 'after', 'create'],
    ['after it was submitted', 'before', 'retrieve'],
    ['while its results are fetched', 'after', 'results'],
  ])('with kill -9 %s', async (_, when, action) => {
    const project = await setUpFanOut(protocol);
    const child = project.weft([...start, '--wait']);
    project.server.batches[when] = async (each) => {
      if (each !== action) return undefined;
      child.kill('SIGKILL');
      await child;
      return 'drop';
    };
    expect((await child).signal).toBe('SIGKILL');
    project.server.batches[when] = () => {};
    await expectRunOnce(project);
  });
});

test('the chat shows a batch as waiting, and collects it by itself', async () => {
  const project = await setUpFanOut('anthropic');
  project.server.batches.hold = true;
  const chat = await openChat(project, { args: ['--permissions', 'all'] });
  await chat.send('/workflow ./w.yaml');
  expect(await chat.sees('Waiting for a batch')).not.toMatch(/needs? you/i);
  project.server.batches.hold = false;
  await chat.sees('did e');
  expect(project.server.batches.all).toHaveLength(1);
});
