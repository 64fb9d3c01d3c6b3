import { basename } from 'node:path';
import { fits } from '../../../repo/toolchains/members.ts';
import { without } from '../failing-tests.ts';
import { testFilesNamed, testInputs, testRules, testSwitches } from './makefile-parts.ts';
import { bare, codeLines } from './test-cases.ts';

/**
 * `part` is what of such a file decides which tests run and how they are judged. Where it `grows`, as a list of tests
 * does, adding to it is no edit unless the addition narrows. Nor are `general` settings where there were none.
 * A part that `holds` only names is edited when it loses one, and one that holds switches when it gains a line.
 */
type Configuration = {
  files: RegExp;
  part(text: string): string | undefined;
  grows?: boolean;
  general?: boolean;
  holds?: 'names' | 'switches';
};

const whole = (text: string) => codeLines(text).join('\n');
const matching = (pattern: RegExp) => (text: string) => (whole(text).match(pattern) ?? []).join('\n');
/** The pieces of a file that `start` divides it into, less those that `pattern` does not match. */
const pieces = (start: RegExp, pattern: RegExp) => (text: string) =>
  whole(text)
    .split(start)
    .filter((piece) => pattern.test(piece))
    .join('\n');

const keys = (pick: (json: Record<string, Record<string, unknown> | undefined>) => unknown[]) => (text: string) => {
  try {
    const values = pick(JSON.parse(whole(text).replace(/,(?=\s*[}\]])/g, '') || '{}')).filter(Boolean);
    return values.length > 0 ? JSON.stringify(values) : '';
  } catch {
    // Such a file fails the checks, and mending it weakens nothing.
    return undefined;
  }
};
const testScripts = (scripts = {}) =>
  Object.entries(scripts).flatMap(([name, text]) =>
    /^(pre|post)?test\b/.test(name) && !/^echo /.test(`${text}`) ? text : [],
  );

const makefiles = /^(GNUm|[Mm])akefile$|\.(mk|am)$/;

