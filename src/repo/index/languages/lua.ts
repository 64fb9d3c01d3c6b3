import type { Node } from 'web-tree-sitter';
import { childrenOf, type Found, field, type Language, wordsIn } from './language.ts';

/** `name`, `M.name` or `M:name`. */
function target(node: Node | null | undefined, isLocal: boolean): Omit<Found, 'kind'> {
  const parent = field(node, 'table')?.text;
  if (!parent) return { name: node, exported: !isLocal };
  const name = node?.type === 'bracket_index_expression' ? null : (field(node, 'field') ?? field(node, 'method'));
  return { name, parent, exported: true, implicit: name?.text.startsWith('__') };
}

function assigned(node: Node | undefined, isLocal: boolean): Found[] {
  const values = childrenOf(node, 'expression_list')[0]?.namedChildren ?? [];
  return (childrenOf(node, 'variable_list')[0]?.childrenForFieldName('name') ?? []).flatMap((name, index): Found[] => {
    const value = values[index];
    if (value?.type === 'function_definition')
      return [{ ...target(name, isLocal), kind: 'function', body: field(value, 'parameters')?.nextSibling }];
    if (!isLocal || !value || /^require\b/.test(value.text)) return [];
    return [{ ...target(name, isLocal), kind: 'value', body: values[0] }];
  });
}

function define(node: Node): Found[] {
  switch (node.type) {
    case 'function_declaration': {
      const found = target(field(node, 'name'), node.firstChild?.type === 'local');
      return [{ ...found, kind: 'function', body: field(node, 'parameters')?.nextSibling }];
    }
    case 'variable_declaration':
      return assigned(childrenOf(node, 'assignment_statement')[0], true);
    case 'assignment_statement':
      return assigned(node, false);
    default:
      return [];
  }
}

export const lua: Language = {
  prose: ['comment', 'string_content'],
  transparent: ['do_statement', 'block'],
  define,
  imports: {},
  required: (source, before) =>
    /\brequire\s*[(,]?\s*['"]$/.test(before) ? { source: source.text, names: ['*'] } : undefined,
  exports: (code) => wordsIn(/^return\b(.*)/ms.exec(code)?.[1] ?? ''),
  main: /^#!/,
};
