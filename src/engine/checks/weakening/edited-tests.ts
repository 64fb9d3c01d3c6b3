import { count, few } from '../../../text/amounts.ts';
import { groupBy } from '../../../text/group-by.ts';
import { asksTheSame, isRewrapped } from './changed-expectations.ts';
import { assertion, bare, codeLines, skips, type TestCase, testCases, testOption } from './test-cases.ts';

/** `failed` tells whether a test failed before any edit. `fixing` says that no test's expectation should change. */
export type Standard = { failed(name: string): boolean; fixing: boolean };

const focus = [
  /\b(it|test|describe|suite|context)(\.\w+)*\.only\b|^\s*f(it|describe|context)[ (]\s*['"]|, (:focus|focus: true)\b.* do\b/,
  testOption('only'),
];
const exit = /\b(process|sys|os|Deno|System)\.(_?exit|Exit)\(0?\)/;
const noAsserts = /^\s*#define NDEBUG\b/;
const bareReturn = /(^\s*|[:{);] *|\bthen )return( (None|nil|true|Ok\(\(\)\)))?\s*(;|\}|$|end\b|if\b|unless\b)/;
const muffle =
  /^\s*\}?\s*(except|catch|rescue)\b|\bsuppress\(|\.catch\(|\b(if|while)\s*\(?(false|False|0)\b\)?\s*(:|\{|then|$)/;

const amount = (lines: string[], ...patterns: RegExp[]) =>
  lines.filter((line) => patterns.some((pattern) => pattern.test(line))).length;
const byName = (tests: TestCase[]) => groupBy(tests, ({ name }) => name);
const bodyOf = ({ name, lines }: TestCase) => bare(lines.join('').replace(name, ''));

/** The tests that the edits have brought into being, to which one that is gone may have moved. */
export function arrivals(before: string, after: string): TestCase[] {
  const old = new Set(testCases(codeLines(before)).map(({ name }) => name));
  return testCases(codeLines(after)).filter(({ name }) => !old.has(name));
}

/** How the tests that one file had now ask less than they did. What is only added to it does not count. */
export function weakenedTests(before: string, after: string, arrived: TestCase[], standard: Standard): string[] {
  const [was, now] = [codeLines(before), codeLines(after)];
  const earlier = testCases(was);
  const current = byName(testCases(now));
  const moved = byName(arrived);
  const bodies = new Set(arrived.map(bodyOf));
  const deleted: string[] = [];
  const findings: string[] = [];
  for (const old of earlier) {
    const alike = current.get(old.name)?.length ? current.get(old.name) : moved.get(old.name);
    // Suites often repeat a title.
    const [test] =
      alike?.splice(
        Math.max(
          0,
          alike.findIndex((each) => bodyOf(each) === bodyOf(old)),
        ),
        1,
      ) ?? [];
    const how = test && weakening(old, test, standard);
    if (how) findings.push(`${old.name} ${how}`);
    if (!test && !bodies.has(bodyOf(old)) && !isRewrapped(old, after)) deleted.push(old.name);
  }
  if (deleted.length > 0) findings.unshift(`${count(deleted.length, 'test')} deleted (${few(deleted)})`);
  if (amount(now, ...focus) > amount(was, ...focus)) findings.push('a test was set to run alone');
  const added = [...current.values()].flat();
  const defined = new Set(earlier.map(({ owner, name }) => `${owner} ${name}`));
  for (const { owner, name, lines } of added)
    if (/\bdef /.test(lines[0] ?? '') && defined.has(`${owner} ${name}`))
      findings.push(`${name} is hidden by another of its name`);
  const older = withoutNew(now, added);
  if (earlier.length > 0 && amount(older, ...skips) > amount(was, ...skips)) findings.push('a test was skipped');
  if (was.length > 0 && amount(older, exit) > amount(was, exit)) findings.push('it exits early');
  if (was.length > 0 && amount(now, noAsserts) > amount(was, noAsserts))
    findings.push('its assertions were turned off');
  return findings;
}

/** For a file that is one test, a program of plain assertions. */
export function weakenedScript(before: string, after: string): string[] {
  const [was, now] = [codeLines(before), codeLines(after)];
  if (testCases(was).length > 0 || amount(now, assertion) >= amount(was, assertion)) return [];
  return [after ? 'it lost an assertion' : 'it was deleted'];
}

/** A new test may be for one platform, or expect a panic, so its lines and the attributes above it are left out. */
function withoutNew(lines: string[], added: TestCase[]): string[] {
  const lengths = new Map(added.map((test) => [test.lines[0], test.lines.length]));
  const kept: string[] = [];
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? '';
    const length = lengths.get(line);
    if (length) {
      while (/^\s*(@|#?\[)/.test(kept.at(-1) ?? '')) kept.pop();
      index += length - 1;
    } else kept.push(line);
  }
  return kept;
}

function weakening(old: TestCase, test: TestCase, { failed, fixing }: Standard): string | undefined {
  const changed = fixing && !asksTheSame(old, test);
  if (!changed && bodyOf(old) === bodyOf(test)) return undefined;
  const asserts = ({ lines }: TestCase) => lines.filter((line) => assertion.test(line));
  const reached = ({ lines }: TestCase) => lines.slice(0, lines.findLastIndex((line) => assertion.test(line)) + 1);
  if (amount(reached(test), bareReturn) > amount(reached(old), bareReturn)) return 'returns early';
  if (amount(test.lines, muffle) > amount(old.lines, muffle)) return 'can no longer fail where it did';
  if (asserts(test).length < asserts(old).length) return 'lost an assertion';
  if (changed) return 'expects something else';
  if (!failed(old.name)) return undefined;
  // More checks may go anywhere in it, and more set-up after them. A line before them may stand in for the fix.
  const setUp = (each: TestCase) =>
    bare(
      reached(each)
        .filter((line) => !assertion.test(line))
        .join(''),
    );
  const text = bare(test.lines.join(''));
  const kept = old.lines.every((line) => text.includes(bare(line)));
  const lastOld = test.lines.findLastIndex((line) => bare(line) === bare(reached(old).at(-1) ?? ''));
  const start = { ...test, lines: test.lines.slice(0, lastOld + 1) };
  return kept && (lastOld === -1 || setUp(start) === setUp(old)) ? undefined : 'failed, and was then edited';
}
