import { describe, expect, test } from 'vitest';
import { noUsage, worstCase } from '../../src/budget/prices.ts';
import { chargeFor } from '../../src/gateway/metered-call.ts';
import { converse, ledgerOf } from '../support/conversation.ts';
import { dummyKey } from '../support/fake-server/server.ts';
import { writeFiles } from '../support/project.ts';

async function routeOf(model, prices = {}) {
  const { app, home } = await converse({ env: { OPENAI_API_KEY: dummyKey } });
  writeFiles(home, { 'settings.json': { prices } });
  return app.gateway.directory.route(model);
}

/** 10,000 tokens of each kind, in cents. The columns are plain, written for 5 minutes, for an hour, fast and batch. */
test.each([
  ['our table', 'anthropic/claude-opus-5-6', undefined, [24, 5, 8, 144, 12]],
  ['our table', 'openai/gpt-6.2-sol', undefined, [12, 2.5, 4, 30, 6]],
  ['the package', 'anthropic/claude-opus-5', undefined, [30, 6.25, 10, 60, 15]],
  ['the package, which lacks its fast rate', 'anthropic/claude-opus-5-5', undefined, [24, 5, 8, 144, 12]],
  ['the package', 'openai/gpt-6-sol', undefined, [12, 2.5, 2.5, 24, 6]],
  ['a bare override', 'anthropic/claude-opus-5-6', { input: 1, output: 2 }, [3, 1.25, 2, 18, 1.5]],
  [
    'a full override',
    'anthropic/claude-opus-5',
    { input: 1, output: 2, cacheWrite: 3, cacheWriteHour: 4, fast: 3, batch: 0.25 },
    [3, 3, 4, 9, 0.75],
  ],
])('%s prices every kind of usage for %s', async (_, model, own, cents) => {
  const { tariff } = await routeOf(model, own && { [model]: own });
  const plain = { input: 10_000, output: 10_000 };
  const written = { cacheWrite: 10_000 };
  const usages = [
    plain,
    written,
    { ...written, cacheWriteHour: 10_000 },
    { ...plain, fast: true },
    { ...plain, batch: true },
    { searches: 3, batch: true },
  ];
  expect(usages.map((usage) => tariff({ ...noUsage, ...usage }) * 100)).toEqual(
    [...cents, 3].map((amount) => expect.closeTo(amount, 8)),
  );
});

test('an override leaves a long prompt dearer', async () => {
  const { tariff } = await routeOf('small', { 'anthropic/claude-haiku-5-5': { input: 1, output: 2 } });
  expect(tariff({ ...noUsage, input: 1e6 })).toBe(5);
});

test('the worst case covers all that the terms allow', async () => {
  const { tariff } = await routeOf('large');
  expect(worstCase(tariff, 1e6, 1e6, { cacheHour: true, fast: true, searches: 5 })).toBeCloseTo((8 + 20) * 6 + 0.05);
});

test('the savings of routing, the prefix cache and a batch add up to the difference from the large tier', async () => {
  const [medium, large] = await Promise.all([routeOf('medium'), routeOf('large')]);
  const usage = { ...noUsage, cacheRead: 1e6, output: 1e6, batch: true };
  const { usd, saved } = chargeFor(medium, usage, { largeTariff: large.tariff });
  expect({ usd, ...saved }).toEqual({
    routing: 24 - 12,
    prefix: expect.closeTo(1.9),
    batch: expect.closeTo(5.05),
    usd: expect.closeTo(5.05),
  });
});

describe.each([
  ['anthropic', { speed: 'fast' }, 0.204, 6],
  ['responses', { service_tier: 'priority' }, 0.408, 2.5],
])('over the %s protocol', (protocol, asked, standardUsd, multiplier) => {
  async function call(fast, usage) {
    const script = () => ({ text: 'ok', usage: { ...noUsage, input: 1000, output: 10_000, ...usage } });
    const chat = await converse({ protocol, script });
    const { costUsd } = await chat.run([{ id: 'a', model: 'large', prompt: 'Go.', fast }]);
    return { costUsd, body: chat.requests[0].body, reservedUsd: ledgerOf(chat)[0].usd };
  }

  test('a fast step asks for the fast tier, reserves for it, and is charged for it', async () => {
    const [fast, plain] = await Promise.all([call(true, { fast: true }), call(false, {})]);
    expect(fast.body).toMatchObject(asked);
    expect(plain.body).not.toMatchObject(asked);
    expect(fast.costUsd).toBeCloseTo(standardUsd * multiplier, 8);
    expect(fast.reservedUsd).toBeCloseTo(plain.reservedUsd * multiplier, 3);
  });

  test('a fast step that was served at the standard speed is charged the standard price', async () => {
    expect((await call(true, {})).costUsd).toBe(standardUsd);
  });

  test('reported web searches are charged', async () => {
    expect((await call(false, { searches: 2 })).costUsd).toBeCloseTo(standardUsd + 0.02, 8);
  });
});

test("a cache write for an hour is charged at that rate, though only the stream's first event says so", async () => {
  const usage = { ...noUsage, cacheWrite: 3000, cacheWriteHour: 1000 };
  const chat = await converse({ script: () => ({ text: 'ok', usage }) });
  expect((await chat.say('go')).costUsd).toBeCloseTo((2000 * 2.5 + 1000 * 4) / 1e6, 8);
});

test('a model with no fast tier is not asked for one', async () => {
  const chat = await converse();
  expect((await chat.run([{ id: 'a', model: 'medium', prompt: 'Go.', fast: true }])).status).toBe('done');
});

test("OpenAI is told the standard tier, so that a project's dearer default cannot pass the reservation", async () => {
  const chat = await converse({ protocol: 'responses' });
  await chat.say('go');
  expect(chat.requests[0].body.service_tier).toBe('default');
});
