import type { Node } from 'web-tree-sitter';
import { childrenOf, field, unquoted, type Written } from './language.ts';

const isType = (node: Node) => node.children.some(({ type }) => type === 'type');

export function imported(node: Node): Written[] {
  const from = field(node, 'source');
  if (!from) return [];
  const source = unquoted(from);
  const listed = node.descendantsOfType(['import_specifier', 'export_specifier', 'namespace_import']);
  const defaults = childrenOf(childrenOf(node, 'import_clause')[0], 'identifier');
  const names = [...defaults.map(() => 'default'), ...listed.map((each) => field(each, 'name')?.text ?? '*')];
  const typeOnly = isType(node) || (defaults.length === 0 && listed.length > 0 && listed.every(isType)) || undefined;
  if (node.type !== 'import_statement')
    return [{ source, names: names.length > 0 ? names : ['*'], typeOnly, reexport: true }];
  const wholes = [
    ...defaults,
    ...listed.filter(({ type }) => type === 'namespace_import').map((each) => each.lastChild),
  ];
  return [{ source, names, typeOnly, alias: wholes.length === 1 ? wholes[0]?.text : undefined }];
}

/** `require('…')` and `import('…')`. */
export function required(fragment: Node, before: string): Written | undefined {
  if (!/\b(require|import)\s*\(\s*['"`]$/.test(before)) return undefined;
  const string = fragment.parent;
  const [source, list] = [fragment.text, string?.parent];
  if (list?.type === 'import_require_clause') return { source, names: ['*'], alias: list.firstChild?.text };
  if (list?.type !== 'arguments' || childrenOf(string, 'template_substitution').length > 0)
    return { source: `${source}*`, names: ['*'] };
  const user = list.parent?.parent;
  const holder = user?.type === 'await_expression' ? user.parent : user;
  const target = holder?.type === 'variable_declarator' ? field(holder, 'name') : null;
  const isOwn = target?.type === 'identifier' && holder?.parent?.parent?.type !== 'export_statement';
  return {
    source,
    names: target?.type === 'object_pattern' ? target.namedChildren.flatMap(nameTaken) : ['*'],
    alias: isOwn ? target.text : undefined,
    ...(/\bexports\b[^;\n]*$/.test(before) && { reexport: true }),
  };
}

/** `...rest` and `[key]: value` may take any. */
function nameTaken(part: Node): string | string[] {
  const key = field(part, 'key') ?? field(part, 'left') ?? part;
  return key.type === 'comment' ? [] : key.type.includes('property_identifier') ? key.text : '*';
}
