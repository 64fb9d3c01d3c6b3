import { isDeepStrictEqual } from 'node:util';
import { type CheckKind, type Checks, labelOf } from '../../repo/detect.ts';
import type { WiderReach } from '../../store/rules.ts';
import { act } from '../../tools/act.ts';
import { planCommand } from '../../tools/plan-command.ts';
import type { StepContext } from '../step-kind.ts';
import type { Version } from './old-source.ts';
import { type CheckRun, runCheck } from './run-check.ts';

/** The commands as they were when the run began, and as they are now. */
export type Commands = { frozen: Checks; current: Checks };

export const reachPhrases: Record<WiderReach, string> = {
  network: 'use the network',
  outside: 'run outside the sandbox',
};

/** Runs the checks of these kinds under one approval: in the workspace, or in a `copy` of it. */
export async function runChecks(
  kinds: CheckKind[],
  commands: Commands,
  context: StepContext,
  copy?: { folder: string; version: Version },
): Promise<CheckRun[]> {
  const { actor, note, settings } = context;
  const planned = [...new Set(kinds)].flatMap((kind) => commands.frozen[kind].map((check) => ({ kind, check })));
  if (planned.length === 0) return [];
  const command = planned.map(({ check }) => check.command).join('\n');
  const readOnly = actor.policy().mode === 'read-only';
  const reach = readOnly ? undefined : settings.read().checkAccess[actor.project];
  const plan = await planCommand({ script: command, reach, reachAllowed: true }, actor);

  async function perform(): Promise<CheckRun[]> {
    const runs: CheckRun[] = [];
    for (const { kind, check } of planned) {
      note(copy ? `${labelOf(check)}, ${copy.version}` : labelOf(check));
      const now = commands.current[kind].find(({ script, cwd }) => cwd === check.cwd && script === check.script);
      const edited = check.script !== undefined && !isDeepStrictEqual(now?.calls, check.calls);
      runs.push(await runCheck(kind, check, edited, plan, actor, copy?.folder));
      actor.signal.throwIfAborted();
    }
    return runs;
  }

  const labels = planned.map(({ check }) => labelOf(check));
  const title = `Run the project's checks: ${labels.join(', ')}`;
  const action = {
    access: plan.access,
    title,
    preview: { command: labels.join('\n') },
    repeatable: true,
    standing: true,
    perform,
  };
  const runs = await act('checks', action, actor);
  const blocked = runs.filter(({ block }) => block);
  const worst = blocked.find(({ block }) => block?.needs === 'outside') ?? blocked[0];
  if (!worst?.block || readOnly || copy) return runs;
  const { needs } = worst.block;
  if (await isAllowed(needs, worst.result.summary, context)) return runChecks(kinds, commands, context);
  worst.result.summary += `. To allow it: weft permissions checks ${needs}`;
  return runs;
}

/** Offers the access to whoever is there, once in a run. With nobody there, the work goes on untested. */
async function isAllowed(needs: WiderReach, summary: string, context: StepContext): Promise<boolean> {
  const { run, state, actor, settings } = context;
  const key = `checks ${needs}`;
  const declined = [...run.steps.values()].some(({ progress }) => progress?.waits.get(key)?.answer?.type === 'reject');
  if (declined || !(context.isAttended() || state.progress?.waits.has(key))) return false;
  const reason = `${summary}. Let this project's checks ${reachPhrases[needs]} from now on?`;
  const answer = await actor.wait(key, { kind: 'approval', reason, lasting: true });
  if (answer.type !== 'approve') return false;
  await settings.update(({ checkAccess }) => Object.assign(checkAccess, { [actor.project]: needs }));
  return true;
}
