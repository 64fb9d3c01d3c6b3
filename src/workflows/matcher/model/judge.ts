import { cluesOf, inputsOf, type Token } from './features.ts';
import { apply, driveSize, peaksOf, softmax } from './network.ts';
import { addRows, type Weights } from './weights.ts';

/** Where the tally is this sure of chat, the network could hardly outvote it, so most messages are spared its time. */
const surelyChat = 0.99;

/** What one clue counts for. If each counted in full, a long message would seem surer than a short one. */
export const shareOf = (clues: Set<number>): number => Math.sqrt(100 / clues.size);

/** The chance of each label by the tally alone. Chat is the first. */
export function tally(weights: Weights, tokens: Token[]): Float32Array {
  const clues = cluesOf(tokens);
  const sums = new Int32Array(weights.clues.width);
  addRows(weights.clues, clues, sums);
  const unit = (weights.clues.scale[0] as number) * shareOf(clues);
  return softmax(new Float32Array(sums).map((sum) => sum * unit));
}

/** The chance of each label. The tally and the network go wrong in different ways, so each has an equal say. */
export function judge(weights: Weights, tokens: Token[]): Float32Array {
  const first = tally(weights, tokens);
  if ((first[0] as number) >= surelyChat) return first;
  const { network, inputs } = weights;
  const drives = new Int32Array(tokens.length * driveSize);
  for (const [at, token] of tokens.entries()) addRows(inputs, inputsOf(token), drives, at * driveSize);
  const peaks = peaksOf(network, drives, inputs.scale[0] as number);
  const second = apply(network.verdict, apply(network.hidden, peaks, 0));
  return softmax(second.map((score, label) => (score + Math.log(first[label] as number)) / 2));
}
