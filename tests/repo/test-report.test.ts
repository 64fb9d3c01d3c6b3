import { expect, test } from 'vitest';
import { readTestReport } from '../../src/repo/test-report.ts';

const read = (...lines) => {
  const { failures, counts } = readTestReport(`${lines.join('\n')}\n`, () => undefined);
  return [failures, counts && [counts.passed, counts.failed, counts.skipped]];
};

test('tape failures are named after their test', () => {
  const output = ['TAP version 13', '# one', 'ok 1 equal', 'not ok 2 equal', '# two', 'not ok 3 equal', '# SKIP three'];
  expect(read(...output, '1..3', '# fail  2')).toEqual([
    ['one > equal', 'two > equal'],
    [1, 2, 1],
  ]);
});

test('TAP that ends before its plan has failed', () => {
  expect(read('TAP version 13', '# one', 'ok 1 equal')).toEqual([['the tests ended early'], [1, 1, 0]]);
});

test('a failing todo of node --test is not a failure', () => {
  const counts = ['ℹ pass 1', 'ℹ fail 0', 'ℹ todo 1', 'ℹ duration_ms 9'];
  expect(read(...counts, '✖ failing tests:', '', 'test at a.js:2:7', '✖ later (0.1ms) # TODO')).toEqual([
    [],
    [1, 0, 1],
  ]);
});

test('jest failures are named once, with their file, and warnings are not failures', () => {
  const failing = ['FAIL ./a.test.js (5.1 s)', '  ● sums › adds', 'FAIL ./b.test.js', '  ● Test suite failed to run'];
  const passing = ['PASS ./c.test.js', '  ● Console', '  ● Deprecation Warning'];
  const summary = 'Tests:       1 failed, 1 skipped, 3 passed, 5 total';
  expect(read(...failing, ...passing, 'Summary of all failing tests', ...failing, summary)).toEqual([
    ['./a.test.js › sums › adds', './b.test.js › Test suite failed to run'],
    [3, 1, 1],
  ]);
});

test('an error outside any vitest test is a failure', () => {
  expect(read('⎯⎯⎯ Unhandled Rejection ⎯⎯⎯', 'Error: late', '      Tests  2 passed (2)')).toEqual([
    ['Error: late'],
    [2, 0, 0],
  ]);
});

test('mocha failures are named with their suites', () => {
  const counts = ['  1) top', '  1 passing (4ms)', '  1 pending', '  2 failing', ''];
  const listing = ['  1) top:', '     Error: y', '', '  2) sums', '       adds:', '     Error: x'];
  expect(read(...counts, ...listing)).toEqual([
    ['top', 'sums > adds'],
    [1, 2, 1],
  ]);
});

test('ava counts the passes that its summary leaves out, and a file that crashed', () => {
  const tests = ['  ✘ b.js exited with a non-zero exit code: 1', '  ✔ a › good', '  ✘ [fail]: a › bad'];
  expect(read(...tests, '  ✔ [expected fail] a › known', '  1 test failed', '  1 known failure')).toEqual([
    ['b.js exited with a non-zero exit code: 1', 'a › bad'],
    [1, 1, 1],
  ]);
});

test('what a passing Python test logs is not a failure', () => {
  expect(read('ERROR something', 'ERROR: retrying (1)', '1 passed in 0.01s', 'Ran 1 test in 0.1s', 'OK')).toEqual([
    [],
    [2, 0, 0],
  ]);
});

test.each([
  ['jest', 'No tests found, exiting with code 0'],
  ['mocha', 'Error: No test files found: "test"'],
  ['ava', '  ✘ No tests found in a.js'],
  ['tape', 'TAP version 13\n1..0'],
])('%s finding nothing counts no test', (_, output) => {
  expect(read(output)).toEqual([[], [0, 0, 0]]);
});

test('output from an unknown runner has no counts', () => {
  expect(read('all good')).toEqual([[], undefined]);
});
