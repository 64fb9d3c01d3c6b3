import { amountPattern, readNumber } from '../read-number.ts';
import { bearsOut, type Figure, figuresAmong } from './figures.ts';
import { sentencesOf, wordsOf } from './words.ts';

/** Words of four letters or more that say nothing of a subject. */
const empty = new Set(
  `about according after also among another based because been before being between both could details does each
  either evidence finding findings found from have here however into just like many more most much note only other over
  page read report reports said same says should show shows since some source sources states still such than that their
  them then there these they this those through under very were what when where whether which while will with would
  your`.split(/\s+/),
);
const otherAmounts: Record<string, string> = { zero: '0', free: '$0', half: '50%' };
const spelled = new RegExp(String.raw`\b(?!\d)(?:${amountPattern}|${Object.keys(otherAmounts).join('|')})\b`, 'g');
const telling = /^(\p{L}.{3}|\p{Lo})/u;
/** With fewer, a sentence only points to its source. */
const fewestTerms = 3;
const leastShare = 1 / 3;

/** A text's words, the starts of its telling ones, so that "rises" meets "rise", and its figures. */
export type Terms = { all: string[]; words: Set<string>; figures: Figure[] };
export type PageTerms = Terms & { sentences: Terms[] };

const termsAmong = (all: string[]): Terms => ({
  all,
  words: new Set(all.filter((word) => telling.test(word) && !empty.has(word)).map((word) => word.slice(0, 4))),
  figures: figuresAmong(all),
});

export const termsOf = (text: string): Terms =>
  termsAmong(wordsOf(text.replace(/[~≈]/g, ' about ').replace(/\p{Sc}?\b\d[\d.,]{0,20}[kmb]?\+/giu, ' over $&')));

/** A page bears out a figure that it spells, joins to letters (FY2024), or writes with spaces between the thousands. */
export function termsOfPage(text: string): PageTerms {
  const sentences = sentencesOf(text);
  const terms = termsAmong(sentences.flat());
  const respelled = wordsOf(
    text
      .toLowerCase()
      .replace(/(?<=\d)[ \u00a0\u202f](?=\d{3}(?!\d))/g, '')
      .replace(/(?<=\b[a-z]{1,3})(?=\d+\b)/g, ' ')
      .replace(spelled, (amount) => otherAmounts[amount] ?? `${readNumber(amount)}`),
  );
  return { ...terms, figures: [...terms.figures, ...figuresAmong(respelled)], sentences: sentences.map(termsAmong) };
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
  return saysSomething(claim) ? found.length / claim.words.size : 1;
}

export const keepsToWords = (claim: Terms, pages: Terms[]): boolean => shareOf(claim, pages) >= leastShare;

/** Whether a claim has any word or figure of its pages. */
export const touches = (claim: Terms, pages: Terms[]): boolean =>
  shareOf(claim, pages) > 0 || claim.figures.some((figure) => pages.some((page) => has(page, figure)));

const has = ({ figures }: Terms, figure: Figure) => figures.some((each) => bearsOut(each, figure));

export function flawInFigures(claim: Terms, quoted: Terms, pages: PageTerms[]): string | undefined {
  for (const figure of claim.figures) {
    if (!pages.some((page) => has(page, figure))) return `the figure ${figure.written} is not on the page`;
    if (has(quoted, figure)) continue;
    // A page of prices has many, so one that differs from the quoted one must belong to what the claim is about.
    const rival = quoted.figures.find(
      (each) => each.unit === figure.unit && !claim.figures.some((own) => bearsOut(each, own)),
    );
    if (!rival) continue;
    const [own, rivals] = [wordsWith(figure, claim, pages), wordsWith(rival, claim, pages)];
    // A source is also cited for what stands elsewhere on its page.
    if (shareOf(claim, [termsAmong(rivals)]) < leastShare) continue;
    if (own.length < rivals.length || own.every((word) => rivals.includes(word)))
      return `the quotation has ${rival.written} where the claim has ${figure.written}`;
  }
  return undefined;
}

/** The most words of a claim that stand with a figure: in its sentence, or in a heading a little above. */
function wordsWith(figure: Figure, claim: Terms, pages: PageTerms[]): string[] {
  // A version or a year names its row, but an amount is what is in question.
  const names = claim.figures.filter((each) => each !== figure && !each.sign).map(({ written }) => written);
  const words = [...new Set(claim.all.filter((word) => /^\p{L}/u.test(word) || names.includes(word)))];
  let best: string[] = [];
  for (const { sentences } of pages)
    for (const [index, sentence] of sentences.entries()) {
      if (!has(sentence, figure)) continue;
      const heading = sentences
        .slice(Math.max(0, index - 3), index)
        .findLast(({ all, figures }) => figures.length === 0 && all.length <= 4);
      const shared = words.filter((word) => sentence.all.includes(word) || heading?.all.includes(word));
      if (shared.length > best.length) best = shared;
    }
  return best;
}
