import { printable } from '../text/printable.ts';

/** What a test runner's output says. The counts are missing where the runner is not one that Weft can read. */
export type TestReport = {
  /** One entry for each failure, so a name that two tests share appears twice. */
  failures: string[];
  counts?: { passed: number; failed: number; skipped: number };
};

type Reader = (output: string) => TestReport | undefined;

export function readTestReport(rawOutput: string): TestReport {
  const output = printable(rawOutput);
  const reports = [nodeTest, tap, pytest, unittest, jest, vitest, mocha, ava, cargo, go].flatMap(
    (read) => read(output) ?? [],
  );
  if (reports.length === 0) return { failures: [] };
  const total = (key: 'passed' | 'failed' | 'skipped') =>
    reports.reduce((sum, report) => sum + (report.counts?.[key] ?? 0), 0);
  const counts = { passed: total('passed'), failed: total('failed'), skipped: total('skipped') };
  return { failures: reports.flatMap((report) => report.failures), counts };
}

const all = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map((match) => (match[1] ?? '').trim());
const sum = (text: string, pattern: RegExp): number =>
  all(text, pattern).reduce((total, each) => total + Number(each), 0);

function report(failures: string[], passed: number, failed: number, skipped: number): TestReport {
  return { failures, counts: { passed, failed, skipped } };
}

/** For the runners that end on a line such as "1 failed, 2 passed, 1 skipped". */
function fromSummary(failures: string[], lines: string[]): TestReport | undefined {
  if (lines.length === 0) return undefined;
  const text = lines.join('\n');
  const skipped = sum(text, /(\d+) (?:skipped|ignored|todo|xfailed|deselected)/g);
  return report(failures, sum(text, /(\d+) passed/g), sum(text, /(\d+) (?:failed|errors?)/g), skipped);
}

function tapFailures(output: string): string[] {
  const parents: string[] = [];
  const failures: string[] = [];
  for (const [, indent = '', kind, name = ''] of output.matchAll(/^( *)(# Subtest:|not ok \d*) (?:- )?(.*)$/gm)) {
    const depth = Math.floor(indent.length / 4);
    if (kind === '# Subtest:') parents[depth] = name;
    else if (!/# (TODO|SKIP)/i.test(name))
      failures.push([...parents.slice(0, depth), name.replace(/ # time=.*/, '')].join(' > '));
  }
  // A suite fails whenever one of its tests does.
  const suites = new Set(
    failures.flatMap((name) => name.split(' > ').map((_, end, parts) => parts.slice(0, end).join(' > '))),
  );
  return failures.filter((name) => !suites.has(name));
}

const nodeTest: Reader = (output) => {
  if (!/^[#ℹ] duration_ms /m.test(output)) return undefined;
  const listed = output.split(/^✖ failing tests:$/m)[1];
  const failures = listed ? all(listed, /^✖ (.+?)(?: \([\d.]+ms\))?$/gm) : tapFailures(output);
  const amount = (names: string) => sum(output, new RegExp(`^[#ℹ] (?:${names}) (\\d+)$`, 'gm'));
  return report(failures, amount('pass'), amount('fail|cancelled'), amount('skipped|todo'));
};

const tap: Reader = (output) => {
  if (!/^1\.\.\d+/m.test(output) || /^# duration_ms /m.test(output)) return undefined;
  const failures = tapFailures(output);
  const skipped = all(output, /^ *(ok .*# SKIP)/gim).length;
  return report(failures, all(output, /^ *(ok) /gm).length - skipped, failures.length, skipped);
};

const pytest: Reader = (output) =>
  fromSummary(
    all(output, /^(?:FAILED|ERROR) ([^\s(].*?)(?: - .*)?$/gm),
    all(output, /^(?:=+ )?((?:\d+ [a-z]+(?: [a-z]+)?, )*\d+ [a-z]+(?: [a-z]+)?|no tests ran) in [\d.]+s/gm),
  );

const unittest: Reader = (output) => {
  if (!/^Ran \d+ tests? in /m.test(output)) return undefined;
  const failed = sum(output, /(?:\(|, )(?:failures|errors)=(\d+)/g);
  const skipped = sum(output, /(?:\(|, )(?:skipped|expected failures)=(\d+)/g);
  const failures = all(output, /^(?:FAIL|ERROR): (\S+ \(.*)$/gm);
  // Each failing subtest is counted as a failure, though its test ran once.
  const failedTests = new Set(failures.map((name) => name.slice(0, name.indexOf(')')))).size;
  return report(failures, Math.max(0, sum(output, /^Ran (\d+) tests? in /gm) - failedTests - skipped), failed, skipped);
};

const jest: Reader = (output) => {
  if (/^No tests found/m.test(output)) return report([], 0, 0, 0);
  const firstListing = output.split(/^Summary of all failing tests/m)[0] ?? '';
  let file = '';
  const failures: string[] = [];
  for (const [, path, name] of firstListing.matchAll(/^ ?FAIL +(\S+)|^ {2}● (?!Console$)(.+)$/gm)) {
    if (path) file = path;
    else failures.push(`${file} › ${name}`);
  }
  return fromSummary([...new Set(failures)], all(output, /^Tests: +(.*\d+ total)$/gm));
};

const vitest: Reader = (output) =>
  /^No test files found/m.test(output)
    ? report([], 0, 0, 0)
    : fromSummary(all(output, /^ FAIL {2}(.+)$/gm), all(output, /^ +Tests {2}(.+\(\d+\)|no tests)$/gm));

const mocha: Reader = (output) => {
  const summary = /^ {2}\d+ passing \(/m.exec(output);
  if (!summary) return undefined;
  const failures = all(output.slice(summary.index), /^ {2}\d+\) ((?:.+\n){0,12}?.*):$/gm).map((name) =>
    name.replace(/\s*\n\s*/g, ' '),
  );
  const amount = (word: string) => sum(output, new RegExp(`^ {2}(\\d+) ${word}`, 'gm'));
  return report(failures, amount('passing'), amount('failing'), amount('pending'));
};

const ava: Reader = (output) => {
  const lines = all(output, /^ {2}(\d+ tests? (?:passed|failed|skipped|todo))$/gm).map((line) =>
    line.replace(/ tests?/, ''),
  );
  const summary = fromSummary(all(output, /^ {2}✘ \[fail\]: (.+)$/gm), lines);
  // A failing run does not count the tests that passed.
  if (summary?.counts?.failed) summary.counts.passed = all(output, /^ {2}(✔) /gm).length;
  return summary;
};

const cargo: Reader = (output) =>
  fromSummary(
    all(output, /^test (.+) \.\.\. FAILED$/gm).map((name) => name.replace(/ \(line \d+\)$/, '')),
    all(output, /^test result: (.+)$/gm),
  );

const go: Reader = (output) => {
  if (!/^(?:ok {2}|FAIL|\? {3})\t\S+/m.test(output)) return undefined;
  const named = all(output, /^ *--- FAIL: (\S+)/gm);
  const leaves = named.filter((name) => !named.some((other) => other.startsWith(`${name}/`)));
  const failures = [...leaves, ...all(output, /^FAIL\t(\S+ \[(?:build|setup) failed\])/gm)];
  const passed = /^=== RUN/m.test(output) ? /^ *--- (PASS)/gm : /^(ok) {2}\t(?!.*no tests to run)/gm;
  return report(failures, all(output, passed).length, failures.length, all(output, /^ *--- (SKIP)/gm).length);
};
