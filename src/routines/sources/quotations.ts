import { mayAdd, mayCutOff, mayOmit, mayReplace } from './omissions.ts';
import { sentencesOf, spaced, wordsOf } from './words.ts';

export type Quotation = { words: string; start: number; end: number };

const quoted =
  /“([^”\n][^”]{0,1500})”|"([^"\s][^"]{0,1500})"|«([^»]{1,1500})»|„([^“”]{1,1500})[“”]|「([^」]{1,1500})」|(?<![\p{L}\p{N}])['‘](\p{L}(?:[^'’\n]|['’](?=\p{L})){10,600})['’](?![\p{L}\p{N}])/gu;

export function quotationsIn(text: string): Quotation[] {
  return (
    [...text.matchAll(quoted)]
      .map((match) => ({
        words: match.slice(1).find(Boolean) ?? '',
        start: match.index,
        end: match.index + match[0].length,
      }))
      // An address in quotation marks is no quotation.
      .filter(({ words }) => wordsOf(words.replace(/https?:\/\/\S+/g, '')).length > 0)
  );
}

/** A text's words, with a line break between sentences and a space elsewhere. */
export const comparable = (text: string): string =>
  `\n${sentencesOf(text)
    .map((words) => words.join(' '))
    .join('\n')}\n`;

/** The most that an ellipsis may stand for, in characters. Beyond it, a quotation could be stitched from anything. */
const maxGap = 600;
const aside = /\[(?:sic|emphasis \w+)\]/gi;
const ellipsis = /…|\.\s?\.\s?\./;
/** An ellipsis or an editor's [words]. A link, a footnote and the start of a word, as in "[T]he", are neither. */
const editorial = new RegExp(
  `(\\[(?:${ellipsis.source})\\]|${ellipsis.source}|\\[(?!\\^?\\d{1,3}\\]|\\p{L}{1,3}\\]\\p{L})[^\\]]{0,40}\\](?!\\())`,
  'u',
);

/** A stretch of the page's own words, and what the editor put before it. */
type Part = { words: string[]; omits: boolean; added: string[] };

function partsOf(quotation: string): Part[] {
  const parts: Part[] = [];
  let part: Part = { words: [], omits: false, added: [] };
  for (const [index, piece] of quotation.replace(aside, ' ').split(editorial).entries()) {
    const words = wordsOf(piece);
    if (index % 2 === 1) {
      part.omits ||= words.length === 0;
      part.added.push(...words);
    } else if (words.length > 0) {
      parts.push({ ...part, words });
      part = { words: [], omits: false, added: [] };
    }
  }
  return part.omits || part.added.length > 0 ? [...parts, part] : parts;
}

/** Whether a quotation stands in a `comparable` text, with nothing left out or put in that changes what it says. */
export function standsIn(page: string, given: string): boolean {
  // No footnote opens a quotation, so a number in brackets there is a figure.
  const quotation = given.replace(/^\s*\[(\d+)\]/, '$1');
  // Ticks are often only the bullets of a list.
  const text = wordsOf(quotation).includes('✓') ? page : page.replace(/✓ | ✓/g, '');
  const flat = text.replaceAll('\n', ' ');
  const between = (from: number, to: number) =>
    text
      .slice(from, to + 1)
      .split('\n')
      .map((sentence) => sentence.split(' ').filter(Boolean));

  function endAfter({ words, omits, added }: Part, from: number): number | undefined {
    if (words.length === 0) {
      const next = between(from, from + 80)[0]?.slice(0, 1) ?? [];
      return (omits ? mayCutOff(next) : mayReplace(next, added)) ? from : undefined;
    }
    const wanted = spaced(words);
    const skipped = flat.slice(from, from + maxGap + wanted.length).indexOf(wanted);
    if (skipped < 0) return undefined;
    const gap = between(from, from + skipped);
    const isFair = omits ? mayOmit(gap, words) : mayReplace(gap.flat(), added);
    return isFair ? from + skipped + wanted.length - 1 : undefined;
  }
  function stands([first, ...rest]: Part[]): boolean {
    if (!first || first.words.length === 0) return false;
    const wanted = spaced(first.words);
    for (let at = flat.indexOf(wanted); at >= 0; at = flat.indexOf(wanted, at + 1)) {
      const before = first.omits || first.added.length > 0 ? between(Math.max(0, at - 80), at).at(-1) : undefined;
      let end = mayCutOff(before?.slice(-3) ?? []) ? at + wanted.length - 1 : undefined;
      for (const part of rest) end = end === undefined ? end : endAfter(part, end);
      if (end !== undefined) return true;
    }
    return false;
  }

  const parts = partsOf(quotation);
  // The page may have the ellipsis or the brackets itself, or the very words that are in them.
  const literal = partsOf(quotation.replace(aside, ' ').replace(/\[(\p{L}+)\](?!\()/gu, '$1'));
  const whole = [{ words: wordsOf(quotation), omits: parts[0]?.omits ?? false, added: [] }];
  if (parts.at(-1)?.words.length === 0) whole.push({ words: [], omits: true, added: [] });
  return [parts, literal, whole].some((each) => each.every(({ added }) => mayAdd(added)) && stands(each));
}
