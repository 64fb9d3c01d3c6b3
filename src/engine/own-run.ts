import type { Entry } from '../agent/history.ts';
import { continueJournal, createJournal } from '../store/journal.ts';
import type { Answer } from '../tools/wait.ts';
import { configure, drive } from './drive-run.ts';
import { journalVersion, type RunEvent, type RunHeader, type RunOptions, type TextEvent } from './events.ts';
import type { Engine } from './live-run.ts';
import { reconcileSpending } from './reconcile-spending.ts';
import { releaseUnsubmitted } from './run-batches.ts';
import { indexRun } from './run-index.ts';
import { initialState, type RunState, setOptions } from './run-state.ts';
import { isSettled } from './run-status.ts';
import { disownRun, foldRun, journalFile, ownNewRun, ownRun, requireRun } from './run-store.ts';

export type RunListener = (event: RunEvent | TextEvent) => void;

/** A run that this process owns. It starts on the next tick, so a listener added at once misses nothing. */
export type OwnedRun = {
  state: RunState;
  /** Resolves once the run is settled, parked or handed over, and this process owns it no longer. */
  ended: Promise<RunState>;
  listen(listener: RunListener): void;
  stop(): void;
  settle(id: string, answer: Answer): void;
  configure(options: Partial<RunOptions>): void;
  /** What the user has said that no agent has read yet. Add to it to steer the run. */
  steering: Entry[];
  /** With nobody attending, a run that has only waits left is parked as `waiting`. */
  setAttended(attended: boolean): void;
  /** Stays until its batches have ended, where it would otherwise be parked. */
  stayForBatches(): void;
  /** Ends at the next turn boundary with nothing lost, for another process to go on with. */
  leave(): void;
};

export type RunSpec = Omit<RunHeader, 'type' | 'version' | 'at'>;

export type Continuation = {
  /** Failed and stopped steps are tried again. */
  retry?: boolean;
  options?: Partial<RunOptions>;
  /** Looks at the run before anything is written, and may refuse by throwing. */
  prepare?(state: RunState): Promise<void>;
  /** A wait to settle first. */
  settle?: { id: string; answer: Answer };
};

export function startRun(engine: Engine, spec: RunSpec): OwnedRun {
  const header: RunHeader = { type: 'run', version: journalVersion, at: Date.now(), ...engine.redact(spec) };
  ownNewRun(engine.home, header.id);
  indexRun(engine.home, header);
  return drive(engine, initialState(header), createJournal(journalFile(engine.home, header.id), header), (run) =>
    run.emit({ type: 'run.started' }),
  );
}

export async function continueRun(
  engine: Engine,
  id: string,
  { retry, options = {}, prepare, settle }: Continuation = {},
): Promise<OwnedRun> {
  const { home } = engine;
  await ownRun(home, id);
  let settled = false;
  try {
    const { state, end } = requireRun(id, foldRun(home, id));
    settled = isSettled(state.status);
    setOptions(state, options);
    await prepare?.(state);
    return drive(engine, state, continueJournal(journalFile(home, id), end), (run) => {
      run.emit({ type: 'run.started', retry });
      reconcileSpending(run);
      releaseUnsubmitted(run);
      configure(run, options);
      if (settle) run.waits.settle(settle.id, settle.answer);
    });
  } catch (error) {
    disownRun(home, id, settled);
    throw error;
  }
}

/** Changes the options of a run that has no owner, without going on with it. */
export async function amendRun({ home }: Engine, id: string, options: Partial<RunOptions>): Promise<void> {
  await ownRun(home, id);
  let settled = false;
  try {
    const { state, end } = requireRun(id, foldRun(home, id));
    settled = isSettled(state.status);
    const journal = continueJournal<RunEvent>(journalFile(home, id), end);
    // Stamped as its last event was, since the run's clocks may have been left running then.
    journal.append({ type: 'run.configured', options, at: state.updatedAt });
    journal.close();
  } finally {
    disownRun(home, id, settled);
  }
}
