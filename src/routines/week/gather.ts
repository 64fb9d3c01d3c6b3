import { loadRun } from '../../engine/follow-run.ts';
import { type Receipt, receiptOf } from '../../engine/receipt.ts';
import { listRunIds } from '../../engine/run-store.ts';
import type { StepContext, StepResult } from '../../engine/step-kind.ts';
import { openCheckout } from '../../repo/checkout.ts';
import { contains } from '../../repo/paths.ts';
import type { Home } from '../../store/home.ts';
import { createdAt } from '../../store/ids.ts';
import { count } from '../../text/amounts.ts';
import { UserError } from '../../text/user-error.ts';
import { readPeriod } from '../period.ts';
import { authorsIn } from './authors-in.ts';
import { readHistory } from './commits.ts';
import { periodIn } from './period-in.ts';
import { reasonsIn, reportOn } from './report.ts';

export async function gatherWeek(
  given: { period: string; author: string; job: string },
  { actor, run }: StepContext,
  home: Home,
): Promise<StepResult> {
  const period = readPeriod(given.period || periodIn(given.job) || '7 days', new Date());
  const named = given.author.trim() ? undefined : await authorsIn(given.job, openCheckout(actor));
  const history = await readHistory(actor, period, named ?? (given.author.trim() || 'me'));
  // The runs are the user's, and no part of what a colleague did.
  const hasRuns = named?.some((each) => each === 'me' || each === 'all') ?? true;
  const runs: Receipt[] = [];
  let unreadable = 0;
  for (const id of hasRuns ? listRunIds(home) : []) {
    const at = createdAt(id) ?? 0;
    if (at < period.from.getTime() || at >= period.until.getTime()) continue;
    await new Promise(setImmediate);
    try {
      const state = loadRun(home, id);
      // Earlier write-ups are not the week's work.
      if (!state || state.header.workflow.name === run.header.workflow.name) continue;
      if (!history || contains(history.root, state.header.workspace)) runs.push(receiptOf(state));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      unreadable++;
    }
  }
  const commits = history?.commits ?? [];
  return {
    status: 'done',
    output: reportOn({ period, history, runs, unreadable }),
    note: `${count(commits.length, 'commit')}, ${count(runs.length, 'run')}`,
    caveat: history?.isCut ? 'this clone is shallow, so commits of the period may be missing' : undefined,
    data: {
      found: commits.length + runs.length,
      commits: commits.length,
      runs: runs.length,
      reasons: reasonsIn(commits),
    },
  };
}
