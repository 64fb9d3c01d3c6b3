import type { TestFile } from '../../engine/checks/trace-new-tests.ts';
import type { CheckResult } from '../../engine/events.ts';
import type { RunState } from '../../engine/run-state.ts';
import { count, few } from '../../text/amounts.ts';
import { code, paragraphs, section } from '../../text/markdown.ts';

const testRuns = (checks: CheckResult[] = []) => checks.filter(({ kind }) => kind === 'test');
const passed = (checks: CheckResult[]) => checks.reduce((sum, { counts }) => sum + (counts?.passed ?? 0), 0);

/**
 * A green suite says nothing of a test that the runner never found, so the tests written are held against the last
 * checks. A `fault` shows that some did not run, and a `doubt` that this cannot be told.
 */
export function newTests(run: RunState) {
  const latest = [...run.steps.values()].findLast(({ outcome }) => outcome?.checks && !outcome.baseline)?.outcome;
  const files = (latest?.data?.testFiles ?? []) as TestFile[];
  const now = testRuns(latest?.checks);
  const isCounted = now.length > 0 && now.every(({ counts }) => counts);
  const gained = passed(now) - passed(testRuns(run.baseline?.checks));
  const written = files.reduce((sum, { added }) => sum + added, 0);
  const suites = files.filter(({ added }) => added > 0);
  const rows = suites.map(({ path, added }) => `${code(path)}: ${count(added, 'test')}`);
  const summaries = now.map(({ summary }) => summary);

  const unrun = files.flatMap(({ path, unrun }) => unrun.map((name) => `${name} (${path})`));
  const note =
    isCounted && written > 0 && gained < written
      ? `${count(written, 'test')} written, but ${gained > 0 ? `only ${gained}` : 'no'} more passed than before`
      : unrun.length > 0 && `The test command did not run ${few(unrun)}`;
  const fault = note && {
    note,
    findings: paragraphs(`${note}.`, section('Not run', unrun), section('Written', rows), section('Run', summaries)),
  };

  const unseen = suites.filter(({ seen }) => !seen).map(({ path }) => path);
  const mayHide = files.length > 1 && (gained > written || files.some(({ expands }) => expands));
  const doubt =
    unseen.length > 0 && (!isCounted || mayHide) && `nothing shows that the new tests in ${few(unseen)} ran`;
  return { files, isCounted, gained, written, rows, summaries, fault, doubt };
}
