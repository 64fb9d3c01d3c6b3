import { amountPattern, readNumber } from '../read-number.ts';
import { bearsOut, type Figure, figuresAmong, rangesAmong } from './figures.ts';
import { saysNothing, spaced, splitSentences, wordsOf } from './words.ts';

const otherAmounts: Record<string, string> = { zero: '0', free: '$0', half: '50%' };
const spelled = new RegExp(String.raw`\b(?!\d)(?:${amountPattern}|${Object.keys(otherAmounts).join('|')})\b`, 'g');
const telling = /^(\p{L}.{3}|\p{Lo})/u;
/** With fewer, a sentence only points to its source. */
const fewestTerms = 3;
const leastShare = 1 / 3;

/** A text's words, the starts of its telling ones, so that "rises" meets "rise", and its figures. */
export type Terms = { all: string[]; words: Set<string>; figures: Figure[]; spelled?: Figure[] };
export type PageTerms = Terms & { sentences: Terms[] };

const termsAmong = (all: string[]): Terms => ({
  all,
  words: new Set(all.filter((word) => telling.test(word) && !saysNothing(word)).map((word) => word.slice(0, 4))),
  figures: figuresAmong(all),
});

const inDigits = (text: string) =>
  text.toLowerCase().replace(spelled, (amount) => otherAmounts[amount] ?? `${readNumber(amount)}`);

/** A full stop, a comma or a cell's edge parts a figure from the word after it. */
const piecesOf = (text: string) => splitSentences(text).flatMap((sentence) => sentence.split(/\||(?<=\d)[,;:)] /));

export function termsOf(text: string): Terms {
  const hedged = text.replace(/[~≈]/g, ' about ').replace(/\p{Sc}?\b\d[\d.,]{0,20}[kmb]?\+/giu, ' over $&');
  const figuresIn = (words: string) => piecesOf(words).flatMap((piece) => figuresAmong(wordsOf(piece)));
  // "One" and "half" are seldom figures, and "two hundred million" is beyond `readNumber`.
  const inWords = figuresIn(
    inDigits(hedged.replace(/\d+|\b(one|half|free|zero|couple|dozen|(\w+ )?hundred( and)?( [\w-]+)?)\b/gi, ' x ')),
  );
  return { ...termsAmong(wordsOf(hedged)), figures: figuresIn(hedged), spelled: inWords };
}

/** A page bears out a figure that it spells, joins to letters (FY2024), or writes with spaces between the thousands. */
function figuresOn(sentence: string): Figure[] {
  const respelled = inDigits(sentence.replace(/(?<=\d)[ \u00a0\u202f](?=\d{3}(?!\d))/g, ''))
    .replace(/(?<=\b[a-z]{1,3})(?=\d+\b)/g, ' ')
    .replace(/(?<=\d) (?:pour cent|por ciento|por cento)\b/g, '%')
    .replace(/(?<=\d )pounds\b/g, 'gbp');
  const pieces = (respelled === sentence.toLowerCase() ? [sentence] : [sentence, respelled]).flatMap(piecesOf);
  return pieces.map(wordsOf).flatMap((words) => {
    const isBare = words.length === 1 && sentence.includes('|');
    return [...figuresAmong(words).map((figure) => ({ ...figure, isBare })), ...rangesAmong(words)];
  });
}

export function termsOfPage(text: string): PageTerms {
  const sentences = splitSentences(text)
    .map((sentence) => ({ ...termsAmong(wordsOf(sentence)), figures: figuresOn(sentence) }))
    .filter(({ all }) => all.length > 0);
  return {
    ...termsAmong(sentences.flatMap(({ all }) => all)),
    figures: sentences.flatMap(({ figures }) => figures),
    sentences,
  };
}

export const saysSomething = ({ words }: Terms): boolean => words.size >= fewestTerms;

/** Texts of some length in one language share their small words, whatever they are about. */
export function differInLanguage(answer: Terms, page: Terms): boolean {
  if (answer.all.length < 25 || page.all.length < 100) return false;
  const known = new Set(page.all);
  return answer.all.filter((word) => known.has(word)).length < answer.all.length / 5;
}

