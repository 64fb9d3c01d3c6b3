import { type CheckKind, checksOrProblem, testedFolderAbove } from '../../repo/detect.ts';
import { digestSnapshot, type FileChange } from '../../repo/snapshot.ts';
import { Refused } from '../../tools/refused.ts';
import { render } from '../../workflows/template.ts';
import { changesSinceBaseline } from '../earlier-work.ts';
import type { Baseline } from '../events.ts';
import type { StepContext, StepResult } from '../step-kind.ts';
import type { VerifyFields } from '../steps/verify.ts';
import { markFailingTests, rewrittenTests } from './failing-tests.ts';
import { type Evidence, judgeChecks } from './judge-checks.ts';
import { judgeOldSource } from './judge-old-source.ts';
import { type Version, withVersion } from './old-source.ts';
import { excuseLibraries } from './run-check.ts';
import { type Commands, runChecks } from './run-checks.ts';
import { isSupport, traceNewTests } from './trace-new-tests.ts';
import { findWeakening, readEdits } from './weakening/find-weakening.ts';

/** What the checks are held against: how things stood before some edits, and those edits. */
type Comparison = { baseline?: Baseline; changes: Map<string, FileChange>; hadTests: boolean };

export async function verify(
  { verify: kinds, baseline, proves }: VerifyFields,
  context: StepContext,
): Promise<StepResult> {
  if (baseline) return recordBaseline(kinds, context);
  const { run, scope } = context;
  const comparison = {
    baseline: run.baseline,
    changes: changesSinceBaseline(run),
    hadTests: (run.header.checks?.test.length ?? 0) > 0,
  };
  const claim =
    proves === undefined ? undefined : { text: render(proves, scope), unchanged: await isUnchanged(context) };
  return verifyAgainst(comparison, kinds, context, claim);
}

/** Runs the checks and judges them. A `claim` is always tried on the source as it was before the whole run. */
export async function verifyAgainst(
  { baseline: earlier, changes, hadTests }: Comparison,
  kinds: CheckKind[],
  context: StepContext,
  claim?: Evidence['claim'],
): Promise<StepResult> {
  const { actor } = context;
  const rewritten = rewrittenTests(actor.workspace, earlier?.failingTests ?? {});
  const edits = readEdits(changes, actor.workspace, actor.snapshots);
  const weakening = findWeakening(edits, {
    baseline: earlier?.checks ?? [],
    hadTests,
    fixing: claim !== undefined,
  });
  const commands = freezeChecks(context);
  // A broken manifest is a failed check, which a loop sends back.
  if ('problem' in commands) return { status: 'failed', note: commands.problem, findings: commands.problem };
  const ran = await runChecks(kinds, commands, context);
  const runs = earlier ? ran : ran.map(excuseLibraries);
  const checks = runs.map(({ result }) => result);
  const testFiles = traceNewTests(changes, edits, runs);
  const lacksTests = kinds.includes('test') && commands.frozen.test.length === 0;
  const { restsOnNewTests, ...result } = judgeChecks({
    kinds,
    runs,
    baseline: earlier?.checks,
    changes,
    withTests: testFiles.map(({ path }) => path),
    support: edits.filter(isSupport).map(({ path }) => path),
    rewritten,
    weakening,
    testedAbove: lacksTests ? testedFolderAbove(actor.workspace, actor.env) : undefined,
    claim,
  });
  const evidence = { checks, ...(testFiles.length > 0 && { data: { testFiles } }) };
  if (!restsOnNewTests) return { ...result, ...evidence };
  const testing = kinds.filter((kind) => kind !== 'lint');
  const tryOn = (version: Version) =>
    withVersion(version, context, async (folder) =>
      (await runChecks(testing, commands, context, { folder, version })).map(({ result }) => result),
    );
  return { ...result, ...(await judgeOldSource(checks, earlier?.checks ?? [], tryOn)), ...evidence };
}

async function recordBaseline(kinds: CheckKind[], context: StepContext): Promise<StepResult> {
  const { snapshots, workspace } = context.actor;
  const commands = freezeChecks(context);
  const problem = 'problem' in commands && commands.problem;
  const runs =
    'problem' in commands
      ? []
      : await runChecks(kinds, commands, context).catch((error) => {
          if (error instanceof Refused && !error.byUser) return [];
          throw error;
        });
  const checks = runs.map(({ result }) => result);
  const failing = runs.filter(({ result }) => result.outcome === 'failed');
  const note = problem || checks.map(({ summary }) => summary).join('; ') || 'No checks found';
  const output =
    failing.length > 0
      ? ['These checks fail before any edit:', ...failing.map(({ digest }) => digest)].join('\n\n')
      : `Before any edit: ${note}`;
  // Taken after the checks, so that what they leave behind is not mistaken for a fix.
  const snapshot = await snapshots.take(workspace);
  const baseline: Baseline = {
    checks,
    workspace: snapshot && digestSnapshot(snapshot),
    failingTests: markFailingTests(workspace, [...(snapshot?.keys() ?? [])], failing),
  };
  return { status: 'done', output, note, checks, baseline };
}

/** The user's own edit while the run was paused counts as a change. What an earlier round's checks wrote does not. */
async function isUnchanged({ run, state, actor }: StepContext): Promise<boolean> {
  const untouched = changesSinceBaseline(run).size === 0;
  if (untouched && state.repeats > 0) return true;
  const snapshot = run.baseline?.workspace && (await actor.snapshots.take(actor.workspace));
  return snapshot ? digestSnapshot(snapshot) === run.baseline?.workspace : untouched;
}

/**
 * Commands found at the start hold for the whole run. A kind that had none is frozen when one first appears, and a
 * part of the project that is new adds its own.
 */
function freezeChecks({ run, actor, emit }: StepContext): Commands | { problem: string } {
  const found = checksOrProblem(actor.workspace, actor.env);
  if (!found.checks) return found;
  const current = found.checks;
  const pick = (kind: CheckKind) => (run.checks?.[kind].length ? run.checks[kind] : current[kind]);
  const frozen = { build: pick('build'), test: pick('test'), lint: pick('lint') };
  // What one worktree has gained, another may not have yet.
  if (actor.workspace === run.header.workspace && JSON.stringify(frozen) !== JSON.stringify(run.checks))
    emit({ type: 'checks.frozen', checks: frozen });
  const withNew = (kind: CheckKind) => [
    ...frozen[kind],
    ...current[kind].filter(({ cwd }) => !frozen[kind].some((check) => check.cwd === cwd)),
  ];
  return { frozen: { build: withNew('build'), test: withNew('test'), lint: withNew('lint') }, current };
}
