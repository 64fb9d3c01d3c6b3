import type { Node } from 'web-tree-sitter';
import type { Definition, Kind } from '../facts.ts';
import { imported, required } from './javascript-imports.ts';
import { childrenOf, type Found, field, type Language, wordsIn } from './language.ts';

const kinds: Record<string, Kind> = {
  function_declaration: 'function',
  generator_function_declaration: 'function',
  function_signature: 'declaration',
  class_declaration: 'class',
  abstract_class_declaration: 'class',
  interface_declaration: 'type',
  type_alias_declaration: 'type',
  enum_declaration: 'type',
  internal_module: 'module',
};
const functions = ['arrow_function', 'function_expression', 'generator_function'];
const isFunction = (node: Node | null) => functions.includes(node?.type ?? '');
const isExports = (text: string) => /^(module\.)?exports$/.test(text);
const isDecorated = (node: Node) => !!field(node, 'decorator') || node.previousNamedSibling?.type === 'decorator';

function define(node: Node, within?: Definition): Found[] {
  const { type } = node;
  if (within?.kind === 'value')
    return type === 'pair' || type === 'method_definition' ? methods(member(node, within.exported)) : [];
  const kind = kinds[type];
  if (kind) {
    const body = field(node, 'body');
    const members = kind === 'class' || kind === 'module' ? body : null;
    // A type's fields are its signature.
    const end = kind === 'type' ? null : body;
    return [{ name: field(node, 'name'), kind, exported: false, body: end, members, implicit: isDecorated(node) }];
  }
  switch (type) {
    case 'export_statement':
    case 'ambient_declaration': {
      const inner = type === 'export_statement' ? field(node, 'declaration') : node.firstNamedChild;
      const implicit = type === 'ambient_declaration' || isDecorated(node);
      return (inner ? define(inner, within) : exportedValue(node)).map((found) => ({
        ...found,
        exported: true,
        implicit: found.implicit || implicit,
      }));
    }
    case 'lexical_declaration':
    case 'variable_declaration':
      return childrenOf(node, 'variable_declarator').flatMap((declarator, index) => {
        const [name, value] = [field(declarator, 'name'), field(declarator, 'value')];
        if (name?.type !== 'identifier' || value?.text.startsWith('require(')) return [];
        return [{ name, exported: false, ...held(value), ...(index > 0 && { head: declarator }) }];
      });
    case 'expression_statement': {
      const inner = node.firstNamedChild;
      if (inner?.type === 'internal_module') return define(inner);
      if (inner?.type === 'call_expression' && field(inner, 'function')?.text === 'Object.assign')
        return membersOf(field(inner, 'arguments')?.firstNamedChild?.text ?? '', objectIn(inner));
      return inner?.type === 'assignment_expression' ? assigned(inner) : [];
    }
    case 'method_definition':
    case 'abstract_method_signature':
    case 'public_field_definition':
    case 'field_definition': {
      const [name, value] = [field(node, 'name') ?? field(node, 'property'), field(node, 'value')];
      if (!name?.type.endsWith('property_identifier') || (type.endsWith('field_definition') && !isFunction(value)))
        return [];
      const hidden = name.text.startsWith('#') || childrenOf(node, 'accessibility_modifier')[0]?.text === 'private';
      const implicit = name.text === 'constructor' || isDecorated(node);
      return [
        { name, kind: 'method', exported: !hidden && !!within?.exported, body: field(value ?? node, 'body'), implicit },
      ];
    }
    default:
      return [];
  }
}

/** What stands inside `(…)`, `… as T`, `… satisfies T` and `a = …`. */
function unwrapped(node: Node | null): Node | null {
  if (node?.type === 'assignment_expression') return unwrapped(field(node, 'right'));
  return /^(parenthesized|as|satisfies)_expression$/.test(node?.type ?? '')
    ? unwrapped(node?.firstNamedChild ?? null)
    : node;
}

/** An object as it is written out, also in a call such as `Object.freeze({…})`. */
function objectIn(written: Node | null): Node | undefined {
  const value = unwrapped(written);
  return value?.type === 'object' ? value : childrenOf(field(value, 'arguments'), 'object').at(-1);
}

