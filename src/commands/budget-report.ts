import { type CapName, capNames, isCounted, warnAt } from '../budget/caps.ts';
import { type Billing, type Lever, levers } from '../budget/entries.ts';
import type { Share, Spending } from '../session/spending.ts';
import { count, formatUsd } from '../text/amounts.ts';
import { table } from './command.ts';

const barCells = 16;
const maxShares = 6;

const capLabels: Record<CapName, string> = {
  job: 'Job',
  thread: 'Thread',
  month: 'Month',
  pictures: 'Pictures',
  clips: 'Clips',
};
const billingLabels: Record<Billing, string> = { key: 'On a key', plan: 'On a plan', local: 'Local, free' };
const leverLabels: Record<Lever, string> = {
  prefix: 'Prefix cache',
  exact: 'Exact cache',
  similar: 'Similar cache',
  routing: 'Routing',
  batch: 'Batches',
};

/** It fits 60 columns. */
export function describeSpending(spending: Spending, unicode: boolean): string {
  const [full, empty] = unicode ? ['█', '░'] : ['#', '.'];
  const filled = (part: number, whole: number) =>
    part > 0 ? Math.max(1, Math.min(barCells, Math.round((part / whole) * barCells))) : 0;
  const { run, days, billings, period } = spending;

  const caps = capNames.map((name) => {
    const { cap, spent, held } = spending[name];
    const used = spent + held;
    const amounts = isCounted(name) ? `${spent} of ${cap}` : `${formatUsd(spent)} of ${formatUsd(cap)}`;
    const remark = [
      held > 0 && `${isCounted(name) ? held : formatUsd(held)} held`,
      cap > 0 && used >= cap * warnAt && `${Math.floor((used / cap) * 100)}%!`,
    ];
    return [
      capLabels[name],
      full.repeat(filled(used, cap)).padEnd(barCells, empty),
      amounts,
      remark.filter(Boolean).join(' '),
    ];
  });
  const busiest = Math.max(...Object.values(days));
  const paidDays = Object.entries(days)
    .filter(([, usd]) => usd > 0)
    .sort();

  return [
    table(caps),
    section(
      `Job: ${run?.workflow} (${run?.id})`,
      run
        ? [...shareRows('Step', run.byStep), ...shareRows('Agent', run.byAgent), ...shareRows('Model', run.byModel)]
        : [],
    ),
    section(
      `Month: ${period}, in UTC`,
      Object.entries(billingLabels).flatMap(([billing, label]) => {
        const sum = billings[billing as Billing];
        return sum
          ? [
              [
                label,
                count(sum.calls, 'call'),
                `${sum.tokens.toLocaleString('en')} tokens`,
                sum.usd > 0 ? formatUsd(sum.usd) : '',
              ],
            ]
          : [];
      }),
    ),
    spending.gatewayUsd > 0 && `Through the gateway: ${formatUsd(spending.gatewayUsd)} this month`,
    section(
      'By day',
      paidDays.map(([day, usd]) => [day.slice(5), full.repeat(filled(usd, busiest)), formatUsd(usd)]),
    ),
    section(
      'Saved',
      levers.flatMap((lever) => {
        const [month, job] = [spending.saved[lever], run?.saved[lever]];
        return month
          ? [[leverLabels[lever], `${signed(month)} this month`, job ? `${signed(job)} in this job` : '']]
          : [];
      }),
    ),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** Writing to a cache that is never read costs more than it saves. */
const signed = (usd: number) => (usd < 0 ? `-${formatUsd(-usd)}` : formatUsd(usd));

function section(heading: string, rows: string[][]): string {
  return rows.length > 0 ? `${heading}\n${table(rows).replace(/^/gm, '  ')}` : '';
}

function shareRows(label: string, shares: Share[]): string[][] {
  const rest = shares.slice(maxShares);
  const others = {
    name: `${rest.length} more`,
    calls: rest.reduce((sum, { calls }) => sum + calls, 0),
    usd: rest.reduce((sum, { usd }) => sum + usd, 0),
  };
  return [...shares.slice(0, maxShares), ...(rest.length > 0 ? [others] : [])].map(({ name, calls, usd }, index) => [
    index === 0 ? label : '',
    name,
    count(calls, 'call'),
    formatUsd(usd),
  ]);
}
