import type { Node } from 'web-tree-sitter';
import { parserFor } from '../grammars.ts';
import type { Definition, Facts, Import, SourceGrammar } from './facts.ts';
import { c } from './languages/c.ts';
import { go } from './languages/go.ts';
import { java } from './languages/java.ts';
import { javascript } from './languages/javascript.ts';
import type { Language } from './languages/language.ts';
import { lua } from './languages/lua.ts';
import { python } from './languages/python.ts';
import { rust } from './languages/rust.ts';

const languages = { typescript: javascript, tsx: javascript, javascript, python, rust, go, c, cpp: c, java, lua };
/** Nodes that run code or change something, in any of the grammars. A tagged template is a call. */
const effects = [
  ...['call', 'call_expression', 'function_call', 'method_invocation', 'new_expression', 'object_creation_expression'],
  ...['await', 'await_expression', 'update_expression', 'augmented_assignment_expression', 'named_expression'],
];
const maxSignature = 200;
const looksLikeCpp = /^\s*(namespace\s+\w+|template\s*<|class\s+\w+[^;]*$|(public|private):)/m;
const saysGenerated =
  /@generated|\bDO NOT EDIT\b|\b(auto-?generated|automatically generated|code generated|(file|scanner) (is |was )?generated (by|from)|made by GNU Bison)\b/i;

/** Stretches of the text, in order, by their first and last offsets. */
export type Spans = [number, number][];
/** `node` is the statement or member that holds it, and `start` takes in the attributes before that. */
export type Placed = { definition: Definition; node: Node; name: Node; start: number };

/** A file's tree, with what was found in it. In `code`, comments and the insides of strings are blank. */
export type Syntax = {
  root: Node;
  text: string;
  code: string;
  language: Language;
  placed: Placed[];
  imports: Import[];
  prose: Spans;
  comments: Spans;
};

export function decodeSource(bytes: Buffer): string {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)] ?? 'utf-8';
  return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n');
}

/** Parses one file. Its nodes last only until `use` returns. */
export async function withSyntax<T>(text: string, grammar: SourceGrammar, use: (syntax: Syntax) => T): Promise<T> {
  const language: Language = languages[grammar];
  // A header's name does not say which of the two it is in.
  const parser = await parserFor(grammar === 'c' && looksLikeCpp.test(text) ? 'cpp' : grammar);
  const tree = parser.parse(text);
  if (!tree) throw new Error(`The ${grammar} parser gave no tree.`);
  try {
    const root = tree.rootNode;
    const { imports, prose, comments } = scan(root, text, language);
    const code = blank(text, prose);
    const placed = definitionsIn(root, blank(text, comments), language, new Set(language.exports?.(code)));
    return use({ root, text, code, language, placed, imports, prose, comments });
  } finally {
    tree.delete();
  }
}

export const extract = (text: string, grammar: SourceGrammar): Promise<Facts> =>
  withSyntax(text, grammar, ({ root, code, language, placed, imports }) => ({
    lines: text.split('\n').length - Number(text === '' || text.endsWith('\n')),
    definitions: placed.map(({ definition }) => definition),
    imports,
    references: referencesIn(code, placed).join(' '),
    defaultExport: language.defaultExport?.(code),
    ...(language.main?.test(code) && { main: true }),
    ...(saysGenerated.test(text.slice(0, 600)) && { generated: true }),
    ...(root.hasError && { flawed: true }),
  }));

/** Each call into the parser is dear, so the whole tree is walked once, by the parser itself. */
function scan(root: Node, text: string, language: Language) {
  const imports: Import[] = [];
  const [prose, comments]: [Spans, Spans] = [[], []];
  for (const node of root.descendantsOfType([...language.prose, ...Object.keys(language.imports)])) {
    const { type, startIndex: start } = node;
    const line = node.startPosition.row + 1;
    const read = language.imports[type];
    if (read) imports.push(...read(node).map((each) => ({ ...each, line })));
    if (read || start < (prose.at(-1)?.[1] ?? 0)) continue;
    const end = node.endIndex;
    prose.push([start, end]);
    if (type.endsWith('comment')) comments.push([start, end]);
    else {
      const required = language.required?.(node, text.slice(Math.max(0, start - 300), start));
      if (required) imports.push({ ...required, line });
    }
  }
  return { imports, prose, comments };
}

function blank(text: string, spans: Spans): string {
  let [kept, at] = ['', 0];
  for (const [start, end] of spans) {
    // A comment in Rust takes in its line's end.
    kept += text.slice(at, start) + (text[end - 1] === '\n' ? '\n' : '').padStart(end - start);
    at = end;
  }
  return kept + text.slice(at);
}

function definitionsIn(root: Node, text: string, language: Language, exported: Set<string>): Placed[] {
  const placed: Placed[] = [];
  const visit = (container: Node, within?: Definition) => {
    for (const child of container.namedChildren) {
      if (child.isError || language.transparent.includes(child.type)) visit(child, within);
      else
        for (const found of language.define(child, within)) {
          const { name, kind, part: node = child, head = node, first = node, parent = within?.name } = found;
          if (!name?.text) continue;
          const { row, column } = node.endPosition;
          const definition: Definition = {
            name: name.text,
            kind,
            signature: signatureOf(text.slice(head.startIndex, found.body?.startIndex ?? node.endIndex)),
            line: first.startPosition.row + 1,
            endLine: row + Number(column > 0),
            exported: found.exported || (!within && exported.has(name.text)),
            ...(parent && { parent }),
            ...(found.implicit && { implicit: true }),
            ...(kind === 'value' && isComputed(node) && { computed: true }),
            ...((found.test || within?.test) && { test: true }),
          };
          placed.push({ definition, node, name, start: first.startIndex });
          if (found.members) visit(found.members, definition);
        }
    }
  };
  visit(root);
  return placed;
}

const isComputed = (node: Node) => node.hasError || node.descendantsOfType(effects).length > 0;

function signatureOf(source: string): string {
  const line = source
    .slice(0, maxSignature * 10)
    .replace(/\s+/g, ' ')
    .replace(/\( /g, '(')
    .replace(/,? \)/g, ')')
    .replace(/ ?(=>|[=:;\\])? ?$/, '');
  return line.length > maxSignature ? `${line.slice(0, maxSignature - 1)}…` : line;
}

/** A definition's own name is no reference to it, and nor is a call to itself. `other.name` inside it is one. */
function referencesIn(code: string, placed: Placed[]): string[] {
  const sites = new Set(placed.map(({ name }) => name.startIndex));
  const bodies = new Map<string, [number, number]>();
  // Namesakes may be calling each other, and one that was misread may have swallowed its callers.
  for (const { definition, node } of placed)
    if (definition.kind !== 'declaration')
      bodies.set(
        definition.name,
        bodies.has(definition.name) || node.hasError ? [0, 0] : [node.startIndex, node.endIndex],
      );
  const names = new Set<string>();
  for (const { 0: name, index } of code.matchAll(/[#\p{L}_$][\p{L}\p{N}_$]*/gu)) {
    if (names.has(name) || sites.has(index)) continue;
    const [start, end] = bodies.get(name) ?? [0, 0];
    if (index < start || index >= end || '.:>'.includes(code[index - 1] ?? ' ')) names.add(name);
  }
  return [...names].sort();
}
