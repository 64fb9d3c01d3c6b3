import { inputsOf } from '../../src/workflows/matcher/model/features.ts';
import {
  apply,
  inputSize,
  networkOf,
  readBothWays,
  softmax,
  stateSize,
} from '../../src/workflows/matcher/model/network.ts';
import type { Example } from './examples.ts';
import { backThroughLayer, backThroughUnit } from './gradients.ts';
import { random, shuffled } from './random.ts';
import { commonKeys, type Rows } from './rows.ts';

const epochs = 18;
const batch = 64;
const firstRate = 0.008;
const decay = 0.03;
/** The shares of a word's inputs, of their sum's numbers and of the peaks that are hidden at random. */
const hidden = { inputs: 0.06, sums: 0.35, peaks: 0.2 };

type Parameter = Record<'values' | 'slopes' | 'means' | 'squares', Float32Array>;

function parameterOf(length: number, spread: number): Parameter {
  const [slopes, means, squares] = [0, 0, 0].map(() => new Float32Array(length));
  return { values: slopes.map(() => (random() * 2 - 1) * spread), slopes, means, squares };
}

/** A step of AdamW. */
function descend({ values, slopes, means, squares }: Parameter, rate: number, steps: number): void {
  const corrected = (rate * Math.sqrt(1 - 0.999 ** steps)) / (1 - 0.9 ** steps);
  for (let at = 0; at < values.length; at++) {
    const slope = slopes[at] / batch;
    means[at] = 0.9 * means[at] + 0.1 * slope;
    squares[at] = 0.999 * squares[at] + 0.001 * slope * slope;
    values[at] -= (corrected * means[at]) / (Math.sqrt(squares[at]) + 1e-7) + rate * decay * values[at];
    slopes[at] = 0;
  }
}

const maskOf = (length: number, share: number) =>
  new Float32Array(length).map(() => (random() < share ? 0 : 1 / (1 - share)));

function multiply(values: Float32Array, mask: Float32Array): Float32Array {
  for (let at = 0; at < values.length; at++) values[at] *= mask[at];
  return values;
}

function add(into: Float32Array, values: Float32Array): void {
  for (let at = 0; at < values.length; at++) into[at] += values[at];
}

/** Trains the network and its words' vectors. Each epoch has the `written` examples, and others that are made for it. */
export function fitNetwork(
  written: Example[],
  made: () => Example[],
  labels: number,
): { layers: Float32Array[]; rows: Rows } {
  const keys = commonKeys(
    [...written, ...made()].map(({ tokens }) => new Set(tokens.flatMap(inputsOf))),
    3,
  );
  const table = parameterOf(keys.length * inputSize, 0.17);
  const rowAt = (values: Float32Array, index: number) => values.subarray(index * inputSize, (index + 1) * inputSize);
  const vectors = new Map(
    keys.map((key, index) => [key, { values: rowAt(table.values, index), slopes: rowAt(table.slopes, index) }]),
  );
  const layers: Parameter[] = [];
  const network = networkOf(labels, (length) => layers[layers.push(parameterOf(length, 0.2)) - 1].values);
  const unclaimed = [...layers];
  const slope = networkOf(labels, () => unclaimed.shift().slopes);
  const masks = Array.from({ length: 4096 }, () => maskOf(inputSize, hidden.sums));

  function learn({ tokens, label }: Example): number {
    const words = tokens.map((token) => {
      const shown = inputsOf(token).flatMap((key) => (random() > hidden.inputs && vectors.get(key)) || []);
      const [sum, mask] = [new Float32Array(inputSize), masks[Math.floor(random() * masks.length)]];
      for (const { values } of shown) add(sum, values);
      return { shown, mask, sum: multiply(sum, mask) };
    });
    const { passes, peaks } = readBothWays(
      network,
      words.map(({ sum }) => sum),
    );
    const mask = maskOf(peaks.length, hidden.peaks);
    const seen = multiply(peaks.slice(), mask);
    const errors = softmax(apply(network.verdict, seen, new Float32Array(labels)));
    const loss = -Math.log(errors[label]);
    // Most examples are soon this well known, and going back through them would take most of the time.
    if (loss < 0.002) return loss;
    errors[label] -= 1;
    const ofPeaks = new Float32Array(peaks.length);
    backThroughLayer(network.verdict, slope.verdict, seen, errors, ofPeaks);
    multiply(ofPeaks, mask);
    const ofSums = words.map(() => new Float32Array(inputSize));
    for (const [way, steps] of passes.entries()) {
      const own = { values: peaks.subarray(way * stateSize), errors: ofPeaks.subarray(way * stateSize) };
      backThroughUnit(network.units[way], slope.units[way], steps, own, way === 0 ? ofSums : ofSums.toReversed());
    }
    for (const [index, word] of words.entries()) {
      multiply(ofSums[index], word.mask);
      for (const { slopes } of word.shown) add(slopes, ofSums[index]);
    }
    return loss;
  }

  let steps = 0;
  for (let epoch = 0; epoch < epochs; epoch++) {
    const examples = shuffled([...written, ...made()]);
    let loss = 0;
    for (const [index, example] of examples.entries()) {
      loss += learn(example);
      if ((index + 1) % batch > 0) continue;
      steps++;
      const rate = firstRate * (1 - (epoch + index / examples.length) / epochs);
      for (const parameter of [table, ...layers]) descend(parameter, rate, steps);
    }
    console.log(`Epoch ${epoch + 1} of ${epochs}: mean loss ${(loss / examples.length).toFixed(3)}`);
  }
  return {
    layers: layers.map(({ values }) => values),
    rows: new Map([...vectors].map(([key, { values }]) => [key, values])),
  };
}
