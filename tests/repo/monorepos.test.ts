import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { detectChecks } from '../../src/repo/detect.ts';
import { writeFiles } from '../support/project.ts';
import { setUpRuns } from '../support/runs.ts';

function detect(files) {
  const folder = mkdtempSync(join(tmpdir(), 'weft-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFiles(folder, files);
  return detectChecks(folder, {});
}
const testedFolders = (files) => detect(files).test.map(({ cwd }) => cwd);

const each = (folders, files) =>
  Object.fromEntries(
    folders.flatMap((folder) => Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content])),
  );
const root = (test, more = {}) => ({ 'package.json': { scripts: { test }, ...more } });
const workspace = (...workspaces) => ({ 'package.json': { workspaces } });
const js = (...folders) => each(folders, root('jest'));
const testCase = 'import unittest\nclass A(unittest.TestCase): pass\n';
const py = (...folders) => each(folders, { 'pyproject.toml': '', 'tests/test_a.py': testCase });
const pytest = (settings) => ({ ...py('.', 'libs/b'), './pyproject.toml': `[tool.pytest.ini_options]\n${settings}` });
const crates = (...folders) => each(folders, { 'Cargo.toml': '', 'src/lib.rs': '#[test]' });
const cargo = (settings) => ({ 'Cargo.toml': `[workspace]\n${settings}` });
const maven = (...folders) => each(folders, { 'pom.xml': '', 'ATest.java': '' });
const gradle = (...folders) => each(folders, { 'build.gradle': '', 'ATest.java': '' });
const odd = ['build', 'dist', 'docs', 'templates', 'test'].map((name) => `mine/${name}`);

test.each([
  ['members of any name', { ...workspace('mine/*'), ...js(...odd) }, odd],
  [
    'members that are spelt out',
    { ...workspace('./build/', 'tests/*'), ...js('build', 'tests/a') },
    ['build', 'tests/a'],
  ],
  ['a deep member', { ...workspace('a/**'), ...js('a/b/c/d', 'a/b/c/d/e') }, ['a/b/c/d', 'a/b/c/d/e']],
  ['pnpm members', { 'pnpm-workspace.yaml': 'packages:\n- a/{out,b}', ...js('a/out', 'a/tmp') }, ['a/out']],
  ['uv members', { 'pyproject.toml': '[tool.uv.workspace]\nmembers = ["a/*"]', ...py('a/build') }, ['a/build']],
  [
    'Go modules',
    { 'go.work': 'use (\n\t./build\n)', ...each(['build', 'out'], { 'go.mod': '', 'a_test.go': '' }) },
    ['build'],
  ],
  ['packages with no workspace', py('libs/a', 'libs/templates'), ['libs/templates', 'libs/a']],
  [
    'members that are examples, vendored, output or left out',
    {
      ...workspace('**', '!packages/build'),
      ...js('examples/a', 'templates/a', 'vendor/a', 'packages/fixtures', 'packages/build'),
      ...js('packages/a', 'packages/a/dist', 'packages/a/test/app'),
    },
    ['packages/a'],
  ],
  ['a package with no lockfile', { ...root('jest'), ...js('server') }, ['.', 'server']],
  ['a package outside the workspace', { ...root('jest', { workspaces: ['a'] }), ...js('a', 'b') }, ['.', 'b']],
  ['a package that the script enters', { ...root('jest && npm test --prefix ./server'), ...js('server') }, ['.']],
  [
    'a package that the script only mentions',
    { ...root('eslint server && jest test/server.js --testPathIgnorePatterns server'), ...js('server') },
    ['.', 'server'],
  ],
  ['a starter and a stub', { ...root('jest'), ...js('template-vue'), ...each(['a'], root('exit 1')) }, ['.']],
  ['Lerna', { ...root('lerna run test'), 'lerna.json': {}, ...js('packages/a') }, ['.']],
  ['a project below unittest', py('.', 'libs/b', 'vendored-c'), ['.', 'libs/b']],
  ['a project below pytest', pytest(''), ['.']],
  ['a project among the testpaths', pytest('testpaths = [\n"tests",\n"libs/*/tests"]'), ['.']],
  ['a project outside the testpaths', pytest('testpaths = ["tests"]'), ['.', 'libs/b']],
  ['a module named test', { ...py('.'), 'b/pyproject.toml': '', 'b/b/test.py': 'class TestModel: pass' }, ['.']],
  ['a project that pytest ignores', pytest('addopts = "-q --ignore=libs"'), ['.', 'libs/b']],
  ['a project that pytest does not enter', pytest('norecursedirs = ["libs"]'), ['.', 'libs/b']],
  [
    'excluded crates',
    {
      ...cargo('members = ["a", "x/in"]\nexclude = ["./b/", "x", "fuzz"]'),
      ...crates('a', 'b', 'x/in', 'x/y', 'fuzz'),
    },
    ['.', 'b', 'x/y'],
  ],
  ['a Cargo workspace in another', { ...cargo(''), ...crates('a/b'), ...each(['a'], cargo('')) }, ['.', 'a']],
  [
    'a project that is no Maven module',
    {
      ...maven('a', 'a/b', 'c', 'src/it/d'),
      'pom.xml': '<module>a/</module><!-- <module>c</module> -->',
      'a/pom.xml': '<module>b</module>',
    },
    ['.', 'c'],
  ],
  ['a Gradle build in another', { ...gradle('.', 'a', 'b'), 'b/settings.gradle': '' }, ['.', 'b']],
  [
    'a project outside the solution',
    { 'a.sln': 'a\\A.csproj', 'a/A.csproj': 'xunit', 'b/B.csproj': 'xunit' },
    ['.', 'b'],
  ],
  ['a gem in another', each(['.', 'gems/b'], { Gemfile: '', 'spec/a_spec.rb': '' }), ['.', 'gems/b']],
  ['a rock in another', each(['.', 'b'], { 'spec/a_spec.lua': '' }), ['.', 'b']],
])('the folders that are tested, with %s', (_, files, folders) => {
  expect(testedFolders(files)).toEqual(folders);
});

