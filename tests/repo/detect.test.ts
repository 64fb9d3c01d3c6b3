import { expect, test } from 'vitest';
import { detectChecks } from '../../src/repo/detect.ts';
import { setUp } from '../support/setup.ts';

const scripts = (scripts, more) => ({ 'package.json': { scripts, ...more } });
const pytest = 'python3 -m pytest --continue-on-collection-errors';
const testCase = 'import unittest\nclass A(unittest.TestCase): pass\n';

test('weft detect prints the commands of every language in a folder', async () => {
  const files = {
    'app/package.json': { scripts: { build: 'tsc', test: 'jest', lint: 'eslint .' } },
    'app/Cargo.toml': '[workspace]\n',
    'app/go.mod': 'module a\n',
    'app/ruff.toml': '',
    'app/test_a.py': '',
  };
  const project = await setUp({ files, protocol: 'none' });
  const here = (...commands) => commands.map((command) => ({ command, cwd: '.' }));
  expect(await project.json('detect', 'app')).toEqual({
    build: here('cargo build --workspace', 'go build -o /dev/null ./...', 'npm run build'),
    test: here(pytest, 'cargo test --workspace --no-fail-fast', 'go test -v ./...', 'npm test'),
    lint: here('ruff check .', 'cargo clippy --workspace', 'go vet ./...', 'npm run lint'),
  });
  expect((await project.json('detect')).test).toContainEqual({ command: 'npm test', cwd: 'app' });
});

test('weft detect names a package.json that cannot be read', async () => {
  const project = await setUp({ files: { 'package.json': '{' }, protocol: 'none' });
  expect(await project.weft(['detect'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('package.json cannot be read'),
  });
});

test.each([
  ['a lockfile', { ...scripts({ test: 'jest' }), 'pnpm-lock.yaml': '' }, ['pnpm test']],
  [
    'a declared manager',
    { ...scripts({ test: 'jest' }, { packageManager: 'bun@1' }), 'yarn.lock': '' },
    ['bun run test'],
  ],
  ["npm's placeholder", scripts({ test: 'echo "Error: no test specified" && exit 1' }), []],
  ['a script that does nothing', scripts({ test: 'true' }), []],
  ['a program that only prints', scripts({ test: `node -e "console.log('no tests (yet)'); process.exit(1)"` }), []],
  ['a recipe that only prints', { Makefile: `test:\n\t@python3 -c 'print("none; sorry")'\n` }, []],
  ['an override that does nothing', { ...scripts({ test: 'jest' }), '.weft/checks.json': { test: ['true'] } }, []],
  ['a program that prints what it ran', scripts({ test: `node -e "console.log(require('./t')())"` }), ['npm test']],
  ['a script that prints and then tests', scripts({ test: 'echo "a; b" && jest' }), ['npm test']],
  ['a package.json of null', { 'package.json': 'null' }, []],
  ['a pyproject.toml beside package.json', { ...scripts({ test: 'jest' }), 'pyproject.toml': '' }, ['npm test']],
  ['Python tests deep in a mixed project', { ...scripts({}), 'setup.py': '', 'a/tests/test_a.py': '' }, [pytest]],
  ['test cases in a folder', { 'tests/test_a.py': testCase }, ['python3 -m unittest discover -s tests']],
  [
    'test cases in a package',
    { 'tests/test_a.py': testCase, 'tests/__init__.py': '' },
    ['python3 -m unittest discover'],
  ],
  ['a folder that unittest would pass over', { 'tests/test_a.py': testCase, 'tests/b/test_b.py': testCase }, [pytest]],
  ['a file that unittest would pass over', { 'test_a.py': testCase, 'b_test.py': testCase }, [pytest]],
  ['a class that unittest would pass over', { 'test_a.py': 'from unittest import mock\nclass TestA:\n' }, [pytest]],
  [
    'a test that is not UTF-8',
    { 'test_a.py': Buffer.from(`# \xe9\n${testCase}`, 'latin1') },
    ['python3 -m unittest discover'],
  ],
  ['a src layout', { 'test_a.py': '', 'src/a/__init__.py': '' }, [`PYTHONPATH=src ${pytest}`]],
  ['a local environment', { 'test_a.py': '', 'venv/bin/python': '' }, [pytest.replace('python3', 'venv/bin/python')]],
])('the test command follows from %s', async (_, files, commands) => {
  const { folder } = await setUp({ files, protocol: 'none' });
  expect(detectChecks(folder, {}).test.map(({ command }) => command)).toEqual(commands);
});
