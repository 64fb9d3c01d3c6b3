import { mkdirSync, symlinkSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, test } from 'vitest';
import { writeFiles } from './project.ts';
import { needsSandbox } from './sandbox.ts';
import { needs, setUp } from './setup.ts';

/** What the compilers need under a temporary HOME. Go's cache is kept, since filling it takes ten seconds. */
const toolchains = {
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), '.rustup'),
  CARGO_NET_OFFLINE: 'true',
  GOCACHE: join(tmpdir(), `weft-go-cache-${process.getuid()}`),
  GOPROXY: 'off',
  GOTOOLCHAIN: 'local',
  npm_config_update_notifier: 'false',
};

/**
 * Runs a workflow with no model: an optional verify step, and where there are `edits`, a baseline and those edits
 * before it. `fields` are added to the verify step.
 */
export async function verify(files, { edits, env, fields, prepare, mode = 'all' } = {}) {
  const project = await setUp({ files, protocol: 'none', env: { ...toolchains, ...env } });
  await prepare?.(project);
  const check = { id: 'verify', verify: ['build', 'test'], optional: true, ...fields };
  const steps = edits
    ? [
        { id: 'baseline', verify: check.verify, baseline: true },
        { id: 'edit', needs: ['baseline'], run: 'tar -cC ../edits . | tar -x --touch', writes: ['.'] },
        { ...check, needs: ['edit'] },
      ]
    : [check];
  writeFiles(project.base, { 'check.yaml': { name: 'check', steps } });
  mkdirSync(join(project.base, 'edits'));
  writeFiles(join(project.base, 'edits'), edits ?? {});
  return project.json('run', '../check.yaml', '--permissions', mode);
}

/** Leaves the project's commands a shell, and none of the toolchains. */
function withoutToolchains(project) {
  const bin = join(project.base, 'bin');
  mkdirSync(bin);
  const bash = execaSync('bash', ['-c', 'command -v bash']).stdout;
  symlinkSync(bash, join(bin, 'bash'));
  project.env.PATH = bin;
}

/** What must hold for every runner. `suite({ name: passes })` gives the files of a project with those tests. */
export function describeRunner(name, { program, suite, unloadable, env, prepare }) {
  // The first run of a compiler fills its cache.
  describe(name, { timeout: 300_000 }, () => {
    const run = (context, files, options) => {
      if (program) needs(context, program[0], program.slice(1));
      return verify(files, { env, prepare, ...options });
    };
    const named = (text) => expect.stringContaining(text);

    test('passing tests are counted in the sandbox, and the run is done', async (context) => {
      needsSandbox(context);
      const receipt = await run(context, suite({ alpha: true, beta: false }), {
        mode: 'auto',
        edits: suite({ alpha: true, beta: false }, 'fixed'),
        fields: { proves: 'REPRODUCES: beta' },
      });
      expect([receipt.status, receipt.summary]).toEqual(['done', '']);
      expect(receipt.checks.at(-1).counts).toEqual({ passed: 2, failed: 0, skipped: 0 });
    });

    test.for([
      ['fails', false, 'done'],
      ['passes', true, 'partial'],
    ])('a new test that %s without the fix', async ([, passes, status], context) => {
      needsSandbox(context);
      const edits = suite({ alpha: true, beta: passes }, 'fixed');
      const receipt = await run(context, suite({ alpha: true }), {
        mode: 'auto',
        edits,
        fields: { proves: 'REPRODUCES: none' },
      });
      expect([receipt.status, receipt.summary]).toEqual([status, passes ? named('pass without the fix too') : '']);
    });

    test('a new failure is told from an old one', async (context) => {
      const edits = suite({ alpha: false, beta: false, gamma: true });
      const receipt = await run(context, suite({ alpha: true, beta: false, gamma: false }), { edits });
      expect(receipt.status).toBe('failed');
      expect(receipt.checks.at(-1).failures.sort()).toEqual([named('alpha'), named('beta')]);
      expect(receipt.checks.at(-1).counts).toEqual({ passed: 1, failed: 2, skipped: 0 });
      expect(receipt.summary).toContain('alpha');
      expect(receipt.summary).not.toContain('beta');
    });

    test('an old failure alone makes the run partial', async (context) => {
      const edits = suite({ added: true, alpha: true, beta: false });
      const receipt = await run(context, suite({ alpha: true, beta: false }), { edits });
      expect(receipt.status).toBe('partial');
      expect(receipt.summary).toMatch(/^1 old failure left as found: .*beta/);
    });

    test('tests that no longer load are not hidden by an old failure', async (context) => {
      const receipt = await run(context, suite({ alpha: true, beta: false }), { edits: unloadable });
      expect(receipt.status).toBe('failed');
    });

    test('a suite with no tests is not a pass', async (context) => {
      const receipt = await run(context, suite({}));
      expect([receipt.status, receipt.summary]).toEqual(['partial', named('no test ran')]);
    });

    test('a missing program leaves the work untested', async () => {
      const receipt = await verify(suite({ alpha: true }), { prepare: withoutToolchains });
      expect([receipt.status, receipt.summary]).toEqual(['partial', expect.stringMatching(/could not run.*not found/)]);
    });
  });
}

/** Tests that pass when they say so, or when the source has been `fixed`. */
export const suiteOf =
  (files, line) =>
  (tests, fixed = false) =>
    files(
      Object.entries(tests)
        .map(([name, passes]) => line(name, passes ? 0 : 1))
        .join('\n'),
      fixed ? 1 : 0,
    );

export const javascriptRunner = (script, heading, line, env) => ({
  env,
  suite: suiteOf(
    (tests, limit) => ({
      'package.json': { type: 'module', scripts: { test: script } },
      'limit.js': `export const limit = ${limit};\n`,
      'test/limit.test.js': `import assert from 'node:assert';\nimport { limit } from '../limit.js';\n${heading}\n${tests}\n`,
    }),
    line ?? ((name, least) => `test('${name}', () => assert.ok(limit >= ${least}));`),
  ),
  unloadable: { 'test/more.test.js': 'not JavaScript(' },
});
