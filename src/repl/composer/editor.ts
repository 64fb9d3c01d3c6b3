import { printable } from '../../text/printable.ts';
import { cells, graphemes } from '../look/cells.ts';

/** Text and a caret, which always stands between two graphemes. */
export type Draft = { text: string; caret: number };

export const emptyDraft: Draft = { text: '', caret: 0 };
export const draftOf = (text: string): Draft => ({ text, caret: text.length });

export function splice({ text }: Draft, start: number, end: number, insert = ''): Draft {
  return { text: text.slice(0, start) + insert + text.slice(end), caret: start + insert.length };
}

export const insert = (draft: Draft, text: string): Draft => splice(draft, draft.caret, draft.caret, printable(text));

/** A folded paste moves and is deleted as one character. */
export const foldedPaste = /\[Pasted #\d+, [^\]\n]{1,30}\]/;
const [pasteBefore, pasteAfter] = [new RegExp(`${foldedPaste.source}$`), new RegExp(`^${foldedPaste.source}`)];

/** Far enough to hold the longest grapheme or folded paste. */
const reach = 128;

function left({ text, caret }: Draft): number {
  const before = text.slice(Math.max(0, caret - reach), caret);
  return caret - (pasteBefore.exec(before)?.[0] ?? graphemes(before).at(-1) ?? '').length;
}

function right({ text, caret }: Draft): number {
  const after = text.slice(caret, caret + reach);
  return caret + (pasteAfter.exec(after)?.[0] ?? graphemes(after)[0] ?? '').length;
}

function skip(draft: Draft, step: (draft: Draft) => number, inWord: RegExp): number {
  let { caret } = draft;
  for (const wanted of [false, true]) {
    for (let next = step({ ...draft, caret }); next !== caret; next = step({ ...draft, caret })) {
      if (inWord.test(draft.text.slice(Math.min(caret, next), Math.max(caret, next))) !== wanted) break;
      caret = next;
    }
  }
  return caret;
}

const letter = /[\p{L}\p{N}_]/u;
const wordLeft = (draft: Draft) => skip(draft, left, letter);
const wordRight = (draft: Draft) => skip(draft, right, letter);
const lineStart = ({ text, caret }: Draft) => (caret === 0 ? 0 : text.lastIndexOf('\n', caret - 1) + 1);
const lineEnd = ({ text, caret }: Draft) => `${text}\n`.indexOf('\n', caret);

type Target = (draft: Draft) => number;
const table = (entries: [string, Target][]) =>
  new Map(entries.flatMap(([names, target]) => names.split(' ').map((name) => [name, target] as const)));

const moves = table([
  ['left ctrl+b', left],
  ['right ctrl+f', right],
  ['alt+b alt+left ctrl+left', wordLeft],
  ['alt+f alt+right ctrl+right', wordRight],
  ['home ctrl+a', lineStart],
  ['end ctrl+e', lineEnd],
]);
const deletions = table([
  ['backspace shift+backspace ctrl+h', left],
  ['delete ctrl+d', right],
]);
const kills = table([
  ['ctrl+w', (draft) => skip(draft, left, /\S/)],
  ['alt+backspace ctrl+backspace', wordLeft],
  ['alt+d ctrl+delete', wordRight],
  ['ctrl+u', (draft) => Math.min(lineStart(draft), left(draft))],
  ['ctrl+k', (draft) => Math.max(lineEnd(draft), right(draft))],
]);

/** The shell's editing keys. Nothing where the key is not one of them. `killed` is what Ctrl+Y brings back. */
export function editByKey(draft: Draft, name: string): { draft: Draft; killed?: string } | undefined {
  const move = moves.get(name);
  if (move) return { draft: { ...draft, caret: move(draft) } };
  const target = (deletions.get(name) ?? kills.get(name))?.(draft);
  if (target === undefined) return undefined;
  const [start, end] = [Math.min(target, draft.caret), Math.max(target, draft.caret)];
  return { draft: splice(draft, start, end), killed: kills.has(name) ? draft.text.slice(start, end) : undefined };
}

export type Layout = { rows: { start: number; text: string }[]; row: number; column: number };

const shown = (text: string) => text.replaceAll('\t', '  ');

/** Breaks the text into rows, at spaces where it can, and finds the caret's cell. */
export function layOut({ text, caret }: Draft, width: number): Layout {
  const rows: Layout['rows'] = [];
  let start = 0;
  for (const line of text.split('\n')) {
    let [row, used, afterSpace] = ['', 0, 0];
    for (const grapheme of graphemes(line)) {
      const size = cells(shown(grapheme));
      while (used + size > width && row) {
        const taken = row.slice(0, afterSpace || row.length);
        rows.push({ start, text: taken });
        start += taken.length;
        row = row.slice(taken.length);
        [used, afterSpace] = [cells(shown(row)), 0];
      }
      row += grapheme;
      used += size;
      if (grapheme === ' ') afterSpace = row.length;
    }
    rows.push({ start, text: row });
    start += row.length + 1;
  }
  const row = rows.findLastIndex((each) => each.start <= caret);
  return { rows, row, column: cells(shown(text.slice(rows[row]?.start, caret))) };
}

/** One row up or down, in the same column. Nothing at the top or the bottom. */
export function moveByRow(draft: Draft, width: number, by: -1 | 1): Draft | undefined {
  const { rows, row, column } = layOut(draft, width);
  const target = rows[row + by];
  if (!target) return undefined;
  // The end of a wrapped row is the start of the next one.
  const wrapped = rows[row + by + 1]?.start === target.start + target.text.length;
  let passed = '';
  for (const grapheme of graphemes(target.text).slice(0, wrapped ? -1 : undefined)) {
    if (cells(shown(passed + grapheme)) > column) break;
    passed += grapheme;
  }
  return { ...draft, caret: target.start + passed.length };
}

export type EditorView = { rows: string[]; row: number; column: number; placeholder?: string; mark?: string };

/** At most `height` rows, with the caret among them. */
export function viewOf(draft: Draft, width: number, height: number): EditorView {
  const { rows, row, column } = layOut(draft, width);
  const first = Math.max(0, Math.min(row - Math.floor(height / 2), rows.length - height));
  return { rows: rows.slice(first, first + height).map(({ text }) => shown(text)), row: row - first, column };
}
