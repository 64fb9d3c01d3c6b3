import type { JournalWriter } from '../store/journal.ts';
import { dropHeld } from '../store/vault.ts';
import { createAdmission } from './admission.ts';
import { applyEvent } from './apply-event.ts';
import type { RunEvent, RunEventBody, RunOptions, TextEvent } from './events.ts';
import { Execution, Halt } from './execution.ts';
import type { Engine, LiveRun } from './live-run.ts';
import type { OwnedRun, RunListener } from './own-run.ts';
import { collectReusable } from './reuse.ts';
import { hostBatches } from './run-batches.ts';
import { runGraph } from './run-graph.ts';
import { takeRequests } from './run-requests.ts';
import type { RunState } from './run-state.ts';
import { isSettled, overallStatus, topSteps } from './run-status.ts';
import { disownRun } from './run-store.ts';
import { saveWork } from './save-work.ts';
import { createWaits } from './waits.ts';

const requestPollMs = 100;

export function drive(
  engine: Engine,
  state: RunState,
  journal: JournalWriter<RunEvent>,
  begin: (run: LiveRun) => void,
): OwnedRun {
  const { id, workflow, inputs, previous } = state.header;
  const listeners = new Set<RunListener>();
  let staying = false;
  let over = false;
  let idleCheck: NodeJS.Immediate | undefined;
  let fault: unknown;

  function show(event: RunEvent | TextEvent): void {
    for (const listener of listeners) listener(event);
  }

  function emit(body: RunEventBody): void {
    const event = { ...engine.redact(body), at: Date.now() };
    try {
      journal.append(event);
    } catch (error) {
      run.crash(error);
      throw error;
    }
    applyEvent(state, event);
    show(event);
  }

  function halt(reason: Halt['reason']): void {
    run.root.abort(new Halt(reason));
    run.admission.close();
  }

  /** Looks after the promises in hand have settled, since a step that has just ended may yet start another. */
  function parkIfIdle(): void {
    if (idleCheck) return;
    idleCheck = setImmediate(() => {
      idleCheck = undefined;
      if (over || !run.root.idle || run.root.halt || run.batches.lastCall()) return;
      const [asking, batched] = [state.waits.size > 0, run.batches.awaited()];
      const stays = (asking && run.attended) || (batched && staying && run.batches.underWay());
      if (run.leaving || ((asking || batched) && !stays)) halt('parked');
    });
  }

  const run: LiveRun = {
    engine,
    state,
    root: new Execution(undefined, Infinity, parkIfIdle),
    admission: createAdmission(() => state.options.jobs),
    waits: createWaits(state, emit),
    batches: engine.openBatches(
      hostBatches(() => run, { book: state.batches, sync: journal.sync, rested: parkIfIdle }),
    ),
    reusable: new Map(),
    steering: [],
    leaving: false,
    attended: false,
    emit,
    show,
    sync: journal.sync,
    crash(error) {
      fault ??= error;
      halt('parked');
    },
  };

  /** For what comes from outside the run, whose caller is not the one to hear of a full disk. */
  function whileOwned(work: () => void): void {
    try {
      if (!over) work();
    } catch (error) {
      run.crash(error);
    }
  }

  function serveRequests(): void {
    journal.flush();
    for (const request of takeRequests(engine.home, id)) {
      if (request.type === 'stop') halt('stopped');
      else if (request.type === 'unreadable')
        emit({ type: 'run.remarked', text: `A request from another process ${request.why}, and was not acted on` });
      else if (request.type === 'configure') configure(run, request.options);
      // No step would take up an answer once the run is parking. Its sender goes on with the run instead.
      else if (state.waits.has(request.id) && !run.root.halt) {
        configure(run, request.options);
        run.waits.settle(request.id, request.answer);
      }
    }
  }

  async function execute(): Promise<RunState> {
    const poll = setInterval(() => whileOwned(serveRequests), requestPollMs);
    try {
      await new Promise(setImmediate);
      begin(run);
      run.reusable = collectReusable(engine.home, previous);
      const worktree = state.header.worktree && (await import('./own-worktree.ts'));
      await worktree?.enter(run);
      await runGraph(
        run,
        workflow.steps.map((step) => ({ step })),
        { workflow, inputs, worktree: state.header.worktree?.folder },
        { execution: run.root, lenders: [] },
      );
      const steps = topSteps(state);
      const unfinished = steps.some(({ outcome }) => !outcome);
      await run.batches.close(!fault && (!unfinished || run.root.halt?.reason === 'stopped'));
      if (fault) throw fault;
      const stopped = unfinished && run.root.halt?.reason === 'stopped';
      const status = stopped ? 'stopped' : unfinished && run.leaving ? 'interrupted' : overallStatus(steps);
      if (isSettled(status)) saveWork(run, status);
      if (isSettled(status)) await worktree?.leave(run, status);
      emit({ type: 'run.ended', status });
      // Any other run may be resumed, and is then saved anew.
      if (state.header.scheduled && state.saved && status === 'done') dropHeld(engine.home, id);
      return state;
    } finally {
      over = true;
      await run.batches.close(false);
      clearInterval(poll);
      journal.close();
      disownRun(engine.home, id, isSettled(state.status));
    }
  }

  return {
    state,
    ended: execute(),
    listen(listener) {
      listeners.add(listener);
    },
    stop: () => halt('stopped'),
    settle: (wait, answer) => whileOwned(() => run.waits.settle(wait, answer)),
    configure: (options) => whileOwned(() => configure(run, options)),
    steering: run.steering,
    setAttended(value) {
      run.attended = value;
      if (state.since !== undefined) parkIfIdle();
    },
    stayForBatches() {
      staying = true;
    },
    leave() {
      run.leaving = true;
      if (state.since !== undefined) parkIfIdle();
    },
  };
}

export function configure(run: LiveRun, options: Partial<RunOptions> = {}): void {
  if (Object.keys(options).length > 0) run.emit({ type: 'run.configured', options });
  if (options.permissions && options.permissions !== run.state.options.permissions)
    run.emit({ type: 'run.remarked', text: 'A scheduled run stays read-only. To change things, start a run yourself' });
}
