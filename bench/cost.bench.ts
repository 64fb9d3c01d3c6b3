import { chat } from './cost/chat.ts';
import { fanOut } from './cost/fan-out.ts';
import { fixBug } from './cost/fix-bug.ts';
import { helpDesk, repeated } from './cost/repeated.ts';
import { type Levers, replay } from './cost/replay.ts';

const jobs = [chat, fixBug, fanOut, repeated, helpDesk];
const byDefault: Levers = { prefix: 'weft', exact: true, routing: true };
const setUps: [string, Levers][] = [
  ['A: large, no caching', {}],
  ["B: large, peers' prefix", { prefix: 'peers' }],
  ['Prefix cache alone', { prefix: 'weft' }],
  ['Exact cache alone', { exact: true }],
  ['Similar cache alone', { similar: true }],
  ['Routing alone', { routing: true }],
  ['Batches alone', { batch: true }],
  ['Those on by default', byDefault],
  ['All together', { ...byDefault, similar: true, batch: true }],
];

const sum = (amounts: number[]) => amounts.reduce((total, usd) => total + usd, 0);
const percent = (share: number) => `${(Math.round(share * 1000) / 10).toFixed(1)}%`;
const print = (label: string, cells: string[]) =>
  console.log(`  ${label.padEnd(24)}${cells.map((cell) => cell.padStart(10)).join('')}`);

console.log(`  This is a simulation. It does not measure the quality of answers: every model gives the same replies,
  which a model wrote for this benchmark. A fake server bills them at Anthropic's prices, at four bytes a token.
  Requests in a batch always find its prefix cache, and embeddings agree wherever the similar cache's words do.
`);
print('USD', [...jobs.map(({ name }) => name), 'Total']);
const bills: number[][] = [];
for (const [label, levers] of setUps) {
  const bill: number[] = [];
  for (const job of jobs) bill.push(await replay(job, levers));
  bills.push([...bill, sum(bill)]);
  print(
    label,
    [...bill, sum(bill)].map((usd) => usd.toFixed(4)),
  );
}

for (const [baseline, name, aim] of [
  [bills[0], 'A', 0.85],
  [bills[1], 'B', 0.5],
] as const) {
  const savings = bills.map((bill) => bill.map((usd, job) => 1 - usd / baseline[job]));
  console.log(`\n  Saved against ${name}`);
  for (const [index, [label]] of setUps.entries()) if (index > 1) print(label, savings[index].map(percent));
  const reached = savings[setUps.length - 1][jobs.length];
  console.log(`  The aim of ${percent(aim)} for all together is ${reached >= aim ? 'met' : 'MISSED'}.`);
}
