import fc from 'fast-check';
import * as z from 'zod/mini';
import { startRun } from '../../src/engine/own-run.ts';
import { newRunId } from '../../src/engine/run-store.ts';
import { parseWorkflow } from '../../src/workflows/validate.ts';
import { appFor } from './setup.ts';

const stepShape = fc.record({
  needs: fc.array(fc.nat(), { maxLength: 3 }),
  /** How many turns of the event loop it takes. */
  ticks: fc.nat(4),
  fails: fc.nat(9).map((roll) => roll === 0),
  writes: fc.subarray(['a', 'a/x', 'a/y', 'ab', 'b'], { maxLength: 2 }),
  loop: fc.option(fc.record({ to: fc.nat(), max: fc.integer({ min: 1, max: 3 }), rejects: fc.nat(3) }), { freq: 2 }),
});

/** A step and every step that it needs, directly or not. */
export function lineOf(steps, id) {
  const line = new Set([id]);
  for (const each of line) for (const need of steps.find((step) => step.id === each).needs) line.add(need);
  return line;
}

/** Steps of the kind `probe`, written in any order. A loop's step rejects its first `rejects` rounds. */
export function graphs({ failures = false, claims = false, loops = false } = {}) {
  const build = (shapes) => {
    const steps = [];
    for (const [index, { needs, ticks, fails, writes, loop }] of shapes.entries()) {
      const step = {
        id: `s${index}`,
        needs: index === 0 ? [] : needs.map((need) => `s${need % index}`),
        probe: { ticks, fails: failures && fails, rejects: loops ? (loop?.rejects ?? 0) : 0 },
        ...(claims && { writes }),
      };
      steps.push(step);
      const line = [...lineOf(steps, step.id)];
      if (loops && loop && loop.to % 2) step.loop = { to: line[loop.to % line.length], until: 'OK', max: loop.max };
    }
    return steps;
  };
  return fc
    .array(stepShape, { minLength: 1, maxLength: 12, size: 'max' })
    .map(build)
    .chain((steps) => fc.shuffledSubarray(steps, { minLength: steps.length }));
}

/** The real engine with one more kind, `probe`, which tells `watch` when it starts and ends. */
export function probedEngine(project) {
  const { engine, tools, roles } = appFor(project);
  const probed = { engine, watch() {} };
  engine.kinds.set('probe', {
    key: 'probe',
    schema: z.object({ probe: z.any() }),
    prepare: ({ id, fields: { probe } }, { state }) => ({
      async run() {
        probed.watch('start', id, state.round);
        for (let tick = 0; tick < probe.ticks; tick++) await new Promise(setImmediate);
        probed.watch('end', id, state.round);
        if (probe.fails) throw new Error('It failed.');
        return { status: 'done', output: state.round > probe.rejects ? 'OK' : `round ${state.round}` };
      },
    }),
  });
  probed.start = (steps, jobs = 32) => {
    let workflow: unknown;
    try {
      ({ workflow } = parseWorkflow(JSON.stringify({ name: 'w', steps }), 'w', { kinds: engine.kinds, tools, roles }));
    } catch (error) {
      fc.pre(!error.message.includes('side by side'));
      throw error;
    }
    const options = { permissions: 'all', budgetUsd: 1, jobs };
    return startRun(engine, {
      id: newRunId(),
      workflow,
      includes: {},
      source: 'w',
      workspace: project.folder,
      inputs: {},
      options,
    });
  };
  return probed;
}
