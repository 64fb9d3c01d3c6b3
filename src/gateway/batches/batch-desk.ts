import { EventEmitter, once, setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Reservation } from '../../budget/meter.ts';
import { count } from '../../text/amounts.ts';
import type { Caller } from '../call.ts';
import type { Route } from '../directory.ts';
import type { ModelRequest } from '../protocol.ts';
import { type CallOutcome, heldFor, type OpenBatch, unanswered } from './batch-book.ts';
import { answer, type Clerk, lostCharge } from './batch-clerk.ts';
import type { BatchSeat } from './batched-call.ts';
import { checkBatch } from './check-batch.ts';
import { divide, type QueuedCall, submitBatch } from './submit-batch.ts';

/** The run that owns the batches. */
export type BatchHost = Pick<Clerk, 'book' | 'record' | 'sync' | 'callerFor'> & {
  /** Its reservations for batches that are still open in the ledger. */
  held(): Pick<Reservation, 'id' | 'at'>[];
  /** The desk has finished what it was doing. */
  rested(): void;
  crash(error: unknown): void;
};

export type BatchDesk = ReturnType<typeof openBatchDesk>;

/** While other steps are at work, calls are gathered until none has come for this long. */
const gatherMs = 3000;
const longestPollMs = 60_000;
/** Another process that asks for a stop gives up after 15 seconds. */
const windDownMs = 10_000;

