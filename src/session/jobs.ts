import type { Entry } from '../agent/history.ts';
import { capsOf } from '../budget/caps.ts';
import type { RunOptions } from '../engine/events.ts';
import { loadRun } from '../engine/follow-run.ts';
import { type Launch, launchRun } from '../engine/launch.ts';
import type { Engine } from '../engine/live-run.ts';
import type { OwnedRun } from '../engine/own-run.ts';
import type { RunState } from '../engine/run-state.ts';
import { newRunId } from '../engine/run-store.ts';
import type { AgentKit } from '../engine/steps/prompt.ts';
import type { LayeredSettings } from '../store/folder-settings.ts';
import type { Settings } from '../store/settings.ts';
import { allSteps } from '../workflows/workflow.ts';
import { worldNews } from '../worlds/chat-world.ts';
import { attachmentsIn, requestOf, type Said } from './attachments.ts';
import { conversationFor } from './conversation.ts';
import { recordRun } from './record-run.ts';
import { historyOf, type Thread, worldOf } from './thread.ts';
import { trailOf } from './thread-trail.ts';
import type { Threads } from './threads.ts';
import { turnDefinition } from './turn.ts';

export type JobServices = AgentKit & { engine: Engine; settings: LayeredSettings; threads: Threads };

/** Where work is asked for: the thread, what was typed there, and what the user has already allowed in it. */
export type Origin = {
  thread: Thread;
  said: Said;
  grants?: string[];
  /** Asked before a workflow that writes: whether it is to have a worktree of its own. */
  offerWorktree?(): Promise<boolean>;
};

const defaultJobs = 32;

export function optionsFor(given: Partial<RunOptions>, settings: Settings): RunOptions {
  return {
    permissions: settings.permissions ?? 'ask',
    budgetUsd: capsOf(settings).job,
    jobs: defaultJobs,
    preset: settings.preset,
    ...given,
  };
}

export type JobRequest = Omit<Launch, 'options'> & { options: Partial<RunOptions> };

/** Starts a workflow. One started in a thread is in the thread's world, and takes the conversation with it. */
export async function startWorkflow(services: JobServices, given: JobRequest, origin?: Origin): Promise<OwnedRun> {
  const request = { ...given, world: given.world ?? (origin && worldOf(origin.thread)) };
  if (!origin || request.conversation) return start(services, request, origin);
  await collectResults(services, origin.thread);
  const attached = attachmentsIn(origin.said.typed, request.workspace);
  const conversation = conversationFor(origin.thread, attached, request.workflow.name, services.engine.home);
  const trail = trailOf(origin.thread, { role: 'user', ...attached });
  const apart = request.apart ?? (writesFiles(services.engine, request) && (await origin.offerWorktree?.()));
  return start(services, { ...request, conversation, attached, trail, apart }, origin);
}

/** Whether any of its steps, checks aside, would claim files in the folder. */
export function writesFiles(
  { kinds }: Engine,
  { workflow, includes, workspace }: Pick<Launch, 'workflow' | 'includes' | 'workspace'>,
): boolean {
  return allSteps({ workflow, includes }).some(
    ({ kind, fields, writes }) =>
      writes?.length ?? (kind !== 'verify' && kinds.get(kind)?.claimsWorkspace?.(fields, workspace)),
  );
}

export async function startTurn(
  services: JobServices,
  origin: Origin,
  options: Partial<RunOptions>,
): Promise<OwnedRun> {
  return startInThread(services, origin, options, requestOf(origin.said, origin.thread.header.workspace));
}

export function startCompaction(
  services: JobServices,
  origin: Origin,
  options: Partial<RunOptions>,
): Promise<OwnedRun> {
  return startInThread(services, origin, options);
}

async function startInThread(
  services: JobServices,
  origin: Origin,
  options: Partial<RunOptions>,
  request?: Entry,
): Promise<OwnedRun> {
  const { thread } = origin;
  const { workspace } = thread.header;
  await collectResults(services, thread);
  const after = thread.events.length;
  const turn = request && { workspace, world: worldOf(thread), history: historyOf(thread), request: request.text };
  const { entry: news, remarks: faults = [] } = turn ? await worldNews(services.engine, services.prompts, turn) : {};
  // Once in a thread is enough to hear of a file that cannot be read.
  const remarks = faults.filter(
    (text) => !thread.events.some((event) => event.type === 'ended' && event.receipt.remarks?.includes(text)),
  );
  const definition = turnDefinition({ request, after, news });
  const trail = request && trailOf(thread, request, news);
  const id = newRunId(true);
  return start(services, { ...definition, id, workspace, inputs: {}, options, trail, remarks }, origin, news);
}

async function start(
  { engine, gateway, settings }: JobServices,
  request: JobRequest,
  origin?: Origin,
  entry?: Entry,
): Promise<OwnedRun> {
  const options = optionsFor(request.options, settings.read(request.workspace));
  const announce = async (run: string) =>
    origin?.thread.append(() => ({ type: 'started', run, said: origin.said.typed, entry }));
  return launchRun(
    engine,
    gateway.directory,
    { ...request, options, thread: origin?.thread.header.id, grants: origin?.grants },
    announce,
  );
}

/** Resolves once the run has ended and, where it has a thread, its result is part of it. */
export async function finished({ engine, threads, prompts }: JobServices, run: OwnedRun): Promise<RunState> {
  const state = await run.ended;
  const { workspace, thread } = state.header;
  if (thread) await recordRun(threads.open(workspace, thread), state, prompts, engine.home);
  return state;
}

/** The runs that a thread has started and heard no end of. */
export function unfinishedRuns({ events }: Thread): string[] {
  const open = new Set<string>();
  for (const event of events) {
    if (event.type === 'started') open.add(event.run);
    else if (event.type === 'ended') open.delete(event.run);
  }
  return [...open];
}

/** Whether any of a thread's runs is unfinished, or last ended stopped or failed. */
export function hasResumable({ events }: Thread): boolean {
  const latest = new Map(events.flatMap((event) => ('run' in event ? [[event.run, event] as const] : [])));
  return [...latest.values()].some(
    (event) => event.type === 'started' || ['stopped', 'failed'].includes(event.receipt.status),
  );
}

/** Records the runs whose process died between their end and telling the thread of it. */
async function collectResults({ engine, prompts }: JobServices, thread: Thread): Promise<void> {
  thread.refresh();
  for (const id of unfinishedRuns(thread)) {
    const state = loadRun(engine.home, id);
    if (state) await recordRun(thread, state, prompts, engine.home);
  }
}
