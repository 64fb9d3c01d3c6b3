import { expect, test } from 'vitest';
import { withVerdictsApart } from '../../src/engine/checks/passed-tests.ts';
import { traceNewTests } from '../../src/engine/checks/trace-new-tests.ts';
import { restMark } from '../../src/routines/code/find-untested.ts';
import { newTests } from '../../src/routines/code/new-tests.ts';
import { verify } from '../support/checked-project.ts';
import { runBuiltIn } from '../support/indexed.ts';
import { needs } from '../support/setup.ts';

/** What is said of these new files where a runner printed this, and counted so many passes. */
function said(files, printed, passed) {
  const edits = Object.entries(files).map(([path, after]) => ({ path, before: '', after }));
  const changes = new Map(edits.map(({ path }) => [path, { before: null, after: 'new' }]));
  const result = { kind: 'test', command: 'check', summary: '', counts: passed && { passed } };
  const testFiles = traceNewTests(changes, edits, [{ result, printed }]);
  const { fault, doubt } = newTests({ steps: new Map([['', { outcome: { checks: [result], data: { testFiles } } }]]) });
  return fault?.note || doubt || '';
}

const javascript = {
  'a.test.js': `for (const n of [1, 2]) {\n  test(\`halves \${n}\`, () => {});\n}\n`,
  'b.test.js': "test(\n  'halves',\n  () => {},\n);\n",
};
const table = { ...javascript, 'b.test.js': "test.each([\n  ['a'],\n])('raises %s', () => {});\n" };
const python = { 'test_a.py': 'def test_sum(n):\n    pass\n', 'tests/b.py': 'def test_sum():\n    pass\n' };
const go = { 'a_test.go': 'func TestSum(t *T) {\n}\nfunc TestSumAll(t *T) {\n}\nfunc ExampleSum() {\n}\n' };
const rust = { 'src/a.rs': '#[rstest]\nfn sum() {}\n', 'src/b.rs': '#[test]\n#[should_panic]\nfn all() {}\n' };
const java = { 'ATest.java': '@ParameterizedTest\nvoid sum() {}\n', 'BTest.java': '@Test\nvoid all() {}\n' };

test.for([
  ['TAP', javascript, 'ok 1 - halves 1\nok 2 - halves 2\nok 3 - halves # SKIP', 'ok 4 - halves', 'run halves (b.test'],
  ['ticks', javascript, '✔ halves 1 (1ms)\n✔ halves 2 (1ms)', '  ✔ halves (0.2ms)', 'run halves (b.test'],
  ['vitest', javascript, ' ✓ a.test.js (2 tests) 3ms', ' ✓ |unit| b.test.js (1 test) 1ms', 'run halves (b.test'],
  ['jest', table, 'PASS ./a.test.js', 'PASS dist/b.test.js (5 s)', 'in b.test.js ran'],
  [
    'pytest',
    python,
    'PASSED test_a.py::test_sum[1]\nPASSED test_a.py::test_sum[2]',
    'PASSED tests/b.py::test_sum',
    '(tests/b.py)',
  ],
  [
    'go',
    go,
    '--- PASS: TestSumAll (0.00s)\n    --- PASS: TestSumAll/a (0.00s)',
    '--- PASS: TestSum (0.00s)',
    'run TestSum (',
  ],
  [
    'cargo',
    rust,
    'test a::sum::case_1 ... ok\ntest a::sum::case_2 ... ok',
    'test b::all - should panic ... ok',
    'run all (',
  ],
  ['Maven', java, '[INFO] Running a.ATest', '[INFO] Running a.BTest', 'in BTest.java ran'],
])('with %s, the cases of one test do not hide another', ([, files, cases, other, fault]) => {
  expect(said(files, cases, 2)).toContain(fault);
  expect(said(files, `${cases}\n${other}`, 3)).toBe('');
});

test('titles with quotes, code or other scripts are found as the runner prints them', () => {
  const files = {
    'a.test.js': "test('it\\'s #1, \\'a\\', b', f);\ntest('sums ' + n + ' rows', f);\ntest(title, f);\n",
    'test_b.py': 'def test_足し算():\n    pass\n',
  };
  const printed = "ok 1 - it's \\#1, 'a', b\nok 2 - sums 2 rows\nok 3 - x\nok 4 - y\nPASSED test_b.py::test_足し算";
  expect(said(files, printed, 5)).toBe('');
});

test('where a runner names nothing, a count that fits is enough, and no count is not', () => {
  expect(said(python, '..\nRan 2 tests in 0.1s', 2)).toBe('');
  expect(said(python, 'All is well')).toBe('nothing shows that the new tests in test_a.py, tests/b.py ran');
});

test.for([
  ['an iterator', 'a.test.js', "test('sum', () => {\n  it.next();\n});\n", 'ok 1 - sum'],
  ['a title with a line break', 'a.test.js', "it('drops \\x00 and \\n too', f);\n", '  ✔ drops  and \n too'],
  ["mocha's TAP", 'a.test.js', "it('adds', f);\n", 'ok 1 sum of two adds'],
  ['a compiled test', 'src/a.test.js', "it('adds', f);\n", 'PASS lib/a.test.js'],
  ['a test in a package', 'web/src/a.test.ts', "it('adds', f);\n", 'PASS src/a.test.ts'],
  [
    'helpers named like tests',
    'test_a.py',
    '@pytest.fixture(\n    scope="module",\n)\ndef test_db():\n    pass\nclass Fake:\n    def test_link(self):\n        pass\ndef make():\n    def test_func():\n        pass\ndef test_sum():\n    pass\n',
    'PASSED test_a.py::test_sum',
  ],
  [
    'a Go method',
    'a_test.go',
    'func (f *fake) TestLink() {\n}\nfunc TestSum(t *T) {\n}\n',
    '--- PASS: TestSum (0.00s)',
  ],
  ['a Go test that prints', 'a_test.go', 'func TestSum(t *T) {\n}\n', 'name: --- PASS: TestSum (0.00s)'],
])('a test that ran is not missed for %s', ([, path, text, printed]) => {
  expect(said({ [path]: text }, withVerdictsApart(printed), 1)).toBe('');
});

