import {
  Composer,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type Node,
  Parser,
} from 'yaml';
import { LineFaults } from '../text/line-faults.ts';
import type { KeyPath } from '../text/schema-issues.ts';

/** A YAML file's value, and a way back from any part of it to its line. */
export type YamlSource = { value: unknown; lineOf(path: KeyPath, needle?: string | number): number };

/** By what the line at fault holds. The parser's own message seldom names these causes. */
const hints: [RegExp, string][] = [
  [/^```/, ' Take out the lines of backticks around it.'],
  [/\u00a0/, ' The line has a no-break space, as pasted text may. Type a plain space in its place.'],
  [/\{\{|: .*: /, ' Put quotes around text that starts with "{{" or contains ": ".'],
];

const maxAliases = 5000;
const maxExpandedSize = 16 * 2 ** 20;
const maxDepth = 64;

/** Below any of `textKeys`, a number that would not print as it was written, such as 1.10 or 007, stays text. */
export function parseYaml(given: string, file: string, firstLine = 1, textKeys: string[] = []): YamlSource {
  // YAML counts a lone carriage return as a line break, and the library does not.
  const text = given.replace(/\r(?!\n)/g, '\n');
  const lines = new LineCounter();
  const lineAt = (offset: number) => Math.max(1, lines.linePos(offset).line) + firstLine - 1;
  const refuse = (offset: number | undefined, reason: string) =>
    new LineFaults(file, [{ line: lineAt(offset ?? 0), reason }]);

  const tooDeep = (offset?: number) => refuse(offset, `the file is nested more than ${maxDepth} levels deep.`);

  // Watched as it is parsed, since megabytes of open brackets would take seconds and then overflow the stack.
  function* tokens() {
    const parser = new Parser(lines.addNewLine);
    lines.addNewLine(0);
    for (const lexeme of new Lexer().lex(text)) {
      yield* parser.next(lexeme);
      if (parser.stack.length > maxDepth * 2) throw tooDeep(parser.offset);
    }
    yield* parser.end();
  }

  // The library's own check for repeated keys is quadratic, and it finds each alias by walking the whole file.
  const [document, second] = new Composer({ uniqueKeys: false }).compose(tokens(), true, text.length);
  if (!document || second) throw refuse(second?.range[0], 'the file must hold one YAML document.');
  const [error] = document.errors;
  if (error) {
    const line = text.split('\n')[lines.linePos(error.pos[0]).line - 1] ?? '';
    const hint = hints.find(([sign]) => sign.test(line))?.[1] ?? '';
    throw refuse(error.pos[0], `this is not valid YAML: ${error.message}.${hint}`);
  }

  const anchors = new Map<string, { value: unknown; size: number }>();
  let aliases = 0;
  let size = 0;

  function build(node: unknown, depth: number, asWritten = false): unknown {
    if (!isNode(node)) return null;
    const at = node.range?.[0];
    if (depth > maxDepth) throw tooDeep(at);
    if (isAlias(node)) {
      const target = anchors.get(node.source);
      if (!target) throw refuse(at, `the alias *${node.source} has no finished anchor before it.`);
      size += target.size;
      if (++aliases > maxAliases || size > maxExpandedSize) {
        throw refuse(at, `aliases make the file too large (the limit is ${maxAliases} aliases and 16 MiB expanded).`);
      }
      return target.value;
    }
    const sizeBefore = size;
    size += isScalar(node) ? String(node.value).length + 8 : 8;
    let value: unknown;
    if (isScalar(node)) {
      const respelled = typeof node.value === 'number' && String(node.value) !== node.source;
      value = asWritten && respelled ? node.source : node.value;
    } else if (isSeq(node)) value = node.items.map((item) => build(item, depth + 1, asWritten));
    else {
      const own = new Map<string, unknown>();
      const merged: [string, unknown][] = [];
      for (const pair of node.items) {
        if (isCollection(pair.key)) throw refuse(at, 'a value that starts with "{{" needs quotes around it.');
        const key = String(build(pair.key, depth + 1));
        if (own.has(key)) throw refuse((pair.key as Node).range?.[0], `the key "${key}" is given twice.`);
        const item = build(pair.value, depth + 1, asWritten || textKeys.includes(key));
        if (key === '<<')
          merged.unshift(
            ...[item]
              .flat()
              .reverse()
              .flatMap((part) => Object.entries(part ?? {})),
          );
        else own.set(key, item);
      }
      value = Object.fromEntries([...merged, ...own]);
    }
    if (node.anchor) anchors.set(node.anchor, { value, size: size - sizeBefore });
    return value;
  }

  return {
    value: build(document.contents, 0),
    lineOf(path, needle) {
      let node: unknown = document.contents;
      let offset = document.contents?.range?.[0] ?? 0;
      for (const key of path) {
        // A number counts through a map too, for those that stand for a list of named things.
        const pair = isMap(node)
          ? node.items.find((item, index) => index === key || (isScalar(item.key) && String(item.key.value) === key))
          : undefined;
        node = isSeq(node) ? node.items[Number(key)] : pair?.value;
        const marker = pair?.key ?? node;
        if (isNode(marker)) offset = marker.range?.[0] ?? offset;
      }
      if (typeof needle === 'number')
        return lineAt(offset) + (isScalar(node) && node.type === 'BLOCK_LITERAL' ? needle : 0);
      const found = needle && isNode(node) ? text.slice(offset, node.range?.[1]).indexOf(needle) : 0;
      return lineAt(offset + Math.max(0, found));
    },
  };
}
