import type { SlideOf } from './deck.ts';
import { type Shape, TooLong } from './drawing.ts';
import { type Box, heightOf, piecesOf, widthOf } from './fit-text.ts';

export const cellPadding = { across: 10, down: 7 };
const sizes = [20, 18, 16, 14];

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** One table at the largest size that fits, or else several at the smallest, each under the same header. */
export function tablePages({ header, rows }: SlideOf<'table'>, box: Box): Shape[] {
  const all = [header, ...rows];
  let pages: Shape[] = [];
  for (const size of sizes) {
    const { widths, breaksWords } = columnWidths(all, box.w, size);
    const heightOfRow = (row: string[]) =>
      2 * cellPadding.down +
      Math.max(
        ...row.map((cell, at) =>
          heightOf([cell], (widths[at] ?? 0) - 2 * cellPadding.across, size, { bold: row === header || at === 0 }),
        ),
      );
    const parts: string[][][] = [];
    for (const row of rows) {
      const last = parts.at(-1);
      if (last && sum([...last, row].map(heightOfRow)) <= box.h) last.push(row);
      else parts.push([header, row]);
    }
    pages = parts.map((part) => {
      const heights = part.map(heightOfRow);
      // A short table is given more air.
      const air = parts.length > 1 ? 0 : Math.max(0, Math.min(22, (box.h - sum(heights)) / part.length));
      const padded = heights.map((height) => height + air);
      return { kind: 'table', box: { ...box, h: sum(padded) }, rows: part, widths, heights: padded, size };
    });
    if (!breaksWords && pages.length === 1 && fits(pages, box)) break;
  }
  if (!fits(pages, box)) throw new TooLong('shorten the longest cells to fit');
  if (pages.some(breaksFigure)) throw new TooLong('shorten the figures to fit, or use fewer columns');
  return pages;
}

const fits = (pages: Shape[], { h }: Box) => pages.every(({ box }) => box.h <= h + 0.01);

/** A figure over two lines reads as two figures. */
const breaksFigure = (table: Shape) =>
  table.kind === 'table' &&
  table.rows.some((row) =>
    row.some((cell, at) =>
      piecesOf(cell).some(
        (piece) =>
          /^[^\p{L}-]*\d[^\p{L}-]*$/u.test(piece.replace(/^-/, '')) &&
          widthOf(piece.trimEnd(), table.size) > (table.widths[at] ?? 0) - 2 * cellPadding.across,
      ),
    ),
  );

/** Each column has room for its longest word or short label, and shares the rest by how much it has to say. */
function columnWidths(rows: string[][], width: number, size: number) {
  const columns = (rows[0] ?? []).map((_, at) => rows.map((row) => row[at] ?? ''));
  const widest = (texts: string[]) =>
    Math.max(2 * size, ...texts.map((text) => widthOf(text, size, true))) + 2 * cellPadding.across;
  const least = columns.map((cells) =>
    Math.min(width / 2, widest(cells.flatMap((cell) => (cell.length <= 10 ? cell : piecesOf(cell))))),
  );
  const spare = width - sum(least);
  if (spare < 0) return { widths: columns.map(() => width / columns.length), breaksWords: true };
  const wanted = columns.map((cells, at) => Math.min(width, widest(cells)) - (least[at] ?? 0));
  const share = Math.min(1, spare / (sum(wanted) || 1));
  const left = (spare - share * sum(wanted)) / columns.length;
  return { widths: least.map((each, at) => each + share * (wanted[at] ?? 0) + left), breaksWords: false };
}
