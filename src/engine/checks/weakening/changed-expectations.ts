import { headline } from '../../../text/clip.ts';
import { without } from '../failing-tests.ts';
import { type Outline, onlyAddsTo, outline, type Span, type Statement } from './outline.ts';
import { assertion, caseAttribute, codeLines, skips, type TestCase, testCases } from './test-cases.ts';

const signature = /^[\s\S]*?(=>|\)[^=(){}\n]*(:|(?=\{))|(?<![(,])$(?!\s*\)))/m;
/** These change as checks are added to a test, or as it is switched on. */
const incidental = [/^\s*(\w+\.plan|expect\.assertions)\(\d+\);?\s*$/, ...skips];
/** An attribute that gives cases, or a test whose title is not on its first line. */
const givesCases = new RegExp(`${caseAttribute.source}|^(@\\w+Source|(Deno\\.)?(it|test)(\\.\\w+)*)\\(`);
const datum =
  /^(?:[\w<>[\]]+ +)*?(\w+)(?: *:[^=]+)? *:?= *(?:-?\d|['"`[{]|\((?!.*\) *=>)|true|false|True|False|map\[|[\w.]+\{)/;
const declaration = /^(import|from|use|using|(export |async |pub )*(def|function|func|fn|class))\b|\brequire\(/;

const wordsIn = ({ words }: Outline, { start, end }: Span) => words.slice(start, end);

/** Any part of a test may hold what it expects, or what it is given, so only additions leave it asking the same. */
export function asksTheSame(old: TestCase, test: TestCase): boolean {
  const now = bodyOf(test);
  return onlyAddsTo(bodyOf(old).words, now, { start: 0, end: now.words.length });
}

function bodyOf({ name, lines: [first = '', ...rest] }: TestCase): Outline {
  const lines = rest.filter((line) => !incidental.some((pattern) => pattern.test(line)));
  const text = [first.replace(name, ''), ...lines].join('\n');
  return outline(/\.(each|for)\b/.test(first) ? text : text.replace(signature, ''));
}

/** A call that is wrapped over more lines is no longer seen as a test, though it is still there. */
export function isRewrapped({ lines }: TestCase, after: string): boolean {
  if (!/^\s*(it|test)\b/.test(lines[0] ?? '')) return false;
  return isAmong(outline(lines.join('\n')).words, outline(after));
}

const isAmong = (old: string[], now: Outline, statements = now.statements) =>
  statements.some((each) => now.words[each.start] === old[0] && onlyAddsTo(old, now, each));

/**
 * Tests also take what they expect from outside their own lines: from tables, constants and helpers that assert. Gives
 * the first line of each such statement that is in none of the texts `after`.
 */
export function changedAroundTests(before: string, after: string[]): string[] {
  const was = outline(withoutTests(codeLines(before)).join('\n'));
  const versions = after.map((text) => outline(codeLines(text).join('\n'), true));
  const used = new Set(versions.flatMap(({ words }) => words));
  const matters = (statement: Statement) => {
    const { line, hasTable } = statement;
    if (declaration.test(line) || incidental.some((pattern) => pattern.test(line))) return false;
    const name = datum.exec(line)?.[1];
    if (name) return used.has(name);
    // In Go, what is expected stands in the condition above the call that fails the test.
    const guards = /^if\b/.test(line) && /\bt \. (Error|Fatal|Fail)/.test(wordsIn(was, statement).join(' '));
    return hasTable || guards || assertion.test(line) || givesCases.test(line);
  };
  const textOf = (within: Outline) => (statement: Statement) => wordsIn(within, statement).join('\n');
  // Held against the whole file as it was, since cutting out its tests may have split a statement.
  const whole = outline(codeLines(before).join('\n'), true);
  const present = versions.flatMap((now) => now.statements.map(textOf(now)));
  const missing = new Set(without(whole.statements.map(textOf(whole)), present));
  const isGrownIn = (old: Statement) => (now: Outline) => isAmong(wordsIn(was, old), now, longerThan(old, now));
  return was.statements
    .filter((old) => matters(old) && (missing.has(textOf(was)(old)) || (old.hasTable && isGrownIn(old)(whole))))
    .filter((old) => !versions.some(isGrownIn(old)))
    .map(({ line }) => headline(line, 60));
}

const longerThan = ({ start, end }: Span, { statements }: Outline) =>
  statements.filter((each) => each.end - each.start > end - start);

function withoutTests(lines: string[]): string[] {
  const kept: string[] = [];
  let from = 0;
  for (const test of testCases(lines)) {
    const at = lines.indexOf(test.lines[0] ?? '', from);
    // The semicolon keeps a block that held only tests from being an empty one.
    kept.push(...lines.slice(from, at), ';');
    from = at + test.lines.length;
  }
  return [...kept, ...lines.slice(from)];
}