function held(value: Node | null): Pick<Found, 'kind' | 'body' | 'members'> {
  const body = field(value, 'body');
  if (value?.type === 'class') return { kind: 'class', body, members: body };
  if (isFunction(value)) return { kind: 'function', body };
  const object = objectIn(value);
  // A table of data has no brackets or arrows, and is not worth a walk.
  return { kind: 'value', body: value, members: object && /\(|=>/.test(object.text) ? object : null };
}

/** Whoever is handed an object can reach its members without naming them. */
function member(node: Node, exported: boolean): Found[] {
  const [key, value] = [field(node, 'key') ?? field(node, 'name'), field(node, 'value')];
  if (!key || key.type === 'computed_property_name' || value?.type === 'identifier') return [];
  const name = key.type === 'string' ? key.firstNamedChild : key;
  const shape = value ? held(value) : { kind: 'function' as const, body: field(node, 'body') };
  return [{ name, exported, implicit: true, part: node, ...shape }];
}

/** Leaves out plain data. */
const methods = (members: Found[], parent?: string): Found[] =>
  members
    .filter(
      ({ kind, members }) => kind !== 'value' || members?.descendantsOfType([...functions, 'method_definition'])[0],
    )
    .map((found) => ({ ...found, kind: found.kind === 'function' ? 'method' : found.kind, parent }));

/** The members of an object that becomes a module's exports or a prototype. */
function membersOf(owner: string, object: Node | undefined): Found[] {
  const members = childrenOf(object, 'pair', 'method_definition').flatMap((each) => member(each, true));
  return isExports(owner) ? members : methods(members, owner.replace(/\.prototype$/, ''));
}

/** `exports.parse = …`, `module.exports = …`, `Parser.prototype.next = function…` and `Parser.prototype = {…}`. */
function assigned(node: Node): Found[] {
  const [left, right] = [field(node, 'left'), field(node, 'right')];
  const [target = '', value, name] = [left?.text, unwrapped(right), field(left, 'property')];
  if (isExports(target) && (value?.type === 'class' || isFunction(value)))
    return [
      { name: field(value, 'name') ?? name ?? left, exported: true, implicit: !field(value, 'name'), ...held(value) },
    ];
  if (left?.type !== 'member_expression' && !isExports(target)) return [];
  const owner = field(left, 'object')?.text ?? '';
  if (isExports(owner))
    return value?.type === 'identifier' || value?.text.endsWith('void 0')
      ? []
      : // In `exports.a = exports.b = …`, the value is in use under its other name.
        [{ name, exported: true, implicit: right?.type === 'assignment_expression', ...held(value) }];
  if (!isFunction(value)) return membersOf(target, objectIn(value));
  return [{ name, exported: true, ...held(value), kind: 'method', parent: owner.replace(/\.prototype$/, '') }];
}

/** `export default …` and `export = …`, of what is no declaration. */
function exportedValue(node: Node): Found[] {
  const sign = node.child(1);
  const value = unwrapped(field(node, 'value') ?? (sign?.type === '=' ? sign.nextNamedSibling : null));
  if (sign?.type === '=') return membersOf('exports', objectIn(value));
  return value && value.type !== 'identifier' ? [{ name: sign, exported: true, implicit: true, ...held(value) }] : [];
}

/** TypeScript too: its grammar adds to this one. */
export const javascript: Language = {
  prose: ['comment', 'string_fragment', 'regex_pattern', 'jsx_text'],
  transparent: [],
  define,
  imports: { import_statement: imported, export_statement: imported },
  required,
  exports: (code) =>
    [
      ...code.matchAll(/^export\s*(?:type\s*)?\{([^{}]*)\}(?!\s*from)/gm),
      ...code.matchAll(/^(?:export\s+default|export\s*=|(?:module\.)?exports(?:\.\w+)?\s*=)\s*([\w$]+|\{[^{}]*\})/gm),
    ].flatMap(([, names = '']) => wordsIn(names)),
  defaultExport(code) {
    const [found, name] =
      /^export\s+default\b(?:\s+([\w$]+)\s*(?:;|$))?/m.exec(code) ??
      /^export\s*\{[^{}]*\bdefault\s*[,}]/m.exec(code) ??
      [];
    return name ?? (found && 'default');
  },
  main: /^#!|require\.main\s*===?\s*module|import\.meta\.main/,
};
