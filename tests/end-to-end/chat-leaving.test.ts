import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { idle, latch, openChat, openShell } from '../support/chat.ts';
import { setUp } from '../support/setup.ts';
import { keys } from '../support/terminal.ts';

const steps = [
  { id: 'first', prompt: 'First.' },
  { id: 'second', needs: ['first'], prompt: 'Second.' },
];

/** A two-step job whose first model call lasts until `slow` is opened. */
async function slowJob(more = []) {
  const slow = latch();
  const files = { 'job.yaml': JSON.stringify({ name: 'job', steps: [...steps, ...more] }) };
  const project = await setUp({
    files,
    script: ({ prompt }) => (prompt.includes('First.') ? slow.opened.then(() => 'One.') : 'Two.'),
  });
  const status = async () => (await project.json('runs'))[0].status;
  async function begin(chat) {
    await chat.send('/workflow ./job.yaml');
    await expect.poll(() => project.server.requests.length).toBe(1);
    const [{ id }] = await project.json('runs');
    return { id, pid: Number(readFileSync(join(project.home, 'open', id, 'owner'), 'utf8').split(' ')[1]) };
  }
  return { project, slow, status, begin };
}

function isRunning(pid) {
  try {
    return process.kill(pid, 0) && !readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z ');
  } catch {
    return false;
  }
}

async function startAndHangUp({ project, begin }) {
  const shell = await openShell(project);
  shell.type(`weft${keys.enter}`);
  await shell.sees('Activity 0');
  const run = await begin(shell);
  shell.pty.destroy();
  await shell.exited;
  await expect.poll(() => readFileSync(join(project.home, 'left.json'), 'utf8')).toContain(project.folder);
  return run;
}

test('after a hang-up the work goes on, and the next chat shows it live without becoming a second owner', async () => {
  const job = await slowJob();
  const { project, slow } = job;
  const { id, pid } = await startAndHangUp(job);
  const chat = await openChat(project);
  await chat.sees((text) => text.includes('› /workflow ./job.yaml') && text.includes('1 running'));
  expect((await project.weft(['resume', id])).stderr).toContain(`already running, in process ${pid}`);
  slow.open();
  await chat.sees((text) => text.includes('✓ Done') && idle(text));
  expect(project.server.requests).toHaveLength(2);
  await expect.poll(() => isRunning(pid)).toBe(false);
});

test('after a hang-up a run that needs the user parks, and the next chat asks', async () => {
  const job = await slowJob([{ id: 'make', needs: ['second'], run: 'touch made' }]);
  const { pid } = await startAndHangUp(job);
  job.slow.open();
  await expect.poll(() => isRunning(pid)).toBe(false);
  expect(await job.status()).toBe('waiting');
  const chat = await openChat(job.project);
  await chat.sees('1. Yes, once');
  chat.type('y');
  await chat.sees('✓ Done');
  expect([job.project.has('made'), job.project.server.requests.length]).toEqual([true, 2]);
});

test('quitting can leave the work going, and the next chat shows its receipt', async () => {
  const { project, slow, status, begin } = await slowJob();
  const chat = await openChat(project);
  await begin(chat);
  await chat.send('/quit');
  await chat.sees('1 job still running');
  chat.type('1');
  await chat.sees('Handing over');
  slow.open();
  expect(await chat.exited).toBe(0);
  await expect.poll(status).toBe('done');
  expect(project.server.requests).toHaveLength(2);
  await (await openChat(project)).sees('✓ Done');
});

test('quitting can stop the work instead', async () => {
  const { project, status, begin } = await slowJob();
  const chat = await openChat(project);
  await begin(chat);
  chat.type(keys.ctrl('d'));
  await chat.sees('1 job still running');
  chat.type('2');
  expect(await chat.exited).toBe(0);
  expect([await status(), chat.text().includes('■ Stopped')]).toEqual(['stopped', true]);
});

test('after a crash the next chat offers to resume', async () => {
  const { project, slow, begin } = await slowJob();
  const first = await openChat(project);
  await begin(first);
  await first.close();
  slow.open();
  const chat = await openChat(project);
  await chat.sees('This was interrupted: job');
  chat.type(keys.enter);
  await chat.sees((text) => text.includes('✓ Done') && text.includes('› /workflow ./job.yaml'));
});

test('a terminal that has stopped reading does not hold up the work', async () => {
  const go = latch();
  const text = Array.from({ length: 400 }, (_, line) => `${line} ${String(line).repeat(50)}`).join('\n\n');
  const pause = (piece) =>
    piece === 0 ? go.opened : piece % 40 === 0 && new Promise((resolve) => setTimeout(resolve, 40));
  const project = await setUp({ script: () => ({ text, pause }) });
  const chat = await openChat(project, { columns: 200, rows: 60 });
  await chat.send('go');
  await expect.poll(async () => (await project.json('activity')).length).toBe(1);
  chat.pty.pause();
  go.open();
  await expect.poll(async () => (await project.json('activity')).length).toBe(0);
  chat.pty.resume();
  await chat.sees((screen) => screen.includes('399 399') && idle(screen));
});
