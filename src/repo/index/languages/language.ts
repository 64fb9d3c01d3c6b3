import type { Node } from 'web-tree-sitter';
import type { Definition, Import, Kind } from '../facts.ts';

/** A definition as a language finds it. */
export type Found = {
  name: Node | null | undefined;
  kind: Kind;
  exported: boolean;
  /** What it spans, if that is only a part of the statement. */
  part?: Node;
  /** Where the signature stops. */
  body?: Node | null;
  /** Where the signature starts, if that is not at the start of the statement. */
  head?: Node;
  /** Where the range starts, if that is before the statement. */
  first?: Node;
  /** Holds further definitions, which belong to this one. */
  members?: Node | null;
  parent?: string;
  implicit?: boolean;
  test?: boolean;
};

export type Written = Omit<Import, 'line' | 'file'>;

export type Language = {
  /** Comments and the insides of strings. Words in them are not references. */
  prose: string[];
  /** Nodes whose children count as standing where the node stands, such as `#if`. */
  transparent: string[];
  define(node: Node, within?: Definition): Found[];
  /** By type of node, at any depth. */
  imports: Record<string, (node: Node) => Written[]>;
  /** An import that is a call, from the inside of a string and the code that leads up to it. */
  required?(source: Node, before: string): Written | undefined;
  /** Top-level names that are exported apart from their definitions. `code` has its prose blanked. */
  exports?(code: string): string[];
  defaultExport?(code: string): string | undefined;
  main?: RegExp;
};

export const field = (node: Node | null | undefined, name: string): Node | null =>
  node?.childForFieldName(name) ?? null;

export const childrenOf = (node: Node | null | undefined, ...types: string[]): Node[] =>
  node?.namedChildren.filter((child) => types.includes(child.type)) ?? [];

export const unquoted = (node: Node | null): string => node?.text.slice(1, -1) ?? '';

export const wordsIn = (text: string): string[] => text.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu) ?? [];
