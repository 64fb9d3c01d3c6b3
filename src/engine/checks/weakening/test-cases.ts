import { quoted } from './plain-source.ts';

/** One test as it is written: its lines from the first to the last, without comments. `owner` is its class. */
export type TestCase = { name: string; lines: string[]; owner?: string };

const starts = [
  /^\s*(?:async\s+)?def (test[\w\u0080-\uffff]*)/,
  /^func (?:\([^)]*\) )?((?:Test|Example|Fuzz)(?!Main\b)[\w\u0080-\uffff]*)\(/,
  /^\s*(?:await )?(?:\w+\.)?[xf]?(?:it|test|specify|pending)(?:\.\w+)*(?:\([^'"`]*\))?[ (]\s*(?:\{\s*name:\s*)?(?:'(.*?)'|"(.*?)"|`(.*?)`)\s*(?:,|do\b|\)\s*(?:do|\{))/,
  /^\s*(?:TEST(?:_[FP]|_CASE)?|SCENARIO|BOOST_AUTO_TEST_CASE)\(([^)]*)\)/,
  /^\s*(?:(?:public|static|local) )*(?:void|int|function) (test\w*)\s*\(/,
];
const marks =
  /^\s*(#\[(\w+::)*(rs)?test\b|@(Parameterized|Repeated)?Test\b|\[(Fact|Theory|Test|TestMethod|TestCase)\b)/;
const markedName = /\b(?:fn|fun|void|Task|def) +(`.+?`|[\w\u0080-\uffff]+) *[(<]/;

/** An attribute that gives one case. */
export const caseAttribute = /^(\[(InlineData|TestCase|DataRow)|#\[(test_)?case)(?=\()/;

const call = /^[ \t]*(await )?(\w+\.)?[xf]?(it|test|specify|describe|suite|context)(\.\w+)*(\([^'"`\n]*\))?\(/;
const title = `((${quoted.source}|\`[^\`\\n]*\`)(\\s*\\+\\s*)?)+`;
/** A test's or a suite's call, as far as the end of its title and its options. */
const heading = new RegExp(`${call.source}\\s*(\\{\\s*name:\\s*)?${title},(\\s*\\{[^{}]*\\})?`, 'gm');

/** An option that a test or a suite is given. Anywhere else, such a key is data. */
export const testOption = (keys: string) =>
  new RegExp(
    `\\b(it|test|describe|suite|context|step)\\(\\s*((${quoted.source}|\`[^\`]*\`|\\w+),\\s*)?\\{([^{}]*,)?\\s*(${keys})\\s*:\\s*(true|['"])`,
  );

export const skips = [
  /\b(it|test|describe|suite|context|t)(\.\w+)*\.(skip|skipIf|runIf|todo|fails|failing|ignore)\b|\bx(it|test|describe|context)\b[ (]|\bthis\.skip\(/,
  testOption('skip|todo|ignore'),
  /\bmark\.(skip|skipif|xfail)\b|\bpytest\.(skip|xfail|importorskip|exit)\(|@(unittest\.)?(skip\w*|expectedFailure)\b|\b[sS]kipTest\b|__test__\s*=\s*False/,
  /#\[(ignore|should_panic)\b|#!?\[cfg(_attr)?\((?!test\))|\.Skip(f|Now)?\(|^\/\/(go:build| \+build) /,
  /@(Disabled\w*|Enabled\w+|Ignore)\b|\bassume(True|False|That)\(|\bSkip\s*=|\[(Ignore|Explicit)\b|Assert\.(Ignore|Inconclusive|Pass)\(/,
  /^\s*(skip|pending|omit)\b(?!\s*[=:.])|GTEST_SKIP|TEST_IGNORE|^\s*#if (0|false)\b/,
];
export const assertion =
  /\b\w*assert|\bexpect\b(?<!\.expect)|\b(EXPECT|REQUIRE|CHECK)\w*\(|\b(require|t)\.(?!Run|Log|Helper|Parallel|plan|end)\w+\(|\.(should|must_)|\b(refute\w*|raises)\b/i;

/**
 * A heading that was wrapped is one line again. Rust's attributes and C's directives start as comments do elsewhere,
 * and `//go:build` is no comment either.
 */
export function codeLines(source: string): string[] {
  return source
    .replace(/^[ \t]*(\/\*[\s\S]*?(\*\/|(?![\s\S]))|--\[\[[\s\S]*?(\]\]|(?![\s\S])))/gm, '')
    .replace(heading, (text) => text.replace(/\s*\n\s*/g, ' '))
    .split(/\r?\n/)
    .map((line) => line.slice(0, 1000))
    .filter((line) => /\S/.test(line) && !/^\s*(\/\/(?!go:build| \+build)|--|#(?!!?\[|if |define NDEBUG))/.test(line));
}

const indentOf = (line: string) => line.search(/\S/);

/** Goes by indentation, which serves every language as people format it, and a file that no longer parses. */
export function testCases(lines: string[]): TestCase[] {
  const cases: TestCase[] = [];
  let open: TestCase | undefined;
  let marked = false;
  let owner: string | undefined;
  for (const line of lines) {
    if (open) {
      const depth = indentOf(line) - indentOf(open.lines[0] ?? '');
      if (depth > 0 || (depth === 0 && /^\s*([{})]|end\b)/.test(line))) {
        open.lines.push(line);
        continue;
      }
    }
    if (/^\s*class /.test(line) || indentOf(line) === 0) owner = /^\s*class .*/.exec(line)?.[0];
    marked ||= marks.test(line);
    const match = marked ? markedName.exec(line) : starts.map((start) => start.exec(line)).find(Boolean);
    const name = match?.slice(1).find(Boolean);
    open = name ? { name, lines: [line], owner } : undefined;
    if (!open) continue;
    cases.push(open);
    marked = false;
  }
  return cases;
}

/** The part of a Rust source file that holds its tests: from the attributes of the first, or of their module. */
export function inlineTests(source: string): string {
  const lines = source.split('\n');
  let start = lines.findIndex((line) => /^\s*mod \w*test\w* \{/.test(line) || marks.test(line));
  if (start === -1) return '';
  while (/^\s*#\[/.test(lines[start - 1] ?? '')) start--;
  return lines.slice(start).join('\n');
}

/** Text that a formatter would leave the same. */
export const bare = (text: string): string => text.replace(/[\s,;'"`()]/g, '');
