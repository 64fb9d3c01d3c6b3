import { groupBy } from '../../text/group-by.ts';
import type { Citation, Reference } from './find-citations.ts';
import { listItem, type Passage } from './passages.ts';
import { saysNothing, wordsOf } from './words.ts';

/** Some words less their references, and the sources that must bear them out. */
export type Statement = { text: string; cites: Citation[] };

/** A sentence or a cell. Its `parts` are what each reference in it covers. A cell is a value of its `criterion`. */
export type Claim = Statement & { parts: Statement[]; criterion?: string };

const abbreviation = String.raw`\b(?:\p{L}\.\p{L}|Dr|Mrs?|Ms|Prof|St|Inc|Ltd|Corp|Co|vs|al|approx|incl)`;
const sentence = new RegExp(String.raw`.+?(?:(?<!${abbreviation})[.!?]["”*]*[\s(]+(?=[\p{Lu}\p{Lo}*"“])|。|$)`, 'gsu');

const tellingWords = (text: string) => wordsOf(text).filter((word) => !saysNothing(word) && !/^[a-z]{1,2}$/.test(word));
const onlyCredits = (text: string) => /^(sources?|references?)?$/.test(wordsOf(text).join(' '));
const noValue = /^(unknown|n a|not (found|known|stated|listed|given))?$|no source$/;

/**
 * Gives each reference its claim. `groups` are those of each passage. An item of a list or a cell that cites nothing
 * rests on what its row's heading or column of sources cites, or on the sentence that leads up to it, and gets a reference of its own.
 */
export function attachClaims(passages: Passage[], groups: Reference[][][]): Citation[] {
  const read = passages.map((passage, index) => {
    const own = groups[index] ?? [];
    return { passage, own: own.flat(), last: claimsIn(passage, own).at(-1) };
  });
  const sourceCells = groupBy(
    read.filter(({ passage: { cell }, last }) => cell && (!cell.criterion || onlyCredits(last?.text ?? ''))),
    ({ passage }) => passage.cell?.row,
  );
  let leading: Citation[] = [];
  return read.flatMap(({ passage, own, last }) => {
    const { start, text, cell } = passage;
    const isItem = cell !== undefined || listItem.test(text);
    const inRow = sourceCells.get(cell?.row)?.flatMap((each) => each.own) ?? [];
    const lent = inRow.length > 0 ? inRow : leading;
    const leads = last !== undefined && /:[\s*()]*$/.test(last.text);
    if (!isItem || (leads && own.length > 0)) leading = leads ? last.cites : [];
    const isValue = cell ? !cell.isHeader && (cell.criterion !== '' || /\d/.test(text)) : isItem;
    if (own.length > 0 || !isValue || noValue.test(wordsOf(text).join(' '))) return own;
    const end = start + text.trimEnd().length;
    const copies = lent.map((each) => ({ ...each, start: end, end, quotes: [] }));
    if (copies.length > 0) claimsIn(passage, [copies], true);
    return copies;
  });
}

/** A reference belongs to the sentence that it stands in, or straight after. A cell's only one covers all of it. */
function claimsIn({ start, text, cell }: Passage, groups: Reference[][], isWhole = false): Claim[] {
  let [plain, from] = ['', 0];
  const places = groups.map((group) => {
    plain += text.slice(from, Math.max(from, (group[0]?.start ?? 0) - start));
    from = Math.max(from, (group.at(-1)?.end ?? 0) - start);
    return plain.length;
  });
  plain += text.slice(from);
  const sentences = isWhole || (cell && groups.length === 1) ? /^.*/gs : sentence;
  const claims: Claim[] = [];
  let next = 0;
  for (const { 0: words, index } of (plain || ' ').matchAll(sentences)) {
    const parts: Statement[] = [];
    let at = index + (/^\s*(?:#+ )?\d+[.)] /.exec(words)?.[0].length ?? 0);
    const own = plain.slice(at, index + words.length);
    for (; (places[next] ?? Infinity) <= index + words.length; next++) {
      parts.push({ text: plain.slice(at, places[next]), cites: groups[next] ?? [] });
      at = Math.max(at, places[next] ?? 0);
    }
    const cites = parts.flatMap((part) => part.cites);
    // "Source: …" is cited for the sentence before it.
    const before = claims.at(-1);
    const whole = { text: onlyCredits(own) && before?.cites.length === 0 ? before.text : own, cites };
    const tail = { text: plain.slice(at, index + words.length), cites };
    const claim = { ...whole, parts: trailsClaims(parts) ? [...parts, tail] : [whole], criterion: cell?.criterion };
    for (const citation of cites) citation.claim = claim;
    claims.push(claim);
  }
  return claims;
}

/** In "Ebb [1] costs $5 and Flow [2] $9" the references follow names, so it is open which covers what. */
const trailsClaims = ([first, second]: Statement[]) =>
  first !== undefined && second !== undefined && (/\d/.test(first.text) || tellingWords(first.text).length > 2);
