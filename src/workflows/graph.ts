import type { Loop } from './workflow.ts';

export type GraphStep = { id: string; needs: string[]; loop?: Loop };

/** The order of a list of steps, by their positions in it. */
export type Graph = {
  /** What each step waits for: its needs, and the end of any loop that they are part of and it is not. */
  waitsFor: number[][];
  dependants: number[][];
  /** For each step with a loop, the steps that it repeats, itself among them. Empty where `to` does not lead to it. */
  bodies: Map<number, Set<number>>;
};

/** Every need must exist. */
export function buildGraph(steps: readonly GraphStep[]): Graph {
  const positions = new Map(steps.map((step, index) => [step.id, index]));
  const waitsFor = steps.map((step) => [...new Set(step.needs)].flatMap((id) => positions.get(id) ?? []));
  const direct = invert(waitsFor);
  const bodies = new Map<number, Set<number>>();
  for (const [end, { loop }] of steps.entries()) {
    const start = loop && positions.get(loop.to);
    if (start === undefined) continue;
    const before = reach([end], waitsFor);
    bodies.set(end, before.has(start) ? reach([start], direct, before) : new Set());
  }
  if (bodies.size === 0) return { waitsFor, dependants: direct, bodies };

  const loopsOf = steps.map((): number[] => []);
  for (const [end, body] of bodies) for (const member of body) loopsOf[member]?.push(end);
  const widened = waitsFor.map((needs, index) => {
    const all = new Set(needs);
    for (const need of all) for (const end of loopsOf[need] ?? []) if (!bodies.get(end)?.has(index)) all.add(end);
    return [...all];
  });
  return { waitsFor: widened, dependants: invert(widened), bodies };
}

function invert(edges: number[][]): number[][] {
  const inverse = edges.map((): number[] => []);
  for (const [from, targets] of edges.entries()) for (const to of targets) inverse[to]?.push(from);
  return inverse;
}

function reach(from: number[], edges: number[][], within?: Set<number>): Set<number> {
  const seen = new Set(from);
  for (const index of seen) for (const next of edges[index] ?? []) if (!within || within.has(next)) seen.add(next);
  return seen;
}

/** The steps with each after all that it waits for, or else a cycle, whose first step comes again last. */
export function sortGraph({ waitsFor, dependants }: Graph): { order: number[] } | { cycle: number[] } {
  const unmet = waitsFor.map((needs) => needs.length);
  const order = [...unmet.keys()].filter((index) => unmet[index] === 0);
  for (const index of order) {
    for (const next of dependants[index] ?? []) {
      unmet[next] = (unmet[next] ?? 0) - 1;
      if (unmet[next] === 0) order.push(next);
    }
  }
  if (order.length === waitsFor.length) return { order };
  const trail = new Set<number>();
  let at = unmet.findIndex((amount) => amount > 0);
  while (!trail.has(at)) {
    trail.add(at);
    at = waitsFor[at]?.find((need) => unmet[need]) ?? at;
  }
  const walked = [...trail];
  return { cycle: [...walked.slice(walked.indexOf(at)), at] };
}
