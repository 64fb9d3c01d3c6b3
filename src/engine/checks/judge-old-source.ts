import type { CheckResult } from '../events.ts';
import { without } from './failing-tests.ts';
import { isSame } from './judge-checks.ts';
import type { Version } from './old-source.ts';

type Doubt = { status: 'untested'; note: string };

const untried = 'The checks pass, but the new tests could not be tried without the fix';
const lacking = `${untried}: the checks fail in a copy of the project, which lacks .git and what git ignores`;

/**
 * Why the new tests do not prove the fix, or nothing where they do. A copy lacks some of the project's files, so a
 * failure in one is put down to the old source only if the fix cures it there, and the old source works there as it did
 * in the project. `tryOn` gives nothing where no copy can be made.
 */
export async function judgeOldSource(
  now: CheckResult[],
  baseline: CheckResult[],
  tryOn: (version: Version) => Promise<CheckResult[] | undefined>,
): Promise<Doubt | undefined> {
  const unfixed = await tryOn('without the fix');
  if (!unfixed) return doubt(untried);
  const failing = unfixed.filter((old) => old.outcome === 'failed' && !isAsGood(old, twin(old, now)));
  if (failing.length === 0)
    return doubt(
      unfixed.some(({ outcome }) => outcome === 'unable')
        ? untried
        : 'The new tests pass without the fix too, so no test shows the bug',
    );

  const fixed = await tryOn('with the fix');
  if (!fixed) return doubt(untried);
  const cured = failing.filter((old) => isCured(old, twin(old, fixed), twin(old, now)));
  if (cured.length === 0) return doubt(lacking);

  // A check that did not run before the edits has no earlier behaviour to repeat.
  if (cured.some((old) => (twin(old, baseline)?.outcome ?? 'unable') === 'unable')) return undefined;
  const original = await tryOn('before any edit');
  if (!original) return doubt(untried);
  return cured.some((old) => isAsGood(twin(old, original), twin(old, fixed))) ? undefined : doubt(lacking);
}

/** A test that is missing from the failures may never have run, so more must have passed. */
function isCured(old: CheckResult, fixed?: CheckResult, now?: CheckResult): boolean {
  if (fixed?.outcome !== 'failed') return fixed?.outcome === 'passed';
  const gone = without(without(old.failures, fixed.failures), now?.failures ?? []);
  return gone.length > 0 && (fixed.counts?.passed ?? 0) > (old.counts?.passed ?? 0);
}

/** Whether a check fails nothing that the other passes. */
function isAsGood(one?: CheckResult, other?: CheckResult): boolean {
  if (one?.outcome !== 'failed') return one?.outcome === 'passed';
  return other?.outcome === 'failed' && without(one.failures, other.failures).length === 0;
}

const twin = (check: CheckResult, results: CheckResult[]) =>
  results.find((result) => result.kind === check.kind && isSame(result, check));
const doubt = (note: string): Doubt => ({ status: 'untested', note });
