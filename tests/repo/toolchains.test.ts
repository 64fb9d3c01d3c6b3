import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { detectChecks, labelOf } from '../../src/repo/detect.ts';
import { writeFiles } from '../support/project.ts';
import { setUpRuns } from '../support/runs.ts';
import { needsSandbox } from '../support/sandbox.ts';
import { needs } from '../support/setup.ts';

function detect(files) {
  const folder = mkdtempSync(join(tmpdir(), 'weft-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFiles(folder, files);
  const { build, test } = detectChecks(folder, {});
  return [...build, ...test].map(labelOf);
}

const pytest = 'python -m pytest --continue-on-collection-errors';
const python = { 'pyproject.toml': '', 'tests/test_a.py': '' };
const tooling = { 'package.json': { scripts: { build: 'docs', test: 'prettier --check .' } } };
const tested = { scripts: { test: 'jest' } };
const cmake = 'cmake -S . -B build && cmake --build build';
const ctest = `${cmake} && ctest --test-dir build --output-on-failure`;
const optionalTests = { 'CMakeLists.txt': 'project(a)\noption(A_BUILD_TESTS\n  "Tests (slow)" OFF)\ninclude(CTest)' };
const configure = '(test -f Makefile || ./configure) && make';
const fromCheckout = `(test -f configure || autoreconf -i) && ${configure}`;
const untested = { 'configure.ac': '\ufeffAC_INIT([a], [1])\r\n', 'Makefile.am': 'SUBDIRS = t\r\n' };
const autotools = { ...untested, 't/Makefile.am': 'if A\r\n  TESTS += a\r\nendif\r\n' };
const go = (cwd) => [`go build -o /dev/null ./... (in ${cwd})`, `go test -v ./... (in ${cwd})`];

test.each([
  ['uv', { ...python, 'uv.lock': '' }, [`uv run ${pytest}`]],
  [
    'a uv group',
    { ...python, 'uv.lock': '', 'pyproject.toml': '[dependency-groups]\nqa = ["pytest"]' },
    [`uv run --group qa ${pytest}`],
  ],
  [
    'uv, installed',
    { ...python, 'uv.lock': '', '.venv/bin/python': '', '.venv/bin/pytest': '' },
    [`.venv/bin/${pytest}`],
  ],
  ['poetry', { ...python, 'pyproject.toml': '\ufeff[tool.poetry]\r\n' }, [`poetry run ${pytest}`]],
  ['tox', { 'tox.ini': '[testenv]\r\ndeps = a\r\ncommands =\r\n  python selfcheck.py\r\n' }, ['tox -e py']],
  ['Django', { 'manage.py': '', 'shop/tests.py': '' }, ['python3 manage.py test']],
  [
    'a Django app under tox',
    {
      ...python,
      'tox.ini': '[testenv]\ncommands =\n  coverage run -m django test --settings=tests.settings {posargs}',
    },
    ['python3 -m django test --settings=tests.settings'],
  ],
  ['a Django app with a script', { ...python, 'runtests.py': 'import django' }, ['python3 runtests.py']],
  ['Python with tooling', { ...python, ...tooling, 'poetry.lock': '' }, [`poetry run ${pytest}`]],
  ['Lua with tooling', { ...tooling, 'spec/a_spec.lua': '' }, ['busted -o plainTerminal']],
  [
    'Lua behind a script',
    { 'package.json': { scripts: { test: 'busted' } }, '.busted': '' },
    ['busted -o plainTerminal'],
  ],
  ['untested Lua with tooling', { ...tooling, 'lua/a/init.lua': '' }, []],
  ['a Lua game with tooling', { ...tooling, 'main.lua': '', 'prettier.config.js': '' }, []],
  ['Lua in src with tooling', { ...tooling, 'src/game/init.lua': '' }, []],
  ['C with tooling', { ...tooling, 'a.c': '', Makefile: 'a: a.c\ntest: a\n' }, ['make', 'make test']],
  ['JavaScript with a Lua script', { ...tooling, 'lib/a.js': '', 'lib/lock.lua': '' }, ['npm run build', 'npm test']],
  ['luarocks', { 'a-1.rockspec': 'test = {\n type = "command",\n script = "t.lua" }' }, ['luarocks test']],
  ['a Deno task', { 'deno.jsonc': '// a\n{ "tasks": { "test": "deno test" } }' }, ['deno task test']],
  ['Deno', { 'deno.json': '{ "test": { "include": ["src"] } }', 'src/a_test.ts': '' }, ['deno test --allow-all']],
  ['Bun', { 'package.json': {}, 'bun.lock': '', 'a.test.ts': "import 'bun:test'" }, ['bun test']],
  ['CMake', { 'CMakeLists.txt': 'project(a)\ninclude(CTest)' }, [cmake, ctest]],
  [
    'CMake with tests that are off by default',
    optionalTests,
    [
      cmake,
      'cmake -S . -B build-tests -DA_BUILD_TESTS=ON && cmake --build build-tests && ctest --test-dir build-tests --output-on-failure',
    ],
  ],
  [
    'CMake with tests switched on',
    { ...optionalTests, 'build/CMakeCache.txt': 'A_BUILD_TESTS:BOOL=ON' },
    [cmake, ctest],
  ],
  [
    "CMake with the project's name inside its switch",
    { 'CMakeLists.txt': 'project(lib)\noption(ENABLE_LIB_TEST "")\nenable_testing()' },
    [cmake, expect.stringContaining(' -DENABLE_LIB_TEST=ON ')],
  ],
  [
    'CMake with switches for less, or for more',
    { 'CMakeLists.txt': 'project(a)\noption(DISABLE_TESTS "" OFF)\noption(ENABLE_SSL_TESTS "" OFF)\ninclude(CTest)' },
    [cmake, ctest],
  ],
  ['CMake beside a Python script', { 'CMakeLists.txt': 'project(a)', 'conanfile.py': '' }, [cmake]],
  [
    'C that Python tests',
    { ...python, Makefile: 'a: a.c\n\tcc a.c', 'a.c': '' },
    ['make', `python3 ${pytest.slice(7)}`],
  ],
  ['an extension of Python', { 'CMakeLists.txt': 'project(a)', 'setup.py': '' }, []],
  [
    'CMake with a copy of GoogleTest',
    { 'CMakeLists.txt': 'project(a)', 'test/gtest/LICENSE': '', 'test/gtest/test/a_test.py': '' },
    [cmake],
  ],
  [
    'CMake beside a folder named build',
    { 'CMakeLists.txt': 'project(a)', 'build/a.sh': '' },
    [cmake.replace(/ build/g, ' cmake-build-debug')],
  ],
  [
    'Meson',
    { 'meson.build': "project('a')", 'build/meson-private/a': '' },
    ['meson setup build && meson compile -C build'],
  ],
  ['Autotools', autotools, [fromCheckout, `${fromCheckout} check`]],
  ['an Autotools release', { ...autotools, configure: '' }, [configure, `${configure} check`]],
  [
    'Autotools with a script of its own, and no tests',
    { ...untested, 'autogen.sh': '' },
    [`(test -f configure || ./autogen.sh) && ${configure}`],
  ],
  [
    'Autotools, configured, with no tests',
    { ...untested, configure: '', 'autom4te.cache/a': '', 'config.status': '', Makefile: 'all: a\ncheck: check-am\n' },
    [fromCheckout],
  ],
  [
    'Autotools, configured in a build folder',
    { ...untested, configure: '', 'my build/config.status': '' },
    ["mkdir -p 'my build' && cd 'my build' && (test -f Makefile || ../configure) && make"],
  ],
  [
    'Autoconf alone',
    { 'configure.in': 'AC_INIT(a.c)', configure: '', 'Makefile.in': 'all: a\ntest:\n\t./a\n' },
    [configure, `${configure} && make test`],
  ],
  ['Make', { Makefile: 'CC := cc\r\na: a.o\r\ncheck: a\r\n\t./a\r\n' }, ['make', 'make check']],
  ...[
    'include mk/rules.mk',
    'MK := mk\n-include $(MK)/rules.mk $(OBJS:.o=.d) # ours',
    'include $(wildcard mk/*.mk)',
  ].map((Makefile) => [
    `Make with ${Makefile}`,
    { Makefile, 'mk/rules.mk': 'all: a.o\ninclude mk/t.inc\n', 'mk/t.inc': 'include mk/rules.mk\ntest: all\n\t./a\n' },
    ['make', 'make test'],
  ]),
  ['a Makefile that deploys and only says it tests', { Makefile: 'deploy:\n\tscp a b:\ntest:\n\t@echo none\n' }, []],
  [
    'a Makefile of shortcuts',
    { ...python, 'uv.lock': '', Makefile: 'all: test\ntest:\n\tpytest\n' },
    [`uv run ${pytest}`],
  ],
  [
    'Maven',
    { 'pom.xml': '<module>a</module>', mvnw: '', 'a/pom.xml': '', 'a/ATest.java': '' },
    ['sh mvnw -B compile', 'sh mvnw -B test --fail-at-end'],
  ],
  [
    'Gradle',
    { 'settings.gradle.kts': '' },
    ['assemble', 'test --continue'].map((task) => `gradle ${task} --no-daemon --console=plain`),
  ],
  ['.NET', { 'My App.sln': 'a.csproj', 'a.csproj': '' }, ["dotnet build 'My App.sln'", "dotnet test 'My App.sln'"]],
  ['RSpec', { Gemfile: '', 'spec/a_spec.rb': '' }, ['bundle exec rspec']],
  ['Rake with specs among its tests', { Rakefile: 'Rake::TestTask.new', 'test/spec_a.rb': '' }, ['rake test']],
  [
    'a gem inside another, which only releases it',
    { Rakefile: 'Rake::TestTask.new\nbump "b/lib/b"', 'test/a_test.rb': '', 'b/.rspec': '', 'b/spec/b_spec.rb': '' },
    ['rake test', 'rspec (in b)'],
  ],
  [
    'RSpec with the comments of rspec --init',
    {
      'spec/a_spec.rb': '',
      '.rspec': '',
      'spec/spec_helper.rb': 'RSpec.configure do\n  # or the stdlib/minitest\nend',
    },
    ['rspec'],
  ],
  ['Rake', { Rakefile: 'Rake::TestTask.new', 'test/a_test.rb': '' }, ['rake test']],
  [
    'a workspace, in the order of its dependencies',
    {
      'package.json': {},
      'pnpm-workspace.yaml': "packages:\n  - 'packages/*' # all\n",
      'packages/app/package.json': { scripts: { build: 'tsc', test: 'jest' }, dependencies: { core: '1' } },
      'packages/core/package.json': { name: 'core', scripts: { build: 'tsc' } },
    },
    ['pnpm run build (in packages/core)', 'pnpm run build (in packages/app)', 'pnpm test (in packages/app)'],
  ],
  [
    'a workspace tested from its top',
    { 'package.json': { ...tested, workspaces: ['*'] }, 'a/package.json': tested },
    ['npm test'],
  ],
  [
    'a client installed apart',
    { 'package.json': tested, 'web/package.json': tested, 'web/yarn.lock': '' },
    ['npm test', 'yarn test (in web)'],
  ],
  [
    'a mixed repository',
    { 'api/go.mod': '', 'api/a_test.go': '', 'web/package.json': tested, 'examples/a/package.json': tested },
    [...go('api'), 'npm test (in web)'],
  ],
  [
    'a site and a template beside a project',
    { 'package.json': tested, 'site/go.mod': '', 'starter/package.json': '{{' },
    ['npm test'],
  ],
  [
    'an override',
    { 'Cargo.toml': '', '.weft/checks.json': { test: ['just test', { command: 'bats .', cwd: './cli/' }] } },
    ['cargo build', 'just test', 'bats . (in cli)'],
  ],
])('the commands of %s', (_, files, commands) => {
  expect(detect(files)).toEqual(commands);
});

test.each([
  [{ tests: 'a' }, /checks.json.*"tests"/],
  [{ test: { command: 'a', cwd: '../other' } }, /must be a relative path inside the project/],
])('the override %j is refused with the reason', (override, reason) => {
  expect(() => detect({ '.weft/checks.json': override })).toThrow(reason);
});

const verifying = async (steps, files, permissions = 'all') =>
  (await setUpRuns(steps, { files, protocol: 'none' })).run({ permissions });
const check = { id: 'check', verify: ['test'], optional: true };

test('one command in two folders is compared with its own baseline', async () => {
  const files = {
    '.weft/checks.json': { test: ['a', 'b'].map((cwd) => ({ command: 'cat tap', cwd })) },
    'a/tap': '1..1\nnot ok 1 adds\n',
    'b/tap': '1..1\nok 1 adds\n',
  };
  const steps = [
    { id: 'before', verify: ['test'], baseline: true },
    { id: 'edit', needs: ['before'], run: 'cp a/tap b/tap' },
    { ...check, needs: ['edit'] },
  ];
  const { status, checks } = await verifying(steps, files);
  expect([status, checks[1].summary]).toEqual(['failed', 'cat tap (in b): 1 failed, 0 passed']);
});

test('a part that is added during a run is checked too', async () => {
  const steps = [
    { id: 'add', run: "mkdir web && printf 'test:\\n\\tfalse\\n' > web/Makefile" },
    { ...check, needs: ['add'] },
  ];
  const { checks } = await verifying(steps, { 'api/Makefile': 'test:\n\ttest 1\n' });
  expect(checks.map(({ cwd }) => cwd)).toEqual(['api', 'web']);
});

test('a tool that make cannot find leaves the work untested', async (context) => {
  needs(context, 'make');
  const { status, summary } = await verifying([check], { Makefile: 'test:\n\tabsent-runner\n' });
  expect([status, summary]).toEqual(['partial', expect.stringMatching(/could not run.*absent-runner/)]);
});

test('pytest runs in read-only, with a temp folder', async (context) => {
  needsSandbox(context);
  needs(context, 'python3', ['-m', 'pytest', '--version']);
  const files = { 'test_a.py': 'def test_a(tmp_path):\n    (tmp_path / "a").write_text("a")\n' };
  expect((await verifying([check], files, 'read-only')).status).toBe('done');
});

test('a check that must make a folder in the project is blocked in read-only, not failed', async (context) => {
  needsSandbox(context);
  const files = {
    '.weft/checks.json': { test: 'node cache.cjs' },
    'cache.cjs': "require('fs').promises.mkdir('cache/a', { recursive: true });",
  };
  expect((await verifying([check], files, 'read-only')).summary).toContain('it cannot write cache');
});
