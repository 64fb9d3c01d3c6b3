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

test('unfinished TAP from inside a vitest file is no failure', () => {
  expect(read('TAP version 13', 'ok 1 - suite', '      Tests  2 passed (2)')).toEqual([[], [2, 0, 0]]);
});

test.each([
  [
    'bun',
    'bun test v1.5.0\n(fail) sum > carries [0.92ms]\n 2 pass\n 1 skip\n 1 fail\nRan 4 tests across 1 file.',
    'sum > carries',
  ],
  [
    'deno',
    ' FAILURES \n\nsum ... two => ./a_test.ts:1:9\n\nFAILED | 2 passed (1 step) | 1 failed (1 step) | 1 ignored (9ms)',
    'sum > two',
  ],
  [
    'busted',
    '2 successes / 1 failure / 0 errors / 1 pending : 0.1 seconds\n\nFailure -> spec/a.lua @ 1\nsum carries',
    'spec/a.lua > sum carries',
  ],
  ['rspec', "4 examples, 1 failure, 1 pending\n\nrspec './spec/a_spec.rb[1:2]' # sum carries", 'sum carries'],
  [
    'minitest',
    '  1) Failure:\nSum#test_a [a.rb:2]:\n\n4 runs, 1 assertions, 1 failures, 0 errors, 1 skips',
    'Sum > test_a',
  ],
  [
    'test-unit',
    'Error: test_a(Sum): x\n4 tests, 1 assertions, 0 failures, 1 errors, 0 pendings, 1 omissions, 0 notifications',
    'Sum > test_a',
  ],
  [
    'surefire 2',
    'carries(a.Sum)  Time elapsed: 0.2 sec  <<< FAILURE!\nTests run: 4, Failures: 1, Errors: 0, Skipped: 1',
    'a.Sum > carries',
  ],
  [
    'surefire 3',
    '[ERROR] Tests run: 4, Failures: 0, Errors: 1, Skipped: 1, Time elapsed: 0.1 s <<< FAILURE! -- in a.Sum\n[ERROR] a.Sum.errs -- Time elapsed: 0 s <<< ERROR!\n[ERROR] Tests run: 4, Failures: 0, Errors: 1, Skipped: 1',
    'a.Sum > errs',
  ],
  [
    'dotnet',
    '  Failed A.Sum.Carries [3 ms]\nFailed!  - Failed:     1, Passed:     2, Skipped:     1, Total:     4, Duration: 6 ms',
    'A.Sum > Carries',
  ],
  [
    'the newer dotnet',
    'failed Carries (4ms)\nTest run summary: Failed!\n  total: 4\n  failed: 1\n  succeeded: 2\n  skipped: 1',
    'Carries',
  ],
  [
    'ctest',
    '1/4 Test #1: a ....   Passed    0.00 sec\n2/4 Test #2: b c ....***Exception: SegFault  0.10 sec\n1..1\nnot ok 1 inner\n3/4 Test #3: d ....***Not Run (Disabled)   0.00 sec\n4/4 Test #4: e ....   Passed    0.00 sec\n67% tests passed, 1 tests failed out of 3',
    'b c',
  ],
  [
    'meson',
    'Summary of Failures:\n\n2/4 a:x / b c FAIL   0.01s   exit status 1\n\nOk:     2   \nFail:   1   \nSkipped:  1   \n\nFull log written to b/meson-logs/testlog.txt',
    'a:x / b c',
  ],
])('%s is read for its counts and its failing test', (_, output, name) => {
  expect(read(output)).toEqual([[name], [2, 1, 1]]);
});

test.each([
  'No tests were found!!!',
  'No tests defined.',
  'error: No test modules found',
  'bun test v1.5.0\nNo tests found!',
  '0 examples, 0 failures',
  '[INFO] Tests are skipped.\n[INFO] BUILD SUCCESS',
  '> Task :test NO-SOURCE',
  '0 successes / 0 failures / 1 error / 0 pending : 0.1 seconds\n\nError -> No test files found matching Lua pattern: _spec',
])('%j counts as no test', (output) => {
  expect(read(output)).toEqual([[], [0, 0, 0]]);
});

test("Gradle's counts come from the reports of the tasks that ran", () => {
  const reports = {
    './app/build/test-results/test/TEST-a.xml': '<testsuite name="a" tests="3" skipped="1" failures="0" errors="0">',
  };
  const report = readTestReport(
    '> Task :test NO-SOURCE\n> Task :app:test UP-TO-DATE\n',
    (path) => reports[path],
    () => ['TEST-a.xml'],
  );
  expect(report).toEqual({ failures: [], counts: { passed: 2, failed: 0, skipped: 1 } });
});

test("Automake's summaries are added up, and a log that is printed too is not counted again", () => {
  const figures = (pass, fail) =>
    `# TOTAL: ${pass + fail + 1}\n# PASS:  ${pass}\n# SKIP:  1\n# XFAIL: 0\n# FAIL:  ${fail}\n# XPASS: 0\n# ERROR: 0\n`;
  const summary = (pass, fail) => `=====\nTestsuite summary for a 1\n=====\n${figures(pass, fail)}=====\n`;
  const log = `=====\n   a 1: t/test-suite.log\n=====\n\n${figures(0, 1)}\nFAIL: beta\n==========\n\nFAIL beta.sh (exit status: 1)\n`;
  expect(readTestReport(`PASS: alpha\n${summary(1, 0)}FAIL: beta.sh\n${log}${summary(0, 1)}`, () => undefined)).toEqual(
    {
      failures: ['beta.sh'],
      counts: { passed: 1, failed: 1, skipped: 2 },
    },
  );
});
