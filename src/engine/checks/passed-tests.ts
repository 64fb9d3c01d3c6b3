import { basename, extname } from 'node:path';
import { all } from '../../repo/runners/reader.ts';

/** What a runner printed, and of that the lines that name a test or a file that passed. */
export type Listing = { output: string; entries: string[]; isComplete: boolean };

const pytestPass = /^PASSED .+::.*\n?/gm;
/** From pytest, go, cargo, TAP, tape's headings, the reporters that print ticks, and deno. */
const passing =
  /^ *(?:PASSED |--- PASS: |test (?=.* \.\.\. ok$)|ok \d+ (?:- )?(?!.*# (?:SKIP|TODO))|# (?!Subtest)|[✔✓√▶] +|\(pass\) |(?=.* \.\.\. ok \())(.+)/gm;
/** Jest and Vitest name each file that they ran, and not always its tests. */
const ranFile = /^ *(?:(?:PASS|FAIL) +(?=.*\.[cm]?[jt]sx?\b)|[✓❯] (?=.* \(\d+ tests?\b))(.+)/gm;
const placeholder = /%[a-z#$]|\$\{.*\}|\$\w[\w.]*|\\[ux]\{?\w+\}?|\\[nr].*|\\.|['"]\s*\+.*/i;

/** pytest names the tests that passed only if it is asked to. */
export const pytestOptions = (own = ''): string => `${own} -rfEp`.trim();

/** The names of passing tests say nothing of a failure, and may look like its cause. */
export const withoutPasses = (output: string): string => output.replace(pytestPass, '');

/** Go puts a test's verdict straight after whatever the test printed, though that did not end its line. */
export const withVerdictsApart = (output: string): string =>
  output.replace(/--- (?<=\S *--- )(PASS|FAIL|SKIP): \S+ \([\d.]+s\)$/gm, '\n$&');

export function listingOf(output: string, passed = 0): Listing {
  const [tests, files] = [all(output, passing), all(output, ranFile)];
  const named = all(output, /^ *(PASSED|--- PASS:|ok \d|[✔✓√]|\(pass\)|.* \.\.\. ok\b)/gm).length;
  const namesFiles = files.length > 0 && /^ *(PASS|✓) /m.test(output);
  return { output, entries: [...tests, ...files], isComplete: passed > 0 && (named >= passed || namesFiles) };
}

const stemOf = (path: string) => basename(path).replace(/\.\w+$/, '');
const lastWord = (path: string) => path.slice(path.lastIndexOf(' ') + 1);

/** A runner's paths start from its own folder. A test that is compiled before it runs may keep only its stem. */
function isSameFile(printed: string, path: string): boolean {
  if (stemOf(printed) !== stemOf(path)) return false;
  const [one, other] = [`/${printed.replace(/^(\.*\/)*((dist|build|lib|out)\/)?/, '')}`, `/${path}`];
  return extname(one) !== extname(other) || one.endsWith(other) || other.endsWith(one);
}

const namesFile = (entry: string, path: string) =>
  (entry.match(/[^\s:]+\.(py|[cm]?[jt]sx?)\b/g) ?? []).some((file) => isSameFile(file, lastWord(path)));

/** Whether a runner lists this test as passed. One with no `name` can be found only by its file. */
export function isListed({ entries }: Listing, path: string, name: string, isInherited: boolean): boolean {
  const isPython = path.endsWith('.py');
  if (!isPython && entries.some((entry) => namesFile(entry, path))) return true;
  if (!name) return false;
  const parts = name.split(placeholder).map((part) => part.replace(/[^\p{L}\p{N}_]+/gu, '[^\\p{L}\\p{N}]*'));
  // Mocha's TAP has only a space between a suite's title and a test's.
  const pattern = new RegExp(`(^|::|/| )${parts.join('.*')}($|::|[[/]| [([#]| - should| \\.\\.\\.| \\d+ms)`, 'u');
  return entries.some((entry) => (!isPython || isInherited || namesFile(entry, path)) && pattern.test(entry));
}

/** unittest counts an `async` test as passed where its class cannot await it. */
export const wasNeverAwaited = ({ output }: Listing, name: string): boolean =>
  output.includes(`.${name}' was never awaited`);

/** Weaker than a listing, for the runners that give none. A stem such as `test` or `parser` would be anywhere. */
export function isMentioned({ output }: Listing, path: string): boolean {
  const stem = stemOf(path);
  return output.includes(basename(path)) || (/.(test|spec)|test_/i.test(stem) && output.includes(stem));
}
