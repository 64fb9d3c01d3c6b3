import type { Entry } from '../agent/history.ts';
import type { Caller } from '../gateway/gateway.ts';
import { realPath } from '../repo/paths.ts';
import { formatUsd } from '../text/amounts.ts';
import type { Actor } from '../tools/act.ts';
import { type Answer, Declined, type WaitRequest } from '../tools/wait.ts';
import type { Execution } from './execution.ts';
import type { LiveRun } from './live-run.ts';
import { progressOf, type StepState } from './run-state.ts';
import type { Scope, StepContext } from './step-kind.ts';

export type StepSetting = {
  run: LiveRun;
  state: StepState;
  scope: Scope;
  execution: Execution;
  /** The paths that it, or a parent, named under `writes`. */
  bounds?: string[];
  /** Waits for something outside the step, holding no slot and with its clock stopped. */
  idly<T>(promise: Promise<T>): Promise<T>;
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
  const { workspace, id, thread } = run.state.header;

  async function wait(key: string, request: WaitRequest): Promise<Answer> {
    execution.signal.throwIfAborted();
    const opened = run.waits.open(state, key, request);
    return opened.answer ?? idly(run.waits.answerTo(opened, execution.signal));
  }

  const actor: Actor = {
    workspace,
    get signal() {
      return execution.signal;
    },
    get env() {
      return engine.childEnv();
    },
    snapshots: engine.snapshots,
    policy: () => ({
      mode: scope.readOnly ? 'read-only' : run.state.options.permissions,
      workspace,
      guarded: [engine.home.config, engine.home.data].map((folder) => realPath(workspace, folder)),
      grants: run.state.grants,
      claims: bounds,
    }),
    wait,
    intend(key, changes) {
      emit({ type: 'step.intended', path, key, changes });
    },
    intended: (key) => state.progress?.intents.get(key),
    touched: (touch) => emit({ type: 'step.touched', path, ...touch }),
  };

  const caller = (): Caller => ({
    spender: { run: id, step: path, thread },
    allowance: run.allowance,
    signal: execution.signal,
    async awaitBudget(usd) {
      const { costUsd, options } = run.state;
      const suggestedUsd = Math.ceil(Math.max(options.budgetUsd * 2, costUsd + usd * 2) * 100) / 100;
      const reason = `The next call could cost ${formatUsd(usd)}, and ${formatUsd(costUsd)} of this job's ${formatUsd(options.budgetUsd)} budget is spent.`;
      const answered = [...progressOf(state).waits.values()].filter(
        (each) => each.answer && each.answer.type !== 'reject',
      ).length;
      const answer = await wait(`budget ${answered}`, { kind: 'budget', reason, suggestedUsd });
      if (answer.type === 'reject') throw new Declined('You kept the budget as it is.');
    },
    charged: (charge) => emit({ type: 'step.charged', path, charge }),
    text: (delta) => run.show({ type: 'step.text', path, delta }),
    retrying: (retry) => emit({ type: 'step.retrying', path, retry }),
  });

  return {
    run: run.state,
    state,
    scope,
    actor,
    get caller() {
      return caller();
    },
    emit,
    note: (note) => emit({ type: 'step.noted', path, note }),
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
    runChildren,
  };
}
