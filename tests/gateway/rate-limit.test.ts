import { expect, test } from 'vitest';
import { latch } from '../support/chat.ts';
import { converse, filesUnder, ledgerOf } from '../support/conversation.ts';
import { dummyKey } from '../support/fake-server/server.ts';

const limit = (seconds) => ({ status: 429, error: 'Slow down', headers: { 'retry-after': String(seconds) } });
const agents = (count) =>
  Array.from({ length: count }, (_, index) => ({ id: `a${index}`, model: 'medium', prompt: `Task ${index}.` }));
const stopWhenWaiting = (steps) => {
  const waiting = new Set();
  return (event, run) => event.retry && waiting.add(event.path).size === steps && run.stop();
};

test('after one 429, other calls to that provider wait with no reservation, and other providers go on', async () => {
  const script = ({ protocol }) => (protocol === 'anthropic' ? limit(500) : 'fine');
  const chat = await converse({ script, env: { OPENAI_API_KEY: dummyKey } });
  await chat.say('first', { onEvent: stopWhenWaiting(1) });
  let held: unknown;
  const stop = stopWhenWaiting(5);
  const onEvent = (event, run) => {
    if (event.retry) held = ledgerOf(chat);
    stop(event, run);
  };
  expect((await chat.run(agents(5), { onEvent })).status).toBe('stopped');
  expect([chat.requests.length, held]).toEqual([1, []]);
  expect((await chat.say('elsewhere', { model: 'openai/gpt-6-luna' })).output).toBe('fine');
});

test('a call that was waiting for room under the cap does not take the place of one that was refused', async () => {
  const chat = await converse({ script: () => limit(500) });
  await chat.run(agents(4), { budgetUsd: 0.2, onEvent: stopWhenWaiting(4) });
  expect([chat.requests.length, ledgerOf(chat)]).toEqual([1, []]);
});

test('another process on the same home waits too, and is told why without the key', async () => {
  const chat = await converse({ script: () => ({ ...limit(500), error: `Slow down, ${dummyKey}` }) });
  await chat.say('first', { onEvent: stopWhenWaiting(1) });
  const other = chat.weft(['-p', 'second']);
  for await (const line of other.iterable({ from: 'stderr' }))
    if (line.includes('Slow down, [key]')) other.kill('SIGINT');
  expect([(await other).exitCode, chat.requests.length]).toEqual([130, 1]);
  expect(JSON.stringify(filesUnder(chat.home))).not.toContain(dummyKey);
});

test('calls come back by turns: one, and then two for each that is accepted', async () => {
  const [everyone, answers] = [latch(), []];
  let arrived = 0;
  const chat = await converse({
    patience: { firstDelayMs: 60_000 },
    async script() {
      if (++arrived > 8) return new Promise((resolve) => answers.push(() => resolve('fine')));
      if (arrived === 8) everyone.open();
      await everyone.opened;
      return limit(0.01);
    },
  });
  const running = chat.run(agents(8));
  for (const wave of [1, 2, 4, 1]) {
    await expect.poll(() => answers.length, { timeout: 20_000 }).toBeGreaterThanOrEqual(wave);
    await chat.weft(['--version']);
    expect(answers).toHaveLength(wave);
    for (const answer of answers.splice(0)) answer();
  }
  expect((await running).status).toBe('done');
});

test('a wide fan-out finishes through a provider that takes two calls at a time', async () => {
  const working = [];
  let [refused, served] = [0, 0];
  const chat = await converse({
    async script() {
      if (working.length < 2) {
        served++;
        return served > 22 ? 'fine' : new Promise((resolve) => working.push(() => resolve('fine')));
      }
      if (++refused % 4 === 0) working.shift()();
      return limit(0.001);
    },
  });
  const running = chat.run(agents(24));
  await expect.poll(() => served, { timeout: 20_000 }).toBe(24);
  for (const finish of working) finish();
  expect((await running).status).toBe('done');
  expect(refused).toBeGreaterThan(24 * 3);
});

test('a limit that never lifts fails a fan-out after tries that its calls share', async () => {
  const chat = await converse({ patience: { firstDelayMs: 60_000 }, script: () => limit(0.01) });
  const { steps } = await chat.run(agents(12));
  expect(steps.map(({ note }) => note)).toEqual(Array(12).fill('anthropic: Slow down (HTTP 429). Tried 3 times.'));
  expect(chat.requests.length).toBeLessThan(12 * 2);
});
