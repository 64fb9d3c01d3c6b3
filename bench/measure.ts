import { randomInt } from 'node:crypto';

const rounds = Number(process.env.BENCH_ROUNDS ?? 5);

/** Takes each measure in turn, round after round, so that a busy moment falls on all alike. Each round has a fresh seed. */
export async function interleave<Name extends string>(
  measures: Record<Name, (seed: number) => Promise<number>>,
): Promise<Record<Name, number[]>> {
  const names = Object.keys(measures) as Name[];
  const samples = Object.fromEntries(names.map((name) => [name, [] as number[]])) as Record<Name, number[]>;
  for (let round = 0; round < rounds; round++) {
    const seed = randomInt(1, 2 ** 31 - 1);
    for (const name of round % 2 ? names.toReversed() : names) samples[name].push(await measures[name](seed));
  }
  return samples;
}

/** Round by round. */
export const ratios = (top: number[], bottom: number[]): number[] => top.map((value, index) => value / bottom[index]);

/** Prints the median and the range. A median over `atMost` fails the benchmark. */
export function report(label: string, samples: number[], unit: string, atMost?: number): void {
  const sorted = samples.toSorted((one, other) => one - other);
  const median = sorted[sorted.length >> 1];
  const shown = (value: number) => value.toFixed(median < 20 ? 3 : 0);
  const missed = atMost !== undefined && !(median <= atMost);
  const verdict = atMost === undefined ? '' : `  at most ${atMost}: ${missed ? 'MISSED' : 'met'}`;
  const range = `${shown(sorted[0])} to ${shown(sorted[sorted.length - 1])}`;
  console.log(`  ${label.padEnd(52)} ${shown(median).padStart(7)} ${unit.padEnd(2)} (${range})${verdict}`);
  if (missed) process.exitCode = 1;
}
