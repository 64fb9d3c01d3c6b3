import { expect, test } from 'vitest';
import { openLedger, sumOver } from '../../src/budget/ledger.ts';
import { noUsage } from '../../src/budget/prices.ts';
import { appFor, setUp } from '../support/setup.ts';

test("a reservation from months ago is seen to be settled, and then stays in its thread's sum", async () => {
  const { home } = appFor(await setUp());
  const at = Date.now() - 200 * 86_400_000;
  const [writer, reader] = [openLedger(home), openLedger(home)];
  const standing = (ledger) => sumOver(ledger.tallies(at), 'thread t');
  writer.book(at).append({ type: 'reserved', id: 'a', at, model: 'm', usd: 2, run: 'r', step: 's', thread: 't' });
  expect(standing(reader)).toMatchObject({ held: 2e9, spent: 0 });
  writer.book(at).append({ type: 'settled', id: 'a', at, model: 'm', billing: 'key', usd: 1, usage: noUsage });
  for (const ledger of [reader, reader, openLedger(home)])
    expect(standing(ledger)).toMatchObject({ held: 0, spent: 1e9 });
});
