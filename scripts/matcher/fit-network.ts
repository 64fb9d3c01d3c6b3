import { inputsOf } from '../../src/workflows/matcher/model/features.ts';
import {
  apply,
  cells,
  driveSize,
  layerOf,
  type Network,
  networkOf,
  peaksOf,
  softmax,
} from '../../src/workflows/matcher/model/network.ts';
import { descend, type Parameter, parameterOf } from './adam.ts';
import type { Example } from './examples.ts';
import { backThroughCells, backThroughLayer } from './gradients.ts';
import { pick, random, shuffled } from './random.ts';
import { commonKeys, type Rows } from './rows.ts';

/** The model is read at each start, so only the commonest inputs are kept. */
const maxInputs = 5000;
/** An input is learnt as this many numbers, which a layer widens to its drives. That generalises better than the drives. */
const vectorSize = 40;
const epochs = 16;
const batch = 64;
const firstRate = 0.008;
/** The shares of a word's inputs, of their sum's numbers and of the peaks that are hidden at random. */
const hidden = { inputs: 0.04, sums: 0.15, peaks: 0.05 };

const masksOf = (length: number, share: number) =>
  Array.from({ length: 4096 }, () => new Float32Array(length).map(() => (random() < share ? 0 : 1 / (1 - share))));

function multiply(values: Float32Array, mask: Float32Array): Float32Array {
  for (let at = 0; at < values.length; at++) values[at] *= mask[at];
  return values;
}

function add(into: Float32Array, values: Float32Array): void {
  for (let at = 0; at < values.length; at++) into[at] += values[at];
}

/** Trains the network and its inputs' drives. Each epoch has the `written` examples, and others that are made for it. */
export function fitNetwork(
  written: Example[],
  made: () => Example[],
  labels: number,
): { network: Network; rows: Rows } {
  const keys = commonKeys(
    [...written, ...made()].map(({ tokens }) => new Set(tokens.flatMap(inputsOf))),
    3,
  ).slice(0, maxInputs);
  const vectors = new Map(keys.map((key) => [key, parameterOf(vectorSize, 0.05)]));
  const layers: Parameter[] = [];
  const fresh = (length: number) => layers[layers.push(parameterOf(length, 0.2)) - 1].values;
  const [widen, network] = [layerOf(vectorSize, driveSize, fresh), networkOf(labels, fresh)];
  const unclaimed = [...layers];
  const slopes = () => unclaimed.shift().slopes;
  const [ofWiden, slope] = [layerOf(vectorSize, driveSize, slopes), networkOf(labels, slopes)];
  const [sumMasks, peakMasks] = [masksOf(vectorSize, hidden.sums), masksOf(cells, hidden.peaks)];

  function learn({ tokens, label }: Example): number {
    const drives = new Float32Array(tokens.length * driveSize);
    const words = tokens.map((token, index) => {
      const shown = inputsOf(token).flatMap((key) => (random() > hidden.inputs && vectors.get(key)) || []);
      const [sum, mask] = [new Float32Array(vectorSize), pick(sumMasks)];
      for (const { values } of shown) add(sum, values);
      drives.set(apply(widen, multiply(sum, mask)), index * driveSize);
      return { shown, mask, sum };
    });
    const [trace, mask] = [new Float32Array(drives.length * 2), pick(peakMasks)];
    const peaks = multiply(peaksOf(network, drives, 1, trace), mask);
    const inner = apply(network.hidden, peaks, 0);
    const errors = softmax(apply(network.verdict, inner));
    const loss = -Math.log(errors[label] + 1e-12);
    // Most examples are soon this well known, and going back through them would take most of the time.
    if (loss < 0.002) return loss;
    errors[label] -= 1;
    const ofInner = multiply(backThroughLayer(network.verdict, slope.verdict, inner, errors), inner.map(Math.sign));
    const ofPeaks = multiply(backThroughLayer(network.hidden, slope.hidden, peaks, ofInner), mask);
    const ofDrives = backThroughCells(network, slope, trace, ofPeaks);
    for (const [index, word] of words.entries()) {
      const ofSum = multiply(
        backThroughLayer(widen, ofWiden, word.sum, ofDrives.subarray(index * driveSize)),
        word.mask,
      );
      for (const { slopes } of word.shown) add(slopes, ofSum);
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
      for (const parameter of [...vectors.values(), ...layers]) descend(parameter, batch, rate, steps);
    }
    console.log(`Epoch ${epoch + 1} of ${epochs}: mean loss ${(loss / examples.length).toFixed(3)}`);
  }

  // A word's drives are the sum of its inputs', so the widening layer's own bias must count only once.
  const biases = apply(widen, new Float32Array(vectorSize));
  add(network.biases, biases);
  const drivesOf = ({ values }: Parameter) => apply(widen, values).map((drive, at) => drive - biases[at]);
  return { network, rows: new Map([...vectors].map(([key, vector]) => [key, drivesOf(vector)])) };
}
