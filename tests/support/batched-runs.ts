import { expect } from 'vitest';
import { openLedger } from '../../src/budget/ledger.ts';
import { findHome } from '../../src/store/home.ts';

export const items = ['a', 'b', 'c', 'd', 'e'];

/** One agent for each of `list`, none of them urgent. */
export const fanOut = (list = items, more = {}) => [
  { id: 'list', run: `printf '${list.join('\\n')}'` },
  {
    id: 'fan',
    needs: ['list'],
    each: 'steps.list.output',
    prompt: 'Item {{ item }}',
    model: 'medium',
    urgent: false,
    ...more,
  },
];

export const itemOf = ({ prompt }) => /Item (\w+)/.exec(prompt)[1];
export const echo = (request) => `did ${itemOf(request)}`;

/** What the fake server billed for the medium tier of either provider, which cost the same. */
export const billOf = ({ billed }) =>
  billed.reduce(
    (sum, { input, output, cacheRead, cacheWrite, batch }) =>
      sum + ((input * 2 + output * 10 + cacheRead * 0.1 + cacheWrite * 2.5) / 1e6) * (batch ? 0.5 : 1),
    0,
  );

export const tallyOf = ({ env }) => openLedger(findHome(env)).book(Date.now()).read();

/** Nothing is held, and the ledger and the receipt both say what the server billed. */
export function expectSettled(project, receipt) {
  const { open, sums } = tallyOf(project);
  expect(open).toEqual({});
  expect(sums.month.spent / 1e9).toBeCloseTo(billOf(project.server), 7);
  expect(receipt.costUsd).toBeCloseTo(billOf(project.server), 7);
}
