import { existsSync, readdirSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { Node } from 'web-tree-sitter';
import { expandHome, startsAtHome } from '../../store/home.ts';
import { attempt } from '../../text/attempt.ts';

/** One argument. It has a `value` where that can be told without running anything. */
export type Word = {
  source: string;
  value?: string;
  /** It is unknown only because it holds what other commands in the line print. */
  printed?: boolean;
};

export type WordScope = {
  variables: ReadonlyMap<string, string>;
  /** Every folder that the shell may be in by now. */
  folders(): readonly string[];
  /** Takes in the commands inside a node. */
  visit(node: Node): void;
  /** The grammar and bash may disagree here. */
  doubt(): void;
};

type Piece = { text: string; quoted: boolean } | 'printed' | 'unknown';

const maxMatches = 5000;

export const literal = (value: string): Word => ({ source: value, value });
export const textOf = (words: Word[]): string => words.map(({ value, source }) => value ?? source).join(' ');

/** Joins without tidying, because `link/..` is not the folder that holds the link. */
export const below = (folder: string, path: string): string => (isAbsolute(path) ? path : `${folder}/${path}`);

/** The arguments that a node comes to, with quotes removed, known variables put in and patterns matched. */
export function wordsOf(node: Node, scope: WordScope): Word[] {
  const source = node.text;
  const all = piecesOf(node, scope);
  const pieces = all.filter((piece) => typeof piece !== 'string');
  if (pieces.length < all.length) return [{ source, printed: !all.includes('unknown') }];
  let value = pieces.map(({ text }) => text).join('');
  let bare = pieces.map(({ text, quoted }) => (quoted ? '_'.repeat(text.length) : text)).join('');
  const home = scope.variables.get('HOME');
  if (home && startsAtHome(source)) [value, bare] = [expandHome(value, home), '_'.repeat(home.length) + bare.slice(1)];
  if (/(^|[=:])~|\[.*]|(\*[^/]*){5}/s.test(bare) || (bare.includes('{') && /,|\.\./.test(bare))) return [{ source }];
  if (!/[*?]/.test(bare)) return [{ source, value }];
  const matches = [...new Set(scope.folders().flatMap((folder) => expand(value, bare, folder)))];
  return matches.length > maxMatches ? [{ source }] : (matches.length > 0 ? matches : [value]).map(literal);
}

function piecesOf(node: Node, scope: WordScope, quoted = false): Piece[] {
  const { text } = node;
  switch (node.type) {
    case 'command_name':
    case 'concatenation':
      if (node.children.map((child) => child.text).join('') !== text) scope.doubt();
      return node.children.flatMap((child) => piecesOf(child, scope));
    case 'word':
    case 'number':
      if (!/^(\\[^\n]|[^\s\\'"`$;&|<>()])+$/.test(text)) break;
      return text.split(/\\(.)/s).map((part, index) => ({ text: part, quoted: index % 2 === 1 }));
    case 'raw_string':
      return [{ text: text.slice(1, -1), quoted: true }];
    case 'string':
      return stringPieces(node, scope);
    case 'simple_expansion':
    case 'expansion': {
      const name = /^\$(?:(\w+|[?$#@*!])|\{(\w+)})$/.exec(text.trimStart());
      if (!name) break;
      const value = scope.variables.get(name[1] ?? name[2] ?? '');
      if (name[1] === '?') return ['printed'];
      return value !== undefined && (quoted || /^[^\s*?[]+$/.test(value))
        ? [{ text: value, quoted: true }]
        : ['unknown'];
    }
    case 'command_substitution':
      scope.visit(node);
      return ['printed'];
    case 'process_substitution':
      scope.visit(node);
      return [{ text: '/dev/stdin', quoted: true }];
    case 'brace_expression':
      return ['unknown'];
  }
  scope.doubt();
  for (const child of node.namedChildren) scope.visit(child);
  return ['unknown'];
}

function stringPieces(node: Node, scope: WordScope): Piece[] {
  const pieces: Piece[] = [];
  let at = 1;
  function takeText(end: number): void {
    const text = node.text.slice(at, end);
    if (/[`"]|\$[\w({[@*#?$!-]/.test(text.replace(/\\\n/g, '').replace(/\\./gs, ' '))) scope.doubt();
    pieces.push({ text: text.replace(/\\([$`"\\])|\\\n/g, '$1'), quoted: true });
  }
  for (const child of node.namedChildren.filter(({ type }) => type !== 'string_content')) {
    takeText(child.endIndex - child.text.trimStart().length - node.startIndex);
    pieces.push(...piecesOf(child, scope, true));
    at = child.endIndex - node.startIndex;
  }
  takeText(-1);
  return pieces;
}

/** `bare` is the pattern with its quoted characters blanked out. */
function expand(pattern: string, bare: string, folder: string): string[] {
  let paths = [''];
  let at = 0;
  for (const part of pattern.split('/')) {
    const mask = bare.slice(at, at + part.length);
    const parents = at === 0 ? paths : paths.map((path) => `${path}/`);
    at += part.length + 1;
    if (paths.length > maxMatches) return paths;
    if (!/[*?]/.test(mask)) {
      paths = parents.map((parent) => parent + part);
      continue;
    }
    // One character of a name can be two units of a string.
    const wildcards: Record<string, string> = { '*': '.*', '?': '(?:[ -~]|[^ -~]{1,2})' };
    const source = part.split('').map((each, index) => wildcards[mask[index] ?? ''] ?? each.replace(/\W/, '\\$&'));
    const exact = new RegExp(`^${source.join('')}$`, 's');
    paths = parents.flatMap((parent) =>
      namesIn(below(folder, parent))
        .filter((name) => (part.startsWith('.') || !name.startsWith('.')) && exact.test(name))
        .map((name) => parent + name),
    );
  }
  return paths.filter((path) => existsSync(below(folder, path))).sort();
}

// Before version 5.2, bash matches `..` too.
const namesIn = (folder: string): string[] => attempt(() => ['..', ...readdirSync(folder)]) ?? [];
