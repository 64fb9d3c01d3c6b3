import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { backThroughCells, backThroughLayer } from '../../scripts/matcher/gradients.ts';
import { indexLexicon } from '../../scripts/matcher/index-lexicon.ts';
import { random } from '../../scripts/matcher/random.ts';
import { fill } from '../../scripts/matcher/rows.ts';
import { createLexicon } from '../../src/workflows/matcher/lexicon.ts';
import { apply, cells, driveSize, layerOf, networkOf, peaksOf } from '../../src/workflows/matcher/model/network.ts';
import { addRows, weightsIn, weightsVersion } from '../../src/workflows/matcher/model/weights.ts';
import { root } from '../support/project.ts';

const noise = (length) => new Float32Array(length).map(() => (random() - 0.5) * 0.6);

function expectSlopes(loss, values, slopes) {
  for (let at = 0; at < values.length; at += Math.ceil(values.length / 50)) {
    const [value, step] = [values[at], 0.001];
    const [above, below, _restored] = [step, -step, 0].map((change) => {
      values[at] = value + change;
      return loss();
    });
    expect(slopes[at]).toBeCloseTo((above - below) / (2 * step), 3);
  }
}

const weighed = (values, errors) => errors.reduce((sum, error, at) => sum + error * values[at], 0);
const blank = (length) => new Float32Array(length);

test('the gradients that training follows are the slopes of the cells that matching runs', () => {
  const [network, slope] = [networkOf(5, noise), networkOf(5, blank)];
  const drives = noise(driveSize * 4).map((drive) => drive * 4);
  const [errors, trace] = [noise(cells), blank(drives.length * 2)];
  peaksOf(network, drives, 1, trace);
  const ofDrives = backThroughCells(network, slope, trace, errors);

  const loss = () => weighed(peaksOf(network, drives, 1), errors);
  expectSlopes(loss, drives, ofDrives);
  expectSlopes(loss, network.biases, slope.biases);
  expectSlopes(loss, network.feedback, slope.feedback);
});

test.each([4, 5, 7])('the same holds for a layer with %i outputs', (outputs) => {
  const [layer, slope] = [layerOf(6, outputs, noise), layerOf(6, outputs, blank)];
  const [input, errors] = [noise(6), noise(outputs)];
  const ofInput = backThroughLayer(layer, slope, input, errors);

  const loss = () => weighed(apply(layer, input), errors);
  expectSlopes(loss, input, ofInput);
  expectSlopes(loss, layer.weights, slope.weights);
});

test('the shipped lexicon is the index of its source, and gives each word just its own classes', () => {
  const [source, shipped] = ['scripts/matcher', 'builtin/matching'].map((folder) =>
    JSON.parse(readFileSync(join(root, folder, 'lexicon.json'), 'utf8')),
  );
  expect(shipped).toEqual(indexLexicon(source));
  const lexicon = createLexicon(shipped);
  for (const [name, list] of Object.entries({ ...source.grammar, ...source.synonyms, ...source.concepts }))
    for (const text of list.split(', ')) {
      const [word, length] = lexicon.read(text.split(' '), 0);
      expect([word.text, length, word.kinds.has(name)]).toEqual([text, text.split(' ').length, true]);
    }
  for (const text of ['', 'fi', 'fix=FIX', 'fix|', 'constructor', '__proto__']) expect(lexicon.has(text)).toBe(false);
  for (const shelf of Object.values(shipped.classes))
    expect(lexicon.has(shelf.slice(1, shelf.lastIndexOf('=')))).toBe(shelf.split('|').length === 3);
});

test('a stored table gives back each row to within its rounding, and nothing for another key', () => {
  fc.assert(
    fc.property(fc.uniqueArray(fc.integer(), { minLength: 2 }), ([absent, ...keys]) => {
      const rows = new Map(keys.map((key) => [key, noise(3)]));
      const room = new Int32Array(2 ** 16);
      room.set([weightsVersion, 3, 0, rows.size]);
      fill(weightsIn(room.buffer).clues, rows);
      const { clues } = weightsIn(room.buffer);
      for (const [key, row] of rows) {
        const sums = new Int32Array(4);
        addRows(clues, [key, absent], sums, 1);
        for (const [at, value] of [0, ...row].entries()) expect(sums[at] * clues.scale[0]).toBeCloseTo(value, 2);
      }
    }),
    { seed: 6, numRuns: 50 },
  );
});

test('a model in another format is refused', () => {
  expect(() => weightsIn(Int32Array.of(weightsVersion + 1, 0, 0, 0).buffer)).toThrow(`version ${weightsVersion + 1}`);
});
