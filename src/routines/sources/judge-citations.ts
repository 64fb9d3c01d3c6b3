import { addressKey } from '../../text/addresses.ts';
import { count } from '../../text/amounts.ts';
import { headline } from '../../text/clip.ts';
import { bullets, paragraphs } from '../../text/markdown.ts';
import { type Page, pagesAt, type Trail } from '../../tools/web/trail.ts';
import type { Citation } from './find-citations.ts';
import { claimJudge } from './judge-claims.ts';
import { comparable, standsIn } from './quotations.ts';
import { remembering } from './remembering.ts';
import { spaced, wordsOf } from './words.ts';

export type Verdict = {
  /** The text, with each failed citation marked and an account at its end. */
  text: string;
  sources: number;
  unsupported: { source: string; reason: string }[];
  /** One line on the result. */
  summary: string;
  /** Whether anything in the text was checked, and all of that held. */
  holds: boolean;
};

/** `unreadable` says, by address, why a page that the checker tried to fetch could not be had. */
export function judgeCitations(
  text: string,
  citations: Citation[],
  trail: Trail,
  unreadable = new Map<string, string>(),
): Verdict {
  const textOf = remembering((page: Page) => comparable(`${page.title}\n${page.text}`));
  const pagesOf = ({ url }: Citation) => (url ? pagesAt(trail, url) : []);
  // A page's title in quotation marks bears nothing out.
  const quotesPage = (citation: Citation) =>
    citation.quotes.some(
      (quote) => !pagesOf(citation).some(({ title }) => spaced(wordsOf(title)).includes(spaced(wordsOf(quote)))),
    );
  const isQuoted = (citation: Citation) =>
    quotesPage(citation) || Boolean(citation.entry && quotesPage(citation.entry));
  const { flawIn, isReworded, isWorded } = claimJudge(text, citations, pagesOf);

  function faultOf(citation: Citation): string | undefined {
    const { url, entry, quotes, beside, label, claim } = citation;
    if (!url) return entry || !label || isEntry(citation) ? 'it gives no address' : 'no such source is listed';
    if (pagesOf(citation).length === 0) return unreadable.get(url) ?? 'this run did not fetch that page';
    const pages = beside.flatMap(pagesOf);
    const missing = quotes.find((quote) => !pages.some((page) => standsIn(textOf(page), quote)));
    if (missing === undefined) return (entry && faultOf(entry)) ?? (claim && flawIn(claim, citation));
    return `these words are not on the page: “${headline(missing.replace(/\s*\n[\s>]*|\s+/g, ' '), 120)}”`;
  }

  const nameOf = ({ label, url }: Citation) => [label && `[${label}]`, url].filter(Boolean).join(' ');
  const keyOf = ({ label, url }: Citation) => label ?? addressKey(url ?? '');
  const failed = citations.flatMap((citation) => {
    const reason = faultOf(citation);
    return reason ? { citation, reason } : [];
  });
  const unsupported = [
    ...new Map(
      failed.map(({ citation, reason }) => [`${keyOf(citation)} ${reason}`, { source: nameOf(citation), reason }]),
    ).values(),
  ];

  const sources = new Set(citations.map(keyOf)).size;
  const bad = new Set(failed.map(({ citation }) => keyOf(citation))).size;
  const keysOf = (some: Citation[]) => new Set([...some, ...failed.map((each) => each.citation)].map(keyOf)).size;
  const quoted = citations.filter(isQuoted);
  const worded = citations.filter(({ claim }) => claim && isWorded(claim));
  const [loose, bare] = [keysOf([...quoted, ...worded]) - keysOf(quoted), sources - keysOf([...quoted, ...worded])];
  const reworded = keysOf(citations.filter(({ claim }) => claim && isReworded(claim))) - bad;
  const isCited = !citations.every(isEntry);
  const summary =
    sources === 0
      ? 'No source is cited, so nothing could be checked'
      : bad > 0
        ? `${bad} of ${count(sources, 'citation')} unsupported`
        : isCited
          ? `${count(sources, 'citation')} checked against the pages fetched`
          : 'Sources are listed, but no sentence cites one, so no claim could be checked';
  const account = [
    [
      `**${summary}.**`,
      loose > 0 && `For ${loose} with no quotation, the claim's words and figures were found on the page.`,
      reworded > 0 &&
        `For ${reworded} put in other words or another language, only the quotation and the figures could be checked.`,
      bare > 0 && `For ${bare} with no quotation and no claim beside it, only the fetch could be checked.`,
    ]
      .filter(Boolean)
      .join(' '),
    bullets(unsupported.map(({ source, reason }) => `${source}: ${reason}`)),
  ];
  const ends = [...new Set(failed.map(({ citation }) => citation.end))].sort((one, other) => one - other);
  const marked = [0, ...ends].map((from, index) => text.slice(from, ends[index])).join(' **(unsupported)**');
  return { text: paragraphs(marked.trimEnd(), ...account), sources, unsupported, summary, holds: isCited && bad === 0 };
}

const isEntry = (citation: Citation) => !('start' in citation);
