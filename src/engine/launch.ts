import type { Directory } from '../gateway/directory.ts';

import { resolveInputs } from '../workflows/inputs.ts';
import { allSteps } from '../workflows/workflow.ts';
import { freezeWorlds } from '../worlds/run-worlds.ts';
import { inheritFrom } from './earlier-work.ts';
import type { Conversation } from './events.ts';
import type { Engine } from './live-run.ts';
import { type OwnedRun, type RunSpec, startRun } from './own-run.ts';
import { checkModels } from './preflight.ts';
import { isTurn, newRunId } from './run-store.ts';
import { effortsOf } from './steps/efforts.ts';

export type Launch = Omit<RunSpec, 'id' | 'checks'> & {
  id?: string;
  /** It is to work in a new worktree, and end on a branch of its own. */
  apart?: boolean;
  /** The part of the conversation that came with the request itself. */
  attached?: Conversation;
};

/** Checks that a run can start, freezes what it depends on, and starts it. A refusal leaves no trace. */
export async function launchRun(
  engine: Engine,
  directory: Directory,
  { apart, attached, ...launch }: Launch,
  announce?: (id: string) => Promise<void>,
): Promise<OwnedRun> {
  const inputs = resolveInputs(launch.workflow, launch.inputs);
  const id = launch.id ?? newRunId();
  if (!isTurn(id)) Object.assign(launch, await freezeContext(engine, { ...launch, inputs, attached }));
  await checkModels(engine, directory, launch, launch);
  const verifies = allSteps(launch).some(({ kind }) => kind === 'verify');
  const detection = verifies ? await import('../repo/detect.ts') : undefined;
  const checks = detection?.checksOrProblem(launch.workspace, engine.childEnv()).checks;
  if (launch.worktree) await (await import('./own-worktree.ts')).checkBranchIsIdle(engine, launch);
  const place = apart && (await (await import('./own-worktree.ts')).planWorktree(engine, { ...launch, id }));
  await announce?.(id);
  return startRun(engine, { ...launch, ...place, id, inputs, checks, ...inheritFrom(engine, launch.previous) });
}

/** A conversation may draw on its thread's world, so a run without that world is not given it. */
async function freezeContext(engine: Engine, launch: Launch): Promise<Partial<RunSpec>> {
  const { conversation, attached, bare } = launch;
  if (bare) return { conversation: undefined };
  const { world, worlds, remarks } = await freezeWorlds(engine, engine.prompts, launch);
  const frozen = { world, worlds, remarks, efforts: effortsOf(launch, engine.rolesFor(launch.workspace)) };
  if (!conversation || conversation.onlyAttached || worlds.some(({ origin }) => origin)) return frozen;
  if (conversation.text !== (attached?.text ?? ''))
    remarks.push(`It works in the world ${worlds[0]?.name}, so it was not given the conversation`);
  return { ...frozen, conversation: attached && { text: attached.text, images: attached.images, onlyAttached: true } };
}
