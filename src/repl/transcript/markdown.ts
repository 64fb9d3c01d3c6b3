import type { MarkedToken, Token, Tokens } from 'marked';
import { breakLine, cells, pad, safe, uncoloured, wrap } from '../look/cells.ts';
import type { Theme } from '../look/theme.ts';
import { lex } from './lex.ts';
import type { Styles } from './unstyled.ts';

export type Markdown = {
  render(text: string, width: number): string[];
  /** For a text that only grows: the blocks that are finished are not worked out again. */
  stream(): (text: string, width: number) => string[];
};

/** Code is highlighted this many lines at a time while it streams, so each frame redoes only the last piece. */
const pieceLines = 30;
const maxWholeLines = 300;
/** The lexer's cost grows faster than a block's length, so a longer one is shown as plain text. */
const maxBlockLength = 20_000;
const maxCached = 2000;

/** Lays out Markdown so that all of it fits the width. */
export function createMarkdown(theme: Theme, { inline, highlight }: Styles): Markdown {
  const { bold, dim, glyphs } = theme;
  const cache = new Map<string, string[]>();

  function cached(key: string, make: () => string[]): string[] {
    const lines = cache.get(key) ?? make();
    if (cache.size >= maxCached) cache.clear();
    cache.set(key, lines);
    return lines;
  }

  function code({ text, lang, raw }: Tokens.Code, width: number): string[] {
    const lines = text.split('\n');
    const size = /\n\s*(```|~~~)\s*$/.test(raw) && lines.length <= maxWholeLines ? maxWholeLines : pieceLines;
    const language = /^[\w+#-]+/.exec(lang ?? '')?.[0] ?? 'plaintext';
    const rows: string[] = [];
    for (let start = 0; start < lines.length; start += size) {
      const piece = lines.slice(start, start + size);
      const source = piece.join('\n');
      const make = () => {
        const coloured = source.length > maxBlockLength ? piece : highlight(source, language).split('\n');
        const margin = Math.max(0, uncoloured(coloured[0] ?? '').length - (piece[0] ?? '').length);
        return piece
          .flatMap((line, index) =>
            cells(line) > width - 2 ? breakLine(line, width - 2) : (coloured[index] ?? line).slice(margin),
          )
          .map((row) => `  ${row}`);
      };
      rows.push(...cached(`code ${language} ${width} ${source}`, make));
    }
    return rows;
  }

  function list({ items, ordered, start, loose }: Tokens.List, width: number): string[] {
    return items.flatMap((item, index) => {
      const mark = `${ordered ? `${Number(start) + index}.` : glyphs.bullet} ${item.task ? (item.checked ? '[x] ' : '[ ] ') : ''}`;
      const lines = cached(`item ${width} ${mark.length} ${loose} ${item.raw}`, () =>
        blocks(item.tokens, width - mark.length, !loose),
      );
      return [
        ...(loose && index > 0 ? [''] : []),
        ...(lines.length > 0 ? lines : ['']).map((line, row) => (row === 0 ? mark : ' '.repeat(mark.length)) + line),
      ];
    });
  }

  function table({ header, rows, align }: Tokens.Table, width: number): string[] {
    const grid = [
      header.map((cell) => bold(inline(cell.tokens))),
      ...rows.map((row) => row.map((cell) => inline(cell.tokens))),
    ];
    const widths = header.map((_, column) => grid.reduce((most, row) => Math.max(most, cells(row[column] ?? '')), 1));
    const room = width - 3 * (widths.length - 1);
    if (room < widths.reduce((sum, each) => sum + Math.min(each, 8), 0)) {
      return grid
        .slice(1)
        .flatMap((row, index) => [
          ...(index > 0 ? [''] : []),
          ...row.flatMap((cell, column) => wrap(`${grid[0]?.[column]}: ${cell}`, width)),
        ]);
    }
    for (let over = widths.reduce((sum, each) => sum + each, -room); over > 0; over--) {
      const widest = widths.indexOf(Math.max(...widths));
      widths[widest] = (widths[widest] ?? 1) - 1;
    }
    const [head = [], ...body] = grid.map((row) => {
      const wrapped = widths.map((size, column) => wrap(row[column] ?? '', size));
      const cell = (text: string, size: number, column: number) =>
        align[column] === 'right' ? ' '.repeat(Math.max(0, size - cells(text))) + text : pad(text, size);
      const height = Math.max(...wrapped.map((lines) => lines.length));
      return Array.from({ length: height }, (_, line) =>
        widths
          .map((size, column) => cell(wrapped[column]?.[line] ?? '', size, column))
          .join(dim(` ${glyphs.vertical} `))
          .trimEnd(),
      );
    });
    return [
      ...head,
      dim(
        widths.map((size) => glyphs.horizontal.repeat(size)).join(glyphs.horizontal + glyphs.cross + glyphs.horizontal),
      ),
      ...body.flat(),
    ];
  }

  function block(token: MarkedToken, available: number): string[] {
    const width = Math.max(8, available);
    switch (token.type) {
      case 'space':
      case 'def':
        return [];
      case 'code':
        return code(token, width);
      case 'list':
        return list(token, width);
      case 'table':
        return table(token, width);
      case 'hr':
        return [dim(glyphs.horizontal.repeat(Math.min(width, 40)))];
      case 'blockquote':
        return blocks(token.tokens, width - 2).map((line) => `${dim(glyphs.vertical)} ${line}`);
      case 'heading':
        return wrap(
          theme.colour ? bold(inline(token.tokens)) : `${'#'.repeat(token.depth)} ${inline(token.tokens)}`,
          width,
        );
      default:
        return wrap('tokens' in token && token.tokens ? inline(token.tokens) : token.raw.trimEnd(), width);
    }
  }

  const joined = (first: string[], second: string[], tight = false) =>
    first.concat(first.length > 0 && second.length > 0 && !tight ? [''] : [], second);

  function blocks(tokens: Token[], width: number, tight = false): string[] {
    const parts = tokens.map((token) => block(token as MarkedToken, width)).filter((lines) => lines.length > 0);
    return parts.flatMap((lines, index) => (index > 0 && !tight ? ['', ...lines] : lines));
  }

  const unwieldy = (text: string) =>
    text.length > maxBlockLength && text.split('\n').some((line) => line.length > maxBlockLength);

  function render(text: string, width: number): string[] {
    try {
      return unwieldy(text) ? wrap(safe(text), width) : blocks(lex(safe(text)), width);
    } catch {
      // Such as quotes nested thousands deep.
      return wrap(safe(text), width);
    }
  }

  function stream(): (text: string, width: number) => string[] {
    let done = { source: '', width: 0, lines: [] as string[] };
    return (whole, width) => {
      const text = safe(whole);
      if (width !== done.width || !text.startsWith(done.source)) done = { source: '', width, lines: [] };
      // What stands before a blank line and a fresh paragraph, outside any fence, cannot change any more.
      const rest = text.slice(done.source.length);
      let [fence, cut] = ['', 0];
      for (const match of rest.matchAll(/^ *(`{3,}|~{3,})|\n\n(?=[\p{L}#`|])/gmu)) {
        if (!match[1]) cut = fence ? cut : match.index + 2;
        else fence = !fence ? match[1] : match[1].startsWith(fence) ? '' : fence;
      }
      if (cut > 0)
        done = {
          source: done.source + rest.slice(0, cut),
          width,
          lines: joined(done.lines, render(rest.slice(0, cut), width)),
        };
      return joined(done.lines, render(rest.slice(cut), width));
    };
  }

  return { render, stream };
}
