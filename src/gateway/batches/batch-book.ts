import type { Reservation } from '../../budget/meter.ts';
import { count, formatUsd } from '../../text/amounts.ts';
import type { Answered } from '../call.ts';
import type { ProviderFault } from '../provider-error.ts';

/** `routed`: its model was chosen by tier. */
export type BatchCall = {
  id: string;
  step: string;
  agent?: string;
  routed?: boolean;
  prefix?: string;
  reservation: Reservation;
};

/** `tag` is our name for it, and `id` the provider's, which is missing until the submission has been answered. */
export type Batch = { tag: string; at: number; model: string; calls: BatchCall[]; id?: string };

export type OpenBatch = Batch & { answered: Set<string>; cancelled?: boolean; problem?: string };

/** `unmade`: it was never run, through no fault of its own. */
export type CallOutcome =
  | { type: 'reply'; reply: Answered }
  | { type: 'failure'; message: string; fault: ProviderFault }
  | { type: 'unmade' | 'declined' };

export type BatchEvent =
  | { type: 'batch.intended'; batch: Batch }
  | { type: 'batch.submitted'; tag: string; id: string }
  | { type: 'batch.cancelled'; tag: string }
  /** Why the provider could not be asked about it; without, it could be again. */
  | { type: 'batch.checked'; tag: string; problem?: string }
  | { type: 'batch.answered'; tag: string; call: string; step: string; outcome: CallOutcome };

/** A step makes one call at a time, so whatever it asks next after a resume is this call. */
export type StepCall = { id: string; tries: number; outcome?: CallOutcome };

/** A fold over a run's batch events. */
export type BatchBook = { open: Map<string, OpenBatch>; calls: Map<string, StepCall> };

export const emptyBook = (): BatchBook => ({ open: new Map(), calls: new Map() });

export function applyBatchEvent({ open, calls }: BatchBook, event: BatchEvent): void {
  if (event.type === 'batch.intended') {
    open.set(event.batch.tag, { ...event.batch, answered: new Set() });
    for (const { id, step } of event.batch.calls) {
      const before = calls.get(step);
      calls.set(step, { id, tries: (before?.tries ?? 0) + (before?.outcome?.type === 'unmade' ? 0 : 1) });
    }
    return;
  }
  const batch = open.get(event.tag);
  if (!batch) return;
  if (event.type === 'batch.submitted') batch.id = event.id;
  else if (event.type === 'batch.cancelled') batch.cancelled = true;
  else if (event.type === 'batch.checked') batch.problem = event.problem;
  else {
    const call = calls.get(event.step);
    if (call?.id === event.call) call.outcome = event.outcome;
    if (batch.answered.add(event.call).size === batch.calls.length) open.delete(batch.tag);
  }
}

/** A step has ended. A stopped one keeps a reply that is paid for, or may yet come, for when it is resumed. */
export function endStepCall({ calls }: BatchBook, step: string, stopped: boolean): void {
  const outcome = calls.get(step)?.outcome;
  if (!stopped || (outcome && outcome.type !== 'reply')) calls.delete(step);
}

export const unanswered = ({ calls, answered }: OpenBatch): BatchCall[] => calls.filter(({ id }) => !answered.has(id));

export const heldFor = (batch: OpenBatch): string =>
  formatUsd(unanswered(batch).reduce((sum, { reservation }) => sum + reservation.usd, 0));

export function describeBatch({ calls, model, id, problem }: OpenBatch): string {
  const batch = `batch of ${count(calls.length, 'call')} to ${model}`;
  if (problem) return `A ${batch} could not be checked. ${problem}`;
  return id ? `A ${batch} is under way (${id}).` : `A ${batch} may be under way, and is being looked for.`;
}
