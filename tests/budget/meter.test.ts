import { appendFileSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { monthOf, openLedger } from '../../src/budget/ledger.ts';
import { createMeter, outputFloor } from '../../src/budget/meter.ts';
import { noUsage } from '../../src/budget/prices.ts';
import { setUp } from '../support/setup.ts';

class NoRoom extends Error {}

const homeIn = ({ home }, name = '') => ({ config: home, data: join(home, name) });
const meterOn = (home, budget = {}) => createMeter(openLedger(home), { read: () => ({ budget, raised: {} }) });
const charge = (usd) => ({ model: 'm', billing: 'key', usd, usage: noUsage });
const quote = (usd, more = {}) => ({ model: 'm', costOf: () => usd, outputTokens: 1, ...more });
const perToken = (prompt, outputTokens) => ({ model: 'm', costOf: (tokens) => (prompt + tokens) / 1e5, outputTokens });

function account({ run = 'r', thread = undefined, cap = 1000, since = Date.now() } = {}) {
  const warnings = [];
  const awaitBudget = (shortfall) => Promise.reject(Object.assign(new NoRoom(), shortfall));
  return {
    spender: { run, step: 's', thread },
    since,
    signal: new AbortController().signal,
    jobCapUsd: () => cap,
    awaitBudget,
    charged() {},
    warn: (text) => warnings.push(text),
    warnings,
  };
}

async function spend(meter, usd, who, more = {}) {
  meter.settle(await meter.reserve(quote(usd, more), who), charge(usd), who);
}

test('whatever the calls cost, whenever they end and whichever meter makes them, they stay within the cap', async () => {
  const project = await setUp();
  const call = fc.record({
    prompt: fc.nat(5000),
    output: fc.integer({ min: 1, max: 16_000 }),
    share: fc.double({ min: 0, max: 1, noNaN: true }),
    meter: fc.nat(1),
  });
  let round = 0;
  const property = fc.asyncProperty(
    fc.scheduler(),
    fc.nat(60_000),
    fc.array(call, { maxLength: 12 }),
    async (order, cap, calls) => {
      const home = homeIn(project, String(round++));
      const meters = [0, 1].map(() => meterOn(home, { month: cap / 1e5 }));
      let used = 0;
      const work = calls.map(async ({ prompt, output, share, meter }, index) => {
        const who = account({ run: `r${index}` });
        const held = await meters[meter]
          .reserve(perToken(prompt, output), who)
          .catch((error) => void expect(error).toBeInstanceOf(NoRoom));
        if (!held) return;
        used += held.usd;
        expect([used <= cap / 1e5 + 1e-8, held.outputTokens >= Math.min(output, outputFloor)]).toEqual([true, true]);
        await order.schedule(Promise.resolve());
        used -= held.usd * (1 - share);
        meters[meter].settle(held, charge(held.usd * share), who);
      });
      await order.waitFor(Promise.all(work));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test('of two processes that take the same room at once, only the first in the file has it', async () => {
  const home = homeIn(await setUp());
  const [first, second] = [meterOn(home, { month: 1 }), meterOn(home, { month: 1 })];
  const book = second.ledger.book(Date.now());
  const { append } = book;
  let rival: Promise<unknown> | undefined;
  // The other process gets in between this one's look and its write.
  book.append = (entry) => {
    rival ??= first.reserve(quote(0.7, { detached: 'batch' }), account({ run: 'rival' }));
    append(entry);
  };
  await expect(second.reserve(quote(0.7), account())).rejects.toMatchObject({
    cap: 'month',
    used: expect.closeTo(0.7),
  });
  await rival;
  expect(Object.values(book.read().open).map(({ run }) => run)).toEqual(['rival']);
});

test('the output limit is lowered only when nothing is in flight, and never below the floor', async () => {
  const meter = meterOn(homeIn(await setUp()));
  const who = account({ cap: 0.1 });
  const first = await meter.reserve(perToken(0, 8000), who);
  const waiting = meter.reserve(perToken(0, 8000), who);
  expect(await Promise.race([waiting, new Promise((resolve) => setImmediate(resolve, 'waits'))])).toBe('waits');
  meter.settle(first, charge(0.05), who);
  const second = await waiting;
  expect(second.outputTokens).toBe(5000);
  meter.settle(second, charge(0.04), who);
  await expect(meter.reserve(perToken(0, 8000), who)).rejects.toMatchObject({ cap: 'job', limit: 0.1 });
});

test("a dead process's reservation counts in full, once", async () => {
  const home = homeIn(await setUp());
  const meters = [meterOn(home, { month: 1 }), meterOn(home, { month: 1 })];
  const entry = {
    type: 'reserved',
    id: 'x',
    at: Date.now(),
    model: 'm',
    usd: 0.6,
    run: 'gone',
    step: 's',
    owner: { pid: 2 ** 22 - 1, started: 'never' },
  };
  meters[0].ledger.book(Date.now()).append(entry);
  for (const meter of meters)
    await expect(meter.reserve(quote(0.5), account())).rejects.toMatchObject({ used: expect.closeTo(0.6) });
  expect(meters[0].ledger.book(Date.now()).read()).toMatchObject({
    open: {},
    billings: { key: { calls: 1, usd: 0.6 } },
  });
});

test("a thread's cap spans its jobs and its months, while the month's starts afresh", async () => {
  const meter = meterOn(homeIn(await setUp()), { thread: 1, month: 1 });
  const since = Date.now() - 70 * 86_400_000;
  const old = meter.ledger.book(since);
  old.append({ type: 'reserved', id: 'x', at: since, model: 'm', usd: 0.8, run: 'old', step: 's', thread: 't' });
  old.append({ type: 'settled', id: 'x', at: since, ...charge(0.8) });
  await expect(meter.reserve(quote(0.5), account({ thread: 't', since }))).rejects.toMatchObject({ cap: 'thread' });
  await expect(meter.reserve(quote(0.5), account({ thread: 'other', since }))).resolves.toMatchObject({ usd: 0.5 });
});

test('pictures are counted by the piece, free calls pass a cap that is used up, and 80% is warned of once', async () => {
  const meter = meterOn(homeIn(await setUp()), { pictures: 2 });
  const who = account({ cap: 1 });
  for (const usd of [0.5, 0.35]) await spend(meter, usd, who, { counts: 'pictures' });
  await expect(meter.reserve(quote(0.01, { counts: 'pictures' }), who)).rejects.toMatchObject({
    cap: 'pictures',
    used: 2,
  });
  for (const usd of [0.15, 0]) await spend(meter, usd, who);
  expect(who.warnings).toEqual([
    "85% of this job's budget of $1.00 is used",
    "100% of this month's limit of 2 pictures is used",
  ]);
});

test('a torn line loses no other entry, and the stored sums equal those of the whole file', async () => {
  const home = homeIn(await setUp());
  const meter = meterOn(home);
  const folder = join(home.data, 'ledger');
  const file = join(folder, `${monthOf(Date.now())}.jsonl`);
  for (let call = 0; call < 600; call++) {
    await spend(meter, 0.01, account({ run: `r${call % 7}` }));
    if (call === 300) appendFileSync(file, '\n{"type":"reserved","id":"to');
  }
  const read = () => openLedger(home).book(Date.now()).read();
  const [sums] = readdirSync(folder).filter((name) => name.endsWith('.sums'));
  const fromSums = read();
  rmSync(join(folder, sums));
  expect([fromSums, fromSums.sums.month.spent]).toEqual([read(), 6e9]);

  appendFileSync(file, '{"type":"ledger","version":99}\n');
  const before = readFileSync(file, 'utf8');
  await expect(spend(meterOn(home), 0.01, account())).rejects.toThrow('written by a newer Weft');
  expect(readFileSync(file, 'utf8')).toBe(before);
});
