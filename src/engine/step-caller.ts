import { capPhrase, capsOf, formatAmount, isCounted, raiseCap } from '../budget/caps.ts';
import type { Shortfall } from '../budget/meter.ts';
import type { Caller } from '../gateway/call.ts';
import { createdAt } from '../store/ids.ts';
import { formatUsd } from '../text/amounts.ts';
import type { Actor } from '../tools/act.ts';
import { amountOf, type BudgetRequest, Declined } from '../tools/wait.ts';
import type { RunHeader } from './events.ts';
import type { LiveRun } from './live-run.ts';

const spendingSince = ({ at, thread }: RunHeader): number => Math.min(at, (thread && createdAt(thread)) || at);

/** Joins one step to the meter: its calls are charged to its run, and a cap that is reached becomes a wait. */
export function createCaller(run: LiveRun, path: string, { wait, signal }: Pick<Actor, 'wait' | 'signal'>): Caller {
  const { emit, state, engine } = run;
  const { id, thread } = state.header;
  let asked = 0;
  return {
    spender: { run: id, step: path, thread },
    since: spendingSince(state.header),
    workspace: state.header.workspace,
    signal,
    jobCapUsd: () => state.options.budgetUsd,
    async awaitBudget(shortfall) {
      const request = requestFor(shortfall);
      const { cap, limit } = shortfall;
      // The same key after a resume finds an answer that was given while the run had no owner.
      const answer = await wait(`budget ${cap} ${limit} ${asked++}`, request);
      if (answer.type === 'reject') throw new Declined('You kept the budget as it is.');
      // The cap may have been raised further while this waited.
      const amount = amountOf(request, answer);
      if (cap !== 'job' && amount > capsOf(engine.settings.read(state.header.workspace), thread)[cap])
        await raiseCap(engine.settings, cap, amount, thread);
    },
    charged: (charge) => emit({ type: 'step.charged', path, charge }),
    warn: (text) => emit({ type: 'run.remarked', text }),
    text: (delta) => run.show({ type: 'step.text', path, delta }),
    retrying: (retry) => emit({ type: 'step.retrying', path, retry }),
  };
}

function requestFor({ cap, limit, used, needed }: Shortfall): BudgetRequest {
  const standing = `${formatAmount(cap, used)} of ${capPhrase(cap)} of ${formatAmount(cap, limit)} is used`;
  const reason = isCounted(cap) ? `${standing}.` : `The next call could cost ${formatUsd(needed)}, and ${standing}.`;
  const suggested = Math.max(limit * (cap === 'job' || cap === 'thread' ? 2 : 1.25), used + needed * 2);
  return {
    kind: 'budget',
    cap,
    reason,
    suggestedUsd: isCounted(cap) ? Math.ceil(suggested) : Math.ceil(suggested * 100) / 100,
  };
}
