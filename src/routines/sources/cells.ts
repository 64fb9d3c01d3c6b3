import type { Claim } from './attach-claims.ts';
import { headingsOf, type PageTerms, type Terms } from './claims.ts';
import { type Clause, clauseOf, denies, isLight, topicOf } from './denials.ts';
import { wordsOf } from './words.ts';

const startsOf = (words: string[]) => topicOf(words).map((word) => word.slice(0, 4));

/** The words of a cell's value that its criterion does not have. */
function ownWords({ text, criterion = '' }: Claim): string[] {
  const named = startsOf(wordsOf(criterion));
  return startsOf(wordsOf(text)).filter((word) => !named.includes(word));
}

/** What a cell such as "Yes", "Not supported" or "No (planned)" says of its criterion. */
export function answerIn({ text, criterion }: Claim): Clause | undefined {
  const words = wordsOf(text.split(/[,;(]/, 1).join(''));
  const isAnswer = (word: string) => word === 'yes' || word === '✓' || denies(word) || isLight(word);
  if (!criterion || words.length === 0 || !words.every(isAnswer)) return undefined;
  return clauseOf(words.some(denies) ? `${criterion} no` : criterion);
}

/** Whether a page has a name, or spells out what its letters stand for. */
function mentions({ all }: Terms, name: string): boolean {
  const [start = ''] = startsOf(wordsOf(name));
  const letters = name === name.toUpperCase() ? [...name.toLowerCase()] : [start];
  return all.some(
    (word, at) => word.startsWith(start) || letters.every((each, step) => all[at + step]?.startsWith(each)),
  );
}

/** A value is too short to be a paraphrase: its names must be on the page, and some word of it in its own quotation. */
export function flawInValue(cell: Claim, quoted: PageTerms | undefined, pages: PageTerms[]): string | undefined {
  const [own, answer] = [ownWords(cell), answerIn(cell)];
  // Beside a figure, capitals are mostly its unit.
  const named = answer?.affirms ? answer.text : /\d/.test(cell.text) ? '' : cell.text;
  const lacking = named
    .match(/\b\p{Lu}{3,}\b|(?<=[,/(] ?)\p{Lu}\p{L}{2,}/gu)
    ?.find((name) => !pages.some((page) => mentions(page, name)));
  if (lacking) return `“${lacking}” is not on the page`;
  if (own.length === 0 || answer || /\d/.test(cell.text)) return undefined;
  const isIn = ({ all, figures }: Terms) =>
    own.some((start) => all.some((word) => word.startsWith(start))) ||
    (wordsOf(cell.text).includes('free') && figures.some(({ sign, readings }) => sign && readings.includes('0')));
  if ((quoted ? [quoted, ...headingsOf(quoted, pages)] : pages).some(isIn)) return undefined;
  return `the ${quoted ? 'quotation' : 'page'} has no word of “${cell.text.trim()}”`;
}
