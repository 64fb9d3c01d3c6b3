import { EventEmitter, once } from 'node:events';

/** What one job may still spend. Calls take their worst case out of it before they are made. */
export type Allowance = {
  /** Waits until the call fits, and gives nothing where it cannot fit even with nothing else in flight. */
  hold(costOf: (outputTokens: number) => number, outputTokens: number, signal: AbortSignal): Promise<Hold | undefined>;
};

export type Hold = { usd: number; outputTokens: number; release(): void };

export const defaultJobCapUsd = 5;
/** A reply shorter than this is rarely whole, so paying for it would be waste. */
export const outputFloor = 1024;

export function createAllowance(remainingUsd: () => number): Allowance {
  const inFlight = new Set<Hold>();
  const changes = new EventEmitter().setMaxListeners(0);

  function take(usd: number, outputTokens: number): Hold {
    const hold: Hold = {
      usd,
      outputTokens,
      release() {
        inFlight.delete(hold);
        changes.emit('released');
      },
    };
    inFlight.add(hold);
    return hold;
  }

  return {
    async hold(costOf, outputTokens, signal) {
      const wanted = costOf(outputTokens);
      for (;;) {
        let room = remainingUsd();
        for (const hold of inFlight) room -= hold.usd;
        if (wanted === 0 || wanted <= room) return take(wanted, outputTokens);
        if (inFlight.size === 0) {
          const perToken = (wanted - costOf(0)) / outputTokens;
          const affordable = Math.floor((room - costOf(0)) / perToken);
          return affordable >= outputFloor ? take(costOf(affordable), affordable) : undefined;
        }
        await once(changes, 'released', { signal });
      }
    },
  };
}
