import { basename } from 'node:path';
import { isTestFile } from '../../repo/index/file-roles.ts';
import type { FileChange } from '../../repo/snapshot.ts';
import { without } from './failing-tests.ts';
import { isListed, isMentioned, listingOf, wasNeverAwaited } from './passed-tests.ts';
import type { CheckRun } from './run-check.ts';
import { type Edit, holdsTests, testsIn } from './weakening/find-weakening.ts';
import { assertion, bare, codeLines, type TestCase, testCases } from './weakening/test-cases.ts';

/**
 * A changed file of tests. `added` is less than zero where it lost some. `unrun` names the new ones that the runners'
 * own lists lack, and `seen` says that their output shows the file to have run. `expands`: one new test may count as many.
 * `extended`: a test that it had, and that runs, now checks something more or else.
 */
export type TestFile = {
  path: string;
  added: number;
  unrun: string[];
  seen: boolean;
  expands: boolean;
  extended: boolean;
};

type Written = { name: string; owner?: string };

const javascript = /\.[cm]?[jt]sx?$/;
/** Elsewhere a runner may list a test under another name than the one in its source. */
const listedByName = /\.([cm]?[jt]sx?|py|go|rs)$/;
const sample = /(^|\/)(testdata|_*fixtures?_*)\//;
const javascriptTest =
  /^[ \t]*(?:await )?(?:Deno\.|t\.)?(?:it|test)(?:\.(?:each|for|only|skip|skipIf|runIf|if|todo|ignore|fails|failing|concurrent|sequential|serial))*\s*\(\s*(?:(['"`])((?:\\.|[^\\\n])*?)\1\s*,)?/gm;
/** Named like tests, but a fixture, an example that is only compiled, or a function that `main` must call. */
const lookalike = /^[ \t]*@[\w.]*fixture\b[\s\S]*?\bdef .*|^func Example.*|^(static )?(void|int) test.*/gm;
const expansion = /parametri[sz]e|Parameterized|Repeated|Theory|TestCase\(|TEST_P|\.each\b|[$#]\{/g;

/** Follows each test that the edits added into the runners' output, since cases of one test can hide another in a count. */
export function traceNewTests(changes: ReadonlyMap<string, FileChange>, edits: Edit[], runs: CheckRun[]): TestFile[] {
  const listings = runs
    .filter(({ result }) => result.kind === 'test')
    .map(({ result, printed = '' }) => listingOf(`${result.command}\n${printed}`, result.counts?.passed));
  const isComplete = listings.length > 0 && listings.every((each) => each.isComplete);
  const texts = new Map(edits.map((edit) => [edit.path, edit]));
  return [...changes.keys()].flatMap((path) => {
    const edit = holdsTests(path) ? texts.get(path) : undefined;
    const [before = '', after = ''] = [edit?.before ?? edit?.after, edit?.after].map((text = '') =>
      testsIn(path, text),
    );
    if (sample.test(path) || (!isTestFile(path) && before === after)) return [];
    const [was, now] = [testsOf(path, before), testsOf(path, after)];
    const fresh = new Set(without(now.map(keyOf), was.map(keyOf)));
    const ran = (test: Written) => listings.some((each) => isListed(each, path, test.name, isMixin(test)));
    const isUnlisted = (test: Written) => isComplete && listedByName.test(path) && !ran(test);
    // Of two Python tests with one name, the later takes the place of the earlier.
    const kept = new Set(path.endsWith('.py') ? new Map(now.map((test) => [keyOf(test), test])).values() : now);
    const isUnrun = (test: Written) => isUnlisted(test) || listings.some((each) => wasNeverAwaited(each, test.name));
    const unrun = now
      .filter((test) => test.name && fresh.has(keyOf(test)) && (isUnrun(test) || !kept.has(test)))
      .map(({ name }) => name);
    const extended = editedTests(before, after).some((test) => !isUnrun(test));
    const seen = now.some(ran) || listings.some((each) => isMentioned(each, path));
    const expands = (after.match(expansion)?.length ?? 0) > (before.match(expansion)?.length ?? 0);
    return { path, added: now.length - was.length, unrun, seen, expands, extended };
  });
}

/** Code that was there, and that only its folder makes a test file, as with Django's `django/test/client.py`. */
export const isSupport = ({ path, before }: Edit): boolean =>
  holdsTests(path) &&
  isTestFile(path) &&
  !isTestFile(basename(path)) &&
  !!before &&
  testsOf(path, before).length === 0 &&
  !assertion.test(before);

function testsOf(path: string, text: string): Written[] {
  if (!javascript.test(path))
    return testCases(codeLines(text.replace(lookalike, ''))).filter((test) => !isHelper(test));
  return Array.from(text.matchAll(javascriptTest), ([, , name = '']) => ({ name }));
}

/** A stand-in's method, or a function made inside another, may have a test's name. It asserts nothing. */
const isHelper = ({ lines }: TestCase) =>
  /^(\s+(async )?def |func \()/.test(lines[0] ?? '') && !lines.some((line) => assertion.test(line));

function editedTests(before: string, after: string): TestCase[] {
  const textOf = ({ lines }: TestCase) => bare(lines.join(''));
  const old = testCases(codeLines(before));
  const [keys, texts] = [new Set(old.map(keyOf)), new Set(old.map(textOf))];
  // A new test that is indented too far becomes part of the one above it, and never runs.
  const swallows = ({ lines }: TestCase) => testCases(lines.slice(1)).length > 0;
  return testCases(codeLines(after)).filter(
    (test) => keys.has(keyOf(test)) && !texts.has(textOf(test)) && !swallows(test),
  );
}

const keyOf = ({ owner, name }: Written) => `${/class (\w+)/.exec(owner ?? '')?.[1]} ${name}`;
/** Its tests run as those of another class, which may be in another file. */
const isMixin = ({ owner }: Written) => owner !== undefined && !/class Test/.test(owner);
