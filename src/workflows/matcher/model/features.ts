import { hashOf } from '../../../text/word-hash.ts';
import type { Word } from '../lexicon.ts';
import type { Reading } from '../read-request.ts';

/** A word as the model sees it. Every number is a hash. */
export type Token = {
  word: number;
  /** Its classes in the lexicon, or the word itself where it has none. */
  classes: number[];
  /** The word, its stems and its classes. */
  all: number[];
  /** The mood and the first word of its clause, where it is in one. */
  mood?: number;
  head?: Token;
};

const maxTokens = 80;

/** At most that many of a message's words. A request is at its start or at its end. */
export const endsOf = <T>(words: T[], most: number): T[] =>
  words.length > most ? [...words.slice(0, most * 0.6), ...words.slice(-most * 0.4)] : words;

const mix = (one: number, other: number): number => Math.imul(one ^ (one >>> 15), 0x2c1b3c6d) ^ other;

function tokenOf({ text, kinds }: Word): Token {
  const word = hashOf(text.replaceAll(' ', '_'));
  const token: Token = { word, classes: [], all: [], mood: undefined, head: undefined };
  for (const kind of kinds) {
    const key = hashOf(kind);
    token.all.push(key);
    if (kind !== kind.toLowerCase()) token.classes.push(key);
  }
  if (token.classes.length === 0) token.classes.push(word);
  return token;
}

export function tokensOf({ words, clauses }: Reading): Token[] {
  const tokens = new Map(endsOf(words, maxTokens).map((word) => [word, tokenOf(word)]));
  for (const clause of clauses) {
    const own = clause.words.flatMap((word) => tokens.get(word) ?? []);
    if (own.length === 0) continue;
    const place = { mood: hashOf(`${clause.mood} ${clause.wish}`), head: tokenOf(clause.words[0] as Word) };
    for (const token of own) Object.assign(token, place);
  }
  return [...tokens.values()];
}

/** What the network reads of a token. */
export const inputsOf = ({ all, mood }: Token): number[] => (mood === undefined ? all : [...all, mood]);

/** What the tally weighs: words and classes, alone, beside their neighbours, and with their clause's mood and verb. */
export function cluesOf(tokens: Token[]): Set<number> {
  const clues = new Set<number>();
  const pair = (kind: number, ones: number[], others: number[]) => {
    for (let at = 0; at < ones.length; at++) {
      const first = mix(mix(kind, ones[at] as number), 0);
      for (let next = 0; next < others.length; next++) clues.add(first ^ (others[next] as number));
    }
  };
  for (const [at, { word, classes, all, mood, head }] of tokens.entries()) {
    const [before, earlier] = [tokens[at - 1], tokens[at - 2]];
    for (const each of all) clues.add(each);
    if (before) pair(1, [before.word], [word]);
    if (before && earlier) pair(2, [mix(earlier.word, before.word)], [word]);
    if (before) pair(3, before.classes, classes);
    if (earlier) pair(4, earlier.classes, classes);
    if (mood !== undefined && head) pair(mood, [0, ...head.all], all);
  }
  return clues;
}
