import xterm from '@xterm/headless';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createPainter } from '../../src/repl/terminal/painter.ts';

const [columns, height] = [24, 12];
const word = fc.constantFrom(
  'a',
  'ab',
  ' ',
  '日本',
  'e\u0301',
  '\x1b[31mred\x1b[39m',
  '\x1b[32mred\x1b[39m',
  '\x1b[1mbo\x1b[2mld\x1b[22m',
);
const row = fc.array(word, { maxLength: 6 }).map((words) => words.join(''));

async function screenAfter(bytes) {
  const screen = new xterm.Terminal({ cols: columns, rows: height, allowProposedApi: true });
  await new Promise((resolve) => screen.write(`\x1b[?1049h\x1b[?7l${bytes}`, resolve));
  return Array.from({ length: height * columns }, (_, index) => {
    const cell = screen.buffer.active.getLine(Math.floor(index / columns)).getCell(index % columns);
    return cell.getChars().trim() && [cell.getChars(), cell.getFgColor(), cell.isBold(), cell.isDim()].join();
  });
}

test('any run of frames leaves the screen as if the last had been drawn alone', async () => {
  const change = fc.record({ scroll: fc.nat(3), edits: fc.array(fc.tuple(fc.nat(height - 1), row), { maxLength: 3 }) });
  await fc.assert(
    fc.asyncProperty(
      fc.array(row, { minLength: 40, maxLength: 40 }),
      fc.array(change, { minLength: 1, maxLength: 6 }),
      async (text, changes) => {
        const painter = createPainter();
        let [top, bytes, rows] = [0, '', []];
        for (const { scroll, edits } of changes) {
          top += scroll;
          rows = ['header', ...text.slice(top, top + height - 2), 'footer'];
          for (const [at, line] of edits) rows[at] = line;
          bytes += painter.paint({ rows, region: [1, height - 1] });
        }
        expect(await screenAfter(bytes)).toEqual(
          await screenAfter(rows.map((line, at) => `\x1b[${at + 1};1H${line}`).join('')),
        );
      },
    ),
    { seed: 11, numRuns: 150 },
  );
});

test('an unchanged frame writes nothing, and a typed character or a scroll resends no other text', () => {
  const painter = createPainter();
  const lines = (from) => Array.from({ length: 10 }, (_, index) => `line ${from + index}`);
  const frame = (from, typed) => ({
    rows: [...lines(from), typed],
    region: [0, 10],
    cursor: { row: 10, column: typed.length },
  });
  painter.paint(frame(0, 'hell'));
  expect(painter.paint(frame(0, 'hell'))).toBe('');
  expect(painter.paint(frame(0, 'hello'))).not.toMatch(/hell|line/);
  expect(painter.paint(frame(2, 'hello')).match(/line \d+/g)).toEqual(['line 10', 'line 11']);
});
