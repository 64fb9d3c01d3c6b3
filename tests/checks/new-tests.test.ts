import { expect, test } from 'vitest';
import { traceNewTests } from '../../src/engine/checks/trace-new-tests.ts';
import { newTests } from '../../src/routines/code/new-tests.ts';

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
