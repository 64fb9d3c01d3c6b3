/** A removed line has the number of the line that now stands in its place, or in a deleted file its own. */
export type Line = { number: number; mark: '+' | '-' | ' '; text: string };
export type FileDiff = { path: string; state: string; lines: Line[] };

/** About 13,000 tokens, which leaves a small model room to read around it. */
const maxPartLength = 40_000;
const maxLineLength = 2000;

/** Reads a patch made with `--no-prefix`. */
export function parsePatch(patch: string): FileDiff[] {
  return patch
    .split(/(?:^|\n)diff --git /)
    .slice(1)
    .map((section) => {
      const [head = '', ...hunks] = section.split(/\n(?=@@ )/);
      const names = head.split('\n', 1)[0] ?? '';
      const path = unquote(/^rename to (.*)/m.exec(head)?.[1] ?? names.slice(0, (names.length - 1) / 2));
      const kind = /^(Binary|new|deleted|rename)(?= file| from)/gm;
      const kinds: string[] = head.match(kind) ?? [];
      const from = /^rename from (.*)/m.exec(head)?.[1];
      const state = kinds.includes('Binary') ? 'binary' : from ? `renamed from ${from}` : (kinds[0] ?? 'changed');
      return { path, state, lines: hunks.flatMap((hunk) => linesOf(hunk, state === 'deleted')) };
    });
}

/** Reads a patch as people paste one: from git or diff, whole or in part, and perhaps with no file names. */
export function parsePastedPatch(patch: string): FileDiff[] {
  return patch.split(/^(?=--- \S.*\n\+\+\+ \S)/m).flatMap((section) => {
    const [head = '', ...hunks] = section
      .replace(/^(?:diff --git |commit [0-9a-f]{40}|-- \n)[\s\S]*?(?=^@@ |(?![\s\S]))/gm, '')
      .trimEnd()
      .split(/(?:^|\n)(?=@@ )/);
    const [from, to] = [...head.matchAll(/^(?:---|\+\+\+) ([^\t\n]+)/gm)].map(([, name = '']) => unquote(name));
    const state = to === '/dev/null' ? 'deleted' : from === '/dev/null' ? 'new' : 'changed';
    const path = (state === 'deleted' ? from : to)?.replace(/^[ab]\//, '') ?? 'patch';
    const lines = [head, ...hunks]
      .filter((hunk) => hunk.startsWith('@@ '))
      .flatMap((hunk) => linesOf(hunk, state === 'deleted'));
    return lines.length > 0 ? { path, state, lines } : [];
  });
}

/** Git quotes a name as C would, and leaves its non-ASCII characters alone. */
function unquote(name: string): string {
  if (!name.startsWith('"')) return name;
  const escapes: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };
  return name
    .slice(1, -1)
    .replace(/\\(\d{3}|.)/g, (_, code) =>
      code.length > 1 ? String.fromCharCode(Number.parseInt(code, 8)) : (escapes[code] ?? code),
    );
}

function linesOf(hunk: string, deleted: boolean): Line[] {
  const [head = '', ...rows] = hunk.split('\n');
  let number = Math.max(1, Number(/\+(\d+)/.exec(head)?.[1]));
  return rows.flatMap((row) => {
    const mark = row.charAt(0) || ' ';
    if (mark !== '+' && mark !== '-' && mark !== ' ') return [];
    return { number: mark === '-' && !deleted ? number : number++, mark, text: clean(row.slice(1)) };
  });
}

const clean = (text: string) => text.replace(/^\uFEFF|\r$/g, '');

export function wholeFile(path: string, text: string, state: string): FileDiff {
  const rows = text === '' ? [] : text.replace(/\n$/, '').split('\n');
  return { path, state, lines: rows.map((row, index) => ({ number: index + 1, mark: '+', text: clean(row) })) };
}

/** A very long line is shown as several rows of the same number. */
export function rowsOf({ number, mark, text }: Line): string[] {
  const pieces = text.length > maxLineLength ? text.match(new RegExp(`.{1,${maxLineLength}}`, 'gsu')) : undefined;
  return (pieces ?? [text]).map((piece) => `${number} ${mark} ${piece}`);
}

/** The change with line numbers, in parts that one reader can take in. Only a file too long for a part is split. */
export function splitIntoParts(files: FileDiff[]): string[] {
  const parts: { paths: string[]; text: string }[] = [];
  for (const { path, state, lines } of files) {
    const head = `=== ${JSON.stringify(path)} (${state})`;
    const pieces = [head];
    for (const row of lines.flatMap(rowsOf)) {
      if ((pieces.at(-1)?.length ?? 0) + row.length > maxPartLength) pieces.push(head);
      pieces[pieces.length - 1] += `\n${row}`;
    }
    for (const piece of pieces) {
      const last = parts.at(-1);
      if (!last || last.text.length + piece.length > maxPartLength) parts.push({ paths: [path], text: piece });
      else {
        last.paths.push(path);
        last.text += `\n\n${piece}`;
      }
    }
  }
  // The first line is the part's title on the card.
  return parts.map(({ paths: [first = '', ...more], text }) => {
    return `${first.replaceAll('\n', ' ')}${more.length > 0 ? ` and ${more.length} more` : ''}\n\n${text}`;
  });
}

/** Each file's lines, exactly as the reviewers saw them. */
export function readParts(parts: string[]): Map<string, Line[]> {
  const files = new Map<string, Line[]>();
  let lines: Line[] = [];
  for (const row of parts.flatMap((part) => part.split('\n').slice(1))) {
    const name = /^=== ("(?:[^"\\]|\\.)*")/.exec(row)?.[1];
    const [, number, mark, text = ''] = /^(\d+) ([-+ ]) (.*)/s.exec(row) ?? [];
    if (name) {
      lines = files.get(JSON.parse(name)) ?? [];
      files.set(JSON.parse(name), lines);
    } else if (mark) lines.push({ number: Number(number), mark: mark as Line['mark'], text });
  }
  return files;
}
