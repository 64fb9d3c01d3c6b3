import { mentionsIn } from '../../text/addresses.ts';
import { attachClaims, type Claim } from './attach-claims.ts';
import { type Passage, passagesOf, withoutCode } from './passages.ts';
import { type Quotation, quotationsIn } from './quotations.ts';
import { wordsOf } from './words.ts';

/** One source as it is cited in one place. `end` is where a mark would go. */
export type Citation = {
  label?: string;
  url?: string;
  end: number;
  /** Each must be on this page, or on one of those that are cited `beside` it. */
  quotes: string[];
  beside: Citation[];
  /** The entry in the list of sources that it refers to. */
  entry?: Citation;
  /** What it is cited for. */
  claim?: Claim;
};

export type Reference = Citation & { start: number };

const marker =
  /\[\^([\w-]+)\]|\[(?:sources? )?([a-z]?\d{1,3}(?: ?[,;–-] ?[a-z]?\d{1,3}){0,20})\](?!\]?\()|【(\d{1,3})[^】\n]{0,40}】|\]\[([\w -]+)\]/gi;
/** These are also how prose counts and how it writes powers, so they refer only to a source that is listed. */
const plainMarker =
  /(?<=\S ?)(?<!\])\((\d{1,3}(?: ?[,;–-] ?\d{1,3}){0,20})\)(?= *(?:[.,;:|(]|$|(?:and|but|while|or) ))|(?<=[.!?] ?)\((\d{1,3})\)|<sup>([\d, ]{1,40})<\/sup>|(?:(?<=\p{L}{3}|[.,;:!?”")%] ?|\| ?)|(?<![⁻⁰¹²³⁴-⁹])(?=¹(?![⁰¹²³⁴-⁹])))([¹²³⁴-⁹][⁰¹²³⁴-⁹]?)/gmu;
/** Fewer words in quotation marks, away from a reference, are a name or a turn of phrase. */
const fewestQuotedWords = 4;

/** Every citation in a text, in the styles that models write: numbers, footnotes, links and bare addresses. */
export function findCitations(original: string): Citation[] {
  const text = withoutCode(original);
  const passages = passagesOf(text);
  const entries = passages.filter(({ kind }) => kind === 'source').flatMap(readEntry);
  const byLabel = new Map<string | undefined, Citation[]>();
  for (const entry of entries) byLabel.set(entry.label, [...(byLabel.get(entry.label) ?? []), entry]);

  const body = passages.filter(({ kind }) => kind !== 'source');
  const groups = body.map((passage) => grouped(referencesIn(passage, byLabel), text));
  for (const [index, passage] of body.entries()) {
    const own = groups[index] ?? [];
    const neighbour = passage.kind === 'quote' ? (groups[index - 1]?.at(-1) ?? groups[index + 1]?.[0]) : undefined;
    for (const quotation of quotationsOf(passage)) {
      const { group = neighbour, adjacent } = groupFor(quotation, own, text);
      if (adjacent || wordsOf(quotation.words).length >= fewestQuotedWords)
        for (const reference of group ?? []) reference.quotes.push(quotation.words);
    }
  }
  return [...attachClaims(body, groups), ...entries];
}

function readEntry(passage: Passage): Citation[] {
  const { label, start, text } = passage;
  const marked = quotationsIn(text).map(({ words }) => words);
  const unmarked = /^\s*>[^"“«„「]*$/m.test(text) ? unquoted((text.match(/^\s*>.*$/gm) ?? []).join('\n')) : [];
  const end =
    start +
    text
      .split('\n', 1)
      .join('')
      .replace(/[\s|]+$/, '').length;
  const urls = [...new Set(mentionsIn(text).map(({ url }) => url))];
  const beside: Citation[] = [];
  for (const url of urls.length > 0 ? urls : [undefined])
    beside.push({ label, url, end, quotes: marked.concat(unmarked), beside });
  return beside;
}

function referencesIn({ start, text }: Passage, entries: Map<string | undefined, Citation[]>): Reference[] {
  const at = (from: number, to: number) => ({ start: start + from, end: start + to, quotes: [], beside: [] });
  const refer = (match: RegExpExecArray, labels: string[]) =>
    labels.flatMap((label) =>
      (entries.get(label.toLowerCase()) ?? [undefined]).map((entry) => ({
        ...at(match.index, match.index + match[0].length),
        label,
        url: entry?.url,
        entry,
      })),
    );
  const marked = [...text.matchAll(marker)].flatMap((match) => {
    const [, footnote, numbers, wide, named] = match;
    // A second pair of brackets is a reference only where the text defines it, or it is a number.
    if (named && !entries.has(named.toLowerCase()) && !/^\d+$/.test(named)) return [];
    return refer(match, numbers ? numbersIn(numbers.toLowerCase()) : [footnote ?? wide ?? named ?? '']);
  });
  const plain = [...text.matchAll(plainMarker)].flatMap((match) => {
    const labels = numbersIn(match.slice(1).join('').normalize('NFKC'));
    return labels.every((label) => entries.has(label)) ? refer(match, labels) : [];
  });
  const linked = mentionsIn(text).flatMap(({ url, start: from, end: to }) => {
    // The text of a link may itself be an address, and only the target counts.
    if (text.startsWith('](', to) || text[to] === '`') return [];
    const closing = /^\s{0,200}\)/.exec(text.slice(to, to + 201))?.[0].length ?? 0;
    if (text.slice(from - 2, from) !== '](') return { ...at(from, to + Number(text[to] === '>')), url };
    return { ...at(Math.max(0, text.lastIndexOf('[', from)), to + closing), url };
  });
  return [...marked, ...plain, ...linked].sort((one, other) => one.start - other.start);
}

/** `1, 3-5` is 1, 3, 4 and 5. A list with 0 in it is an index or an interval. */
function numbersIn(list: string): string[] {
  const labels = list.split(/ ?[,;] ?/).flatMap((part) => {
    const [from = 0, to = 0] = part.split(/ ?[–-] ?/).map(Number);
    return to > from && to - from < 30 ? Array.from({ length: to - from + 1 }, (_, step) => `${from + step}`) : part;
  });
  return labels.includes('0') ? [] : labels;
}

/** References that stand side by side, as in `[1][2]`, share their quotations. */
function grouped(references: Reference[], text: string): Reference[][] {
  const groups: Reference[][] = [];
  for (const reference of references) {
    const last = groups.at(-1)?.at(-1);
    if (!last || !/^[\s,;()]*$/.test(text.slice(last.end, reference.start))) groups.push([]);
    const group = groups.at(-1) ?? [];
    group.push(reference);
    reference.beside = group;
  }
  return groups;
}

/** The marks of a block quote would be read as "greater than". */
const unquoted = (lines: string) => lines.replace(/^[ \t]*>+/gm, '');

function quotationsOf({ start, text, kind }: Passage): Quotation[] {
  const marked = quotationsIn(text).map((each) => ({ ...each, start: start + each.start, end: start + each.end }));
  if (kind !== 'quote' || marked.length > 0) return marked;
  // A block quote runs up to its attribution.
  const [words = ''] = text.split(/^\s*>\s*(?:—|–|--|source:)|\s[—–] (?=\[|https?:)|\[[^\]]*\]\(|\[\^?\d|https?:/im, 1);
  return [{ words: unquoted(words), start, end: start + words.length }];
}

/** The reference that follows a quotation in its sentence, else the one before it there, else the nearest. */
function groupFor(quotation: Quotation, groups: Reference[][], text: string) {
  const at = groups.findIndex((group) => (group.at(-1)?.end ?? 0) >= quotation.end);
  const [next, previous] = [groups[at], groups.at(at < 0 ? -1 : at - 1)];
  const before = at === 0 ? undefined : previous;
  const gapAfter = next && text.slice(quotation.end - 2, Math.max(quotation.end, next[0]?.start ?? 0));
  const gapBefore = before && text.slice(before.at(-1)?.end, quotation.start);
  const inSentence = (gap?: string) => gap !== undefined && !/[.!?。]["”]?\s+\p{L}/u.test(gap);
  const group = inSentence(gapAfter) ? next : inSentence(gapBefore) ? before : (next ?? before);
  return { group, adjacent: gapAfter !== undefined && /^..[\s.,(—–-]*$/s.test(gapAfter) };
}
