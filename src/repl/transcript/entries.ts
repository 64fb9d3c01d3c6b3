import type { Entry } from '../../agent/history.ts';
import { count } from '../../text/amounts.ts';
import { inChat } from '../../text/hints.ts';
import { breakLine, cells, oneLine, safe, wrap } from '../look/cells.ts';
import { renderDiff } from '../look/preview.ts';
import type { Theme } from '../look/theme.ts';
import type { Markdown } from './markdown.ts';

/** How the transcript is drawn. A new one is made on any change, so lines can be cached against it. */
export type Look = {
  width: number;
  theme: Theme;
  /** Ctrl+O: tool calls show their output, and cards all their steps. */
  expanded: boolean;
  /** Missing until it has loaded. */
  markdown?: Markdown;
};

const foldedRows = 12;
const caches = new WeakMap<object, { look: Look; lines: string[] }>();

/** The lines of something that does not change, worked out once for each look. */
export function remembered(thing: object, look: Look, render: () => string[]): string[] {
  const known = caches.get(thing);
  if (known?.look === look) return known.lines;
  const lines = render();
  caches.set(thing, { look, lines });
  return lines;
}

export const indented = (lines: string[], by = 2): string[] => lines.map((line) => line && ' '.repeat(by) + line);

export function saidLines(text: string, { width, theme }: Look, mark = theme.glyphs.prompt): string[] {
  return wrap(safe(text), width - 2).map(
    (line, index) => `${index === 0 ? theme.accent(mark) : ' '} ${theme.bold(line)}`,
  );
}

export function proseLines(text: string, { width, markdown }: Look): string[] {
  return indented(markdown ? markdown.render(text, width - 3) : wrap(safe(text), width - 3));
}

export function outputLines(text: string, { width, theme }: Look): string[] {
  return indented(
    safe(text)
      .split('\n')
      .flatMap((line) => breakLine(line, width - 4))
      .map((line) => theme.dim(line)),
    4,
  );
}

export function foldedTo(lines: string[], most: number, { expanded, theme }: Look): string[] {
  if (expanded || lines.length <= most + 1) return lines;
  return [
    ...lines.slice(0, most),
    theme.dim(`    ${theme.glyphs.ellipsis} ${count(lines.length - most, 'more line')} (ctrl+o)`),
  ];
}

/** One line for a tool call: its mark, what it is, and how it went. */
export function callLine(mark: string, title: string, summary: string | undefined, { width, theme }: Look): string {
  const name = oneLine(
    title,
    width - 4 - Math.min(summary ? cells(safe(summary)) + 2 : 0, Math.floor(width / 3)),
    theme,
  );
  return `  ${mark} ${name}${summary ? `  ${theme.dim(oneLine(summary, width - 6 - cells(name), theme))}` : ''}`;
}

function entryLines(entry: Entry, look: Look): string[] {
  const { theme, expanded, width } = look;
  if (entry.role === 'assistant') return entry.text.trim() ? proseLines(entry.text, look) : [];
  if (entry.role === 'user') {
    if (entry.aside) return expanded ? outputLines(entry.text, look) : [];
    return foldedTo(saidLines(expanded ? entry.text : (entry.shown ?? entry.text), look), foldedRows, look);
  }
  const mark = entry.failed ? theme.bad(theme.glyphs.failed) : theme.dim(theme.glyphs.done);
  const detail = entry.diff
    ? foldedTo(indented(renderDiff(entry.diff, width - 2, theme)), foldedRows, look)
    : expanded
      ? outputLines(entry.text, look)
      : [];
  const summary = entry.failed && entry.summary ? inChat(entry.summary) : entry.summary;
  return [callLine(mark, entry.title ?? entry.name, summary, look), ...detail];
}

/** An agent's conversation. Tool calls that follow each other stay together; all else has a blank line before it. */
export function conversationLines(entries: readonly Entry[], look: Look): string[] {
  const all: string[][] = [];
  let previous: Entry | undefined;
  for (const entry of entries) {
    const lines = remembered(entry, look, () => entryLines(entry, look));
    if (lines.length === 0) continue;
    all.push(previous?.role === 'tool' && entry.role === 'tool' ? [] : [''], lines);
    previous = entry;
  }
  return all.flat();
}
