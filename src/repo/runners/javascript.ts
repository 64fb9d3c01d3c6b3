import { all, fromSummary, innermost, noTests, type Reader, reading, sum } from './reader.ts';

const excused = /# (TODO|SKIP)/i;

/** Subtests are headed "# Subtest: name" and nested by indent; tape heads each test with a bare comment. */
function tapFailures(output: string): string[] {
  const nested = /^ *# Subtest/m.test(output);
  const parents: string[] = [];
  const failures: string[] = [];
  for (const [, indent = '', kind, name = ''] of output.matchAll(
    /^( *)(# Subtest:|#|not ok(?: \d+)?)(?: -)?(?: (.*))?$/gm,
  )) {
    const depth = nested ? Math.floor(indent.length / 4) : 1;
    if (kind === '# Subtest:') parents[depth] = name;
    else if (kind === '#') {
      if (!nested && !indent) parents[0] = name;
    } else if (!excused.test(name))
      failures.push([...parents.slice(0, depth), name.replace(/ # time=.*/, '') || kind].join(' > '));
  }
  return [...innermost(failures, ' > '), ...all(output, /^(Bail out!.*)/gm)];
}

const unsaid = /\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`/g;
const declares =
  /^(#!|(import(?!\()|export|const|let|var|(async )?function|class|type|interface)\b|console\.|(?!process\.exitCode)[\w$.]+ *=|[?:.|&]|$)/;

/** Node also runs the helpers in a `test` folder, which define things for the tests and check nothing. */
function onlyDeclares(source: string): boolean {
  let [depth, outermost] = [0, ''];
  for (const character of source.replace(unsaid, '')) {
    if (depth === 0) outermost += character;
    if ('([{'.includes(character)) depth++;
    if (')]}'.includes(character)) depth--;
  }
  const statements = outermost.replace(/([=,>])\s*\n/g, '$1').split(/[;\n]/);
  return depth === 0 && statements.every((statement) => declares.test(statement.trim()));
}

const nodeTest: Reader = (output, source) => {
  if (!/^[#ℹ] duration_ms /m.test(output)) return undefined;
  const listings = output.split(/^✖ failing tests:$/m).slice(1);
  const listed = listings.flatMap((listing) => all(listing, /^test at .*\n✖ (.+)$/gm));
  const failures =
    listings.length > 0
      ? listed.filter((name) => !excused.test(name)).map((name) => name.replace(/ \([\d.]+ms\)$/, ''))
      : tapFailures(output);
  // A file that reports no test is counted as a test itself. That is true only of a script with assertions of its own.
  const hollow = all(output, /^(?:ok \d+ -|✔) (.+\.[cm]?[jt]sx?)(?: \([\d.]+ms\))?$/gm).filter((path) => {
    const text = source(path);
    return text !== undefined && (text.includes('node:test') || onlyDeclares(text));
  });
  const amount = (names: string) => sum(output, new RegExp(`^[#ℹ] (?:${names}) (\\d+)$`, 'gm'));
  return reading(failures, amount('pass') - hollow.length, amount('fail|cancelled'), amount('skipped|todo'));
};

const tap: Reader = (output) => {
  if (!/^(1\.\.\d+|TAP version \d+$)/m.test(output) || /^[#ℹ] duration_ms /m.test(output)) return undefined;
  // A vitest or jest file that imports node:test prints the start of a report, and is ended before its plan.
  if (!/^1\.\.\d|^ *not ok\b/m.test(output) && /^( +Tests {2}|Tests: +)\d/m.test(output)) return undefined;
  const failures = tapFailures(output);
  if (!/^1\.\.\d+/m.test(output)) failures.push('the tests ended early');
  const lines = all(output, /^ *(ok\b.*)/gm);
  const passed = lines.filter((line) => !excused.test(line)).length;
  return reading(failures, passed, failures.length, lines.length - passed + all(output, /^(# SKIP) /gm).length);
};

const jest: Reader = (output) => {
  if (/^No tests found, exiting/m.test(output)) return noTests();
  const failures = new Set<string>();
  let file: string | undefined;
  // The closing summary repeats each failure, and a test with two errors is headed twice.
  for (const [, verdict, path, name] of output.matchAll(/^ ?(FAIL|PASS) +(.+)|^ {2}● (?!Console$)(.+)$/gm)) {
    if (verdict) file = verdict === 'FAIL' ? path?.replace(/ \([\d.]+ m?s[^)]*\)$/, '') : undefined;
    else if (file) failures.add(`${file} › ${name}`);
  }
  return fromSummary([...failures], all(output, /^Tests: +(\d.* total)$/gm));
};

const vitest: Reader = (output) => {
  if (/^No test files found, exiting/m.test(output)) return noTests();
  const unhandled = all(output, /^⎯+ (?:Unhandled Rejection|Uncaught Exception|Unhandled Error) ⎯+\n(.+)/gm);
  return fromSummary(
    [...all(output, /^ FAIL {2}(.+)$/gm), ...unhandled],
    all(output, /^ +Tests {2}(\d.+\)|no tests)$/gm),
  );
};

const mocha: Reader = (output) => {
  if (/^Error: No test files found/m.test(output)) return noTests();
  const summary = /^ {2}\d+ passing \(/m.exec(output);
  if (!summary) return undefined;
  const amount = (word: string) => sum(output, new RegExp(`^ {2}(\\d+) ${word}`, 'gm'));
  const failures = all(output.slice(summary.index), /^ {2}\d+\) ((?:.+\n){0,12}?.*):$/gm).map((name) =>
    name.split(/\n +/).join(' > '),
  );
  return reading(amount('failing') > 0 ? failures : [], amount('passing'), amount('failing'), amount('pending'));
};

const ava: Reader = (output) => {
  const lines = all(output, /^ {2}(\d+ (?:tests? (?:passed|failed|skipped|todo)|known failures?))$/gm);
  if (lines.length === 0 && /^ {2}✘ (No tests found in|Couldn’t find any files to test)/m.test(output))
    return noTests();
  const summary = fromSummary(
    all(output, /^ {2}✘ (?:\[fail\]: )?(.+)$/gm),
    lines.map((line) => line.replace(/ tests?/, '')),
  );
  // A failing run does not count the tests that passed.
  if (summary?.counts.failed) summary.counts.passed = all(output, /^ {2}(✔) (?!\[expected fail\])/gm).length;
  return summary;
};

const bun: Reader = (output) => {
  if (!/^bun test v\d/m.test(output)) return undefined;
  if (/^(No tests found!|error: 0 test files matching)/m.test(output)) return noTests();
  if (!/^Ran \d+ tests? across/m.test(output)) return undefined;
  const amount = (words: string) => sum(output, new RegExp(`^ +(\\d+) (?:${words})$`, 'gm'));
  // A long run lists its failures again at the end.
  const failures = all(output.split(/^\d+ tests? failed:$/m)[0] ?? '', /^\(fail\) (.+?)(?: \[[\d.]+m?s\])?$/gm);
  return reading(failures, amount('pass'), amount('fail'), amount('skip|todo'));
};

const deno: Reader = (output) => {
  if (/^error: No test modules found/m.test(output)) return noTests();
  const listing = output.split(/^ FAILURES $/m)[1] ?? '';
  const failures = all(listing, /^(.+?)(?: => \S+:\d+:\d+| \(uncaught error\))$/gm);
  return fromSummary(
    failures.map((name) => name.replaceAll(' ... ', ' > ')),
    all(output, /^(?:ok|FAILED) \| (\d+ passed.*)$/gm),
  );
};

export const javascriptReaders = [nodeTest, tap, jest, vitest, mocha, ava, bun, deno];
