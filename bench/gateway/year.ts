import type { App } from '../../src/app/app.ts';
import { openLedger } from '../../src/budget/ledger.ts';

export const callsPerDay = 1000;
export const oldThread = 'old';
const dayMs = 86_400_000;
const callsPerJob = 10;
const callsPerThread = 100;

export const yearAgo = (): number => Date.now() - 365 * dayMs;

/** Fills a home's ledger as use would: a day at a time, each read back, so that its checkpoints lag as real ones do. */
export function spendAYear({ home }: App): void {
  const ledger = openLedger(home);
  const model = 'anthropic/claude-sonnet-5-6';
  const usage = { input: 40, output: 300, cacheRead: 9000, cacheWrite: 700 };
  const start = yearAgo();
  for (let call = 0; call < 365 * callsPerDay; call++) {
    const at = start + Math.floor((call / callsPerDay) * dayMs);
    const [id, run] = [call, Math.floor(call / callsPerJob)].map((n) => String(n).padStart(13, '0'));
    const thread = call % callsPerDay < callsPerJob ? oldThread : `thread${Math.floor(call / callsPerThread)}`;
    const book = ledger.book(at);
    book.append({ type: 'reserved', id, at, model, usd: 0.2, run, step: 'reply', thread });
    book.append({ type: 'settled', id, at, model, billing: 'key', usd: 0.006, usage, saved: { prefix: 0.016 } });
    if (call % callsPerJob === 0) book.read();
  }
}
