import { isTestFile } from '../../repo/index/file-roles.ts';
import type { FileChange } from '../../repo/snapshot.ts';
import { without } from './failing-tests.ts';
import { isListed, isMentioned, listingOf } from './passed-tests.ts';
import type { CheckRun } from './run-check.ts';
import { type Edit, holdsTests, testsIn } from './weakening/find-weakening.ts';
import { codeLines, testCases } from './weakening/test-cases.ts';

/**
 * A changed file of tests. `added` is less than zero where it lost some. `unrun` names the new ones that the runners'
 * own lists lack, and `seen` says that their output shows the file to have run. `expands`: one new test may count as many.
 */
export type TestFile = { path: string; added: number; unrun: string[]; seen: boolean; expands: boolean };

type Written = { name: string; owner?: string };

const javascript = /\.[cm]?[jt]sx?$/;
/** Elsewhere a runner may list a test under another name than the one in its source. */
const listedByName = /\.([cm]?[jt]sx?|py|go|rs)$/;
const sample = /(^|\/)(testdata|_*fixtures?_*)\//;
const javascriptTest =
  /^[ \t]*(?:await )?(?:Deno\.|t\.)?(?:it|test)(?:\.(?!describe|before|after|step|use|extend|set|on)\w+)*\s*\(\s*(?:(['"`])((?:\\.|[^\\\n])*?)\1\s*,)?/gm;
/** Named like tests, but a fixture, a route, an example that is only compiled, or a function that `main` must call. */
const lookalike = /^[ \t]*@.*(fixture|route).*\n.*|^func Example.*|^(static )?(void|int) test.*/gm;
const expansion = /parametri[sz]e|Parameterized|Repeated|Theory|TestCase\(|TEST_P|\beach\b|[$#]\{/g;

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
    const unlisted = now.filter((test) => fresh.has(keyOf(test)) && !ran(test));
    const unrun = isComplete && listedByName.test(path) ? unlisted.flatMap(({ name }) => name || []) : [];
    const seen = now.some(ran) || listings.some((each) => isMentioned(each, path));
    const expands = (after.match(expansion)?.length ?? 0) > (before.match(expansion)?.length ?? 0);
    return { path, added: now.length - was.length, unrun, seen, expands };
  });
}

function testsOf(path: string, text: string): Written[] {
  if (!javascript.test(path)) return testCases(codeLines(text.replace(lookalike, '')));
  return Array.from(text.matchAll(javascriptTest), ([, , name = '']) => ({ name }));
}

const keyOf = ({ owner, name }: Written) => `${/class (\w+)/.exec(owner ?? '')?.[1]} ${name}`;
/** Its tests run as those of another class, which may be in another file. */
const isMixin = ({ owner }: Written) => owner !== undefined && !/class Test/.test(owner);
