import { beforeEach, expect, test } from 'vitest';
import { bugFixer, nodeRepo, stepOf } from '../support/broken-repos.ts';
import { latch, openShell } from '../support/chat.ts';
import { calling } from '../support/conversation.ts';
import { setUpRuns } from '../support/runs.ts';
import { needsSandbox } from '../support/sandbox.ts';
import { setUp } from '../support/setup.ts';
import { keys } from '../support/terminal.ts';

beforeEach(needsSandbox);

test('fix-bug finishes after one approval and a hang-up', async () => {
  const hungUp = latch();
  const fixer = bugFixer(nodeRepo);
  async function script(request) {
    await hungUp.opened;
    const reproducing = stepOf(request) === 'reproduce' && request.results.length === 0;
    return reproducing ? calling('shell', { command: 'npm test' }) : fixer(request);
  }
  const project = await setUp({ files: nodeRepo.files, script });
  const shell = await openShell(project);
  shell.type(`weft${keys.enter}`);
  await shell.sees('Activity 0');
  await shell.send('/workflow fix-bug the result is wrong');
  await shell.sees('allow edits here and sandboxed commands for this run');
  shell.type('r');
  await expect.poll(() => project.server.requests.length).toBe(1);
  shell.pty.destroy();
  await shell.exited;
  hungUp.open();
  await expect.poll(async () => (await project.json('runs'))[0].status, { interval: 300 }).toBe('done');
  expect(project.server.requests[1].results[0].text).toContain('adds numbers');
  expect(project.read('src/sum.js')).toContain(nodeRepo.fix.new);
});

test('approve --auto settles the other waits that auto allows, and no others', async () => {
  const runs = await setUpRuns(['a', 'b', '../c'].map((path, index) => ({ id: `s${index}`, run: `touch ${path}` })));
  const { id, waits } = await runs.run({ permissions: 'ask' });
  const first = waits.find(({ reason }) => reason === 'Run touch a');
  const receipt = await runs.json('approve', id, '--auto', '--id', first.id);
  expect([runs.has('a'), runs.has('b'), runs.has('../c'), receipt.waits.length]).toEqual([true, true, false, 1]);
});
