import { type CapName, capNames, capsOf } from '../budget/caps.ts';
import type { Charge, Lever } from '../budget/entries.ts';
import { monthOf, sumOver } from '../budget/ledger.ts';
import { gatewayJob, jobKey, type Tally, threadKey, unit } from '../budget/tally.ts';
import type { Engine } from '../engine/live-run.ts';
import type { RunState } from '../engine/run-state.ts';
import { readRunJournal } from '../engine/run-store.ts';
import type { Thread } from './thread.ts';

/** `held` is set aside for calls in flight, and for those that broke off and may have cost more than was counted. */
export type CapStanding = { cap: number; spent: number; held: number };
export type Share = { name: string; calls: number; usd: number };

export type Spending = Record<CapName, CapStanding> & {
  run?: {
    id: string;
    workflow: string;
    byStep: Share[];
    byAgent: Share[];
    byModel: Share[];
    saved: Partial<Record<Lever, number>>;
  };
  period: string;
  /** The part of the month's spend that other programs made through `weft gateway`. */
  gatewayUsd: number;
} & Pick<Tally, 'days' | 'billings' | 'saved'>;

/** Where a job, its thread and the month stand against their caps, and what the money went on. */
export function spendingOf(
  { ledger, settings, home }: Engine,
  job: RunState | undefined,
  thread: Thread | undefined,
  jobCapUsd?: number,
): Spending {
  const now = Date.now();
  const tallies = ledger.tallies(Math.min(now, job?.header.at ?? now, thread?.header.at ?? now));
  const { days, billings, saved, sums } = tallies.at(-1) as Tally;
  const caps = capsOf(settings.read(), thread?.header.id);
  caps.job = job?.options.budgetUsd ?? jobCapUsd ?? caps.job;
  const standingOf = (name: CapName): CapStanding => {
    const overAllMonths = { job: jobKey({ run: job?.header.id ?? '' }), thread: threadKey(thread?.header.id ?? '') }[
      name as string
    ];
    const { spent, held, doubt } = sumOver(overAllMonths ? tallies : tallies.slice(-1), overAllMonths ?? name);
    return { cap: caps[name], spent: spent / unit, held: (held + doubt) / unit };
  };
  const standings = Object.fromEntries(capNames.map((name) => [name, standingOf(name)])) as Record<
    CapName,
    CapStanding
  >;

  const events = job ? (readRunJournal(home, job.header.id)?.events ?? []) : [];
  const charges = events.flatMap((event) =>
    event.type === 'step.charged' ? { ...event.charge, step: event.path.split('/')[0] ?? '' } : [],
  );
  const run = job && {
    id: job.header.id,
    workflow: job.header.workflow.name,
    byStep: sharesOf(charges, ({ step }) => step),
    byAgent: sharesOf(charges, ({ agent }) => agent ?? 'general'),
    byModel: sharesOf(charges, ({ model }) => model),
    saved: savingsOf(charges),
  };
  const gateways = Object.entries(sums).filter(([key]) => key.startsWith(jobKey({ run: gatewayJob })));
  const gatewayUsd = gateways.reduce((sum, [, { spent }]) => sum + spent, 0) / unit;
  return { ...standings, gatewayUsd, run, period: monthOf(now), days, billings, saved };
}

function sharesOf<T extends Charge>(charges: T[], nameOf: (charge: T) => string): Share[] {
  const shares = new Map<string, Share>();
  for (const charge of charges) {
    const name = nameOf(charge);
    const { calls = 0, usd = 0 } = shares.get(name) ?? {};
    shares.set(name, { name, calls: calls + 1, usd: usd + charge.usd });
  }
  return [...shares.values()].sort((one, other) => other.usd - one.usd);
}

function savingsOf(charges: Charge[]): Partial<Record<Lever, number>> {
  const total: Record<string, number> = {};
  for (const { saved = {} } of charges)
    for (const [lever, usd] of Object.entries(saved)) total[lever] = (total[lever] ?? 0) + usd;
  return total;
}
