import { mentionsIn } from '../../text/addresses.ts';

/** A stretch of a text within which quotations and references belong together. */
export type Passage = {
  start: number;
  text: string;
  /** `source` is an entry in a list of sources. */
  kind: 'prose' | 'cell' | 'quote' | 'source';
  label?: string;
  /** Where a cell's row starts, and the heading that says what its value is of. */
  cell?: { row: number; isHeader: boolean; criterion: string };
};

const sourcesHeading =
  /^[#*_\s]{0,10}(?:\w+ )?(?:sources?|references|citations|bibliography|footnotes|works cited)(?: \w+)?[:*_\s]*$/i;
const bracketed =
  /^\s*(?:[-*+] )?[*_]{0,2}(?:\[\^([\w-]+)\]|\[(?:source )?([a-z]?\d{1,3})\](?!\()|【(\d{1,3})】|\[([\w -]+)\](?=: ))/i;
const numbered = /^\s*(?:\| *)?[*(]{0,2}(\d{1,3})(?:[.)]| *\|)|^\s*(?:[-*+] )?([⁰¹²³⁴-⁹]{1,3})/;
export const listItem = /^\s*(?:[-*+]|\d+[.)]) /;

/** Code is blanked, so that `items[1]` and an address in a command are no citations. Offsets stay as they were. */
export function withoutCode(text: string): string {
  const blank = (code: string) => code.replace(/[^\n]/g, ' ');
  return text
    .replace(/^ *(```|~~~)[\s\S]*?(?:^ *\1|(?![\s\S]))/gm, blank)
    .replace(/`[^`\n]+`/g, (code) => code.replace(/[["]/g, ' '))
    .replace(/(?<=\]\(\S{1,2000}) "[^"\n]*"(?=\))/g, blank);
}

/** Divides Markdown into paragraphs, list items, table cells, block quotes and entries for sources. */
export function passagesOf(text: string): Passage[] {
  const lines = text.split(/(?<=\n)/);
  // A plain numbered list is the sources where the text refers to numbers that nothing else explains.
  const numbersAreSources =
    /\[\d{1,3}[\],]|[.,][¹²³⁴-⁹]/.test(text) &&
    !lines.some((line) => bracketed.test(line) || sourcesHeading.test(line));
  const passages: Passage[] = [];
  let header: string[] | undefined;
  let [start, inSources, afterBlank] = [0, false, false];
  for (const line of lines) {
    const last = passages.at(-1);
    const hasAddress = mentionsIn(line).length > 0;
    const isQuote = /^\s*>/.test(line);
    const isHeading = /^#+ /.test(line) || sourcesHeading.test(line);
    const label =
      bracketed.exec(line)?.slice(1).find(Boolean) ??
      (inSources || (numbersAreSources && hasAddress)
        ? numbered.exec(line)?.slice(1).find(Boolean)?.normalize('NFKC')
        : undefined);
    const continuesSource =
      last?.kind === 'source' &&
      (!afterBlank || isQuote || /^\s/.test(line)) &&
      !(hasAddress && mentionsIn(last.text).length > 0);
    const continuesText =
      !afterBlank && last?.kind === (isQuote ? 'quote' : 'prose') && !listItem.test(line) && !/^\s*\|/.test(line);

    if (isHeading) inSources = sourcesHeading.test(line);
    if (!line.trim()) afterBlank = true;
    else {
      if (isHeading) passages.push({ start, text: line, kind: 'prose' });
      else if (label) passages.push({ start, text: line, kind: 'source', label: label.toLowerCase() });
      else if (last && (continuesSource || continuesText)) last.text = text.slice(last.start, start + line.length);
      else if (inSources && hasAddress) passages.push({ start, text: line, kind: 'source' });
      else if (/^\s*\|/.test(line)) passages.push(...cellsOf(line, start, header));
      else passages.push({ start, text: line, kind: isQuote ? 'quote' : 'prose' });
      afterBlank = isHeading;
    }
    header = /^\s*\|/.test(line) ? (header ?? cellsOf(line, start).map((cell) => cell.text)) : undefined;
    start += line.length;
  }
  return passages;
}

function cellsOf(line: string, row: number, header?: string[]): Passage[] {
  const cells = [...line.matchAll(/(?<=\|)(?:\\\||[^|\r\n])*(?=\|)|(?<=\|)[^|\r\n]+/g)];
  // The subjects head the rows, unless the corner is blank or says that the criteria do.
  const byRow = /^\W*$|feature|criteri|aspect|capabilit/i.test(header?.[0] ?? '');
  return cells.map(({ 0: text, index }, column) => {
    const isValue = column > 0 && !sourcesHeading.test(header?.[column] ?? '');
    const criterion = (isValue && (byRow ? cells[0]?.[0] : header?.[column])) || '';
    return { start: row + index, text, kind: 'cell', cell: { row, isHeader: !header, criterion } };
  });
}