/** One run's batches: gathers calls, submits them, watches for the results and hands them to the steps that wait. */
export function openBatchDesk(services: Pick<Clerk, 'directory' | 'meter' | 'patience'>, host: BatchHost) {
  const { book } = host;
  const [closing, closed] = [new AbortController(), new AbortController()];
  setMaxListeners(Infinity, closing.signal, closed.signal);
  const news = new EventEmitter().setMaxListeners(0);
  const waiting = new Map<string, { caller: Caller; seat: BatchSeat }>();
  const [taken, watched, unserved] = [new Set<string>(), new Set<string>(), new Set<string>()];
  /** The batches that the user is being asked about. */
  const doubted = new Set<string>();
  const tasks = new Set<Promise<unknown>>();
  let queue: QueuedCall[] = [];
  let gathering: NodeJS.Timeout | undefined;

  const clerk: Clerk = {
    ...services,
    ...host,
    signal: closed.signal,
    callerFor: (step) => waiting.get(step)?.caller ?? host.callerFor(step),
    record(event) {
      host.record(event);
      if (event.type !== 'batch.answered') return;
      if (book.calls.get(event.step)?.id === event.call) news.emit(`answer ${event.step}`, event.outcome);
      if (!book.open.has(event.tag)) news.emit('end');
    },
  };

  /** The run is not parked in the middle of such a task. */
  function busyWith<T>(work: Promise<T>): Promise<T | undefined> {
    const task = work
      .catch((error) => void host.crash(error))
      .finally(() => {
        tasks.delete(task);
        host.rested();
      });
    tasks.add(task);
    return task;
  }

  function gather(): void {
    clearTimeout(gathering);
    gathering = setTimeout(flush, gatherMs);
  }

  function flush(): void {
    clearTimeout(gathering);
    gathering = undefined;
    if (closing.signal.aborted) return;
    for (const batch of book.open.values()) watch(batch, Promise.resolve(true));
    for (const calls of divide(queue.splice(0))) {
      const submitted = busyWith(submitBatch(clerk, calls, (model) => unserved.add(model)));
      // Its intent is recorded at once. Where the submission got no answer, it is looked for straight away.
      for (const batch of book.open.values())
        watch(
          batch,
          submitted.then(() => !batch.id),
        );
    }
  }

  function watch(batch: OpenBatch, dueNow: Promise<boolean>): void {
    if (watched.has(batch.tag)) return;
    watched.add(batch.tag);
    const open = () => book.open.has(batch.tag) && !closing.signal.aborted;
    const check = async () => {
      const doubt = open() && (await checkBatch(clerk, batch));
      if (doubt && open()) asking = ask(batch, doubt).catch(host.crash);
    };
    let asking: Promise<void> | undefined;
    void (async () => {
      await busyWith(dueNow.then((due) => (due ? check() : undefined)));
      for (let delay = services.patience.firstDelayMs * 2; open(); delay = Math.min(delay * 1.5, longestPollMs)) {
        await asking;
        await sleep(delay, undefined, { signal: closing.signal }).catch(() => {});
        if (open()) await busyWith(check());
      }
    })();
  }

  /** One step asks for the whole batch. */
  async function ask(batch: OpenBatch, doubt: string): Promise<void> {
    const calls = unanswered(batch);
    const asker = calls.flatMap(({ id, step }) => (book.calls.get(step)?.id === id && waiting.get(step)) || [])[0];
    const reason = `A batch of ${count(calls.length, 'call')} to ${batch.model} may have been run, and cannot be found. ${doubt} It counts as ${heldFor(batch)} either way. Send it again?`;
    doubted.add(batch.tag);
    const again = await asker?.seat.confirm(`batch ${batch.tag}`, reason).catch(() => undefined);
    doubted.delete(batch.tag);
    if (again === undefined || closing.signal.aborted) return;
    for (const call of calls) answer(clerk, batch, call, { type: again ? 'unmade' : 'declined' }, lostCharge(call));
  }

  async function cancel(batch: OpenBatch): Promise<void> {
    while (!(await checkBatch(clerk, batch, true)) && book.open.has(batch.tag) && !closed.signal.aborted)
      await sleep(services.patience.firstDelayMs, undefined, { signal: closed.signal }).catch(() => {});
  }

  return {
    serves: ({ provider, model }: Route) => provider.batches !== undefined && !unserved.has(model.name),
    holdsMoney: () => host.held().length > 0,
    /** Whether any step waits for a batch. */
    awaited: () => waiting.size + news.listenerCount('end') > 0,
    /** Whether any batch will end without the user's help. */
    underWay: () => book.open.size > doubted.size,

    /** The call that a step has in a batch and has not had the outcome of. */
    callOf(step: string) {
      const call = book.calls.get(step);
      return call && !taken.has(call.id) ? call : undefined;
    },

    /** Marks a step's outcome as received, and gives the number of batches that its call has been in. */
    take(step: string): number {
      const call = book.calls.get(step);
      if (call) taken.add(call.id);
      return call?.tries ?? 1;
    },

    add(route: Route, request: ModelRequest, reservation: Reservation, { spender, agent, largeTariff }: Caller): void {
      const api = route.provider.batches as QueuedCall['api'];
      const encoded = api.encode(route.model, { ...request, maxOutputTokens: reservation.outputTokens });
      queue.push({ ...encoded, route, api, reservation, step: spender.step, agent, routed: largeTariff !== undefined });
    },

    async outcomeFor(caller: Caller, seat: BatchSeat): Promise<CallOutcome> {
      const {
        spender: { step },
        signal,
      } = caller;
      waiting.set(step, { caller, seat });
      gather();
      try {
        return (await once(news, `answer ${step}`, { signal }))[0];
      } finally {
        waiting.delete(step);
        const withdrawn = queue.find((call) => call.step === step);
        if (withdrawn) {
          queue = queue.filter((call) => call !== withdrawn);
          services.meter.release(withdrawn.reservation);
          news.emit('end');
        }
      }
    },

    async nextEnd(signal: AbortSignal): Promise<void> {
      gather();
      await once(news, 'end', { signal });
    },

    /** No step is at work, so no more calls are coming. Says whether the desk has something to finish first. */
    lastCall(): boolean {
      if (gathering) flush();
      return tasks.size > 0;
    },

    /** Ends all work. With `forGood`, open batches are cancelled and what they had cost is settled. */
    async close(forGood: boolean): Promise<void> {
      clearTimeout(gathering);
      closing.abort();
      if (tasks.size === 0 && !(forGood && book.open.size > 0)) return;
      const deadline = setTimeout(() => closed.abort(), windDownMs);
      await Promise.all(tasks);
      if (forGood) await Promise.all([...book.open.values()].map((batch) => busyWith(cancel(batch))));
      clearTimeout(deadline);
    },
  };
}
