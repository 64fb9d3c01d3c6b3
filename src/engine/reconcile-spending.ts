import { sumOver } from '../budget/ledger.ts';
import { jobKey, unit } from '../budget/tally.ts';
import { formatUsd } from '../text/amounts.ts';
import type { LiveRun } from './live-run.ts';

/** Brings the receipt of a run that is taken up into line with the ledger, which knows of the calls that a crash cut off. */
export function reconcileSpending({ engine: { ledger }, state, emit }: LiveRun): void {
  const { id, at } = state.header;
  ledger.settleDead(at);
  const { spent, doubt } = sumOver(ledger.tallies(at), jobKey({ run: id }));
  const [usd, doubtUsd] = [Math.max(0, spent / unit - state.costUsd), Math.max(0, doubt / unit - state.doubtUsd)];
  if (usd + doubtUsd < 1e-6) return;
  emit({ type: 'run.reconciled', usd, doubtUsd });
  emit({
    type: 'run.remarked',
    text: `${formatUsd(usd + doubtUsd)} is counted for calls that a crash cut off; they may have cost less`,
  });
}
