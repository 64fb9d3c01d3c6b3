export type Shape = { id: string; needs: string[]; ms: number; layer: number }[];

const range = (length: number) => Array.from({ length }, (_, index) => index);

export const chain = (size: number): Shape =>
  range(size).map((n) => ({ id: `s${n}`, needs: n ? [`s${n - 1}`] : [], ms: 0, layer: n }));

/** One step, `size` that need it, and one that needs them all. */
export function fanOut(size: number): Shape {
  const wide = range(size).map((n) => ({ id: `s${n}`, needs: ['first'], ms: 0, layer: 1 }));
  return [
    { id: 'first', needs: [], ms: 0, layer: 0 },
    ...wide,
    { id: 'last', needs: wide.map(({ id }) => id), ms: 0, layer: 2 },
  ];
}

/** Five lanes of six steps that take 20 to 400 ms. Two in five also need a step of another lane. */
export function uneven(seed: number): Shape {
  let state = seed;
  const below = (limit: number) => {
    state = (state * 48_271) % (2 ** 31 - 1);
    return state % limit;
  };
  return range(6).flatMap((layer) =>
    range(5).map((lane) => {
      const lanes = layer === 0 ? [] : below(5) < 2 ? [lane, (lane + 1 + below(4)) % 5] : [lane];
      return {
        id: `s${layer}-${lane}`,
        needs: lanes.map((from) => `s${layer - 1}-${from}`),
        ms: 20 + below(381),
        layer,
      };
    }),
  );
}

export function criticalPath(shape: Shape): number {
  const ends: Record<string, number> = {};
  for (const { id, needs, ms } of shape) ends[id] = ms + Math.max(0, ...needs.map((need) => ends[need]));
  return Math.max(...Object.values(ends));
}
