import { readdirSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { calling, replies } from '../support/conversation.ts';
import { launcher } from '../support/project.ts';
import { setUp } from '../support/setup.ts';

const editing = (content) =>
  setUp({
    files: { a: content },
    script: replies(calling('edit', { path: 'a', old: 'x', new: 'y'.repeat(2000) }), 'done'),
  });
const args = ['-p', 'go', '--permissions', 'auto'];

test('an edit that runs out of room fails, and leaves the file whole', async () => {
  const content = `x${'\n'.repeat(2 ** 20 - 1000)}`;
  const project = await editing(content);
  const { stderr, signal } = await execa(
    'bash',
    ['-c', 'ulimit -f 1024; exec "$@"', '', process.execPath, launcher, ...args],
    {
      cwd: project.folder,
      env: project.env,
      extendEnv: false,
      stdin: 'ignore',
      reject: false,
    },
  );
  expect([project.read('a') === content, readdirSync(project.folder)]).toEqual([true, ['a']]);
  expect(`${stderr} ${signal}`).toMatch(/EFBIG|SIGXFSZ/);
});

test('a kill in the middle of an edit leaves no temporary file', async () => {
  const project = await editing('x');
  project.write({
    '../die.cjs': `const fs = require('fs'), { renameSync } = fs;
      fs.renameSync = (from, to) => to.endsWith('/project/a') ? process.kill(process.pid, 9) : renameSync(from, to);
      require('module').syncBuiltinESMExports();`,
  });
  const { signal } = await project.weft(args, { env: { NODE_OPTIONS: `--require ${project.base}/die.cjs` } });
  expect([signal, project.read('a')]).toEqual(['SIGKILL', 'x']);
  await expect.poll(() => readdirSync(project.folder), { timeout: 60_000 }).toEqual(['a']);
});
