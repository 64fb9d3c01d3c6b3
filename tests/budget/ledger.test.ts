import { expect, test } from 'vitest';
import { calling, converse, ledgerOf, replies } from '../support/conversation.ts';
import { protocols, writeFiles } from '../support/project.ts';

const sum = (values) => values.reduce((total, value) => total + value, 0);
const spent = (chat) => sum(ledgerOf(chat).map(({ settled }) => settled.usd));
/** At the rates of both medium models, written out here so that nothing is shared with the product. */
const bill = ({ billed }) =>
  sum(billed.map((used) => used.input * 2 + used.output * 10 + used.cacheRead * 0.1 + used.cacheWrite * 2.5)) / 1e6;

test.each(protocols)(
  "over %s the ledger and the receipt equal the server's bill, with a retry and a compaction",
  async (protocol) => {
    const reading = calling('read', { path: 'a.txt' }, { thinking: 'so' });
    const overflow = { status: 400, error: 'prompt is too long' };
    const script = replies({ status: 529 }, reading, reading, overflow, 'notes', 'done');
    const ollamaModels = [{ name: 'fake:8b', size: 1, window: 8192, capabilities: ['tools'] }];
    const chat = await converse({
      protocol,
      files: { 'a.txt': 'alpha '.repeat(500) },
      script,
      server: { ollamaModels },
    });
    await chat.app.settings.update(({ prices }) => {
      prices['local/fake-model'] = { input: 2, output: 10, cacheRead: 0.1 };
      prices['ollama/fake:8b'] = { input: 2, output: 10 };
    });
    const turn = await chat.say('A request long enough to be cached. '.repeat(50));
    const { billed } = chat.server;
    expect([turn.output, billed.length, ledgerOf(chat).length]).toEqual(['done', 4, 4]);
    expect(sum(billed.map(({ cacheRead }) => cacheRead))).toBeGreaterThan(0);
    // Ollama reports no cache.
    const flat = billed.map((used) => ({
      ...used,
      input: used.input + used.cacheRead + used.cacheWrite,
      cacheRead: 0,
      cacheWrite: 0,
    }));
    const expected = bill({ billed: protocol === 'ollama' ? flat : billed });
    expect(spent(chat)).toBeCloseTo(expected, 10);
    expect(turn.costUsd).toBeCloseTo(expected, 6);
    for (const { usd, settled, run } of ledgerOf(chat)) expect([usd >= settled.usd, run]).toEqual([true, turn.id]);
  },
);

test('parallel calls that each use all that they may never pass the cap, and go on when it is raised', async () => {
  const chat = await converse({ script: ({ body }) => ({ text: 'ok', usage: { output: body.max_tokens } }) });
  const steps = Array.from({ length: 12 }, (_, index) => ({ id: `s${index}`, prompt: `Task ${index}` }));
  const { id, status, waits } = await chat.run(steps, { budgetUsd: 0.6 });
  expect([status, waits[0].kind]).toEqual(['waiting', 'budget']);
  expect(bill(chat.server)).toBeGreaterThan(0.5);
  expect(bill(chat.server)).toBeLessThanOrEqual(0.6);
  expect((await chat.resume(id, { budgetUsd: 5 })).status).toBe('done');
  expect(chat.requests).toHaveLength(12);
});

test('a prompt beyond the assumed window is reserved at its real size', async () => {
  const chat = await converse({ protocol: 'responses' });
  const turn = await chat.say('word '.repeat(400_000), { budgetUsd: 1 });
  expect([turn.status, chat.requests.length]).toEqual(['waiting', 0]);
});

test.each(['anthropic/claude-novel-9', 'anthropic/claude-sonnet-5-9', 'far/some-model'])(
  '%s has no known price, so it is not called until it is given one',
  async (model) => {
    const chat = await converse();
    const url = `${chat.server.url.replace('127.0.0.1', '[::ffff:7f00:1]')}/compatible/v1`;
    writeFiles(chat.home, { 'settings.json': { servers: { far: { url } } } });
    await expect(chat.say('go', { model })).rejects.toThrow(`weft providers price ${model} INPUT OUTPUT`);
    await chat.weft(['providers', 'price', model, '3', '4']);
    const { tariff } = await chat.app.gateway.directory.route(model);
    expect([tariff({ input: 1e6, output: 1e6, cacheRead: 0, cacheWrite: 0 }), chat.requests]).toEqual([7, []]);
  },
);

test('a long prompt is charged at the higher rates, cached part included', async () => {
  const { app } = await converse({ protocol: 'responses' });
  const { tariff } = await app.gateway.directory.route('medium');
  expect(tariff({ input: 100_000, cacheRead: 200_000, cacheWrite: 0, output: 10_000 })).toBeCloseTo(
    0.4 + 0.04 + 0.15,
    10,
  );
});

test('the price package is given cache tokens the way it counts them', async () => {
  const { tariff } = await (await converse()).app.gateway.directory.route('anthropic/claude-haiku-4-5');
  expect(tariff({ input: 1000, cacheRead: 10_000, cacheWrite: 4000, output: 200 })).toBeCloseTo(
    0.001 + 0.001 + 0.005 + 0.001,
    10,
  );
});
