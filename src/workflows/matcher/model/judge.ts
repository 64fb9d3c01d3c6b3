import { cluesOf, endsOf, inputsOf, type Token } from './features.ts';
import { apply, readBothWays, softmax } from './network.ts';
import { sumOf, type Weights } from './weights.ts';

/** Where the tally is this sure of chat, the network could hardly outvote it, so most messages are spared its time. */
const surelyChat = 0.99;
/** The network's time grows with each word, and a match has 5 ms. */
const maxRead = 50;

/** What one clue counts for. If each counted in full, a long message would seem surer than a short one. */
export const shareOf = (clues: Set<number>): number => Math.sqrt(100 / clues.size);

/** The chance of each label by the tally alone. Chat is the first. */
export function tally(weights: Weights, tokens: Token[]): Float32Array {
  const clues = cluesOf(tokens);
  return softmax(sumOf(weights.clues, clues).map((score) => score * shareOf(clues)));
}

/** The chance of each label. The tally and the network go wrong in different ways, so each has an equal say. */
export function judge(weights: Weights, tokens: Token[]): Float32Array {
  const first = tally(weights, tokens);
  if ((first[0] as number) >= surelyChat) return first;
  const { network } = weights;
  const inputs = endsOf(tokens, maxRead).map((token) => sumOf(weights.inputs, inputsOf(token)));
  const second = apply(network.verdict, readBothWays(network, inputs).peaks, new Float32Array(first.length));
  return softmax(second.map((score, label) => (score + Math.log(first[label] as number)) / 2));
}
