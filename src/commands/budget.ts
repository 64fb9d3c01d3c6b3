import { type CapName, capNames, capsOf, formatAmount, isCounted, setCap } from '../budget/caps.ts';
import { amendRun } from '../engine/own-run.ts';
import { leaveRequest } from '../engine/run-requests.ts';
import type { RunState } from '../engine/run-state.ts';
import { listAllIds, ownerOf } from '../engine/run-store.ts';
import { openWork, readableRun } from '../schedule/open-runs.ts';
import { spendingOf } from '../session/spending.ts';
import { runsIn } from '../session/thread.ts';
import { isUtf8Locale } from '../store/home.ts';
import { suggest } from '../text/nearest.ts';
import { UserError } from '../text/user-error.ts';
import { describeSpending } from './budget-report.ts';
import { type Command, type CommandContext, type Outcome, prefixIn, report } from './command.ts';
import { pickRun } from './pick-run.ts';
import { readUsd } from './run-options.ts';
import { offered } from './verbs.ts';

const summaries: Record<CapName, string> = {
  job: 'USD for one run or turn',
  thread: 'USD for one thread',
  month: 'USD for a month',
  pictures: 'how many in a month',
  clips: 'how many in a month',
};

export const budget: Command = {
  name: 'budget',
  aliases: ['cost', 'usage'],
  summary: 'Show what was spent, or set a cap',
  args: ['[cap]', '[amount]'],
  options: [{ name: 'run', value: 'RUN', summary: 'the job to show, in place of the latest' }],
  complete: (given) => (given.length === 0 ? offered(summaries) : []),
  run({ args: [name, amount], options }, context) {
    if (name === undefined) return show(options.run?.at(-1), context);
    const cap = capNames.find((each) => each === name);
    if (!cap) throw new UserError(`There is no cap "${name}".${suggest(name, capNames)}`);
    if (amount === undefined) throw new UserError(`Give the amount too, as in: budget ${cap} 2`);
    if (isCounted(cap) && !/^\d{1,9}$/.test(amount))
      throw new UserError(`The ${cap} cap takes a whole number, not "${amount}".`);
    return set(cap, readUsd(amount, `The ${cap} cap`), context);
  },
};

function show(typed: string | undefined, context: CommandContext): Outcome {
  const { app, chat } = context;
  const job = typed ? pickRun(typed, context) : latestJob(context);
  const ownThread = job?.header.thread ? app.threads.open(job.header.workspace, job.header.thread) : undefined;
  const spending = spendingOf(app.engine, job, ownThread ?? chat?.thread, chat?.options.budgetUsd);
  return report(describeSpending(spending, isUtf8Locale(app.env)), spending);
}

function latestJob({ app: { home, workspace }, chat }: CommandContext): RunState | undefined {
  const ids = chat ? runsIn(chat.thread).slice(-1) : listAllIds(home).slice(0, 50);
  for (const id of ids) {
    const state = readableRun(home, id);
    if (state?.header.workspace === workspace) return state;
  }
  return undefined;
}

async function set(cap: CapName, wanted: number, { app, chat }: CommandContext): Promise<Outcome> {
  const { home, settings, engine } = app;
  await setCap(settings, cap, wanted);
  const amount = capsOf(settings.read())[cap];
  if (chat && cap === 'job') delete chat.options.budgetUsd;

  const told: string[] = [];
  for (const state of openWork(home)) {
    const { id, thread, workspace } = state.header;
    const wait = [...state.waits.values()].find(({ request }) => request.kind === 'budget' && request.cap === cap);
    // A job's cap is its own, so only the jobs that the user can have meant are changed.
    const meant = chat ? thread === chat.thread.header.id : workspace === app.workspace && wait;
    if (cap === 'job' ? !meant : !wait) continue;
    const owned = ownerOf(home, id);
    const text = capsOf(settings.read(workspace))[cap].toFixed(8);
    if (owned && wait) leaveRequest(home, id, { type: 'settle', id: wait.id, answer: { type: 'answer', text } });
    else if (owned) leaveRequest(home, id, { type: 'configure', options: { budgetUsd: amount } });
    else if (cap === 'job') await amendRun(engine, id, { budgetUsd: amount });
    told.push(`It holds for run ${id} too.${owned ? '' : ` To go on: ${prefixIn({ chat })}resume ${id}`}`);
  }
  const lowered = amount < wanted ? ` This folder's own settings keep it below ${formatAmount(cap, wanted)}.` : '';
  return report([`The ${cap} cap is now ${formatAmount(cap, amount)}.${lowered}`, ...told].join('\n'), {
    [cap]: amount,
  });
}
