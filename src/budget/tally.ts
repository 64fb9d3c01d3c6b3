import { type Billing, type LedgerEntry, type Lever, levers, type Reserved, type Spender } from './entries.ts';
import { promptTokens } from './prices.ts';

/** In billionths of a dollar, or of a piece, so that sums are exact. */
export type Sum = {
  spent: number;
  /** What calls that broke off may have cost beyond their estimates. */
  doubt: number;
  held: number;
  /** How many of the reservations belong to calls that will end soon. */
  inFlight: number;
};

/** A fold over one month of the ledger. It is plain JSON, so that it can be stored and taken up from there. */
export type Tally = {
  sums: Record<string, Sum>;
  open: Record<string, Reserved>;
  days: Record<string, number>;
  billings: Partial<Record<Billing, { calls: number; tokens: number; usd: number }>>;
  saved: Partial<Record<Lever, number>>;
};

export const unit = 1e9;
export const toUnits = (usd: number): number => Math.round(usd * unit);

export const emptyTally = (): Tally => ({ sums: {}, open: {}, days: {}, billings: {}, saved: {} });
export const emptySum = (): Sum => ({ spent: 0, doubt: 0, held: 0, inFlight: 0 });

export const jobKey = ({ run }: Pick<Spender, 'run'>): string => `job ${run}`;
/** A gateway for other programs is a job whose id starts so. */
export const gatewayJob = 'gateway-';
export const threadKey = (thread: string): string => `thread ${thread}`;

export function applyEntry(tally: Tally, entry: LedgerEntry): void {
  if (entry.type === 'ledger') return;
  if (entry.type === 'reserved') {
    tally.open[entry.id] = entry;
    hold(tally, entry, 1);
    return;
  }
  // Two processes may each settle a dead one's reservation. The first stands.
  const reserved = tally.open[entry.id];
  if (!reserved) return;
  delete tally.open[entry.id];
  hold(tally, reserved, -1);
  if (entry.type === 'released') return;

  const { usd, atMostUsd = usd, usage, billing, saved } = entry;
  for (const sum of moneySums(tally, reserved)) {
    sum.spent += toUnits(usd);
    sum.doubt += toUnits(Math.max(0, atMostUsd - usd));
  }
  if (reserved.counts) sumOf(tally, reserved.counts).spent += unit;
  const day = new Date(reserved.at).toISOString().slice(0, 10);
  tally.days[day] = (tally.days[day] ?? 0) + usd;
  const { calls = 0, tokens = 0, usd: before = 0 } = tally.billings[billing] ?? {};
  tally.billings[billing] = {
    calls: calls + 1,
    tokens: tokens + promptTokens(usage) + usage.output,
    usd: before + usd,
  };
  for (const lever of levers) if (saved?.[lever]) tally.saved[lever] = (tally.saved[lever] ?? 0) + saved[lever];
}

function hold(tally: Tally, reserved: Reserved, sign: 1 | -1): void {
  const add = (sum: Sum, amount: number) => {
    sum.held += sign * amount;
    if (reserved.owner && amount > 0) sum.inFlight += sign;
  };
  for (const sum of moneySums(tally, reserved)) add(sum, toUnits(reserved.usd));
  if (reserved.counts) add(sumOf(tally, reserved.counts), unit);
}

function moneySums(tally: Tally, spender: Spender): Sum[] {
  return ['month', jobKey(spender), ...(spender.thread ? [threadKey(spender.thread)] : [])].map((key) =>
    sumOf(tally, key),
  );
}

function sumOf({ sums }: Tally, key: string): Sum {
  sums[key] ??= emptySum();
  return sums[key];
}
