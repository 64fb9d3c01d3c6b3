import { quoted, regexLiteral } from './plain-source.ts';

/** A run of an outline's words, up to but not including `end`. */
export type Span = { start: number; end: number };
/** `line` is its first. `hasTable`: it holds a list of cases. */
export type Statement = Span & { line: string; hasTable?: boolean };

/**
 * Code as the words that a formatter would leave the same. `additions` gives, by where they start, the ends of the parts
 * that can be added without changing the rest: whole statements, and whole rows of a table. `tables` has the rows of each.
 */
export type Outline = { words: string[]; statements: Statement[]; additions: Map<number, number[]>; tables: Span[][] };

/** What is between two brackets. `head` is the statement so far, less its strings and what it has in brackets. */
type Group = {
  head: string;
  statement?: Statement;
  rows: Span[];
  rowStart: number;
  kind?: 'table' | 'fixture';
  isSilent?: boolean;
  isIndex?: boolean;
};

const token = new RegExp(
  [
    quoted.source,
    regexLiteral.source,
    /`[^`\n]*`|\n|\{\s*\}|\[\s*\]|=>|\+\+|--|&&|\|\||[\p{L}\p{N}_$]+|\S/u.source,
  ].join('|'),
  'gu',
);
const goesOn = /^([,([=.+*\\-]|&&|\|\||=>)$/;
const begins = /^(?!(and|or)$)[\p{L}_$@#[{(*]/u;
const unsaid = /^([(),;\\]|async)$/;

const looping = /\b(for|foreach|each|parametri[sz]e|fixture|\w+Source|Stream \. of)\b/;
const tableName = /(cases|tests|table|scenarios)$/i;
const loopedOver =
  /\bfor(?:each)?\b.*(?:\b(?:range|of|in)\b|:)[ &(]*(?:[\w.]+\()?(\w+)|\b(\w+)\.(?:forEach|each)\b|\b(?:each\(|parametrize\(.*, *)(\w+)/g;

/** Goes by brackets and line ends, which serves every language. With `fixtures`, data that tests share may grow too. */
export function outline(source: string, fixtures = false): Outline {
  const result: Outline = { words: [], statements: [], additions: new Map(), tables: [] };
  const { words, statements, additions, tables } = result;
  const looped = new Set(Array.from(source.matchAll(loopedOver), (match) => match.slice(1).find(Boolean)));
  const tokens = [...source.matchAll(token)];
  const outer: Group[] = [];
  let group: Group = { head: '', rows: [], rowStart: 0 };
  let previous = ';';

  const allow = ({ start, end }: Span) => end > start && additions.set(start, [...(additions.get(start) ?? []), end]);
  function endStatement(): void {
    if (!group.statement) return;
    group.statement.end = words.length;
    statements.push(group.statement);
    allow(group.statement);
  }
  function kindOfList(): Group['kind'] {
    const { head, kind } = group;
    if (/\b(assert\w*|expect)\b|(want|expected)\w* .*=/i.test(head)) return undefined;
    const names = /^(.*?) =/.exec(head)?.[1]?.split(' ') ?? [];
    if (looping.test(head) || names.some((name) => looped.has(name) || tableName.test(name))) return 'table';
    return kind === 'fixture' || (fixtures && names.length > 0) ? 'fixture' : undefined;
  }

  for (const [at, { 0: text, index }] of tokens.entries()) {
    if (text === '\n') continue;
    const awaitsBody = previous === ')' && /^ (else )?(if|for|foreach|while)$/.test(group.head);
    const startsLine = tokens[at - 1]?.[0] === '\n' && !goesOn.test(previous) && !awaitsBody;
    if (begins.test(text) && (startsLine || previous === ';' || previous === '{')) {
      endStatement();
      const line = /.*/.exec(source.slice(index, index + 1000))?.[0] ?? '';
      // The parts of a loop's header are one head.
      const head = previous === ';' && !startsLine && /\bfor\b/.test(group.head) ? group.head : '';
      Object.assign(group, { head, statement: { start: words.length, end: 0, line }, rowStart: words.length });
    }
    const next = tokens[at + 1]?.[0];
    if (/^[([{]$/.test(text)) {
      const isCall = text === '(' && !/( (in|=|,)|Stream \. of)$/.test(group.head);
      // The braces of an arrow function come and go with the length of its body.
      const isSilent = text === '(' || (text === '{' && (previous === '=>' || words.length === 0));
      if (!isSilent) words.push(text);
      const kind = isCall ? undefined : kindOfList();
      const isIndex = text === '[' && !startsLine && /^(?!(in|of|range)$)[\w$)\]]/.test(previous);
      outer.push(group);
      group = { head: isCall ? group.head : '', rows: [], rowStart: words.length, kind, isSilent, isIndex };
    } else if (/^[)\]}]$/.test(text)) {
      const parent = outer.pop();
      if (!parent) continue;
      endStatement();
      const after = tokens.slice(at + 1, at + 4).map(([each]) => each);
      if (/^\n?\.(forEach|each)/.test(after.join('')) && text === ']') group.kind = 'table';
      const rows = [...group.rows, { start: group.rowStart, end: words.length }].filter(
        ({ start, end }) => end > start,
      );
      if (group.kind) for (const row of rows) allow(row);
      // A loop's body, its variables, a comprehension and a subscript are in brackets too.
      const isDatum = ({ start, end }: Span) =>
        text === '}' ? /^[{"\d-]/.test(words[start] ?? '') : !words.slice(start, end).includes('for');
      const binds = /^(of|in|=|(\) )?=>)( |$)/.test(after.join(' '));
      if (group.kind === 'table' && !binds && !group.isIndex && rows.every(isDatum)) tables.push(rows);
      const owner = (parent.statement ? parent : outer.findLast(({ statement }) => statement))?.statement;
      if (owner && group.kind === 'table' && group.rows.length + Number(text === ']') > 0) owner.hasTable = true;
      if (!group.isSilent) words.push(text);
      group = parent;
    } else {
      if (text === ',') {
        group.rows.push({ start: group.rowStart, end: words.length });
        group.rowStart = words.length;
      }
      if (!unsaid.test(text)) words.push(wordOf(text, next === ':' && /^[{,]$/.test(previous)));
      if (!/^['"`]/.test(text) && group.head.length < 500) group.head += ` ${text}`;
    }
    previous = text;
  }
  endStatement();
  return result;
}

/** Formatters change the kind of quotes, in a template's code too, and whether a key has any. */
function wordOf(text: string, isKey: boolean): string {
  if (!/^['"`]./.test(text)) return text.replace(/\s/g, text.startsWith('/') ? ' ' : '');
  const content = text.slice(1, -1).replace(/\\(?=['"`])/g, '');
  return (isKey ? '' : '"') + content.replace(/\$\{.*\}/, (code) => code.replaceAll("'", '"'));
}

/** Whether a part of an outline is the `old` words, with nothing but additions among them. */
export function onlyAddsTo(old: string[], { words, additions }: Outline, { start, end }: Span): boolean {
  // For each place in the new words, how many of the old ones can have been found before it.
  const found = new Map([[start, new Set([0])]]);
  const reach = (place: number, amount: number) => found.set(place, (found.get(place) ?? new Set()).add(amount));
  for (let place = start; place < end && found.size > 0; place++) {
    for (const amount of found.get(place) ?? []) {
      if (words[place] === old[amount]) reach(place + 1, amount + 1);
      for (const after of additions.get(place) ?? []) reach(after, amount);
    }
    found.delete(place);
  }
  return found.get(end)?.has(old.length) ?? false;
}
