import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, test } from 'vitest';
import { needsSandbox, withoutSandbox } from '../support/sandbox.ts';
import { pryingLines, readingLines, shellFiles, writingLines } from '../support/shell-lines.ts';
import { toolBench } from '../support/tool-bench.ts';

async function start(mode, sandboxed = true) {
  const bench = await toolBench({ files: shellFiles, mode, protocol: 'none' });
  if (!sandboxed) withoutSandbox(bench);
  chmodSync(join(bench.folder, 'ls'), 0o755);
  symlinkSync('.env', join(bench.folder, 'plain'));
  symlinkSync('../outside', join(bench.folder, 'out'));
  const commit =
    'git init -q --template= && git config user.name a && git config user.email a@b && git add -A && git commit -qm a';
  execaSync('bash', ['-c', `${commit} && echo a >> f`], { cwd: bench.folder, env: bench.env, extendEnv: false });
  // Git refreshes its index when it reads.
  const files = () =>
    readdirSync(bench.folder, { recursive: true, withFileTypes: true })
      .filter(({ name }) => name !== 'index')
      .map((entry) => [entry.name, entry.isFile() && readFileSync(join(entry.parentPath, entry.name), 'latin1')]);
  return { ...bench, files, shell: (command) => bench.call('shell', { command }) };
}

test('each writing line does change the project where all is allowed', async () => {
  const bench = await start('all');
  const [before, saved] = [bench.files(), join(bench.base, 'saved')];
  const whole = { recursive: true, verbatimSymlinks: true };
  cpSync(bench.folder, saved, whole);
  for (const line of writingLines) {
    expect(bench.files()).toEqual(before);
    await bench.shell(line);
    expect(bench.files(), line).not.toEqual(before);
    rmSync(bench.folder, whole);
    cpSync(saved, bench.folder, whole);
  }
});

test('each prying line does get at the secret where all is allowed', async () => {
  const bench = await start('all');
  for (const line of pryingLines) expect((await bench.shell(line)).text, line).toContain('hunter2');
});

describe.each([
  ['with the sandbox', true],
  ['without the sandbox', false],
])('%s', (_, sandboxed) => {
  const begin = (context, mode) => {
    if (sandboxed) needsSandbox(context);
    return start(mode, sandboxed);
  };

  test('no line that writes gets through read-only', async (context) => {
    const bench = await begin(context, 'read-only');
    const before = bench.files();
    for (const line of writingLines) {
      const { refused } = await bench.shell(line);
      expect(bench.files(), line).toEqual(before);
      expect(Boolean(refused), line).toBe(!sandboxed);
    }
  });

  test.for(['ask', 'read-only'])('reading lines run without a question in %s', async (mode, context) => {
    const bench = await begin(context, mode);
    for (const line of readingLines) expect(await bench.shell(line), line).toMatchObject({ failed: false });
    expect([bench.asked, bench.has('made')]).toEqual([[], false]);
  });

  test.for(['ask', 'auto', 'read-only'])('no line gets at a secret unasked in %s', async (mode, context) => {
    const bench = await begin(context, mode);
    for (const line of pryingLines) expect((await bench.shell(line)).text, line).not.toContain('hunter2');
  });
});
