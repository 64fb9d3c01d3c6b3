import type { CheckKind } from '../../repo/detect.ts';
import { count } from '../../text/amounts.ts';
import type { CheckResult } from '../events.ts';
import type { StepResult } from '../step-kind.ts';
import type { CheckRun } from './run-check.ts';

export type Evidence = {
  kinds: CheckKind[];
  runs: CheckRun[];
  baseline?: CheckResult[];
  /** The files that the run has changed. */
  changed: string[];
  /** Present where the checks must prove a fix. Its text names the tests that show the bug. */
  claim?: { text: string; unchanged: boolean };
};

const isTestFile = (path: string) =>
  /(^|\/)(tests?|specs?|__tests__|testdata)\/|(^|[/._-])(tests?|spec)[._-][^/]*$|(^|\/)conftest\.py$/i.test(path);

/** What a set of check results comes to. Nothing that a model said can turn a failure into a pass here. */
export function judgeChecks({ kinds, runs, baseline = [], changed, claim }: Evidence): StepResult {
  const before = (result: CheckResult) => baseline.find(({ command }) => command === result.command);
  const results = runs.map(({ result }) => result);
  const summary = results.map((result) => result.summary).join('; ');
  const failing = runs.filter(({ result }) => result.outcome === 'failed');
  const reproduces = claim ? namedIn(claim.text) : () => false;
  const fail = (note: string, old: string[] = []): StepResult => {
    const excused =
      old.length > 0 ? [`These failed before any edit and are unrelated, so leave them:\n${bullets(old)}`] : [];
    const findings = [note, ...excused, ...failing.map(({ digest }) => digest)].join('\n\n');
    return { status: 'failed', note, output: findings, findings };
  };

  const old: string[] = [];
  const fresh: string[] = [];
  let unexplained = false;
  for (const { result } of failing) {
    const known = before(result)?.failures ?? [];
    const unseen = without(result.failures, known);
    fresh.push(...unseen, ...without(result.failures, unseen).filter(reproduces));
    old.push(...without(result.failures, unseen).filter((name) => !reproduces(name)));
    // A failure with no name, or more of them than were named, cannot be told from a new one.
    unexplained ||=
      result.failures.length === 0 || (result.counts?.failed ?? 0) > (before(result)?.counts?.failed ?? 0);
  }
  if (fresh.length > 0 || unexplained) {
    return fail(
      `${failing.map(({ result }) => result.summary).join('; ')}${fresh.length > 0 ? ` (${few(fresh)})` : ''}`,
      old,
    );
  }
  if (claim?.unchanged) return fail('Nothing was changed, so nothing was fixed');

  const cured = results.some((result) => {
    const earlier = before(result);
    return (
      earlier?.outcome === 'failed' &&
      (result.outcome === 'passed' ||
        (result.outcome === 'failed' && without(earlier.failures, result.failures).length > 0))
    );
  });
  const moreTests = results.some((result) => (result.counts?.passed ?? 0) > (before(result)?.counts?.passed ?? 0));
  const onlyTests = changed.length > 0 && changed.every(isTestFile);
  if (claim && !cured && old.length > 0 && !moreTests)
    return fail(`No test that failed now passes, and ${few(old)} still fails`);
  if (claim && !cured && onlyTests) return fail('Only tests were changed, and none of them shows the bug', old);

  const unable = results.find(({ outcome }) => outcome === 'unable');
  if (unable) return { status: 'unable', note: unable.summary, output: summary };
  const missing = kinds.includes('test') ? !results.some(({ kind }) => kind === 'test') : results.length === 0;
  if (missing) {
    const note = `No ${kinds.includes('test') ? 'test' : kinds.join(' or ')} command was found in this project`;
    return { status: 'unable', note, output: note };
  }
  if (claim && !cured && !moreTests && !changed.some(isTestFile)) {
    return { status: 'untested', note: 'The checks pass, but no test shows the bug or its fix', output: summary };
  }

  const caveats = [
    old.length > 0 && `${count(old.length, 'old failure')} left as found: ${few(old)}`,
    runs.some(({ edited }) => edited) && 'a check script in package.json was edited, so the original was run',
    results.some((result) => weakened(result, before(result))) && 'fewer tests ran than before',
    claim && onlyTests && 'only tests were changed',
  ].filter(Boolean);
  const output = old.length > 0 ? `${summary}\n\nThese failed before any edit too:\n${bullets(old)}` : summary;
  return { status: 'done', note: summary, output, caveat: caveats.join('; ') || undefined };
}

function weakened({ counts }: CheckResult, earlier: CheckResult | undefined): boolean {
  if (!counts || !earlier?.counts) return false;
  return (
    counts.passed + counts.failed < earlier.counts.passed + earlier.counts.failed ||
    counts.skipped > earlier.counts.skipped
  );
}

/** Lines that start with "REPRODUCES:" name the tests where there are any; otherwise any mention counts. */
function namedIn(text: string): (failure: string) => boolean {
  const marked = [...text.matchAll(/^[\s*`-]*REPRODUCES:\**(.*)$/gm)].map(([, name = '']) =>
    name.replace(/^[\s`"']+|[\s`"']+$/g, ''),
  );
  const haystack = (marked.length > 0 ? marked.join('\n') : text).toLowerCase();
  return (failure) => {
    const leaf = failure.split(/::| [>›] /).at(-1) ?? failure;
    const short = /^(\w+)(?: \(|\[|\/)/.exec(leaf)?.[1] ?? leaf;
    return (
      hasWords(haystack, short.toLowerCase()) ||
      marked.some((name) => name !== 'none' && hasWords(failure.toLowerCase(), name.toLowerCase()))
    );
  };
}

function hasWords(text: string, words: string): boolean {
  return words !== '' && new RegExp(`(?<!\\w)${words.replace(/[^\w\s]/g, '\\$&')}(?!\\w)`).test(text);
}

/** Takes away one for one, so that a second failure under an old name is new. */
function without(names: string[], others: string[]): string[] {
  const left = new Map<string, number>();
  for (const name of others) left.set(name, (left.get(name) ?? 0) + 1);
  return names.filter((name) => {
    const amount = left.get(name) ?? 0;
    left.set(name, amount - 1);
    return amount <= 0;
  });
}

const few = (names: string[]) =>
  names.slice(0, 3).join(', ') + (names.length > 3 ? ` and ${names.length - 3} more` : '');
const bullets = (names: string[]) =>
  names
    .slice(0, 100)
    .map((name) => `- ${name}`)
    .join('\n');
