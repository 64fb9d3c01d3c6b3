// What the gateway adds to a call. All of it runs but the provider, which answers at once.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type App, createApp } from '../src/app/app.ts';
import type { Caller } from '../src/gateway/call.ts';
import type { Message } from '../src/gateway/protocol.ts';
import { newId } from '../src/store/ids.ts';
import { callsPerDay, oldThread, spendAYear, yearAgo } from './gateway/year.ts';
import { interleave, report } from './measure.ts';

type Case = { model: string; old?: boolean; turns: number; calls: number; wall?: boolean };

const root = fileURLToPath(new URL('../..', import.meta.url));

/** No request is ever sent: this protocol describes its models by their names, and the provider is replaced. */
const appAt = (home: string): App =>
  createApp({
    root,
    workspace: home,
    env: { WEFT_HOME: home, OPENAI_API_KEY: 'dummy', OPENAI_BASE_URL: 'http://unused.invalid' },
  });

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** The mean CPU time of a call, or its time by the clock, in ms. Each turn of the conversation adds 2 kB to the prompt. */
async function timeCalls({ gateway }: App, { model, old, turns, calls, wall }: Case): Promise<number> {
  const route = await gateway.directory.route(model);
  const usage = { input: 40, output: 300, cacheRead: 9000, cacheWrite: 700 };
  route.provider.complete = async (_model, _request, listener) => {
    listener.progress();
    return { message: { role: 'assistant', text: 'Done.', calls: [] }, stop: 'end', usage };
  };
  const caller: Caller = {
    spender: { run: newId(), step: 'reply', thread: old ? oldThread : newId() },
    since: old ? yearAgo() : Date.now(),
    signal: new AbortController().signal,
    jobCapUsd: () => 1e6,
    awaitBudget: () => Promise.reject(new Error('A cap was reached.')),
    charged() {},
    warn() {},
    text() {},
    retrying() {},
  };
  const messages = Array.from({ length: turns }).flatMap((_, turn): Message[] => [
    { role: 'assistant', text: 'word '.repeat(100), calls: [], counted: { model, tokens: turn * 500 } },
    { role: 'user', text: 'word '.repeat(300) },
  ]);
  const request = { system: 'word '.repeat(600), messages, tools: [], maxOutputTokens: 16_000 };
  const now = wall ? () => performance.now() : cpuMs;
  const start = now();
  for (let call = 0; call < calls; call++) await gateway.call(route.model, request, caller);
  return (now() - start) / calls;
}

async function measure(home: string): Promise<void> {
  const app = appAt(home);
  await app.settings.update((settings) => Object.assign(settings, { budget: { thread: 1e6, month: 1e6 } }));
  spendAYear(app);
  console.log(`  Behind each call: 365 days of ${callsPerDay} calls`);

  const usual: Case = { model: 'openai/gpt-6.2-sol', turns: 20, calls: 1000 };
  const warm = (change: Partial<Case>) => () => timeCalls(app, { ...usual, ...change });
  const cold = (change: Partial<Case>) => async () => {
    const args = [fileURLToPath(import.meta.url), home, JSON.stringify({ ...usual, calls: 1, ...change })];
    return Number(execFileSync(process.execPath, args, { encoding: 'utf8', env: {} }));
  };
  const warmTimes = await interleave({
    'A call with a 40 kB prompt, by the clock': warm({ wall: true }),
    'The same in CPU time, as are those below': warm({}),
    'With a 400 kB prompt': warm({ turns: 200 }),
    'Priced by the package': warm({ model: 'openai/gpt-5.5' }),
    'In a thread a year old': warm({ old: true }),
  });
  for (const [label, times] of Object.entries(warmTimes)) report(label, times, 'ms', 1);
  const coldTimes = await interleave({
    "A new process's first call": cold({}),
    'Its first call in a thread a year old': cold({ old: true }),
  });
  for (const [label, times] of Object.entries(coldTimes)) report(label, times, 'ms');
}

const [givenHome, givenCase] = process.argv.slice(2);
if (givenCase) console.log(await timeCalls(appAt(givenHome), JSON.parse(givenCase)));
else {
  const home = mkdtempSync(join(tmpdir(), 'weft-bench-'));
  await measure(home).finally(() => rmSync(home, { recursive: true }));
}
