import { EventEmitter } from 'node:events';
import type { LayeredSettings } from '../store/folder-settings.ts';
import { newId } from '../store/ids.ts';
import { nextChange } from '../store/next-change.ts';
import { markOf } from '../store/process-mark.ts';
import { type CapName, capPhrase, capsOf, formatAmount, warnAt } from './caps.ts';
import type { Charge, Counted, Reserved, Spender } from './entries.ts';
import { type Ledger, sumOver } from './ledger.ts';
import { jobKey, type Sum, threadKey, toUnits, unit } from './tally.ts';

/** A cap that a call does not fit under, with nothing else in flight. */
export type Shortfall = { cap: CapName; limit: number; used: number; needed: number };

/** Who spends, under what cap, and who is to be asked and told. */
export type Account = {
  spender: Spender;
  /** When its job or its thread began, whichever was first. */
  since: number;
  /** The folder whose settings may lower its caps; the current one where it is left out. */
  workspace?: string;
  signal: AbortSignal;
  jobCapUsd(): number;
  /** What its warnings call that cap, where the usual words do not fit. */
  jobCapPhrase?: string;
  /** Returns once there may be room. It throws where there will be none. */
  awaitBudget(shortfall: Shortfall): Promise<void>;
  charged(charge: Charge): void;
  warn(text: string): void;
};

export type Quote = {
  model: string;
  /** The most that the call can cost with that output limit. */
  costOf(outputTokens: number): number;
  outputTokens: number;
  /** The output limit is not Weft's to lower. */
  fixed?: boolean;
  /** It may outlive this process. The word names the kind of work, such as `batch`, that will settle it. */
  detached?: string;
  counts?: Counted;
};

/** Plain JSON, so that a later process can settle it. */
export type Reservation = Pick<Reserved, 'id' | 'at' | 'model' | 'usd'> & { outputTokens: number };

/** The one way to spend: reserve the worst case under every cap, make the call, then settle. */
export type Meter = {
  ledger: Ledger;
  reserve(quote: Quote, account: Account): Promise<Reservation>;
  settle(reservation: Reservation, charge: Charge, account: Account): void;
  /** For a call that was never made. */
  release(reservation: Reservation): void;
};

/** A reply shorter than this is rarely whole, so paying for it would be waste. */
export const outputFloor = 1024;
/** How soon a call that waits hears of another process's calls ending. */
const pollMs = 40;

type Standing = Sum & { cap: CapName; limit: number; room: number };

export function createMeter(ledger: Ledger, settings: Pick<LayeredSettings, 'read'>): Meter {
  const changes = new EventEmitter().setMaxListeners(0);
  const owner = markOf();

  function limitsOf(account: Account): Record<CapName, number> {
    return { ...capsOf(settings.read(account.workspace), account.spender.thread), job: account.jobCapUsd() };
  }

  function standings(
    { spender, since }: Account,
    limits: Record<CapName, number>,
    counts?: Counted,
    upTo?: string,
  ): Standing[] {
    const tallies = ledger.tallies(since, upTo);
    const thisMonth = tallies.slice(-1);
    const sums: [CapName, Sum][] = [['job', sumOver(tallies, jobKey(spender))]];
    if (spender.thread) sums.push(['thread', sumOver(tallies, threadKey(spender.thread))]);
    sums.push(['month', sumOver(thisMonth, 'month')]);
    if (counts) sums.push([counts, sumOver(thisMonth, counts)]);
    return sums.map(([cap, sum]) => ({
      ...sum,
      cap,
      limit: limits[cap],
      room: toUnits(limits[cap]) - sum.spent - sum.doubt - sum.held,
    }));
  }

  async function reserve(quote: Quote, account: Account): Promise<Reservation> {
    const { model, counts } = quote;
    const inFull = quote.costOf(quote.outputTokens);
    const costOf = (outputTokens: number) =>
      outputTokens === quote.outputTokens ? inFull : quote.costOf(outputTokens);
    const needOf = ({ cap }: Standing, outputTokens: number) => (cap === counts ? unit : toUnits(costOf(outputTokens)));
    const fits = (standing: Standing, outputTokens: number) =>
      needOf(standing, outputTokens) <= Math.max(0, standing.room);

    for (;;) {
      account.signal.throwIfAborted();
      const limits = limitsOf(account);
      const short = standings(account, limits, counts).filter((standing) => !fits(standing, quote.outputTokens));
      if (short.some(({ inFlight }) => inFlight > 0)) {
        if (!ledger.settleDead(account.since)) await nextChange(changes, pollMs, account.signal);
        continue;
      }
      const floor = quote.fixed ? quote.outputTokens : Math.min(outputFloor, quote.outputTokens);
      const blocking = short.find((standing) => !fits(standing, floor));
      if (blocking) {
        const { cap, limit, room } = blocking;
        await account.awaitBudget({
          cap,
          limit,
          used: limit - room / unit,
          needed: needOf(blocking, quote.outputTokens) / unit,
        });
        continue;
      }

      const outputTokens = largest(floor, quote.outputTokens, (tokens) =>
        short.every((standing) => fits(standing, tokens)),
      );
      const reservation = { id: newId(), at: Date.now(), model, usd: costOf(outputTokens), outputTokens };
      const { id, at, usd } = reservation;
      ledger.book(at).append({
        type: 'reserved',
        id,
        at,
        model,
        usd,
        counts,
        ...(quote.detached ? { detached: quote.detached } : { owner }),
        ...account.spender,
      });
      // Another process may have taken the same room. Whoever is first in the file has it.
      if (
        standings(account, limits, counts, id).every(
          (standing) => standing.room >= 0 || needOf(standing, outputTokens) === 0,
        )
      )
        return reservation;
      release(reservation);
    }
  }

  function release({ id, at }: Reservation): void {
    ledger.book(at).append({ type: 'released', id });
    changes.emit('change');
  }

  function settle({ id, at }: Reservation, charge: Charge, account: Account): void {
    const book = ledger.book(at);
    const counts = book.read().open[id]?.counts;
    book.append({ type: 'settled', id, at: Date.now(), ...charge });
    changes.emit('change');
    account.charged(charge);
    const added = toUnits(charge.atMostUsd ?? charge.usd);
    if (added === 0 && !counts) return;
    for (const { cap, limit, spent, doubt } of standings(account, limitsOf(account), counts)) {
      const [used, mark] = [spent + doubt, toUnits(limit * warnAt)];
      if (used < mark || used - (cap === counts ? unit : added) >= mark) continue;
      account.warn(
        `${Math.floor((used / unit / limit) * 100)}% of ${capPhrase(cap, account.jobCapPhrase)} of ${formatAmount(cap, limit)} is used`,
      );
    }
  }

  return { ledger, reserve, settle, release };
}

/** The largest number from `low` to `high` that passes, given that `low` does. */
function largest(low: number, high: number, passes: (value: number) => boolean): number {
  if (low >= high || passes(high)) return high;
  const middle = Math.ceil((low + high) / 2);
  return passes(middle) ? largest(middle, high, passes) : largest(low, middle - 1, passes);
}
