import * as z from 'zod/mini';
import { type CheckKind, type Checks, checkKinds, detectChecks } from '../../repo/detect.ts';
import { digestSnapshot } from '../../repo/snapshot.ts';
import { act, Refused } from '../../tools/act.ts';
import { listOf } from '../../workflows/file-schema.ts';
import { render } from '../../workflows/template.ts';
import { judgeChecks } from '../checks/judge-checks.ts';
import { type CheckRun, runCheck } from '../checks/run-check.ts';
import type { StepContext, StepKind, StepResult } from '../step-kind.ts';

const schema = z.strictObject({
  verify: z.pipe(listOf(z.enum(checkKinds)), z.array(z.enum(checkKinds)).check(z.minLength(1))),
  baseline: z.optional(z.boolean()),
  proves: z.optional(z.string()),
});
type Fields = z.infer<typeof schema>;

/** The project's own checks, run and read by the engine. */
export const verifyKind: StepKind<Fields> = {
  key: 'verify',
  schema,
  isCheck: true,
  templates: ({ proves = '' }) => [{ path: ['proves'], text: proves }],
  check: ({ fields }) =>
    fields.baseline && fields.proves
      ? [{ path: ['proves'], reason: 'is a baseline, which comes before any fix and so proves none' }]
      : [],
  claimsWorkspace: () => true,
  prepare: ({ fields }, context) => ({ run: () => verify(fields, context) }),
};

async function verify({ verify: kinds, baseline, proves }: Fields, context: StepContext): Promise<StepResult> {
  const { run, actor, scope } = context;
  const fingerprint = async () => {
    const snapshot = await actor.snapshots.take(actor.workspace);
    return snapshot && digestSnapshot(snapshot);
  };
  const before = proves === undefined ? undefined : await fingerprint();
  const runs = await runChecks([...new Set(kinds)], context).catch((error) => {
    if (baseline && error instanceof Refused && !error.byUser) return [];
    throw error;
  });
  actor.signal.throwIfAborted();
  const checks = runs.map(({ result }) => result);

  if (baseline) {
    const failing = runs.filter(({ result }) => result.outcome === 'failed');
    const note = checks.map(({ summary }) => summary).join('; ') || 'No checks found';
    const output =
      failing.length > 0
        ? ['These checks fail before any edit:', ...failing.map(({ digest }) => digest)].join('\n\n')
        : `Before any edit: ${note}`;
    // Taken after the checks, so that what they leave behind is not mistaken for a fix.
    return { status: 'done', output, note, checks, baseline: { checks, workspace: await fingerprint() } };
  }
  const unchanged = run.baseline?.workspace && before ? run.baseline.workspace === before : run.changes.size === 0;
  const claim = proves === undefined ? undefined : { text: render(proves, scope), unchanged };
  return {
    ...judgeChecks({ kinds, runs, baseline: run.baseline?.checks, changed: [...run.changes.keys()], claim }),
    checks,
  };
}

async function runChecks(kinds: CheckKind[], context: StepContext): Promise<CheckRun[]> {
  const { actor, note } = context;
  const { frozen, current } = freezeChecks(context);
  const planned = kinds.flatMap((kind) => frozen[kind].map((check) => ({ kind, check })));
  if (planned.length === 0) return [];
  const command = planned.map(({ check }) => check.command).join('\n');

  async function perform(): Promise<CheckRun[]> {
    const runs: CheckRun[] = [];
    for (const { kind, check } of planned) {
      note(check.command);
      const edited = check.script !== undefined && !current[kind].some(({ script }) => script === check.script);
      runs.push(await runCheck(kind, check, edited, actor));
    }
    return runs;
  }

  const title = `Run the project's checks: ${command.replaceAll('\n', ', ')}`;
  return act(
    'checks',
    { access: { effect: 'execute', command }, title, preview: { command }, repeatable: true, standing: true, perform },
    actor,
  );
}

/** Commands found at the start hold for the whole run. A kind that had none is frozen when one first appears. */
function freezeChecks({ run, actor, emit }: StepContext): { frozen: Checks; current: Checks } {
  const current = detectChecks(actor.workspace, actor.env);
  const pick = (kind: CheckKind) => (run.checks?.[kind].length ? run.checks[kind] : current[kind]);
  const frozen = { build: pick('build'), test: pick('test'), lint: pick('lint') };
  if (JSON.stringify(frozen) !== JSON.stringify(run.checks)) emit({ type: 'checks.frozen', checks: frozen });
  return { frozen, current };
}
