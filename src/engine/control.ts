import { setTimeout as sleep } from 'node:timers/promises';
import type { Directory } from '../gateway/directory.ts';
import { UserError } from '../text/user-error.ts';
import type { Answer } from '../tools/wait.ts';
import type { RunEvent, RunOptions } from './events.ts';
import { type FollowedRun, followRun } from './follow-run.ts';
import type { Engine } from './live-run.ts';
import { continueRun, type OwnedRun } from './own-run.ts';
import { checkModels } from './preflight.ts';
import { leaveRequest, type RunRequest } from './run-requests.ts';
import type { RunState } from './run-state.ts';
import { isSettled } from './run-status.ts';
import { AlreadyOwned, requireRun } from './run-store.ts';
import { chooseWait } from './waits.ts';

const pollMs = 25;
const ownerPatienceMs = 15_000;

/** Goes on with a run that has no owner. With `retry`, its failed and stopped steps are tried again. */
export function resumeRun(
  engine: Engine,
  directory: Directory,
  id: string,
  options: Partial<RunOptions>,
  retry: boolean,
): Promise<OwnedRun> {
  return continueRun(engine, id, {
    retry,
    options,
    async prepare(state) {
      if (state.header.worktree) await (await import('./own-worktree.ts')).checkBranchIsIdle(engine, state.header);
      await checkModels(engine, directory, state.header, state);
    },
  });
}

/** Settles a wait. Where the run has no owner, this process takes it over; otherwise its owner is told. */
export async function settleRun(
  engine: Engine,
  directory: Directory,
  id: string,
  given: Answer,
  waitId?: string,
  options?: Partial<RunOptions>,
): Promise<OwnedRun | RunState> {
  const followed = requireRun(id, followRun(engine.home, id));
  const { id: wait, path, request } = chooseWait(followed.state, given, waitId);
  // A cap that is named with the approval stands in place of the suggested one.
  const cap =
    request.kind === 'budget' && request.cap === 'job' && given.type === 'approve' ? options?.budgetUsd : undefined;
  const answer: Answer = cap === undefined ? given : { type: 'answer', text: cap.toFixed(8) };
  let recorded: Answer | undefined;
  // A step that is taken up again withdraws its wait for a moment, so the wait's absence proves nothing.
  const settled = (events: RunEvent[]) =>
    events.some((event) => {
      if (event.type === 'wait.settled' && event.id === wait) recorded = event.answer;
      return recorded || (event.type === 'step.finished' && event.path === path);
    });
  const taken = await askOwnerOr(engine, followed, { type: 'settle', id: wait, answer, options }, settled, () =>
    continueRun(engine, id, {
      options,
      async prepare(state) {
        chooseWait(state, answer, wait);
        if (answer.type !== 'reject') await checkModels(engine, directory, state.header, state);
      },
      settle: { id: wait, answer },
    }),
  );
  if (!taken && (recorded?.type !== answer.type || textOf(recorded) !== textOf(answer)))
    throw new UserError(`Run ${id} had moved on before this reached it. See: weft show ${id}`);
  return taken ?? followed.state;
}

const textOf = (answer: Answer) => (answer.type === 'answer' ? answer.text : undefined);

/** With `handsOver`, a paid job that a dead owner left is not waited for, since an `again` is about to collect it. */
export async function stopRun(engine: Engine, id: string, handsOver = false): Promise<RunState> {
  const followed = requireRun(id, followRun(engine.home, id));
  // One that was stopped before may have a batch that had not ended then.
  let fresh = isSettled(followed.state.status) && followed.state.batches.open.size > 0;
  const stopped = (latest: RunEvent[]) => {
    fresh &&= latest.length === 0;
    return isSettled(followed.state.status) && !followed.owned && !fresh;
  };
  const taken = await askOwnerOr(engine, followed, { type: 'stop' }, stopped, () => continueRun(engine, id));
  if (handsOver) taken?.leave();
  taken?.stop();
  return taken ? taken.ended : followed.state;
}

/** An owner may park or die at any moment, even after the request was left, so this goes on until one way has worked. */
async function askOwnerOr(
  engine: Engine,
  followed: FollowedRun,
  request: RunRequest,
  done: (latest: RunEvent[]) => boolean,
  takeOver: () => Promise<OwnedRun>,
): Promise<OwnedRun | undefined> {
  const { id } = followed.state.header;
  let deadline = Date.now() + ownerPatienceMs;
  let asked = false;
  for (let latest: RunEvent[] = []; !done(latest); latest = followed.catchUp()) {
    if (latest.some(({ type }) => type === 'run.started' || type === 'wait.opened')) asked = false;
    // An owner that is collecting a paid job takes its time to stop, and says so as it goes.
    if (latest.length > 0) deadline = Date.now() + ownerPatienceMs;
    if (Date.now() > deadline)
      throw new UserError(`The process that owns run ${id} does not respond. Is it suspended?`);
    if (!followed.owned) {
      asked = false;
      try {
        return await takeOver();
      } catch (error) {
        if (!(error instanceof AlreadyOwned)) throw error;
      }
    } else if (!asked) {
      leaveRequest(engine.home, id, request);
      asked = true;
    }
    await sleep(pollMs);
  }
  return undefined;
}
