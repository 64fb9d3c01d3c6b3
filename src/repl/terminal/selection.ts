import { cells, graphemes, uncoloured } from '../look/cells.ts';

type Point = { row: number; column: number };

/** A drag over the screen as it was when the button went down. With mouse reports on, the terminal does not select. */
export type Selection = { rows: string[]; from: Point; to: Point };

/** Each row cut into what lies before, inside and after the selection. */
function cut({ rows, from, to }: Selection): ([string, string, string] | undefined)[] {
  const [first = from, last = to] = [from, to].sort((one, other) => one.row - other.row || one.column - other.column);
  return rows.map((row, index) => {
    if (index < first.row || index > last.row) return undefined;
    const parts: [string, string, string] = ['', '', ''];
    let column = 0;
    for (const grapheme of graphemes(uncoloured(row))) {
      const before = index === first.row && column + cells(grapheme) <= first.column;
      parts[before ? 0 : index === last.row && column > last.column ? 2 : 1] += grapheme;
      column += cells(grapheme);
    }
    return parts;
  });
}

export function highlight(selection: Selection): string[] {
  return cut(selection).map((parts, index) =>
    parts ? `${parts[0]}\x1b[7m${parts[1]}\x1b[27m${parts[2]}` : (selection.rows[index] ?? ''),
  );
}

export function selectedText(selection: Selection): string {
  return cut(selection)
    .flatMap((parts) => (parts ? parts[1].trimEnd() : []))
    .join('\n');
}
