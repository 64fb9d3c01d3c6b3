import { formatAmount } from '../budget/caps.ts';
import { UserError } from '../text/user-error.ts';
import { type Answer, amountOf, fits, type WaitRequest } from '../tools/wait.ts';
import type { RunEventBody } from './events.ts';
import { progressOf, type RunState, type StepState, type Wait } from './run-state.ts';

export type Waits = {
  /** Opens a wait, or takes up the one with this key from before a resume. */
  open(step: StepState, key: string, request: WaitRequest): Wait;
  answerTo(wait: Wait, signal: AbortSignal): Promise<Answer>;
  settle(id: string, answer: Answer): void;
};

const longestTimerMs = 2 ** 31 - 1;

export function createWaits(state: RunState, emit: (event: RunEventBody) => void): Waits {
  const listeners = new Map<string, (answer: Answer) => void>();

  function settleOne(id: string, answer: Answer): void {
    emit({ type: 'wait.settled', id, answer });
    listeners.get(id)?.(answer);
  }

  return {
    open(step, key, request) {
      const { waits } = progressOf(step);
      const earlier = waits.get(key);
      if (earlier?.answer) return earlier;
      emit({ type: 'wait.opened', path: step.path, id: earlier?.id ?? `w${state.waitsOpened + 1}`, key, request });
      return waits.get(key) as Wait;
    },

    answerTo: ({ id, answer, request }, signal) =>
      new Promise((resolve, reject) => {
        if (answer) return resolve(answer);
        if (signal.aborted) return reject(signal.reason);
        const timer =
          request.kind === 'limit'
            ? setTimeout(() => settleOne(id, { type: 'approve' }), Math.min(request.until - Date.now(), longestTimerMs))
            : undefined;
        const abort = () => {
          clearTimeout(timer);
          reject(signal.reason);
        };
        signal.addEventListener('abort', abort, { once: true });
        listeners.set(id, (given) => {
          listeners.delete(id);
          clearTimeout(timer);
          signal.removeEventListener('abort', abort);
          resolve(given);
        });
      }),

    settle(id, answer) {
      const request = state.waits.get(id)?.request;
      if (!request || !fits(request, answer)) return;
      if (request.kind === 'budget' && request.cap === 'job' && answer.type !== 'reject')
        emit({ type: 'run.configured', options: { budgetUsd: amountOf(request, answer) } });
      const toAuto = answer.type === 'approve' && answer.auto && state.options.permissions === 'ask';
      if (toAuto) emit({ type: 'run.configured', options: { permissions: 'auto' } });
      settleOne(id, answer);
      // One decision serves every step that waits for the same thing.
      for (const other of [...state.waits.values()]) {
        const granted =
          other.request.kind === 'approval' &&
          ((toAuto && other.request.auto?.covers) ||
            (other.request.grant && state.grants.has(other.request.grant.rule)));
        if (granted) settleOne(other.id, { type: 'approve' });
        else if (request.kind === 'budget' && other.request.kind === 'budget' && other.request.cap === request.cap)
          settleOne(
            other.id,
            answer.type === 'approve' ? { type: 'answer', text: String(request.suggestedUsd) } : answer,
          );
      }
    },
  };
}

/** The wait that an answer is meant for: the one named, or else the oldest that it fits. */
export function chooseWait(state: RunState, answer: Answer, id?: string): Wait {
  const run = state.header.id;
  const open = [...state.waits.values()];
  const candidates = id ? open.filter((wait) => wait.id === id) : open;
  const [oldest] = candidates;
  if (!oldest)
    throw new UserError(
      id && open.length > 0
        ? `Run ${run} has no wait "${id}". It has: ${open.map((wait) => wait.id).join(', ')}.`
        : `Run ${run} is ${state.status}, and waits for nothing.`,
    );
  const wait = candidates.find(({ request }) => fits(request, answer));
  if (wait) return wait;
  throw new UserError(
    `Run ${run} waits for something else: ${oldest.request.reason}\n${howToSettle(run, oldest.request)}`,
  );
}

export function howToSettle(run: string, request: WaitRequest): string {
  if (request.kind === 'approval' && request.draft)
    return `weft approve ${run} sends it, weft reject ${run} discards it, and weft answer ${run} TEXT changes it (say how, or give a "To:", "Subject:" or "Body:" line)`;
  if (request.kind === 'question' && request.draft)
    return `weft answer ${run} ${[...(request.choices ?? []), 'TEXT'].join('|')}, or weft reject ${run}`;
  if (request.kind === 'question') return `weft answer ${run} TEXT`;
  if (request.kind === 'limit') return `weft resume ${run}, once it ${request.outage ? 'is back' : 'has reset'}`;
  if (request.kind === 'budget')
    return `weft approve ${run} (raises it to ${formatAmount(request.cap, request.suggestedUsd)}), or weft answer ${run} AMOUNT`;
  const auto =
    request.kind === 'approval' && request.auto ? ` (add --auto to allow ${request.auto.label} for this run)` : '';
  return `weft approve ${run}${auto}, or weft reject ${run}`;
}
