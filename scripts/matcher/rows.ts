import type { Table } from '../../src/workflows/matcher/model/weights.ts';

/** A table while it is being trained. */
export type Rows = Map<number, Float32Array>;

/** The keys that are in at least `least` of the sets, the commonest first. */
export function commonKeys(sets: Set<number>[], least: number): number[] {
  const counts = new Map<number, number>();
  for (const set of sets) for (const key of set) counts.set(key, (counts.get(key) ?? 0) + 1);
  return [...counts].sort(([, one], [, other]) => other - one).flatMap(([key, count]) => (count >= least ? key : []));
}

/** Rounds rows to bytes. */
export function fill(table: Table, rows: Rows): void {
  const largest = [...rows.values()].reduce((most, row) => Math.max(most, ...row.map(Math.abs)), 0);
  table.scale[0] = largest / 127;
  table.keys.set(Int32Array.from(rows.keys()).sort());
  for (const [index, key] of table.keys.entries())
    table.rows.set(
      rows.get(key).map((value) => Math.round(value / table.scale[0])),
      index * table.width,
    );
}
