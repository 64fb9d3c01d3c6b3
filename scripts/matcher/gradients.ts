import { type Layer, type Step, stateSize, type Unit } from '../../src/workflows/matcher/model/network.ts';

/** Adds a layer's gradient to `slope`, and its input's to `intoInput`. */
export function backThroughLayer(
  layer: Layer,
  slope: Layer,
  input: Float32Array,
  errors: Float32Array,
  intoInput: Float32Array,
): void {
  const { weights, inputs, outputs } = layer;
  const slopes = slope.weights;
  for (let row = 0; row < outputs; row += 2) {
    const upper = row * (inputs + 1);
    const lower = Math.min(row + 1, outputs - 1) * (inputs + 1);
    const one = errors[row];
    const other = errors[row + 1] ?? 0;
    for (let at = 0; at < inputs; at++) {
      const value = input[at];
      slopes[upper + at] += one * value;
      slopes[lower + at] += other * value;
      intoInput[at] += one * weights[upper + at] + other * weights[lower + at];
    }
    slopes[upper + inputs] += one;
    slopes[lower + inputs] += other;
  }
}

/** Goes back through a unit's steps, from the errors of its `peaks`. Adds each input's gradient to `intoInputs`. */
export function backThroughUnit(
  unit: Unit,
  slope: Unit,
  steps: Step[],
  peaks: { values: Float32Array; errors: Float32Array },
  intoInputs: Float32Array[],
): void {
  const carried = new Float32Array(stateSize);
  const [ofInput, ofState] = [new Float32Array(stateSize * 3), new Float32Array(stateSize * 3)];
  const unclaimed = peaks.errors.slice(0, stateSize);
  for (let index = steps.length - 1; index >= 0; index--) {
    const { input, before, gates, recalled, state } = steps[index];
    for (let at = 0; at < stateSize; at++) {
      const [second, third] = [at + stateSize, at + stateSize * 2];
      const [keep, reset, candidate] = [gates[at], gates[second], gates[third]];
      let error = carried[at];
      if (state[at] === peaks.values[at]) {
        error += unclaimed[at];
        unclaimed[at] = 0;
      }
      ofInput[third] = error * (1 - keep) * (1 - candidate * candidate);
      ofState[third] = ofInput[third] * reset;
      ofInput[at] = ofState[at] = error * (before[at] - candidate) * keep * (1 - keep);
      ofInput[second] = ofState[second] = ofInput[third] * recalled[third] * reset * (1 - reset);
      carried[at] = error * keep;
    }
    backThroughLayer(unit.fromInput, slope.fromInput, input, ofInput, intoInputs[index]);
    backThroughLayer(unit.fromState, slope.fromState, before, ofState, carried);
  }
}
