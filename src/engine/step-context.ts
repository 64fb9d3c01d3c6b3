import type { Entry } from '../agent/history.ts';
import type { Caller } from '../gateway/call.ts';
import { realPath } from '../repo/paths.ts';
import { environmentIn } from '../repo/worktrees/dependencies.ts';
import { worktreeAround } from '../repo/worktrees/place.ts';
import { userHomeOf } from '../store/home.ts';
import type { Actor } from '../tools/act.ts';
import { compileRules, foldersInSight } from '../tools/rules.ts';
import type { Answer, WaitRequest } from '../tools/wait.ts';
import type { Execution } from './execution.ts';
import type { LiveRun } from './live-run.ts';
import { seatFor } from './run-batches.ts';
import { progressOf, type StepState } from './run-state.ts';
import { openSends } from './send-book.ts';
import { createCaller } from './step-caller.ts';
import type { Scope, StepContext } from './step-kind.ts';

export type StepSetting = {
  run: LiveRun;
  state: StepState;
  scope: Scope;
  execution: Execution;
  /** The paths that it, or a parent, named under `writes`. */
  bounds?: string[];
  idly: StepContext['idly'];
  runChildren: StepContext['runChildren'];
};

/** Joins one step to the run's journal, gate, meter and waits. */
export function createStepContext({
  run,
  state,
  scope,
  execution,
  bounds,
  idly,
  runChildren,
}: StepSetting): StepContext {
  const { path } = state;
  const { engine, emit } = run;
  const { workspace: project } = run.state.header;
  const workspace = scope.worktree ?? project;

  async function wait(key: string, request: WaitRequest): Promise<Answer> {
    execution.signal.throwIfAborted();
    const opened = run.waits.open(state, key, request);
    return opened.answer ?? idly(run.waits.answerTo(opened, execution.signal));
  }

  const actor: Actor = {
    workspace,
    project,
    get signal() {
      return execution.signal;
    },
    get env() {
      return scope.worktree ? environmentIn(workspace, engine.childEnv()) : engine.childEnv();
    },
    snapshots: engine.snapshots,
    sandbox: engine.sandbox,
    redact: engine.redact,
    policy: () => ({
      mode: scope.readOnly ? 'read-only' : run.state.options.permissions,
      scheduled: run.state.header.scheduled !== undefined,
      workspace,
      project,
      checkout: scope.worktree && worktreeAround(engine.home, workspace),
      guarded: [engine.home.config, engine.home.data].map((folder) => realPath(workspace, folder)),
      rules: foldersInSight({ workspace, project }).flatMap((folder) =>
        compileRules(engine.settings.read(project).rules, folder, () => userHomeOf(engine.childEnv())),
      ),
      grants: run.state.grants,
      claims: bounds,
    }),
    wait,
    intend(key, changes, watched) {
      emit({ type: 'step.intended', path, key, changes, watched });
    },
    sync: run.sync,
    intended: (key) => state.progress?.intents.get(key),
    sends: () => openSends(engine.home, run.state, path),
    touched(touch) {
      if (!(touch.trail?.readFiles && run.state.trail.readFiles)) emit({ type: 'step.touched', path, ...touch });
    },
    trail: () => run.state.trail,
    caller: () => context.caller,
  };

  let caller: Caller | undefined;
  const context: StepContext = {
    run: run.state,
    state,
    scope,
    actor,
    get caller() {
      caller ??= {
        ...createCaller(run, path, actor),
        urgent: !run.state.options.batch,
        seat: seatFor(run, path, actor, idly),
      };
      return caller;
    },
    emit,
    remember: (key, value) => emit({ type: 'step.remembered', path, key, value }),
    settings: engine.settings,
    isAttended: () => run.attended,
    note: (note, percent) => emit({ type: 'step.noted', path, note, percent }),
    record: (entry) => emit({ type: 'step.said', path, entry }),
    turn: () => String(progressOf(state).transcript.findLastIndex(({ role }) => role === 'assistant')),
    compacted: (history) => emit({ type: 'step.compacted', path, history }),
    async betweenTurns(): Promise<Entry[]> {
      const { signal } = execution;
      signal.throwIfAborted();
      if (run.leaving)
        await idly(new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason))));
      return scope.fannedOut ? [] : run.steering.splice(0);
    },
    idly,
    busily(promise) {
      execution.work();
      return promise.finally(() => execution.rest());
    },
    runChildren,
  };
  return context;
}
