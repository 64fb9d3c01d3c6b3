import { join } from 'node:path';
import type { CheckKind } from '../../repo/detect.ts';
import { isTestFile } from '../../repo/index/file-roles.ts';
import type { FileChange } from '../../repo/snapshot.ts';
import { count, few } from '../../text/amounts.ts';
import { bullets } from '../../text/markdown.ts';
import type { CheckResult } from '../events.ts';
import type { StepResult } from '../step-kind.ts';
import { withCaveats } from './caveats.ts';
import { without } from './failing-tests.ts';
import { namedIn, showsBug } from './named-tests.ts';
import type { CheckRun } from './run-check.ts';
import type { Weakening } from './weakening/find-weakening.ts';

export type Evidence = {
  kinds: CheckKind[];
  runs: CheckRun[];
  baseline?: CheckResult[];
  /** What the run has done to the project's files. */
  changes: ReadonlyMap<string, FileChange>;
  /** The files whose tests were edited. In Rust these may be source files. */
  withTests?: string[];
  /** Edited code that lies in a test folder but holds no test, and so may be part of the product. */
  support?: string[];
  /** Test files that failed at the baseline and have lost lines since. */
  rewritten: string[];
  /** What the edits show of tests that now ask less. */
  weakening?: Weakening[];
  /** Where there is no test command, the folder above that has one. */
  testedAbove?: string;
  /** Present where the checks must prove a fix. Its text names the tests that show the bug. */
  claim?: { text: string; unchanged: boolean };
};

/** `restsOnNewTests`: no failure that shows the bug was cured, so the fix is proved only if the new tests fail without it. */
export type Judgement = StepResult & { restsOnNewTests?: boolean };

const maxListed = 100;
export const otherCure = 'What now passes was not named as showing the bug, and no new test is seen to show it';

/** A check as it is now, and as it was at the baseline. */
type Pair = CheckRun & { earlier?: CheckResult };

/** What a set of check results comes to. Nothing that a model said can turn a failure into a pass here. */
export function judgeChecks(evidence: Evidence): Judgement {
  const judgement = judgeResults(evidence);
  const { runs, rewritten, weakening = [] } = evidence;
  const told = [
    ...rewritten,
    ...runs.flatMap(({ edited, result }) => (edited ? join(result.cwd ?? '.', 'package.json') : [])),
  ];
  const describe = ({ path, how }: Weakening) => `${path}: ${how}`;
  if (weakening.length === 0) return judgement;
  const untold = weakening.filter(({ path }) => !judgement.caveat || !told.includes(path)).map(describe);
  const added = untold.length > 0 ? [{ text: `tests were weakened: ${few(untold)}` }] : [];
  const caveats = withCaveats([...(judgement.caveats ?? []), ...added]);
  const listing = `\n\nThese edits weaken the tests:\n${bullets(weakening.map(describe), maxListed)}`;
  const { output, findings } = judgement;
  return { ...judgement, ...caveats, output: `${output}${listing}`, findings: findings && findings + listing };
}

