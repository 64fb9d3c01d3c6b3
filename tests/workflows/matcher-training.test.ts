import fc from 'fast-check';
import { expect, test } from 'vitest';
import { backThroughUnit } from '../../scripts/matcher/gradients.ts';
import { random } from '../../scripts/matcher/random.ts';
import { fill } from '../../scripts/matcher/rows.ts';
import { inputSize, networkOf, readBothWays, stateSize } from '../../src/workflows/matcher/model/network.ts';
import { sumOf, weightsIn, weightsVersion } from '../../src/workflows/matcher/model/weights.ts';

const noise = (length) => new Float32Array(length).map(() => (random() - 0.5) * 0.6);

test('the gradients that training follows are the slopes of the network that matching runs', () => {
  const [network, slope] = [networkOf(5, noise), networkOf(5, (length) => new Float32Array(length))];
  const inputs = [0, 0, 0, 0].map(() => noise(inputSize));
  const ofInputs = inputs.map(() => new Float32Array(inputSize));
  const errors = noise(stateSize);
  const loss = () => {
    const { peaks } = readBothWays(network, inputs);
    return errors.reduce((sum, error, at) => sum + error * peaks[at], 0);
  };
  const { passes, peaks } = readBothWays(network, inputs);
  const [[unit], [ofUnit]] = [network.units, slope.units];
  backThroughUnit(unit, ofUnit, passes[0], { values: peaks, errors }, ofInputs);

  for (const [values, slopes] of [
    [unit.fromInput.weights, ofUnit.fromInput.weights],
    [unit.fromState.weights, ofUnit.fromState.weights],
    [inputs[0], ofInputs[0]],
  ])
    for (let at = 0; at < values.length; at += Math.ceil(values.length / 40)) {
      const [value, step] = [values[at], 0.001];
      const [above, below, _restored] = [step, -step, 0].map((change) => {
        values[at] = value + change;
        return loss();
      });
      expect(slopes[at]).toBeCloseTo((above - below) / (2 * step), 3);
    }
});

test('a stored table gives back each row to within its rounding, and nothing for another key', () => {
  fc.assert(
    fc.property(fc.uniqueArray(fc.integer(), { minLength: 2 }), ([absent, ...keys]) => {
      const rows = new Map(keys.map((key) => [key, noise(3)]));
      const room = new Int32Array(2 ** 16);
      room.set([weightsVersion, 3, 0, rows.size]);
      fill(weightsIn(room.buffer).clues, rows);
      const { clues } = weightsIn(room.buffer);
      for (const [key, row] of rows)
        for (const [at, value] of sumOf(clues, [key, absent]).entries()) expect(value).toBeCloseTo(row[at], 2);
    }),
    { seed: 6, numRuns: 50 },
  );
});

test('a model in another format is refused', () => {
  expect(() => weightsIn(Int32Array.of(weightsVersion + 1, 0, 0, 0).buffer)).toThrow('version 2');
});
