import { type Placed, type Spans, type Syntax, withSyntax } from '../../repo/index/extract.ts';
import type { Definition, SourceGrammar } from '../../repo/index/facts.ts';
import { groupBy } from '../../text/group-by.ts';
import type { Candidate } from './code-routines.ts';
import { covers, importStatements, removable } from './removable.ts';

type Token = { text: string; start: number };

export type Versions = { before: string; after: string; grammar: SourceGrammar };
export type Comparison = {
  /** The first line of the old text at which the new one is more than the old less what was confirmed. */
  strayLine?: number;
  /** The confirmed definitions that are still there. */
  left: Candidate[];
};

/** Holds a file against its old text, word for word, whatever the layout. See `removable` for `isTaken`. */
export async function compareRemoval(
  { before, after, grammar }: Versions,
  confirmed: Candidate[],
  isTaken: (name: string) => boolean,
): Promise<Comparison> {
  const now = await withSyntax(after, grammar, (syntax) => ({ ...syntax, tokens: tokensOf(syntax, grammar) }));
  return withSyntax(before, grammar, (old) => {
    const placesOf = ({ name, line }: Candidate) =>
      old.placed.filter(({ definition }) => definition.name === name && definition.line === line);
    const named = confirmed.flatMap(placesOf);
    const prototypes = old.placed.filter(
      ({ definition }) =>
        definition.kind === 'declaration' && named.some((each) => isSame(each.definition, definition)),
    );
    // As in `__all__`.
    const isNamedInText = (name: string) =>
      grammar === 'python' && old.prose.some((span) => old.text.slice(...span) === name);
    const spans = removable(old, [...named, ...prototypes], (name) => isTaken(name) || isNamedInText(name));
    const stray =
      departure(tokensOf(old, grammar), now.tokens, spans, before.length) ?? lostComment(old, after, spans, confirmed);
    const remains = ({ definition }: Placed) => {
      const among = (all: Placed[]) =>
        all.filter((each) => each.definition.kind === definition.kind && isSame(each.definition, definition)).length;
      return among(now.placed) > among(old.placed) - among(named);
    };
    return {
      strayLine: stray === undefined ? undefined : before.slice(0, stray).split('\n').length,
      left: confirmed.filter((each) => placesOf(each).some(remains)),
    };
  });
}

const isSame = (one: Definition, other: Definition) => one.name === other.name && one.parent === other.parent;

/** Words, signs and the insides of strings, without what a shorter list or an emptied block has to change. */
function tokensOf({ root, text, code, prose, comments }: Syntax, grammar: SourceGrammar): Token[] {
  const imports = importStatements(root);
  const isPython = grammar === 'python';
  const words = [...code.matchAll(/[\p{L}\p{N}_$]+|[^\s,;]/gu)].flatMap(({ 0: word, index: start }) => {
    if (/^([{}()\\]|from)$/.test(word) && covers(imports, start)) return [];
    if (!isPython) return { text: word, start };
    const indent = /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', start) + 1, start))?.[0];
    return word === 'pass' ? [] : { text: covers(imports, start) ? word : indent + word, start };
  });
  const commentStarts = new Set(comments.map(([start]) => start));
  const strings = prose.flatMap(([start, end]) =>
    commentStarts.has(start) ? [] : { text: text.slice(start, end), start },
  );
  return [...words, ...strings].sort((one, other) => one.start - other.start);
}

/** The offset in the old text past which no choice among the spans, each dropped whole, gives the new tokens. */
function departure(old: Token[], now: Token[], spans: Spans, end: number): number | undefined {
  const tokenAt = (offset: number) => old.findLastIndex(({ start }) => start < offset) + 1;
  const jumps = groupBy(spans, ([from]) => tokenAt(from));
  // For each count of old tokens passed, the counts of new ones that they can stand for.
  const reached = new Map([[0, new Set([0])]]);
  const reach = (at: number, matched: number) => reached.set(at, (reached.get(at) ?? new Set<number>()).add(matched));
  let furthest = 0;
  for (let at = 0; at <= old.length; at++)
    for (const matched of reached.get(at) ?? []) {
      if (at === old.length && matched === now.length) return undefined;
      furthest = at;
      if (at < old.length && old[at]?.text === now[matched]?.text) reach(at + 1, matched + 1);
      for (const [, to] of jumps.get(at) ?? []) reach(tokenAt(to), matched);
    }
  return old[furthest]?.start ?? end - 1;
}

/** A comment may go with what it leads up to, stands beside or names. One that heads the file on its own may not. */
function lostComment({ text, code, comments }: Syntax, after: string, spans: Spans, confirmed: Candidate[]) {
  const [first, gap] = [code.search(/\S/), text.search(/\S[ \t]*\n[ \t]*\n/)];
  return comments.find(([start, end]) => {
    const comment = text.slice(start, end).trim();
    if (after.includes(comment) || confirmed.some(({ name }) => comment.includes(name))) return false;
    const beside = code.slice(code.lastIndexOf('\n', start) + 1, start).replace(/[\s,;]+$/, '');
    if (beside) return !covers(spans, code.lastIndexOf('\n', start) + beside.length);
    const next = start + code.slice(start).search(/\S/);
    const isHeading = start < gap && gap < first;
    return isHeading || !(covers(spans, start) || covers(spans, next));
  })?.[0];
}