test.for([
  ['a file of its name elsewhere', 'src/a.test.js', "it('adds', f);\n", 'PASS test/a.test.js'],
  [
    'a mark that mentions fixtures',
    'test_a.py',
    '@pytest.mark.usefixtures("db")\ndef test_adds():\n    pass\n',
    'PASSED test_b.py::test_other',
  ],
  [
    'the cases of a later one with its name',
    'test_a.py',
    'def test_adds():\n    assert 0\n\n@pytest.mark.parametrize("n", [1, 2])\ndef test_adds(n):\n    assert n\n',
    'PASSED test_a.py::test_adds[1]\nPASSED test_a.py::test_adds[2]',
  ],
  [
    'a pass that was never awaited',
    'test_a.py',
    'class A(TestCase):\n    async def test_adds(self):\n        assert 0\n',
    "RuntimeWarning: coroutine 'A.test_adds' was never awaited",
  ],
])('a test that did not run is not hidden by %s', ([, path, text, printed]) => {
  expect(said({ [path]: text }, printed, printed.split('\n').length)).toMatch(/did not run (test_)?adds/);
});

test('Go still names a test whose verdict follows what it printed', () => {
  expect(withVerdictsApart('a: --- PASS: TestA (0.00s)\n    --- PASS: TestA/b (0.00s)')).toBe(
    'a: \n--- PASS: TestA (0.00s)\n    --- PASS: TestA/b (0.00s)',
  );
});

const doubling = {
  'package.json': { scripts: { test: 'node --test' } },
  'a.js': 'exports.twice = (n) => n * 2;\n',
  'a.test.js': `const assert = require('node:assert');
const test = require('node:test');
const { twice } = require('./a.js');
for (const n of [1]) test(\`doubles \${n}\`, () => assert.equal(twice(n), n + n));
test('keeps zero', () => {
  assert.equal(twice(0), 0);
});
`,
};
const edit = (path, old, replacement) => ({ name: 'edit', args: { path, old, new: replacement } });
const row = edit('a.test.js', '[1]', '[1, -1]');

/** How a workflow ends whose one writer makes these calls. */
async function ending(workflow, files, calls) {
  const script = ({ tools, results }) => (tools.includes('edit') && results.length === 0 ? { calls } : 'See a.js:1');
  const { receipt } = await runBuiltIn(workflow, { files, job: 'doubling', script });
  return [receipt.status, receipt.summary];
}

test.for([
  ['write-tests', 'a row', [row], ''],
  ['write-tests', 'an assertion', [edit('a.test.js', '0), 0);', '0), 0);\n  assert.equal(twice(-0), -0);')], ''],
  ['write-tests', 'a comment', [edit('a.test.js', '0), 0);', '0), 0); // More.')], 'nothing shows that a new test ran'],
  ['study-and-build', 'a row and source', [row, edit('a.js', 'n * 2', 'n + n')], ''],
  ['study-and-build', 'a row alone', [row], 'only tests were changed'],
])('%s that adds %s to old tests', async ([workflow, , calls, summary]) => {
  expect(await ending(workflow, doubling, calls)).toEqual([summary ? 'partial' : 'done', summary]);
});

const crate = {
  'Cargo.toml': '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n',
  '.gitignore': 'target\nCargo.lock\n',
  'src/lib.rs': 'pub fn one() -> u8 {\n    0\n}\n',
};
const rustTest = (body) => `#[test]\nfn is_one() {\n    ${body}\n}\n`;
const inline = (body) =>
  `#[cfg(test)]\n#[allow(unused)]\nmod tests {\n${rustTest(body).replace(/^(?=.)/gm, '    ')}}\n`;
const declared = (value) => ({
  'src/lib.rs': `${crate['src/lib.rs'].replace('0', value)}\n#[cfg(test)]\nmod tests;\n`,
  'src/tests.rs': rustTest(`assert_eq!(super::one(), ${value});`),
});

test.for([
  [
    'an assertion in an old test',
    inline('super::one();'),
    { 'src/lib.rs': crate['src/lib.rs'].replace('0', '1') + inline('super::one();\n    assert_eq!(super::one(), 1);') },
  ],
  ['a new file of tests', '', declared('1')],
])('%s proves a fix in Rust', async ([, tests, edits], context) => {
  needs(context, 'cargo');
  const files = { ...crate, 'src/lib.rs': crate['src/lib.rs'] + tests };
  const receipt = await verify(files, { edits, fields: { proves: 'REPRODUCES: none' } });
  expect([receipt.status, receipt.summary]).toEqual(['done', '']);
});

test('declaring a file of tests is no change to Rust code', () => {
  expect(restMark(declared('0')['src/lib.rs'])).toBe(restMark(crate['src/lib.rs']));
});
