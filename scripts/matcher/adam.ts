import { random } from './random.ts';

const decay = 0.03;

export type Parameter = Record<'values' | 'slopes' | 'means' | 'squares', Float32Array>;

export function parameterOf(length: number, spread: number): Parameter {
  const [slopes, means, squares] = [0, 0, 0].map(() => new Float32Array(length));
  return { values: slopes.map(() => (random() * 2 - 1) * spread), slopes, means, squares };
}

/** A step of AdamW, down the slopes that a batch of examples has added up. */
export function descend(
  { values, slopes, means, squares }: Parameter,
  batch: number,
  rate: number,
  steps: number,
): void {
  const corrected = (rate * Math.sqrt(1 - 0.999 ** steps)) / (1 - 0.9 ** steps);
  for (let at = 0; at < values.length; at++) {
    const slope = slopes[at] / batch;
    means[at] = 0.9 * means[at] + 0.1 * slope;
    squares[at] = 0.999 * squares[at] + 0.001 * slope * slope;
    values[at] -= (corrected * means[at]) / (Math.sqrt(squares[at]) + 1e-7) + rate * decay * values[at];
    slopes[at] = 0;
  }
}