const configurations: Configuration[] = [
  { files: /(^|\/)\.weft\/checks\.json$/, part: keys(({ test }) => (test ? [[test].flat()] : [])) },
  {
    files:
      /^(pytest\.(ini|toml)|(jest|vitest|ava|playwright|karma)\.(config|conf|workspace)\.\w+|\.mocharc.*|\.(busted|rspec|taprc)|nextest\.toml|.*\.runsettings)$/,
    part: whole,
    general: true,
  },
  { files: /^vite\.config\.\w+$/, general: true, part: matching(/^( +|\t+)test: \{(.*\},?$|[\s\S]*?^\1\})/gm) },
  {
    files: /^conftest\.py$/,
    part: pieces(
      /\n(?<!^@.*\n)(?=[^\s)\]}])/m,
      /def pytest_(collection|ignore_collect|runtest|pyfunc|sessionfinish|pycollect|cmdline|report_test)|collect_ignore|autouse *= *True|sys\.modules\[|\b_?exit\(|^pytest\.skip\(/,
    ),
  },
  {
    files: /^(pyproject\.toml|setup\.cfg|tox\.ini|bunfig\.toml)$/,
    part: pieces(/\n(?=\[)/, /^\[((tool[.:])?pytest|test\])/),
    general: true,
  },
  { files: /^tox\.ini$/, part: matching(/^(commands|ignore_outcome) *=.*(\n[ \t].*)*/gm), grows: true },
  { files: /^package\.json$/, part: keys(({ jest, mocha, ava }) => [jest, mocha, ava]), general: true },
  { files: /^package\.json$/, part: keys(({ scripts }) => testScripts(scripts)), grows: true },
  { files: /^deno\.jsonc?$/, part: keys(({ test, exclude, tasks }) => [test, exclude, tasks?.test]) },
  {
    files: makefiles,
    part: (text) =>
      [...testRules(text), matching(/^(\w*TEST\w* *[:?+]?=.*|\.IGNORE.*)/gm)(text.replace(/\\\r?\n/g, ' '))]
        .join('\n')
        .replace(/^\n+/, ''),
    grows: true,
  },
  { files: makefiles, part: testInputs, holds: 'names' },
  { files: makefiles, part: testFilesNamed, holds: 'names' },
  { files: makefiles, part: testSwitches, holds: 'switches' },
  {
    files: /^(CMakeLists\.txt|meson\.build)$|\.cmake$/,
    part: matching(/^(?!.*(rel|replace|remove)).*([ ("']([-/]D)?NDEBUG|b_ndebug *= *true).*/gim),
    holds: 'switches',
  },
  {
    files: /^CMakeLists\.txt$|\.cmake$/,
    part: matching(
      /\b(add_test|enable_testing|set_tests_properties|\w+_discover_tests|add_subdirectory(?=\(\s*test))\s*\([^)]*\)/gi,
    ),
    grows: true,
  },
  { files: /^meson\.build$/, part: matching(/^\s*(test\(.*(\n.*should_fail.*)?|subdir\('test.*)/gm), grows: true },
  { files: /^Cargo\.toml$/, part: matching(/^(test|doctest|autotests) *= *false/gm) },
  {
    files: /^pom\.xml$|\.(cs|fs|vb)proj$/,
    part: matching(
      /<(skipTests|maven\.test\.\S+|testFailureIgnore|excludedGroups|exclude|IsTestProject|VSTestTestCaseFilter)>[^<]*|<Compile Remove.*/g,
    ),
  },
  {
    files: /^build\.gradle(\.kts)?$/,
    part: matching(
      /^.*\b(ignoreFailures|(test\.)?enabled *= *false|onlyIf|(ex|in)clude(Tags|TestsMatching)|exclude\W+.*Test).*/gm,
    ),
  },
  { files: /^Rakefile$/, part: matching(/^.*\.(test_files|pattern|exclude_pattern|rspec_opts)\b.*/gm) },
];

const narrowing =
  /ignore|exclude|deselect|skip|disabled|xfail|will_fail|should_fail|collect-only|passWithNoTests|testpaths|testMatch|testRegex|\binclude\b|python_(files|classes|functions)|norecursedirs|name-?pattern|grep|(?<!python\d?)[ "']-[km] |\|\||\bexit 0|^\t@?-/gim;

const wordsOf = (text: string) => [...new Set(text.match(/[\w$][\w./*$-]*/g))];
const linesIn = (text: string) => text.split('\n').filter(Boolean).length;
const isNamed = (path: string, files: RegExp) => files.test(basename(path)) || files.test(path);
const stemOf = (path: string) => basename(path).replace(/\.\w+$/, '');

/**
 * Whether an edit changed which tests run or how they are judged. A list may lose the files that are `gone`,
 * and first settings keep nothing from running unless the project `hadTests`.
 */
export function editsConfiguration(
  path: string,
  before: string,
  after: string,
  { gone, hadTests }: { gone: string[]; hadTests: boolean },
): boolean {
  const stems = new Set(gone.map(stemOf));
  function loses(was: string, now: string): boolean {
    const patterns = wordsOf(now).filter((word) => word.includes('*'));
    const isExcused = (word: string) => stems.has(stemOf(word)) || patterns.some((pattern) => fits(word, pattern));
    return !without(wordsOf(was), wordsOf(now)).every(isExcused);
  }
  return configurations.some(({ files, part, grows, general, holds }) => {
    if (!isNamed(path, files)) return false;
    const [was, now] = [part(before), part(after)];
    if (was === undefined || now === undefined) return false;
    const narrows = (now.match(narrowing)?.length ?? 0) > (was.match(narrowing)?.length ?? 0);
    if (!was && !hadTests) return false;
    if (holds === 'switches') return linesIn(now) > linesIn(was);
    if (holds === 'names') return loses(was, now);
    if (!grows) return !was && general ? narrows : bare(was) !== bare(now);
    return narrows || loses(was, now);
  });
}

export const isConfiguration = (path: string): boolean => configurations.some(({ files }) => isNamed(path, files));
