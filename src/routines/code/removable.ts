import type { Node } from 'web-tree-sitter';
import type { Placed, Spans, Syntax } from '../../repo/index/extract.ts';
import { childrenOf, field, wordsIn } from '../../repo/index/languages/language.ts';

/** Each holds a list, and may go when all in the list have gone. */
const holders = [
  ...['named_imports', 'import_clause', 'import_statement', 'import_from_statement', 'import_declaration'],
  ...['import_spec_list', 'object_pattern', 'variable_declarator', 'lexical_declaration', 'variable_declaration'],
  'export_statement',
];
/** The fields of a holder or a block that say what it is, as against what it holds. */
const listHeading = /^(source|module_name|value)$/;
const blockHeading = /^(name|condition|type|trait|parameters|type_parameters)$/;

const spanOf = ({ startIndex, endIndex }: Node): [number, number] => [startIndex, endIndex];
export const covers = (spans: Spans, start: number, end = start + 1): boolean =>
  spans.some(([from, to]) => from <= start && end <= to);

/**
 * The stretches of a file that may each go as a whole: the dead definitions, the imports that only they used, and the
 * lists and blocks that this leaves empty. `isTaken` tells whether another file may take an imported name from this one.
 */
export function removable(syntax: Syntax, dead: Placed[], isTaken: (name: string) => boolean): Spans {
  const parts = dead.map((each) => ({ ...each, item: listItem(each) }));
  const spans: Spans = parts.flatMap(({ item, node, start }) =>
    item ? withValue(item, node) : [[start, node.endIndex]],
  );
  const imports = freedImports(syntax, spans, isTaken);
  spans.push(...imports.map(spanOf));
  const goes = (node: Node) => node.type.endsWith('comment') || covers(spans, ...spanOf(node));
  for (const { item, node, start } of parts)
    if (item?.parent?.namedChildren.filter(isListed).every(goes)) spans.push([start, node.endIndex]);
  const isEmptied = (holder: Node) => {
    const heading = holders.includes(holder.type)
      ? listHeading
      : syntax.language.transparent.includes(holder.type) && blockHeading;
    return (
      heading &&
      holder.namedChildren.every((child, at) => goes(child) || heading.test(holder.fieldNameForNamedChild(at) ?? ''))
    );
  };
  for (const node of [...parts.map(({ item, node }) => item ?? node), ...imports])
    for (let at = node.parent; at && (goes(at) || isEmptied(at)); at = at.parent) spans.push(spanOf(at));
  return spans;
}

const isListed = (node: Node) => node.previousSibling?.type === ',' || node.nextSibling?.type === ',';

/** Its own part of a statement that defines several names. */
function listItem({ name, node }: Placed): Node | undefined {
  for (let at: Node | null = name; at && !at.equals(node); at = at.parent) if (isListed(at)) return at;
  return undefined;
}

/** In `a, b = 1, 2`, a name and its value stand apart. */
function withValue(item: Node, statement: Node): Spans {
  const place = item.parent?.namedChildren.findIndex((each) => each.equals(item)) ?? 0;
  const value = statement.descendantsOfType('expression_list')[0]?.namedChildren[place];
  return (value ? [item, value] : [item]).map(spanOf);
}

function freedImports({ root, code }: Syntax, dead: Spans, isTaken: (name: string) => boolean): Node[] {
  const bindings = root.descendantsOfType(Object.keys(binders)).flatMap((node) => binders[node.type]?.(node) ?? []);
  const statements = [...importStatements(root), ...bindings.map(({ node }) => spanOf(node))];
  const [inDead, elsewhere] = [new Set<string>(), new Set<string>()];
  for (const { 0: name, index } of code.matchAll(/(?<![\p{L}\p{N}_$]|[^.]\.)[\p{L}_$][\p{L}\p{N}_$]*/gu))
    if (!covers(statements, index)) (covers(dead, index) ? inDead : elsewhere).add(name);
  return bindings
    .filter(({ name }) => name === undefined || (inDead.has(name) && !elsewhere.has(name) && !isTaken(name)))
    .map(({ node }) => node);
}

export const importStatements = (root: Node): Spans =>
  root
    .descendantsOfType(['import_statement', 'import_from_statement', 'import_declaration', 'use_declaration'])
    .map(spanOf);

/** With no `name`, it is the compiler that tells whether the import is still needed. */
type Binding = { node: Node; name?: string };

const byLastWord = (node: Node): Binding => ({ node, name: wordsIn(node.text).at(-1) ?? '' });
const byFirstWord = (node: Node): Binding => ({ node, name: wordsIn(node.text)[0] ?? '' });
const inPython = (node: Node) =>
  node.childrenForFieldName('name').map((each) => (field(each, 'alias') ? byLastWord(each) : byFirstWord(each)));
const withDescendants = (node: Node): Node[] => [node, ...node.children.flatMap(withDescendants)];

/** By type of node, what it imports. One that is there for its effect, or that passes names on, is not among them. */
const binders: Record<string, (node: Node) => Binding[]> = {
  import_specifier: (node) => [byLastWord(node)],
  namespace_import: (node) => [byLastWord(node)],
  import_clause: (node) => childrenOf(node, 'identifier').map(byLastWord),
  import_require_clause: (node) => [byFirstWord(node)],
  variable_declarator(node) {
    const target = field(node, 'name');
    if (!/^require\([^()]*\)[\w.]*$/.test(field(node, 'value')?.text ?? '') || !target) return [];
    if (node.parent?.parent?.type === 'export_statement') return [];
    return target.type === 'object_pattern' ? target.namedChildren.map(byLastWord) : [byFirstWord(node)];
  },
  import_statement: inPython,
  import_from_statement: inPython,
  variable_declaration(node) {
    const name = /^local\s+(\w+)\s*=\s*require\b/.exec(node.text)?.[1];
    return name ? [{ node, name }] : [];
  },
  import_spec: (node) => (field(node, 'name')?.text === '_' ? [] : [{ node }]),
  import_declaration: (node) => (childrenOf(node, 'scoped_identifier', 'identifier').length > 0 ? [{ node }] : []),
  use_declaration: (node) => (node.text.startsWith('use') ? withDescendants(node).map((node) => ({ node })) : []),
  preproc_include: (node) => (field(node, 'path')?.type === 'system_lib_string' ? [{ node }] : []),
};
