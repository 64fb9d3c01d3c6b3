import { setImmediate as pause } from 'node:timers/promises';
import type { Prompts } from '../agent/prompts.ts';
import { folded } from '../text/folded.ts';
import { withoutPlural } from '../text/stem.ts';
import { hashOf } from '../text/word-hash.ts';

/** What the user asked for counts for more than the standing instructions around it. */
export type Topic = { request: string; background?: string };

const maxTerms = 300;
/** A text that scores below this share of the best one has only stray words in common with the topic. */
const weakest = 0.2;
const sliceMs = 8;

/** Without case, accents and English plurals. Chinese and Japanese have no spaces, so each character is a word. */
function wordsOf(text: string): string[] {
  const words =
    folded(text)
      .replace(/[\u3040-\u30ff\u3400-\u9fff]/g, ' $& ')
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return words.map(withoutPlural);
}

/** The words of the texts that were last ranked, since the next turn's are nearly all the same. As numbers they take little room. */
let lastWords = new Map<string, Int32Array>();

/** Those that bear on the topic, best first by BM25. The screen goes on drawing meanwhile. */
export async function rank<T>(
  items: T[],
  textOf: (item: T) => string,
  { request, background = '' }: Topic,
  prompts: Prompts,
): Promise<T[]> {
  const common = new Set(wordsOf(prompts('common-words')));
  const termsOf = (text: string) => wordsOf(text).flatMap((word) => (common.has(word) ? [] : hashOf(word)));
  const asked = new Set(termsOf(request));
  const terms = new Set([...new Set([...asked, ...termsOf(background)])].slice(0, maxTerms));

  const known = new Map<string, Int32Array>();
  const spread = new Map<number, number>();
  const found: { item: T; length: number; counts: Map<number, number> }[] = [];
  let [totalLength, sliceEnd] = [0, performance.now() + sliceMs];
  for (const item of items) {
    if (performance.now() > sliceEnd) sliceEnd = await pause().then(() => performance.now() + sliceMs);
    const text = textOf(item);
    const words = lastWords.get(text) ?? new Int32Array(wordsOf(text).map(hashOf));
    known.set(text, words);
    totalLength += words.length;
    const counts = new Map<number, number>();
    for (const word of words) if (terms.has(word)) counts.set(word, (counts.get(word) ?? 0) + 1);
    for (const term of counts.keys()) spread.set(term, (spread.get(term) ?? 0) + 1);
    if (counts.size > 0) found.push({ item, length: words.length, counts });
  }
  lastWords = known;

  const scored = found.map(({ item, length, counts }) => {
    const damping = 1.2 * (0.3 + (0.7 * length * items.length) / totalLength);
    let score = 0;
    for (const [term, count] of counts) {
      const holders = spread.get(term) ?? 0;
      const rarity = Math.log(1 + (items.length - holders + 0.5) / (holders + 0.5));
      score += ((asked.has(term) ? 3 : 1) * rarity * count) / (count + damping);
    }
    // Several of the topic's words say more than one word many times.
    return { item, score: score * counts.size };
  });
  scored.sort((one, other) => other.score - one.score);
  const least = (scored[0]?.score ?? 0) * weakest;
  return scored.filter(({ score }) => score >= least).map(({ item }) => item);
}
