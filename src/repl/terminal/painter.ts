import { cells, colourCodes, uncoloured } from '../look/cells.ts';

export type Frame = {
  rows: string[];
  cursor?: { row: number; column: number } /** The rows that scroll together. */;
  region?: [start: number, end: number];
};

export type Painter = {
  /** The bytes that turn the last frame into this one; none where they are the same. */
  paint(frame: Frame): string;
  /** What is on the screen is no longer known, so the next frame writes every row. */
  reset(): void;
};

const moveTo = (row: number, column: number) => `\x1b[${row + 1};${column + 1}H`;
/** Terminals disagree on how wide these are, so a row that holds one is rewritten whole. */
const unsureWidth = /[\p{Extended_Pictographic}\p{M}\p{Regional_Indicator}\u{10000}-\u{10ffff}]/u;

/** Writes only what changed, at absolute positions, and never clears the screen. */
export function createPainter(): Painter {
  let shown: (string | undefined)[] = [];
  let cursorAt: string | undefined;

  /** Where the transcript has moved up, the terminal moves it, which saves sending every row again. */
  function scroll({ rows, region: [start, end] = [0, 0] }: Frame): string {
    const matches = (by: number) =>
      rows.slice(start, end - by).filter((row, index) => row !== '' && row === shown[start + index + by]).length;
    const still = matches(0);
    for (let by = 1; by < (end - start) / 2 && still < (end - start) / 2; by++) {
      if (matches(by) <= still + 2) continue;
      shown.splice(start, by);
      shown.splice(end - by, 0, ...Array<string>(by).fill(''));
      return `\x1b[${start + 1};${end}r${moveTo(end - 1, 0)}${'\n'.repeat(by)}\x1b[r`;
    }
    return '';
  }

  return {
    paint(frame) {
      let changes = shown.length === frame.rows.length ? scroll(frame) : '';
      for (const [index, row] of frame.rows.entries()) {
        const before = shown[index];
        if (row === before) continue;
        const kept = row.slice(0, sharedLength(before ?? '', row));
        changes += `${moveTo(index, cells(kept))}\x1b[K${kept.match(colourCodes)?.join('') ?? ''}${row.slice(kept.length)}${row.includes('\x1b') ? '\x1b[m' : ''}`;
      }
      shown = [...frame.rows];
      const cursor = frame.cursor ? `${moveTo(frame.cursor.row, frame.cursor.column)}\x1b[?25h` : '';
      if (!changes && cursor === cursorAt) return '';
      cursorAt = cursor;
      return `\x1b[?2026h\x1b[?25l${changes}${cursor}\x1b[?2026l`;
    },
    reset() {
      shown = [];
      cursorAt = undefined;
    },
  };
}

/** How much of the start of a row can stay on the screen. It never ends inside a colour code. */
function sharedLength(before: string, after: string): number {
  if (unsureWidth.test(before) || unsureWidth.test(after)) return 0;
  let length = 0;
  while (length < after.length && before[length] === after[length]) length++;
  const shared = after.slice(0, length);
  return uncoloured(shared).includes('\x1b') ? shared.lastIndexOf('\x1b') : length;
}