/** The share of a claim's telling words that are among those of its sources. */
function shareOf(claim: Terms, sources: Terms[]): number {
  const found = [...claim.words].filter((word) => sources.some(({ words }) => words.has(word)));
  return claim.words.size > 0 ? found.length / claim.words.size : 1;
}

/** The words of a page's title are on it whatever is claimed, so they alone bear out nothing. */
export function keepsToWords(claim: Terms, pages: Terms[], titles: Terms): boolean {
  const rest = { ...claim, words: new Set([...claim.words].filter((word) => !titles.words.has(word))) };
  if (!saysSomething(claim) && claim.figures.length > 0) return true;
  return shareOf(claim, pages) >= leastShare && (rest.words.size < 2 || shareOf(rest, pages) > 0);
}

/** Whether a claim has any word or figure of its pages, or too few words to expect one. */
export const touches = (claim: Terms, pages: Terms[]): boolean =>
  !saysSomething(claim) ||
  shareOf(claim, pages) > 0 ||
  claim.figures.some((figure) => pages.some((page) => has(page, figure)));

const has = ({ figures }: Terms, figure: Figure) => figures.some((each) => bearsOut(each, figure));

export function flawInFigures(claim: Terms, quoted: Terms, pages: PageTerms[]): string | undefined {
  // A small number in words is often the writer's own count, so it is held only against a quoted one of its kind.
  const spelled = (claim.spelled ?? []).filter(
    ({ sign, scale, unit }) => sign ?? scale ?? (unit && quoted.figures.some((each) => each.unit === unit)),
  );
  for (const figure of [...claim.figures, ...spelled]) {
    if (!pages.some((page) => has(page, figure))) {
      const isThere = pages.some(({ figures }) => figures.some(({ written }) => written === figure.written));
      return `the figure ${figure.written} ${isThere ? 'has another unit or scale' : 'is not'} on the page`;
    }
    if (has(quoted, figure)) continue;
    // A page of prices has many, so one that differs from the quoted one must belong to what the claim is about.
    const rival = quoted.figures.find(
      (each) => each.unit === figure.unit && !claim.figures.some((own) => bearsOut(each, own)),
    );
    if (!rival) continue;
    const [own, rivals] = [wordsWith(figure, claim, pages), wordsWith(rival, claim, pages)];
    // A source is also cited for what stands elsewhere on its page.
    if (saysSomething(claim) && shareOf(claim, [termsAmong(rivals)]) < leastShare) continue;
    if (own.length < rivals.length || own.every((word) => rivals.includes(word)))
      return `the quotation has ${rival.written} where the claim has ${figure.written}`;
  }
  return undefined;
}

const headingAbove = (sentences: Terms[], index: number) =>
  sentences.slice(Math.max(0, index - 3), index).findLast(({ all }) => all.length <= 4 && !/\d/.test(all.join()));

/** The headings that a quotation stands under. */
export const headingsOf = (quoted: PageTerms, pages: PageTerms[]): Terms[] =>
  pages.flatMap(({ sentences }) => {
    const at = sentences.findIndex(({ all }) => spaced(all).includes(spaced(quoted.sentences[0]?.all ?? [])));
    return headingAbove(sentences, Math.max(0, at)) ?? [];
  });

/** The most words of a claim that stand with a figure: in its sentence, or in a heading a little above. */
function wordsWith(figure: Figure, claim: Terms, pages: PageTerms[]): string[] {
  // A version or a year names its row, but an amount is what is in question.
  const names = claim.figures.filter((each) => each !== figure && !each.sign).map(({ written }) => written);
  const words = [...new Set(claim.all.filter((word) => /^\p{L}/u.test(word) || names.includes(word)))];
  let best: string[] = [];
  for (const { sentences } of pages)
    for (const [index, sentence] of sentences.entries()) {
      if (!has(sentence, figure)) continue;
      const heading = headingAbove(sentences, index);
      const shared = words.filter((word) => sentence.all.includes(word) || heading?.all.includes(word));
      if (shared.length > best.length) best = shared;
    }
  return best;
}
