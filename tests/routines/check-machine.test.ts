import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commands } from '../../src/commands/commands.ts';
import { writeFiles } from '../support/project.ts';
import { receiptFor } from '../support/runs.ts';
import { appFor, setUp } from '../support/setup.ts';

/** Runs the doctor, in the default permissions, on a machine that has only node and these scripts. */
async function doctor(files, scripts = {}, protocol = 'none') {
  const project = await setUp({ files, protocol });
  for (const [path, body] of Object.entries({ 'bin/apt': '', ...scripts })) {
    writeFiles(project.base, { [path]: `#!/bin/sh\n${body}\n` });
    chmodSync(join(project.base, path), 0o755);
  }
  symlinkSync(process.execPath, join(project.base, 'bin/node'));
  project.env.PATH = ['bin', 'project/bin'].map((folder) => join(project.base, folder)).join(':');
  const command = commands.find(({ name }) => name === 'doctor');
  const { run } = await command.run({ args: [], options: {} }, { app: appFor(project) });
  const receipt = receiptFor(await run.ended);
  return { ...receipt, project, output: receipt.step('examine').output };
}

test('what is only optional is named with its fix, and fails nothing', async () => {
  const { status, workflow, output } = await doctor({ 'go.mod': '' }, { 'bin/go': 'echo go version go1.22.3' });
  expect([workflow, status]).toEqual(['check-machine', 'done']);
  expect(output).toContain('✓ go (1.22.3)');
  for (const name of ['model provider', 'sandbox', 'git', 'gh', 'ffmpeg', 'espeak-ng'])
    expect(output).toMatch(new RegExp(`○ ${name}: .*\n  Fix: `));
  expect(output).toMatch(/(apt|brew) install ffmpeg/);
});

test('a toolchain that the project needs fails the check when it is missing or broken', async () => {
  const files = { 'go.mod': '', 'package.json': { scripts: { test: 'jest' }, devDependencies: { jest: '1' } } };
  const { status, summary, output } = await doctor(files, { 'bin/npm': 'echo no such version; exit 1' });
  expect([status, summary]).toEqual([
    'failed',
    expect.stringContaining('Needed and not ready: go, npm, node_modules.'),
  ]);
  expect(output).toMatch(/✗ go: not found; for `go test.*\n {2}Fix: `.* install go/);
  expect(output).toContain('✗ npm: does not start (no such version)');
});

test('a connected provider is named, and no model is called', async () => {
  const { output, project } = await doctor({}, {}, 'anthropic');
  expect(output).toContain('✓ model provider (anthropic');
  expect(project.server.requests).toEqual([]);
});

test("neither the project's programs nor those that it names are started", async () => {
  const marking = 'echo > "$0.ran"';
  const files = { '.weft/checks.json': { test: 'go test && deploy' } };
  const { status, project } = await doctor(files, { 'project/bin/go': marking, 'bin/deploy': marking });
  expect([status, project.has('bin/go.ran'), project.has('../bin/deploy.ran')]).toEqual(['done', false, false]);
});

const jest = { scripts: { test: 'jest' }, devDependencies: { jest: '1' } };
const installed = { 'node_modules/jest/package.json': {}, 'node_modules/.bin/jest': '' };
const spreading = { 'package.json': { workspaces: ['a'], scripts: { test: 'npm test -ws' } }, 'a/package.json': jest };
const script = (test) => ({ 'package.json': { scripts: { test } } });

test.each([
  [
    'a declared runner',
    { 'package.json': jest, 'node_modules/a/package.json': {} },
    'node_modules: not installed: jest',
  ],
  ["a member's runner", { ...spreading, 'node_modules/a/package.json': {} }, 'node_modules: not installed: jest'],
  ['a runner that nothing declares', script('CI=1 jest 2>&1'), 'jest: not found; for `npm test`'],
  ['nothing', { 'package.json': jest, ...installed }],
  ['nothing in a workspace', { ...spreading, ...installed }],
  ["nothing under Plug'n'Play", { 'package.json': jest, '.pnp.cjs': '' }],
  ['nothing but a program that it can do without', script('node --test && (notify || true)')],
])('a test script that lacks %s', async (_, files, lack) => {
  const { status, output } = await doctor(files, { 'bin/npm': 'echo 10.0.0' });
  expect([status, output.match(/(?<=✗ ).*/g)]).toEqual(lack ? ['failed', [lack]] : ['done', null]);
});

const go = (mode) => `[ $1 = env ] && printf '${mode}\\n%s\\n' "\${0%/*}/../project/cache" || echo go version go1.22.3`;
const cached = { 'go.mod': 'go 1.30', 'cache/golang.org/toolchain@v0.0.1-go1.30.0.linux-amd64/VERSION': '' };
const rust = { 'bin/cargo': 'echo cargo 1.70.0', 'bin/cc': '' };

test.each([
  [
    { 'go.mod': 'go 1.22.10' },
    { 'bin/go': go('auto') },
    'failed',
    '✗ go: 1.22.3 is installed, and go.mod asks for 1.22.10',
  ],
  [
    { 'go.mod': 'go 1.9', 'b/go.mod': 'go 1.23', 'b/a_test.go': '', 'a.go': '' },
    { 'bin/go': go('auto') },
    'failed',
    'b/go.mod',
  ],
  [{ 'go.mod': 'go 1.22' }, { 'bin/go': go('auto') }, 'done', '✓ go (1.22.3)'],
  [cached, { 'bin/go': go('auto') }, 'done', '✓ go (1.30)'],
  [cached, { 'bin/go': go('local') }, 'failed', 'install go 1.30 or later'],
  [{ 'Cargo.toml': 'rust-version = "1.80"' }, rust, 'failed', '✗ cargo: 1.70.0 is installed'],
  [{ 'Cargo.toml': 'rust-version = "1.80"', 'rust-toolchain': '1.80' }, rust, 'done', 'cargo (1.70.0)'],
  [
    { 'package.json': { scripts: { test: 'node --test' }, engines: { node: '>=999' } } },
    { 'bin/npm': '' },
    'done',
    '○ node: ',
  ],
])('a program is held to the version that %j asks for', async (files, scripts, status, line) => {
  expect(await doctor(files, scripts)).toMatchObject({ status, output: expect.stringContaining(line) });
});
