import type { Account, Meter, Reservation } from '../../budget/meter.ts';
import type { Call, Caller } from '../call.ts';
import type { Route } from '../directory.ts';
import { quoteFor } from '../metered-call.ts';
import type { ModelRequest } from '../protocol.ts';
import { ProviderError } from '../provider-error.ts';
import type { CallOutcome } from './batch-book.ts';
import type { BatchDesk } from './batch-desk.ts';

/** A step's place at its run's batch desk. */
export type BatchSeat = {
  desk: BatchDesk;
  /** Shows the step as waiting until the promise settles, with no slot held and its clock stopped. */
  pause<T>(reason: string, until: Promise<T>): Promise<T>;
  /** Asks the user whether to send again what may have been sent already. */
  confirm(key: string, reason: string): Promise<boolean>;
  /** What ends the step after a no. */
  declined(): Error;
};

/** Each may take a day. */
const maxTries = 3;

/** Sends a call that is not urgent through the provider's batch API. */
export function withBatches(next: Call, meter: Meter): Call {
  return async (route, request, caller) => {
    const { seat, spender } = caller;
    if (!seat) return next(route, request, caller);
    const { desk } = seat;
    for (;;) {
      const earlier = desk.callOf(spender.step);
      if (!earlier && caller.urgent !== false) return next(route, request, caller);
      if (!earlier && !desk.serves(route)) {
        caller.warn(`${route.connection.name} has no batch API, so calls to it were made at once, at the usual price`);
        return next(route, request, caller);
      }

      const unhurried = { ...request, fast: false };
      if (!earlier) desk.add(route, unhurried, await reserve(route, unhurried, caller, seat, meter), caller);
      const reason = 'Waiting for a batch, which can take up to 24 hours';
      const outcome: CallOutcome = earlier?.outcome ?? (await seat.pause(reason, desk.outcomeFor(caller, seat)));
      const tries = desk.take(spender.step);
      if (outcome.type === 'reply') return outcome.reply;
      if (outcome.type === 'declined') throw seat.declined();
      if (outcome.type === 'failure' && (outcome.fault !== 'transient' || tries >= maxTries))
        throw new ProviderError(`${outcome.message}${tries > 1 ? ` Tried in ${tries} batches.` : ''}`, outcome.fault);
    }
  };
}

/** The run's other batches count as calls in flight: one that does not fit waits for them before the user is asked. */
function reserve(
  route: Route,
  request: ModelRequest,
  caller: Caller,
  seat: BatchSeat,
  meter: Meter,
): Promise<Reservation> {
  const { desk } = seat;
  const account: Account = {
    ...caller,
    awaitBudget: (shortfall) =>
      desk.holdsMoney()
        ? seat.pause('Waiting for a batch to end and leave room in the budget', desk.nextEnd(caller.signal))
        : caller.awaitBudget(shortfall),
  };
  const quote = {
    ...quoteFor(route, request, true),
    model: route.model.name,
    detached: 'batch',
    get fixed() {
      return desk.holdsMoney();
    },
  };
  return meter.reserve(quote, account);
}
