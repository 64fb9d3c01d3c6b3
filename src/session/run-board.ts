import { settleRun, stopRun } from '../engine/control.ts';
import { type FollowedRun, followRun } from '../engine/follow-run.ts';
import type { OwnedRun } from '../engine/own-run.ts';
import type { RunState } from '../engine/run-state.ts';
import { isSettled } from '../engine/run-status.ts';
import { listOpenRunIds, markInterrupted } from '../engine/run-store.ts';
import type { Answer } from '../tools/wait.ts';
import { finished, type JobServices } from './jobs.ts';
import { recordRun } from './record-run.ts';

/** A run that is not settled, whoever owns it. */
export type OpenRun = {
  /** Where a plain request started it here: stops it, and sends the same message as a turn of chat. */
  toChat?(): void;
  id: string;
  state: RunState;
  /** Present while this process owns it. */
  owned?: OwnedRun;
  /** This process has owned it, so no other window follows it up. */
  startedHere?: boolean;
  /** The user started it here and then turned to something else. */
  background?: boolean;
  /** The reply that each step is in the middle of. Only the owner hears it. */
  streaming: Map<string, string>;
};

export type BoardListener = {
  changed(): void;
  /** A run has something new to ask. */
  needsUser(run: OpenRun): void;
  /** A run has settled, or this process has stopped owning it. Its thread is up to date. */
  ended(run: OpenRun): void;
  failed(error: unknown): void;
};

/** All the work under way, across threads and processes. */
export type RunBoard = ReturnType<typeof createRunBoard>;

const busyPollMs = 150;
const idlePollMs = 2000;

export function createRunBoard(services: JobServices, listener: BoardListener, polled: () => void) {
  const { engine, gateway, threads, prompts } = services;
  const runs = new Map<string, OpenRun>();
  const followed = new Map<string, FollowedRun>();
  const unreadable = new Set<string>();
  let attended = true;
  let timer: NodeJS.Timeout | undefined;

  function entryFor(state: RunState): OpenRun {
    const { id } = state.header;
    const run = Object.assign(runs.get(id) ?? { id, streaming: new Map() }, { state });
    runs.set(id, run);
    return run;
  }

  function adopt(owned: OwnedRun): OpenRun {
    const run = Object.assign(entryFor(owned.state), { owned: owned as OwnedRun | undefined, startedHere: true });
    followed.delete(run.id);
    owned.setAttended(attended);
    owned.stayForBatches();
    owned.listen((event) => {
      if (event.type === 'step.text')
        run.streaming.set(event.path, (run.streaming.get(event.path) ?? '') + event.delta);
      else if (event.type === 'step.said' || event.type === 'step.retrying' || event.type === 'step.finished')
        run.streaming.delete(event.path);
      else if (event.type === 'wait.opened') listener.needsUser(run);
      listener.changed();
    });
    finished(services, owned)
      .catch((error) => {
        if (run.state.status === 'running') markInterrupted(run.state);
        listener.failed(error);
      })
      .then(() => {
        if (run.owned !== owned) return;
        run.owned = undefined;
        if (isSettled(run.state.status)) runs.delete(run.id);
        listener.ended(run);
      });
    listener.changed();
    return run;
  }

  function follow(id: string): void {
    const known = followed.get(id);
    const source = known ?? followRun(engine.home, id);
    if (!source) return void runs.delete(id);
    const before = source.state.status;
    const events = source.catchUp();
    const run = entryFor(source.state);
    followed.set(id, source);
    if (known ? events.some(({ type }) => type === 'wait.opened') : source.owned && run.state.waits.size > 0)
      listener.needsUser(run);
    if (!known || events.length > 0 || before !== run.state.status) listener.changed();
    if (!isSettled(run.state.status) || source.owned) return;
    followed.delete(id);
    const { workspace, thread } = run.state.header;
    const recorded = thread
      ? recordRun(threads.open(workspace, thread), run.state, prompts, engine.home)
      : Promise.resolve();
    recorded.catch(listener.failed).then(() => {
      if (run.owned) return;
      runs.delete(id);
      if (known) listener.ended(run);
    });
  }

  /** Looks at what other processes are doing, and keeps doing so. */
  function poll(): void {
    clearTimeout(timer);
    for (const id of new Set([...listOpenRunIds(engine.home), ...followed.keys()])) {
      if (runs.get(id)?.owned || unreadable.has(id)) continue;
      try {
        follow(id);
      } catch (error) {
        unreadable.add(id);
        listener.failed(error);
      }
    }
    polled();
    timer = setTimeout(poll, [...followed.values()].some(({ owned }) => owned) ? busyPollMs : idlePollMs).unref();
  }

  const all = () => [...runs.values()];
  const own = () => all().flatMap(({ owned }) => owned ?? []);

  return {
    adopt,
    poll,
    all,
    own,
    get: (id: string) => runs.get(id),

    async settle(run: OpenRun, wait: string, answer: Answer): Promise<void> {
      if (run.owned) return run.owned.settle(wait, answer);
      const result = await settleRun(engine, gateway.directory, run.id, answer, wait);
      if ('ended' in result) adopt(result);
      else poll();
    },

    async stop(run: OpenRun, handsOver = false): Promise<void> {
      if (run.owned) return run.owned.stop();
      await stopRun(engine, run.id, handsOver);
      poll();
    },

    /** Nobody is watching any more, so runs park when they need the user. */
    unattend(): void {
      attended = false;
      for (const owned of own()) owned.setAttended(false);
    },
  };
}
