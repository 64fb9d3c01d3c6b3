import { EventEmitter } from 'node:events';
import { nextChange } from '../store/next-change.ts';
import type { PauseFile, Posted } from './pause-file.ts';
import { backOffMs, longestRetryAfterMs, type Patience } from './retries.ts';

/** One rate limit, however many calls ran into it, and the way back from it. */
export type Pause = Posted & {
  delayMs: number;
  /** How many have come in a row with no call accepted between them. */
  streak: number;
  /** The provider is at work on nothing of ours either, so waiting may never help. */
  hopeless: boolean;
  sent: number;
  accepted: number;
};

export type Flight = { accept(): void; end(): void };

export type Pace = ReturnType<typeof createPace>;

/** After this long, calls are no longer let through by turns. */
const recoveryMs = 60_000;

/** When calls may go to one provider. */
export function createPace(file: PauseFile, patience: Patience) {
  const changes = new EventEmitter().setMaxListeners(0);
  const flights = new Set<{ after?: Pause; accepted: boolean }>();
  let pause: Pause | undefined;
  let progressed = false;

  function begin(reason: string, delayFor: (streak: number) => number): Pause {
    const streak = progressed || !pause ? 1 : pause.streak + 1;
    const busy = [...flights].some(({ accepted, after }) => accepted || after !== pause);
    const delayMs = Math.ceil(delayFor(streak));
    const hopeless = !progressed && !busy;
    pause = { until: Date.now() + delayMs, reason, delayMs, streak, hopeless, sent: 0, accepted: 0 };
    progressed = false;
    changes.emit('change');
    return pause;
  }

  function current(): Pause | undefined {
    const posted = file.news();
    const now = Date.now();
    if (pause && now > pause.until + recoveryMs) pause = undefined;
    if (posted && posted.until > Math.max(now, pause?.until ?? 0) && posted.until <= now + longestRetryAfterMs) {
      if (pause && pause.until > now) pause.until = posted.until;
      else begin(posted.reason, () => posted.until - now);
    }
    return pause;
  }

  return {
    current,

    /** A call that set out `after` one pause was refused. Those that were already on their way add no new pause. */
    refused(after: Pause | undefined, reason: string, retryAfterMs?: number): void {
      const known = current();
      if (!known || known === after) {
        file.post(begin(reason, (streak) => retryAfterMs ?? backOffMs(patience, Math.min(streak, patience.attempts))));
      } else if (retryAfterMs && Date.now() + retryAfterMs > known.until) {
        known.until = Date.now() + retryAfterMs;
        file.post(known);
      }
    },

    /**
     * Takes a turn to send, or else waits for news and gives false. One call goes first, and each that is accepted lets
     * two more go. So that one which hangs cannot hold up the rest, time lets them go too.
     */
    async takeTurn(after: Pause, signal: AbortSignal): Promise<boolean> {
      const ahead = Math.max(0, after.sent - 2 * after.accepted);
      const waitMs = after.until + ahead * patience.firstDelayMs * 4 - Date.now();
      if (waitMs > 0) await nextChange(changes, waitMs, signal);
      else after.sent++;
      return waitMs <= 0;
    },

    fly(after: Pause | undefined): Flight {
      const flight = { after, accepted: false };
      flights.add(flight);
      return {
        accept() {
          if (flight.accepted) return;
          flight.accepted = true;
          progressed = true;
          if (after) after.accepted++;
          changes.emit('change');
        },
        end() {
          flights.delete(flight);
          progressed ||= flight.accepted;
        },
      };
    },
  };
}
