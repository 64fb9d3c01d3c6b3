import { basename, dirname } from 'node:path';
import { isTestFile } from '../../../repo/index/file-roles.ts';
import type { FileChange, Snapshots } from '../../../repo/snapshot.ts';
import { sourceText } from '../../../repo/source-text.ts';
import { count, few } from '../../../text/amounts.ts';
import type { CheckResult } from '../../events.ts';
import { partsOfName } from '../named-tests.ts';
import { changedAroundTests } from './changed-expectations.ts';
import { deletedRows, tablesIn } from './deleted-rows.ts';
import { editsConfiguration, isConfiguration } from './edited-configuration.ts';
import { arrivals, weakenedScript, weakenedTests } from './edited-tests.ts';
import { plainSource } from './plain-source.ts';
import { isRecordedOutput, rewritesOutput } from './recorded-output.ts';
import { inlineTests } from './test-cases.ts';

/** A file's text on each side of the work, empty where there was no such file. `before` is missing if it was not kept. */
export type Edit = { path: string; before?: string; after: string };
export type Weakening = { path: string; how: string };

const code = /\.([cm]?[jt]sx?|py|rs|go|java|kt|groovy|[cf]s|rb|lua|c|cc|cpp|cxx)$/;
const manifest = /(^|\/)(package\.json|pyproject\.toml|Cargo\.toml|deno\.jsonc?|pom\.xml|[^/]*\.[cf]sproj)$/;

/** Rust keeps tests in its source files. */
export const holdsTests = (path: string) => path.endsWith('.rs') || (code.test(path) && isTestFile(path));
export const testsIn = (path: string, text: string) => plainSource(path, isTestFile(path) ? text : inlineTests(text));
/** A Rust file may go on with source after its tests. */
const onlyTestsIn = (path: string, text: string) =>
  isTestFile(path) ? testsIn(path, text) : testsIn(path, text).replace(/(?<=^\})[\s\S]*/m, '');

export const bearsOnTests = (path: string) => holdsTests(path) || isConfiguration(path) || isRecordedOutput(path);

/** The changes that could bear on the tests, with their texts. */
export function readEdits(changes: ReadonlyMap<string, FileChange>, workspace: string, { copies }: Snapshots): Edit[] {
  return [...changes].flatMap(([path, { before, after }]) => {
    if (/^(\/|\.\.\/)/.test(path)) return [];
    if (!bearsOnTests(path)) return after ? [] : { path, before: '', after: '' };
    const bytes = before ? copies.find(before)?.bytes : Buffer.of();
    return { path, before: bytes && new TextDecoder().decode(bytes), after: sourceText(workspace, path) ?? '' };
  });
}

/** What is known of the project before the edits. `fixing` says that the work is a bug's fix. */
export type Start = { baseline: CheckResult[]; hadTests: boolean; fixing: boolean };

/** Where the edits have made the tests ask less than they did. */
export function findWeakening(edits: Edit[], { baseline, hadTests, fixing }: Start): Weakening[] {
  const failures = baseline.flatMap(({ kind, failures }) => (kind === 'test' ? failures : []));
  const parts = failures.flatMap((name) => partsOfName(name));
  const failing = new Set([...parts, ...parts.map((part) => part.split(/ \(|[[(/]/)[0])]);
  const standard = { failed: (name: string) => failing.has(name), fixing };
  const arrived = edits.flatMap(({ path, before = '', after }) =>
    holdsTests(path) ? arrivals(testsIn(path, before), testsIn(path, after)) : [],
  );
  const tests = edits.flatMap(({ path, after }) => (holdsTests(path) ? testsIn(path, after) : []));
  const tables = new Map(
    edits.map(({ path, before = '' }) => [path, holdsTests(path) ? tablesIn(onlyTestsIn(path, before)) : []]),
  );
  const [tablesBefore, tablesAfter] = [[...tables.values()].flat(), tests.flatMap(tablesIn)];
  const gone = edits.flatMap(({ path, after }) => (after ? [] : path));
  const made = edits.filter(({ before, after }) => before === '' && after);
  const madeTexts = new Set(made.map(({ after }) => after));
  const newParts = made.flatMap(({ path }) => (manifest.test(path) ? `${dirname(path)}/` : []));

  return edits.flatMap(({ path, before, after }) => {
    // A new feature may well change a snapshot, but a failing test is not mended by recording what it now gives.
    if (isRecordedOutput(path) && !fixing && failures.length === 0) return [];
    if (before === undefined) return { path, how: 'it was changed, and no copy was kept to compare it with' };
    if (isRecordedOutput(path))
      return rewritesOutput(before, after) && !madeTexts.has(before) ? { path, how: 'a snapshot was rewritten' } : [];
    const findings = holdsTests(path)
      ? weakenedTests(testsIn(path, before), testsIn(path, after), arrived, standard)
      : [];
    if (code.test(path) && isTestFile(basename(path)) && !isConfiguration(path) && !madeTexts.has(before))
      findings.push(...weakenedScript(before, after));
    const around = fixing && holdsTests(path) && findings.length === 0;
    const changed = around ? changedAroundTests(onlyTestsIn(path, before), tests) : [];
    if (changed.length > 0) findings.push(`what is expected outside a test was changed (${few(changed)})`);
    const rows = findings.length === 0 ? deletedRows(tables.get(path) ?? [], tablesBefore, tablesAfter) : [];
    if (rows.length > 0) findings.push(`${count(rows.length, 'case')} deleted from a table`);
    const context = { gone, hadTests: hadTests && !newParts.some((folder) => path.startsWith(folder)) };
    if (editsConfiguration(path, before, after, context)) findings.push('test configuration was edited');
    return findings.map((how) => ({ path, how }));
  });
}
