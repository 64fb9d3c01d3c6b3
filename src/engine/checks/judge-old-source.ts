import type { CheckResult } from '../events.ts';
import { without } from './failing-tests.ts';
import { cured, isSame, otherCure } from './judge-checks.ts';
import type { Version } from './old-source.ts';

type Doubt = { status: 'untested'; note: string };
type Twins = (CheckResult | undefined)[];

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
  // What failed before any edit fails without the fix as well, and says nothing of the new tests.
  const known = (check: CheckResult) => [twin(check, now), twin(check, baseline)];
  const failing = unfixed.filter((old) => old.outcome === 'failed' && !isAsGood(old, known(old)));
  if (failing.length === 0) {
    if (unfixed.some(({ outcome }) => outcome === 'unable')) return doubt(untried);
    if (now.some((result) => cured({ result, earlier: twin(result, baseline) }))) return doubt(otherCure);
    return doubt('The new tests pass without the fix too, so no test shows the bug');
  }

  const fixed = await tryOn('with the fix');
  if (!fixed) return doubt(untried);
  const mended = failing.filter((old) => isCured(old, twin(old, fixed), known(old)));
  if (mended.length === 0) return doubt(lacking);

  // A check that did not run before the edits has no earlier behaviour to repeat.
  if (mended.some((old) => (twin(old, baseline)?.outcome ?? 'unable') === 'unable')) return undefined;
  const original = await tryOn('before any edit');
  if (!original) return doubt(untried);
  const works = (old: CheckResult) => isAsGood(twin(old, original), [twin(old, fixed), twin(old, baseline)]);
  return mended.some(works) ? undefined : doubt(lacking);
}

/** A test that is missing from the failures may never have run, so more must have passed. */
function isCured(old: CheckResult, fixed: CheckResult | undefined, known: Twins): boolean {
  if (fixed?.outcome !== 'failed') return fixed?.outcome === 'passed';
  const gone = without(without(old.failures, fixed.failures), failuresOf(known));
  return gone.length > 0 && (fixed.counts?.passed ?? 0) > (old.counts?.passed ?? 0);
}

/** Whether a check fails nothing that all the others pass. */
function isAsGood(one: CheckResult | undefined, others: Twins): boolean {
  if (one?.outcome !== 'failed') return one?.outcome === 'passed';
  return others.some((other) => other?.outcome === 'failed') && without(one.failures, failuresOf(others)).length === 0;
}

/** Each name as often as any one of the results has it. */
const failuresOf = (results: Twins) =>
  results.reduce<string[]>((names, each) => names.concat(without(each?.failures ?? [], names)), []);

const twin = (check: CheckResult, results: CheckResult[]) =>
  results.find((result) => result.kind === check.kind && isSame(result, check));
const doubt = (note: string): Doubt => ({ status: 'untested', note });