test('a member of any name is built, with the environment at the top, but a site is not', () => {
  const { build, test } = detect({
    ...workspace('packages/*'),
    ...each(['packages/build', 'packages/docs'], { 'package.json': { scripts: { build: 'tsc' } } }),
    ...py('libs/build'),
    '.venv/bin/python': '',
  });
  expect(build.map(({ cwd }) => cwd)).toEqual(['packages/build']);
  expect(test[0].command).toMatch(/^\.\.\/\.\.\/\.venv\/bin\/python /);
});

const spreading = (script, member, more = {}) => ({
  'package.json': { workspaces: ['packages/*'], scripts: { test: script, all: 'pnpm -r test', build: 'vite build' } },
  'packages/a/package.json': { name: '@my/a', scripts: { build: 'vite build', ...member } },
  'packages/b/package.json': { name: 'b' },
  ...more,
});

test.each([
  'npm test --workspaces --if-present',
  'npm run test -ws --if-present -- --ci',
  'npm -w @my/a t',
  'CI=1 pnpm -r --workspace-concurrency 1 test',
  'pnpm --filter "./packages/**" run test',
  'yarn workspaces run test',
  'yarn workspaces foreach -Apt --exclude top run test',
  'yarn workspace @my/a test',
  "bun run --filter '*' test",
  'turbo test',
  'npx turbo run build test --concurrency=2',
  'lerna run test --stream',
  'nx run-many --target=test',
  'npm run all',
  'run-s build all',
  'tsc -b && npm run build && npm test --workspaces --if-present && echo ok',
])('`%s` is a test only if a member has one', (script) => {
  const members = [{}, { test: 'echo "no tests" && exit 0' }, { test: 'jest' }];
  expect(members.map((member) => testedFolders(spreading(script, member)))).toEqual([[], [], ['.']]);
});

test.each([
  ['jest && npm test --workspaces --if-present', {}, {}],
  ['pnpm -r exec vitest run test', {}, {}],
  ['yarn workspace b jest test', {}, {}],
  ['bun test', {}, {}],
  ['npm run build', {}, {}],
  ['turbo run test', { unit: 'jest' }, { 'turbo.json': { tasks: { test: { dependsOn: ['^build', 'unit'] } } } }],
  ['nx run-many -t test', {}, { 'nx.json': { plugins: ['@nx/jest'] } }],
])('`%s` is a test though no member has a test script', (script, member, more) => {
  expect(testedFolders(spreading(script, member, more))).toEqual(['.']);
});

test('a script that picks only members without tests hides none of the others', () => {
  expect(testedFolders(spreading('npm test -w b --if-present', { test: 'jest' }))).toEqual(['packages/a']);
});

test('a workspace whose members have no tests is untested', async () => {
  const files = spreading('npm test --workspaces --if-present', { test: 'echo none' });
  const weft = await setUpRuns([{ id: 'check', verify: ['test'], optional: true }], { files, protocol: 'none' });
  expect((await weft.run({ permissions: 'all' })).step('check').status).toBe('untested');
});
