import { EventEmitter, once } from 'node:events';
import type { Caller } from '../call.ts';

export type Lead<Result> = {
  /** To make the call with. A wait for budget or for a batch may last for days, so it ends the lead. */
  caller: Caller;
  /** Only the first `end` counts. */
  end(result?: Result): void;
};

/** Lets one call go first for a key. Those that follow learn only that its lead has ended, never of its faults. */
export function createLeaders<Result = never>() {
  const leading = new Set<string>();
  const ended = new EventEmitter().setMaxListeners(0);
  return {
    has: (key: string): boolean => leading.has(key),

    async follow(key: string, signal: AbortSignal): Promise<Result | undefined> {
      const [result] = await once(ended, key, { signal }).catch(() => Promise.reject(signal.reason));
      return result;
    },

    lead(key: string, caller: Caller): Lead<Result> {
      leading.add(key);
      let over = false;
      function end(result?: Result): void {
        if (over) return;
        over = true;
        leading.delete(key);
        ended.emit(key, result);
      }
      const awaitBudget: Caller['awaitBudget'] = (shortfall) => {
        end();
        return caller.awaitBudget(shortfall);
      };
      const { seat: own } = caller;
      const seat: Caller['seat'] = own && {
        ...own,
        pause(reason, until) {
          end();
          return own.pause(reason, until);
        },
      };
      return { caller: { ...caller, awaitBudget, seat }, end };
    },
  };
}
