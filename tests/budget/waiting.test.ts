import { expect, test } from 'vitest';
import { capsOf, raiseCap, setCap } from '../../src/budget/caps.ts';
import { openChat } from '../support/chat.ts';
import { nextEvent, setUpRuns } from '../support/runs.ts';
import { setUp } from '../support/setup.ts';

async function startWaiting() {
  const runs = await setUpRuns([{ id: 'a', prompt: 'Hello' }]);
  await setCap(runs.app.settings, 'month', 0);
  const run = await runs.start();
  run.setAttended(true);
  await nextEvent(run, 'wait.opened');
  return { ...runs, run, id: run.state.header.id };
}

test('approving an old request does not lower a cap that was raised further meanwhile', async () => {
  const { app, command, run, id } = await startWaiting();
  await raiseCap(app.settings, 'month', 200);
  await command('approve', [id]);
  expect([(await run.ended).status, capsOf(app.settings.read()).month]).toEqual(['done', 200]);
});

test('undo says that a run with a question open is waiting', async () => {
  const { command, run, id } = await startWaiting();
  await expect(command('undo', [id])).rejects.toThrow('is waiting for you');
  await command('reject', [id]);
  await run.ended;
});

test('/budget leaves the caps in sight on a short screen', async () => {
  const chat = await openChat(await setUp({ script: () => 'A reply.' }), { rows: 15 });
  await chat.send('Hello');
  await chat.sees('A reply.');
  await chat.send('/budget');
  await chat.sees(/Job +█.* of \$5\.00/);
});
