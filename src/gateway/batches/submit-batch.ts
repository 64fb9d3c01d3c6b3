import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Route } from '../directory.ts';
import { classify, wasTurnedAway } from '../provider-error.ts';
import type { BatchApi } from './batch-api.ts';
import type { BatchCall, CallOutcome, OpenBatch } from './batch-book.ts';
import { answer, type Clerk, failureOf, within } from './batch-clerk.ts';

export type QueuedCall = Omit<BatchCall, 'id'> & { route: Route; api: BatchApi; body: unknown };

/** Well inside both providers' limits. */
const [maxCalls, maxBytes] = [10_000, 100 * 2 ** 20];
const longestSubmissionMs = 30 * 60_000;
const longestRetryAfterMs = 60_000;

/** A batch has one model. */
export function divide(queue: QueuedCall[]): QueuedCall[][] {
  const groups: { calls: QueuedCall[]; model: string; bytes: number }[] = [];
  for (const call of queue) {
    const [model, bytes] = [call.route.model.name, Buffer.byteLength(JSON.stringify(call.body))];
    const group = groups.findLast((each) => each.model === model);
    if (group && group.calls.length < maxCalls && group.bytes + bytes <= maxBytes) {
      group.calls.push(call);
      group.bytes += bytes;
    } else groups.push({ calls: [call], model, bytes });
  }
  return groups.map(({ calls }) => calls);
}

const statusOf = (error: unknown) => (error as { status?: number }).status ?? 0;

/** A server's error other than "overloaded" may come after the batch was made. */
const surelyRefused = (error: unknown) =>
  wasTurnedAway(error) && statusOf(error) !== 408 && (statusOf(error) < 500 || [501, 529].includes(statusOf(error)));

/**
 * Records the intent, then submits. A batch whose submission may have gone through is left open with no id, to be
 * looked for.
 */
export async function submitBatch(
  clerk: Clerk,
  queued: QueuedCall[],
  unserved: (model: string) => void,
): Promise<void> {
  const { route, api } = queued[0] as QueuedCall;
  const tag = `weft-${randomBytes(8).toString('hex')}`;
  const lines = queued.map(({ body }, index) => ({ id: `${tag}-${index}`, body }));
  const calls = queued.map(({ step, agent, routed, prefix, reservation }, index) => ({
    id: `${tag}-${index}`,
    step,
    agent,
    routed,
    prefix,
    reservation,
  }));
  clerk.record({ type: 'batch.intended', batch: { tag, at: Date.now(), model: route.model.name, calls } });
  clerk.sync();

  function refuse(outcome: CallOutcome): void {
    const batch = clerk.book.open.get(tag) as OpenBatch;
    for (const call of calls) answer(clerk, batch, call, outcome);
  }

  for (let tries = 1; ; tries++) {
    let sent = false;
    const attempt = await within(longestSubmissionMs, clerk, async (signal) => {
      const create = await api.stage(tag, lines, signal);
      sent = true;
      return create();
    }).catch((error: unknown) => ({ error }));
    if (typeof attempt === 'string') return clerk.record({ type: 'batch.submitted', tag, id: attempt });

    const { error } = attempt;
    if (sent && !surelyRefused(error)) return;
    if (clerk.signal.aborted) return refuse({ type: 'unmade' });
    if ([404, 405, 501].includes(statusOf(error))) {
      // A proxy in front of the provider may serve nothing but plain calls.
      unserved(route.model.name);
      return refuse({ type: 'unmade' });
    }
    const { fault, retryAfterMs = clerk.patience.firstDelayMs * 2 ** (tries - 1) } = classify(error);
    if (fault !== 'transient' || tries >= clerk.patience.attempts || retryAfterMs > longestRetryAfterMs) {
      // It is the batch that was too large, not a call in it, and there has been enough trying.
      const lasting = fault === 'transient' || fault === 'overflow' ? 'refused' : fault;
      return refuse({ ...failureOf(route, error), fault: lasting });
    }
    await sleep(retryAfterMs, undefined, { signal: clerk.signal }).catch(() => {});
  }
}
