import { cells, type Layer, type Network, pathOf } from '../../src/workflows/matcher/model/network.ts';

/** Adds a layer's gradient to `slope`, and gives its input's. */
export function backThroughLayer(layer: Layer, slope: Layer, input: Float32Array, errors: Float32Array): Float32Array {
  const { weights, inputs, outputs } = layer;
  const slopes = slope.weights;
  const ofInput = new Float32Array(inputs);
  for (let row = 0; row < outputs; row += 2) {
    const upper = row * (inputs + 1);
    const lower = Math.min(row + 1, outputs - 1) * (inputs + 1);
    const one = errors[row];
    const other = row + 1 < outputs ? errors[row + 1] : 0;
    for (let at = 0; at < inputs; at++) {
      const value = input[at];
      slopes[upper + at] += one * value;
      slopes[lower + at] += other * value;
      ofInput[at] += one * weights[upper + at] + other * weights[lower + at];
    }
    slopes[upper + inputs] += one;
    slopes[lower + inputs] += other;
  }
  return ofInput;
}

/** Goes back through each cell from its peak. Adds the cells' gradient to `slope`, and gives that of the drives. */
export function backThroughCells(
  { feedback }: Network,
  slope: Network,
  trace: Float32Array,
  ofPeaks: Float32Array,
): Float32Array {
  const ofDrives = new Float32Array(trace.length / 2);
  const stateAfter = (at: number) => trace[at * 2 + 2] + trace[at * 2 + 1] * (trace[at * 2] - trace[at * 2 + 2]);
  for (let cell = 0; cell < cells; cell++) {
    const { first, step } = pathOf(cell, ofDrives.length);
    let peak = first;
    for (let at = first; at >= 0 && at < ofDrives.length; at += step) if (stateAfter(at) > stateAfter(peak)) peak = at;
    let error = ofPeaks[cell];
    for (let at = peak; at !== first - step && Math.abs(error) > 1e-7; at -= step) {
      const [before, kept, taken] = [trace[at * 2], trace[at * 2 + 1], trace[at * 2 + 2]];
      ofDrives[at] = error * (before - taken) * kept * (1 - kept);
      ofDrives[at + 1] = error * (1 - kept) * (1 - taken * taken);
      error *= kept;
      for (let side = 0; side < 2; side++) {
        slope.biases[cell * 2 + side] += ofDrives[at + side];
        slope.feedback[cell * 2 + side] += ofDrives[at + side] * before;
        error += ofDrives[at + side] * feedback[cell * 2 + side];
      }
    }
  }
  return ofDrives;
}
