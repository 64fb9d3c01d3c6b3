import { headline } from '../../text/clip.ts';
import type { Page } from '../../tools/web/trail.ts';
import type { Claim, Statement } from './attach-claims.ts';
import { answerIn, flawInValue } from './cells.ts';
import {
  differInLanguage,
  flawInFigures,
  keepsToWords,
  saysSomething,
  termsOf,
  termsOfPage,
  touches,
} from './claims.ts';
import { type Clause, clausesOf, oppositeOf } from './denials.ts';
import type { Citation } from './find-citations.ts';
import { remembering } from './remembering.ts';
import { spaced } from './words.ts';

/** Holds the claims of a text against the pages that they cite. */
export function claimJudge(text: string, citations: Citation[], pagesOf: (citation: Citation) => Page[]) {
  const termsOn = remembering((page: Page) => termsOfPage(`${page.title}\n${page.text}`));
  const clausesOn = remembering((page: Page) => clausesOf(page.text));
  const clausesWith = remembering((page: Page) =>
    remembering((quote: string) => clausesOn(page).filter(({ words }) => spaced(words).includes(quote))),
  );
  const pagesFor = ({ cites }: Statement) => [...new Set(cites.flatMap(pagesOf))];
  const termsBehind = (statement: Statement) => pagesFor(statement).map(termsOn);
  const quotesFor = ({ cites }: Statement) =>
    [...new Set(cites.flatMap(({ quotes, entry }) => [...quotes, ...(entry?.quotes ?? [])]))].join('\n; ');
  const quotedFor = (statement: Statement) => quotedIn(quotesFor(statement));
  const quotedIn = remembering(termsOfPage);
  // "Yes" claims what its criterion names.
  const termsIn = remembering((claim: Claim) => termsOf(answerIn(claim)?.words.join(' ') ?? claim.text));
  const prose = termsOf(text.replace(/https?:\S+|[“"«„「][^”"»“」]*[”"»“」]/g, ' '));
  const isForeign = remembering((page: Page) => differInLanguage(prose, termsOn(page)));
  const isTranslated = (claim: Claim) => saysSomething(quotedFor(claim)) && pagesFor(claim).some(isForeign);
  const isReworded = remembering((claim: Claim) => {
    const titles = termsOf(
      pagesFor(claim)
        .map(({ title }) => title)
        .join('\n'),
    );
    return !keepsToWords(termsIn(claim), termsBehind(claim), titles);
  });
  // With a quotation behind it, a paraphrase need only touch its page. A translation cannot even do that.
  const mayReword = (claim: Claim) =>
    (quotedFor(claim).words.size + quotedFor(claim).figures.length > 0 &&
      touches(termsIn(claim), termsBehind(claim))) ||
    isTranslated(claim);

  const cells = citations.filter(({ claim }) => claim?.criterion);
  /** A quotation that several cells share may be there for any one of them. */
  const hasOwnQuote = (claim: Claim) =>
    quotesFor(claim) !== '' &&
    claim.cites.every(({ entry }) => !cells.some((cell) => entry && cell.entry === entry && cell.claim !== claim));

  function flawInWords(claim: Claim): string | undefined {
    if (isReworded(claim) && !mayReword(claim)) return 'few of the words of the claim are on the page';
    if (!claim.criterion || isTranslated(claim)) return undefined;
    return flawInValue(claim, hasOwnQuote(claim) ? quotedFor(claim) : undefined, termsBehind(claim));
  }

  function flawInSense(part: Statement, claim: Claim): string | undefined {
    const pages = pagesFor(part);
    const page = pages.flatMap(clausesOn);
    const quotes = clausesOf(quotesFor(part)).filter(({ words }) => words.length > 0);
    const quoted = new Set(pages.flatMap((each) => quotes.flatMap(({ words }) => clausesWith(each)(spaced(words)))));
    const answer = answerIn(claim);
    const said: Clause[] = answer ? [answer] : clausesOf(part.text);
    // A quotation that is cut from a denial misleads, unless the claim gives the denial.
    if (clausesOf(claim.text).every(({ affirms }) => affirms))
      said.push(...quotes.filter(({ topic }) => topic.size > 2));
    // One word of prose is about too many things to be looked for all over the page.
    const among = ({ topic }: Clause) => (answer || topic.size > 1 ? page : [...quoted]);
    const opposite = said.map((clause) => oppositeOf(clause, among(clause), quoted)).find(Boolean);
    return opposite && `the page says the opposite: “${headline(opposite.text, 120)}”`;
  }

  const flawsIn = remembering((claim: Claim) => {
    const inWords = flawInWords(claim);
    return claim.parts.map(
      (part) =>
        inWords ?? flawInFigures(termsOf(part.text), quotedFor(part), termsBehind(part)) ?? flawInSense(part, claim),
    );
  });

  return {
    flawIn: (claim: Claim, citation: Citation) =>
      flawsIn(claim).find((flaw, index) => flaw && claim.parts[index]?.cites.includes(citation)),
    isReworded,
    isWorded: (claim: Claim) => termsIn(claim).words.size + termsIn(claim).figures.length > 0,
  };
}