function judgeResults(evidence: Evidence): Judgement {
  const { kinds, runs, baseline = [], changes, withTests = [], support = [], rewritten, claim } = evidence;
  const pairs = runs.map((run): Pair => ({ ...run, earlier: baseline.find((result) => isSame(result, run.result)) }));
  const summary = summaryOf(pairs);
  // Being unable to run is no excuse for a check that ran before the edits.
  const failing = pairs.filter(({ result, earlier }) =>
    result.outcome === 'unable' ? earlier && earlier.outcome !== 'unable' : result.outcome === 'failed',
  );
  const reproduces = claim ? namedIn(claim.text) : () => false;
  const old = failing.flatMap(({ result, earlier }) =>
    without(result.failures, without(result.failures, earlier?.failures ?? [])).filter((name) => !reproduces(name)),
  );
  const fresh = without(
    failing.flatMap(({ result }) => result.failures),
    old,
  );
  const fail = (note: string, excused = old): StepResult => {
    const leave =
      excused.length > 0
        ? [
            `These failed before any edit too. Leave them, unless their cause is the one you were asked to fix:\n${bullets(excused, maxListed)}`,
          ]
        : [];
    const findings = [note, ...leave, ...failing.map(({ digest }) => digest)].join('\n\n');
    return { status: 'failed', note, output: findings, findings };
  };

  if (fresh.length > 0 || failing.some(unexplained))
    return fail(`${summaryOf(failing)}${fresh.length > 0 ? ` (${few(fresh)})` : ''}`);
  if (claim?.unchanged) return fail('Nothing was changed, so nothing was fixed', []);

  const cures = pairs.filter(cured);
  const unproved = claim && !cures.some((pair) => showsBug(claim.text, curedTests(pair)));
  const moreTests = pairs.some(
    (pair) => (pair.result.counts?.passed ?? 0) > (pair.earlier?.counts?.passed ?? 0) + curedTests(pair).length,
  );
  const onlyTests = changes.size > 0 && [...changes.keys()].every(isTestFile);
  const curedNothing = claim && cures.length === 0;
  if (curedNothing && old.length > 0 && !moreTests)
    return fail(`No test that failed now passes, and ${few(old)} still fails`, []);
  if (curedNothing && onlyTests)
    return support.length === 0
      ? fail('Only tests were changed, and none of them shows the bug')
      : {
          status: 'untested',
          note: `The fix is in a test folder (${few(support)}), so no test can be tried without it`,
          output: summary,
        };

  const blocked = pairs.filter(({ block }) => block);
  if (blocked.length > 0) return { status: 'untested', note: summaryOf(blocked), output: summary };
  const unable = pairs.find(({ result }) => result.outcome === 'unable');
  if (unable) return { status: 'unable', note: unable.result.summary, output: summary };
  const tests = pairs.filter(({ result }) => result.kind === 'test');
  if ((kinds.includes('test') ? tests : pairs).length === 0) {
    const advice = evidence.testedAbove ? `, but ${evidence.testedAbove} has one: start Weft there` : '';
    const note = `No ${kinds.includes('test') ? 'test' : kinds.join(' or ')} command was found in this project${advice}`;
    return { status: 'unable', note, output: note };
  }
  // An assertion added to an old test leaves the count as it was. So does a new file that the runner never finds.
  const counted = tests.every(({ result }) => result.counts);
  const extended = [...changes].some(
    ([path, { before, after }]) => (isTestFile(path) || withTests.includes(path)) && after && (before || !counted),
  );
  if (unproved && !moreTests && !extended) {
    const note = curedNothing ? 'The checks pass, but no test shows the bug or its fix' : otherCure;
    return { status: 'untested', note, output: summary };
  }

  const left =
    old.length > 0 ? [{ text: `${count(old.length, 'old failure')} left as found: ${few(old)}`, old: true }] : [];
  const ofEdits = [
    pairs.some(({ edited }) => edited) && 'a check script in package.json was edited',
    pairs.some(weakened) && 'fewer tests ran than before',
    rewritten.length > 0 && `tests that failed were rewritten: ${few(rewritten)}`,
    claim && onlyTests && 'only tests were changed',
  ].flatMap((text) => (text ? { text } : []));
  const output =
    old.length > 0 ? `${summary}\n\nThese failed before any edit too:\n${bullets(old, maxListed)}` : summary;
  return { status: 'done', note: summary, output, ...withCaveats([...left, ...ofEdits]), restsOnNewTests: unproved };
}

/** A failure with no name, or more of them than there were, cannot be told from a new one. */
function unexplained({ result, earlier }: Pair): boolean {
  return result.failures.length === 0 || (result.counts?.failed ?? 0) > (earlier?.counts?.failed ?? 0);
}

export function cured({ result, earlier }: Pick<Pair, 'result' | 'earlier'>): boolean {
  if (earlier?.outcome !== 'failed') return false;
  return result.outcome === 'passed' || without(earlier.failures, result.failures).length > 0;
}

/** A compiler's lines are not tests. */
const curedTests = ({ result, earlier }: Pair) =>
  result.kind === 'test' ? without(earlier?.failures ?? [], result.failures) : [];

/** A runner that used to give counts and now gives none was cut short, or never started. */
function weakened({ result: { counts }, earlier }: Pair): boolean {
  const before = earlier?.outcome !== 'unable' && earlier?.counts;
  if (!before) return false;
  return !counts || counts.passed + counts.failed < before.passed + before.failed || counts.skipped > before.skipped;
}

const summaryOf = (pairs: Pair[]) => pairs.map(({ result }) => result.summary).join('; ');
export const isSame = (one: CheckResult, other: CheckResult) => one.command === other.command && one.cwd === other.cwd;
