import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { calling, replies } from '../support/conversation.ts';
import { writeFiles } from '../support/project.ts';
import { setUp } from '../support/setup.ts';
import { toolBench } from '../support/tool-bench.ts';

/** A background process that ignores SIGTERM. It holds a connection to the test, which closes when it dies. */
async function stubbornChild() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const started = once(server, 'connection').then(([socket]) => {
    onTestFinished(() => void socket.destroy());
    return socket.resume();
  });
  return {
    command: `exec 3<>/dev/tcp/127.0.0.1/${server.address().port}; (trap '' TERM; read -r <&3) &`,
    started,
    ended: started.then((socket) => once(socket, 'close')),
  };
}

test('a failure gives both kinds of output and the exit code, and the command has no input', async () => {
  const result = await (await toolBench()).call('shell', { command: 'cat; echo out; echo err >&2; exit 3' });
  expect([result.failed, result.text.split('\n').sort()]).toEqual([true, ['[exit code 3]', 'err', 'out']]);
});

test('long output keeps its start and end, and counts what is left out', async () => {
  const { text } = await (await toolBench()).call('shell', { command: 'echo FIRST; yes | head -c 5000000; echo LAST' });
  expect(text).toMatch(/^FIRST\n[y\n]+\[4970011 characters left out\][y\n]+LAST$/);
  expect(text.length).toBeLessThan(30_100);
});

test('what a command leaves running ends with it', async () => {
  const child = await stubbornChild();
  expect((await (await toolBench()).call('shell', { command: child.command })).failed).toBe(false);
  await child.ended;
});

test('a time-out fails the command and ends its children, even when it exits with 0', async () => {
  const child = await stubbornChild();
  const result = await (await toolBench()).call('shell', {
    command: `trap 'exit 0' TERM; ${child.command} wait`,
    timeout: 2,
  });
  expect(result).toMatchObject({ failed: true, text: '[timed out]' });
  await child.ended;
});

test('a stop ends a command that ignores SIGTERM, and its children', async () => {
  const [child, bench] = [await stubbornChild(), await toolBench()];
  const call = bench.call('shell', { command: `trap '' TERM; ${child.command} wait` });
  await child.started;
  bench.stop();
  expect((await call).failed).toBe(true);
  await child.ended;
});

test('children end when Weft is killed outright, and the command is not run again unasked', async () => {
  const child = await stubbornChild();
  const project = await setUp({ script: replies(calling('shell', { command: `${child.command} wait` }), 'done') });
  const running = project.weft(['-p', 'go', '--permissions', 'all', '--events']);
  await child.started;
  running.kill('SIGKILL');
  await child.ended;
  const { id } = JSON.parse((await running).stdout.split('\n')[0]);
  expect(await project.json('resume', id)).toMatchObject({ status: 'waiting', waits: [{ kind: 'uncertain' }] });
});

test("commands get the user's environment without any provider's key", async () => {
  const env = {
    OPENAI_API_KEY: 'sk-a',
    OLLAMA_API_KEY: 'sk-b',
    FAL_KEY: 'sk-c',
    MY_SERVER_KEY: 'sk-d',
    MY_SETTING: 'kept',
  };
  const project = await setUp({ env, script: replies(calling('shell', { command: 'env' }), 'done') });
  writeFiles(project.home, {
    'settings.json': { servers: { mine: { url: project.server.url, keyVariable: 'MY_SERVER_KEY' } } },
  });
  await project.weft(['-p', 'go', '--permissions', 'all']);
  const { text } = project.server.requests[1].results[0];
  expect(text).toContain('MY_SETTING=kept');
  expect(text).not.toMatch(/=sk-|ANTHROPIC_API_KEY/);
});
