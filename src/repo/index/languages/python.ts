import type { Node } from 'web-tree-sitter';
import type { Definition } from '../facts.ts';
import { childrenOf, type Found, field, type Language } from './language.ts';

/** Decorators that register nothing anywhere. */
const inert = /^@(staticmethod|classmethod|property|(\w+\.)?(dataclass|cache|lru_cache|contextmanager))\b/;

function define(node: Node, within?: Definition): Found[] {
  const named = (name: Node | null) => {
    // Python calls `__len__`, and libraries call the likes of `_repr_html_`.
    const implicit = /^_\w+_$/.test(name?.text ?? '');
    return { name, implicit, exported: (within?.exported ?? true) && (implicit || !name?.text.startsWith('_')) };
  };
  switch (node.type) {
    case 'decorated_definition': {
      const head = field(node, 'definition');
      const registers = childrenOf(node, 'decorator').some(({ text }) => !inert.test(text));
      return head
        ? define(head, within).map((found) => ({ ...found, head, implicit: found.implicit || registers }))
        : [];
    }
    case 'function_definition':
      return [{ ...named(field(node, 'name')), kind: within ? 'method' : 'function', body: field(node, 'body') }];
    case 'class_definition':
      return [
        { ...named(field(node, 'name')), kind: 'class', body: field(node, 'body'), members: field(node, 'body') },
      ];
    case 'expression_statement':
      return within ? [] : childrenOf(node, 'assignment').flatMap((each) => define(each));
    case 'assignment': {
      const name = field(node, 'left');
      return !within && name?.type === 'identifier'
        ? [{ ...named(name), kind: 'value', body: field(node, 'right') }]
        : [];
    }
    default:
      return [];
  }
}

const namesOf = (node: Node) =>
  node
    .childrenForFieldName('name')
    .map((each) => ({ name: (field(each, 'name') ?? each).text, alias: field(each, 'alias')?.text }));

export const python: Language = {
  prose: ['comment', 'string_content'],
  transparent: ['if_statement', 'elif_clause', 'else_clause', 'try_statement', 'except_clause', 'block'],
  define,
  imports: {
    import_statement: (node) => namesOf(node).map(({ name, alias }) => ({ source: name, names: ['*'], alias })),
    import_from_statement(node) {
      const [source, all] = [field(node, 'module_name')?.text ?? '', namesOf(node)];
      if (all.length === 0) return [{ source, names: ['*'], reexport: true }];
      const names = all.flatMap(({ name, alias }) => (alias ? [] : name));
      const renamed = all.flatMap(({ name, alias }) => (alias ? { source, names: [name], alias } : []));
      return names.length > 0 ? [{ source, names }, ...renamed] : renamed;
    },
  },
  main: /^if\s+__name__\s*==/m,
};
