/** The first half read a message forwards, and the rest backwards. */
export const cells = 64;
/** A word drives each cell with two numbers: how much of its state to keep, and what to take in place of the rest. */
export const driveSize = cells * 2;
const hiddenSize = 48;

/** `weights` has a row for each output, which ends with that output's bias. There are at least four. */
export type Layer = { weights: Float32Array; inputs: number; outputs: number };

/**
 * A gated recurrent network whose cells do not see each other, so a word costs one look-up and no matrix. That keeps
 * it quick before V8 has optimised it. `feedback` is how a cell's state adds to its two drives.
 */
export type Network = { biases: Float32Array; feedback: Float32Array; hidden: Layer; verdict: Layer };

export const layerOf = (inputs: number, outputs: number, take: (length: number) => Float32Array): Layer => ({
  weights: take((inputs + 1) * outputs),
  inputs,
  outputs,
});

export const networkOf = (labels: number, take: (length: number) => Float32Array): Network => ({
  biases: take(driveSize),
  feedback: take(driveSize),
  hidden: layerOf(cells, hiddenSize, take),
  verdict: layerOf(hiddenSize, labels, take),
});

/** No output is less than `least`. With four rows at once, the processor need not wait for one sum to add to it. */
export function apply({ weights, inputs, outputs }: Layer, input: Float32Array, least = -Infinity): Float32Array {
  const output = new Float32Array(outputs);
  const width = inputs + 1;
  for (let next = 0; next < outputs; next += 4) {
    // The last four may overlap those before them.
    const row = Math.min(next, outputs - 4);
    const start = row * width;
    let a = weights[start + inputs] as number;
    let b = weights[start + width + inputs] as number;
    let c = weights[start + width * 2 + inputs] as number;
    let d = weights[start + width * 3 + inputs] as number;
    for (let at = 0, one = start, two = one + width, three = two + width, four = three + width; at < inputs; at++) {
      const value = input[at] as number;
      a += (weights[one++] as number) * value;
      b += (weights[two++] as number) * value;
      c += (weights[three++] as number) * value;
      d += (weights[four++] as number) * value;
    }
    output[row] = Math.max(least, a);
    output[row + 1] = Math.max(least, b);
    output[row + 2] = Math.max(least, c);
    output[row + 3] = Math.max(least, d);
  }
  return output;
}

/** Where a cell's first drive is among those of all the words, and how far it is to its next. */
export const pathOf = (cell: number, length: number): { first: number; step: number } =>
  cell < cells / 2 ? { first: cell * 2, step: driveSize } : { first: length - driveSize + cell * 2, step: -driveSize };

/**
 * The most that each cell's state comes to. `drives` has one word's after another, as multiples of `unit`. Training
 * gives a `trace` to fill: four places for each pair of drives, with the state before, the share kept and the value taken.
 */
export function peaksOf(
  { biases, feedback }: Network,
  drives: Int32Array | Float32Array,
  unit: number,
  trace?: Float32Array,
): Float32Array {
  const peaks = new Float32Array(cells);
  const { length } = drives;
  const { exp, tanh } = Math;
  for (let cell = 0; cell < cells; cell++) {
    const { first, step } = pathOf(cell, length);
    const keepBias = biases[cell * 2] as number;
    const takeBias = biases[cell * 2 + 1] as number;
    const keepFeedback = feedback[cell * 2] as number;
    const takeFeedback = feedback[cell * 2 + 1] as number;
    let state = 0;
    let peak = -1;
    for (let at = first; at >= 0 && at < length; at += step) {
      const kept = 1 / (1 + exp(-((drives[at] as number) * unit + keepBias + state * keepFeedback)));
      const taken = tanh((drives[at + 1] as number) * unit + takeBias + state * takeFeedback);
      if (trace) {
        trace[at * 2] = state;
        trace[at * 2 + 1] = kept;
        trace[at * 2 + 2] = taken;
      }
      state = taken + kept * (state - taken);
      if (state > peak) peak = state;
    }
    peaks[cell] = peak;
  }
  return peaks;
}

export function softmax(scores: Float32Array): Float32Array {
  const most = Math.max(...scores);
  const powers = scores.map((score) => Math.exp(score - most));
  const sum = powers.reduce((total, power) => total + power);
  return powers.map((power) => power / sum);
}
