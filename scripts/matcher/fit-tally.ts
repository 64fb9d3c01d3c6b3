import { cluesOf } from '../../src/workflows/matcher/model/features.ts';
import { shareOf } from '../../src/workflows/matcher/model/judge.ts';
import { softmax } from '../../src/workflows/matcher/model/network.ts';
import type { Example } from './examples.ts';
import { random, shuffled } from './random.ts';
import { commonKeys, type Rows } from './rows.ts';

const maxClues = 24_000;
const epochs = 8;
const rate = 0.15;
/** Clues are hidden at random, so that no verdict comes to rest on one. */
const hidden = 0.3;

/** Logistic regression, by AdaGrad. */
function regress(examples: { clues: Set<number>; label: number }[], keys: number[], labels: number): Rows {
  const starts = new Map(keys.map((key, index) => [key, index * labels]));
  const weights = new Float32Array(keys.length * labels);
  const squares = new Float32Array(weights.length).fill(0.1);
  const known = examples.map(({ clues, label }) => ({
    label,
    share: shareOf(clues) / (1 - hidden),
    own: [...clues].map((clue) => starts.get(clue)).filter((start) => start !== undefined),
  }));
  for (let epoch = 0; epoch < epochs; epoch++)
    for (const { own, label, share } of shuffled(known)) {
      const shown = own.filter(() => random() > hidden);
      const scores = new Float32Array(labels);
      for (const start of shown) for (let at = 0; at < labels; at++) scores[at] += weights[start + at] * share;
      const errors = softmax(scores);
      errors[label] -= 1;
      for (const [at, error] of errors.map((each) => each * share).entries())
        if (Math.abs(error) > 1e-4)
          for (const start of shown) {
            squares[start + at] += error * error;
            weights[start + at] -= (rate * error) / Math.sqrt(squares[start + at]);
          }
    }
  return new Map([...starts].map(([key, start]) => [key, weights.subarray(start, start + labels)]));
}

/** Fits every clue that recurs, and then only those that mattered most, since the model is read at each start. */
export function fitTally(examples: Example[], labels: number): Rows {
  const all = examples.map(({ tokens, label }) => ({ clues: cluesOf(tokens), label }));
  const recurring = commonKeys(
    all.map(({ clues }) => clues),
    3,
  );
  const strongest = [...regress(all, recurring, labels)]
    .map(([key, row]) => ({ key, strength: Math.hypot(...row) }))
    .sort((one, other) => other.strength - one.strength)
    .slice(0, maxClues);
  return regress(
    all,
    strongest.map(({ key }) => key),
    labels,
  );
}
