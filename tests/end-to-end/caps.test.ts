import fc from 'fast-check';
import { expect, test } from 'vitest';
import { idle, openChat } from '../support/chat.ts';
import { setUp } from '../support/setup.ts';

const rounds = Number(process.env.WEFT_CAP_ROUNDS ?? 10);
const job = (amount) => ({
  'job.yaml': JSON.stringify({
    name: 'job',
    steps: Array.from({ length: amount }, (_, index) => ({
      id: `s${index}`,
      prompt: `Task ${index} of {{ inputs.job }}`,
      tools: ['read'],
    })),
  }),
});
/** At the medium model's rates, written out here so that nothing is shared with the product. */
const bill = (calls) =>
  calls.reduce(
    (sum, used) => sum + used.input * 2 + used.output * 10 + used.cacheRead * 0.1 + used.cacheWrite * 2.5,
    0,
  ) / 1e6;

/** 64 agents in 4 processes, each wanting several dear calls, under a month's cap that covers a fraction of them. */
async function race(seed, withFaults) {
  const dice = fc.sample(fc.noBias(fc.nat(999)), { seed, numRuns: 2000 });
  const roll = () => dice.pop() / 1000;
  const cap = 2 + Math.round(roll() * 200) / 100;
  const killAt = new Map([0, 1].map((worker) => [2 + Math.floor(roll() * 30), worker]));
  const project = await setUp({
    files: job(16),
    script({ body, results }) {
      if (withFaults) workers[killAt.get(project.server.requests.length)]?.kill('SIGKILL');
      const usage = { output: roll() < 0.3 ? body.max_tokens : Math.ceil(roll() * body.max_tokens) };
      const calls = results.length < 3 ? [{ name: 'read', args: { path: `f${results.length}` } }] : [];
      const fault = withFaults && roll() < 0.15 ? ['drop', 'eof', 'error'][Math.floor(roll() * 3)] : undefined;
      return { text: 'ok', calls, usage, fault };
    },
  });
  await project.weft(['budget', 'month', String(cap)]);
  const workers = [0, 1, 2, 3].map((worker) =>
    project.weft(['run', 'job.yaml', `worker ${worker}`, '--budget', '100']),
  );
  const exits = (await Promise.all(workers)).map(({ exitCode }) => exitCode);
  // The server bills a broken reply as if it had been sent whole.
  return { project, cap, exits, billed: bill([...project.server.billed, ...project.server.broken]) };
}

test.each(Array.from({ length: rounds }, (_, round) => round + 1))(
  'with kills and dropped streams the bill stays within the cap, seed %i',
  async (seed) => {
    const { cap, billed, exits } = await race(seed, true);
    expect(exits.slice(2)).toEqual([3, 3]);
    expect(billed).toBeGreaterThan(0);
    expect(billed).toBeLessThanOrEqual(cap);
  },
);

test('without faults the ledger equals the bill, most of the cap is used, and raising it loses nothing', async () => {
  const { project, cap, billed, exits } = await race(0, false);
  expect(exits).toEqual([3, 3, 3, 3]);
  expect((await project.json('budget')).month).toEqual({ cap, spent: expect.closeTo(billed, 6), held: 0 });
  expect([billed <= cap, billed >= cap * 0.8]).toEqual([true, true]);

  expect((await project.weft(['budget', 'month', '100'])).stdout).toContain('To go on: weft resume');
  for (const { id } of await project.json('runs')) expect((await project.json('resume', id)).status).toBe('done');
  expect(project.server.requests).toHaveLength(64 * 4);
});

test('`budget job` lets a parked run go on, and a resumed receipt counts the call that a crash cut off', async () => {
  const project = await setUp({
    files: job(1),
    script: () => (project.server.requests.length === 1 ? { text: 'never ends', fault: 'stall' } : 'ok'),
  });
  const { id, status } = await project.json('run', 'job.yaml', '--budget', '0.001');
  expect([status, project.server.requests.length]).toEqual(['waiting', 0]);
  await project.weft(['budget', 'job', '2']);
  const crashing = project.weft(['resume', id]);
  await expect.poll(() => project.server.requests.length).toBe(1);
  crashing.kill('SIGKILL');
  await crashing;
  const receipt = await project.json('resume', id);
  expect([receipt.status, receipt.budgetUsd]).toEqual(['done', 2]);
  expect(receipt.costUsd).toBeGreaterThan((project.server.requests[0].body.max_tokens * 10) / 1e6);
  expect(receipt.remarks).toEqual([expect.stringContaining('calls that a crash cut off')]);
});

test("in the chat a thread's cap asks, is raised for that thread only, warns at 80%, and /budget shows where it stands", async () => {
  const project = await setUp({ script: () => ({ text: 'A dear reply.', usage: { output: 900 } }) });
  const chat = await openChat(project, { rows: 50 });
  await chat.send('/budget thread 0.001');
  await chat.sees('The thread cap is now $0.0010');
  await chat.send('hello');
  await chat.sees(/1\. Raise this thread's budget/);
  chat.type('y');
  await chat.sees((text) => text.includes('A dear reply.') && idle(text));
  await chat.send('/budget');
  expect(await chat.sees('By day')).toMatch(
    /Job +█░+ +\$0\.01 of \$5\.00[\s\S]*Thread +█[\s\S]*Step +reply +1 call[\s\S]*claude-sonnet-5-6[\s\S]*On a key +1 call/,
  );
  expect((await project.weft(['-p', 'another thread'])).exitCode).toBe(3);

  project.server.script = ({ body }) => ({ text: 'Dearer.', usage: { output: body.max_tokens } });
  await chat.send('/budget thread 20');
  await chat.send('/budget job 0.1');
  await chat.sees('The job cap is now $0.10');
  await chat.send('more');
  await chat.sees(/\d\d% of this job's budget of \$0\.10 is used/);
});
