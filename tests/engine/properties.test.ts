import { readFileSync, truncateSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { continueRun } from '../../src/engine/own-run.ts';
import { foldRun, journalFile, readRunJournal } from '../../src/engine/run-store.ts';
import { graphs, lineOf, probedEngine } from '../support/random-graphs.ts';
import { setUp } from '../support/setup.ts';

const jobs = fc.integer({ min: 1, max: 5 });

async function holds(numRuns, arbitraries, check) {
  const probed = probedEngine(await setUp());
  await fc.assert(
    fc.asyncProperty(...arbitraries, (...values) => check(probed, ...values)),
    { seed: 7, numRuns },
  );
}

test('a step runs once after its needs, and a failure skips its dependants and nothing else', () =>
  holds(200, [graphs({ failures: true }), jobs], async (probed, steps, limit) => {
    const log = [];
    probed.watch = (what, id) => log.push(`${what} ${id}`);
    const state = await probed.start(steps, limit).ended;
    const failing = steps.filter(({ probe }) => probe.fails).map(({ id }) => id);
    for (const { id, needs, probe } of steps) {
      const skipped = failing.some((other) => other !== id && lineOf(steps, id).has(other));
      expect(state.steps.get(id).status).toBe(skipped ? 'skipped' : probe.fails ? 'failed' : 'done');
      expect(log.filter((line) => line === `start ${id}`)).toHaveLength(skipped ? 0 : 1);
      const before = log.slice(0, log.indexOf(`start ${id}`));
      if (!skipped) for (const need of needs) expect(before).toContain(`end ${need}`);
    }
    expect(state.status).toBe(failing.length > 0 ? 'failed' : 'done');
  }));

test('a ready step starts at once, in the journal straight after the last of its needs', () =>
  holds(100, [graphs()], async (probed, steps) => {
    const { header } = await probed.start(steps).ended;
    const [started, finished] = [new Set(), new Set()];
    for (const { type, path } of readRunJournal(probed.engine.home, header.id).events) {
      if (type === 'step.started') started.add(path);
      if (type !== 'step.finished') continue;
      const ready = steps.filter(({ needs }) => needs.every((need) => finished.has(need)));
      expect(new Set(ready.map(({ id }) => id))).toEqual(started);
      finished.add(path);
    }
  }));

test('steps that work together are within the limit on jobs, and their claims never overlap', async () => {
  await holds(40, [graphs({ failures: true, claims: true }), jobs], async (probed, steps, limit) => {
    const working = new Set();
    const moments = [];
    probed.watch = (what, id) => {
      working[what === 'start' ? 'add' : 'delete'](steps.find((step) => step.id === id));
      moments.push([...working]);
    };
    for (const { probe } of steps) probe.ticks *= 100;
    expect((await probed.start(steps, limit).ended).status).toMatch(/done|failed/);
    for (const together of moments) {
      expect(together.length).toBeLessThanOrEqual(limit);
      const claims = together.flatMap(({ id, writes }) => writes.map((path) => ({ id, path: `${path}/` })));
      expect(claims.filter((one) => claims.some(({ id, path }) => id !== one.id && path.startsWith(one.path)))).toEqual(
        [],
      );
    }
  });
});

test('writers whose claims do not overlap work together', async () => {
  const probed = probedEngine(await setUp());
  const steps = ['a', 'ab'].map((id) => ({ id, probe: { ticks: Number.MAX_SAFE_INTEGER, rejects: 0 }, writes: [id] }));
  const started = [];
  // Neither ends until both have started.
  probed.watch = (what, id) => {
    if (what === 'start' && started.push(id) === 2)
      for (const step of run.state.header.workflow.steps) step.fields.probe.ticks = 0;
  };
  const run = probed.start(steps);
  expect([(await run.ended).status, started.toSorted()]).toEqual(['done', ['a', 'ab']]);
});

test('a loop goes back at most max times, repeats exactly its body, and holds back what follows', async () => {
  let repeats = 0;
  await holds(400, [graphs({ loops: true, failures: true }), jobs], async (probed, steps, limit) => {
    const state = await probed.start(steps, limit).ended;
    const bodyOf = ({ id, loop }) => [...lineOf(steps, id)].filter((member) => lineOf(steps, member).has(loop.to));
    const stepOf = (id) => steps.find((step) => step.id === id);
    const [begun, done, wentBack] = [new Set(), new Set(), []];
    for (const { type, path, status, repeat } of readRunJournal(probed.engine.home, state.header.id).events) {
      if (type === 'step.started') {
        const { needs } = stepOf(path);
        const awaited = steps.filter(
          (end) => end.loop && !bodyOf(end).includes(path) && needs.some((need) => bodyOf(end).includes(need)),
        );
        expect([...needs, ...awaited.map(({ id }) => id)].filter((id) => !done.has(id))).toEqual([]);
        expect(begun.has(path)).toBe(false);
        begun.add(path);
      } else if (repeat) {
        wentBack.push(path);
        for (const member of bodyOf(stepOf(path))) for (const set of [begun, done]) set.delete(member);
      } else if (type === 'step.finished' && status === 'done') done.add(path);
    }
    for (const { id, loop, probe } of steps) {
      const { status, round } = state.steps.get(id);
      const times = wentBack.filter((end) => end === id).length;
      expect(times).toBeLessThanOrEqual(loop?.max ?? 0);
      expect(round).toBe(1 + wentBack.filter((end) => bodyOf(stepOf(end)).includes(id)).length);
      const exhausted = Boolean(loop) && round <= probe.rejects;
      expect(status).toBe(!begun.has(id) ? 'skipped' : probe.fails || exhausted ? 'failed' : 'done');
      if (begun.has(id) && exhausted && !probe.fails) expect(times).toBe(loop.max);
    }
    repeats += wentBack.length;
  });
  expect(repeats).toBeGreaterThan(100);
});

test("replaying the journal gives the owner's state, even after a stop and a resume", () =>
  holds(150, [graphs({ loops: true, failures: true }), jobs, fc.nat(40)], async (probed, steps, limit, stopAt) => {
    const run = probed.start(steps, limit);
    let seen = 0;
    run.listen(() => seen++ === stopAt && run.stop());
    const { id } = run.state.header;
    const state = await run.ended;
    expect(foldRun(probed.engine.home, id).state).toEqual(state);
    const resumed = await (await continueRun(probed.engine, id, { retry: true })).ended;
    expect(resumed.status).toMatch(/done|failed/);
    expect(foldRun(probed.engine.home, id).state).toEqual(resumed);
  }));

test('a journal cut at any byte resumes to the same end, doing only what it does not record as finished', () =>
  holds(250, [graphs({ loops: true, failures: true }), jobs, fc.nat(1e6)], async (probed, steps, limit, cut) => {
    const { home } = probed.engine;
    let ran = [];
    probed.watch = (what, id, round) => what === 'start' && ran.push(`${id} ${round}`);
    const whole = await probed.start(steps, limit).ended;
    const { id } = whole.header;
    const bytes = readFileSync(journalFile(home, id));
    const first = bytes.indexOf('\n') + 1;
    truncateSync(journalFile(home, id), first + (cut % (bytes.length - first)));

    const kept = foldRun(home, id).state.steps;
    const unfinished = ran.filter((entry) => {
      const [step, round] = entry.split(' ');
      return Number(round) >= kept.get(step).round + (kept.get(step).outcome ? 1 : 0);
    });
    ran = [];
    const resumed = await (await continueRun(probed.engine, id)).ended;
    const ending = (state) => [
      state.status,
      [...state.steps.values()].map((step) => [step.status, step.round, step.outcome.output]),
    ];
    expect(ending(resumed)).toEqual(ending(whole));
    expect(ran.sort()).toEqual(unfinished.sort());
    expect(foldRun(home, id).state).toEqual(resumed);
  }));
