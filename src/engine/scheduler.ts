import type { Graph } from '../workflows/graph.ts';

/** What to do next. `skip` pairs each step with the one whose failure it is skipped for. */
export type Moves = { start: number[]; skip: [step: number, cause: number][] };

/** Decides the order of one graph's steps. It is pure, and knows them only by position. */
export type Scheduler = {
  begin(): Moves;
  succeeded(step: number): Moves;
  failed(step: number): Moves;
  /** The step's loop goes back: its whole body runs again. */
  repeated(step: number): Moves;
};

export function createScheduler({ waitsFor, dependants, bodies }: Graph): Scheduler {
  const unmet = waitsFor.map((needs) => needs.length);
  const skipped = new Set<number>();
  const add = (step: number, amount: number) => (unmet[step] = (unmet[step] ?? 0) + amount);

  return {
    begin: () => ({ start: [...unmet.keys()].filter((step) => unmet[step] === 0), skip: [] }),

    succeeded: (step) => ({ start: (dependants[step] ?? []).filter((next) => add(next, -1) === 0), skip: [] }),

    failed(cause) {
      const skip: Moves['skip'] = [];
      const queue = [cause];
      for (const step of queue) {
        for (const next of dependants[step] ?? []) {
          if (skipped.has(next)) continue;
          skipped.add(next);
          skip.push([next, cause]);
          queue.push(next);
        }
      }
      return { start: [], skip };
    },

    repeated(end) {
      const body = [...(bodies.get(end) ?? [])];
      for (const step of body) if (step !== end) for (const next of dependants[step] ?? []) add(next, 1);
      return { start: body.filter((step) => unmet[step] === 0), skip: [] };
    },
  };
}
