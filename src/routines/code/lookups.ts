import type { Import } from '../../repo/index/facts.ts';
import type { Importers } from '../../repo/index/importers.ts';
import type { Definition, IndexedFile } from '../../repo/index/repo-index.ts';
import { isScript, moduleName, ownName } from './public-surface.ts';

/** A file, and a test for the lines in it that may reach a definition without naming it. */
export type Lookup = { path: string; isAt(text: string, line: number): boolean };

/** A lookup of a name whose start is known: `table["on_" + event]`, `getattr(self, f"do_{verb}")`. */
const byStart = /(?:[\w$]+(?:\(\))?\[|\bgetattr\([^,]*,)\s*f?['"`](\w+)(?:['"`]\s*\+|\$?\{|%s)/g;

export function lookupsOf(file: IndexedFile, definition: Definition, importers: Importers): Lookup[] {
  const { name, parent, exported, signature } = definition;
  const matching = (path: string, pattern?: RegExp): Lookup[] => {
    const relevant = (text: string) => text.replace(byStart, (all, start) => (name.startsWith(start) ? all : ''));
    return pattern ? [{ path, isAt: (text) => pattern.test(text) && pattern.test(relevant(text)) }] : [];
  };
  if (file.language === 'Python' && !parent) {
    // `from a import *` makes the name one of the importer's own, and so on from there.
    const holders = new Set([file]);
    for (const { path } of holders)
      for (const { from, as } of importers.get(path) ?? []) if (as.reexport && exported) holders.add(from);
    return [...holders].flatMap((holder) => [
      ...matching(holder.path, lookupWithin(holder, definition)),
      ...(importers.get(holder.path) ?? []).flatMap(({ from, as }) => matching(from.path, pythonModuleUse(as))),
    ]);
  }
  const wholes = (isScript(file) && exported ? (importers.get(file.path) ?? []) : []).filter(
    ({ as: { names } }) => names.includes('*') || (names.includes('default') && !/^export /.test(signature)),
  );
  return [
    ...matching(file.path, lookupWithin(file, definition)),
    // A module that is given no name of its own goes where it cannot be followed.
    ...wholes.flatMap(({ from: { path }, as }) =>
      as.alias
        ? matching(path, scriptModuleUse(as.alias))
        : [{ path, isAt: (_: string, line: number) => line === as.line }],
    ),
  ];
}

/** How a file can reach its own definitions without naming them. */
function lookupWithin(file: IndexedFile, { kind, signature }: Definition): RegExp | undefined {
  if (isScript(file)) {
    if (kind === 'method') return /\bthis( as \w+\))?(\?\.)?\[/;
    return /^(module\.)?exports\./.test(signature)
      ? /\beval\(|\bthis\[|\bexports\b(?!\.\w|\s*=)/
      : /\beval\(|\b(window|globalThis|exports)\[/;
  }
  if (file.language === 'Python')
    return kind === 'method'
      ? /\bgetattr\(\s*(self|cls)\b[^,]*,(?!\s*['"]\w+['"]\s*[,)])/
      : /\b(globals|vars)\(\)|\beval\(|sys\.modules\[__name__/;
  const patterns = {
    Java: /\bgetDeclared(Method|Field)/,
    Rust: /\bpaste!|concat_idents!/,
    C: /\w\s*##\s*\w/,
    'C++': /\w\s*##\s*\w/,
  };
  return patterns[file.language as keyof typeof patterns];
}

/** A module that is imported as one object gives away all that it has, unless only its fields are ever taken. */
function scriptModuleUse(alias: string): RegExp {
  const binding = String.raw`\s*=\s*(await\s+)?(require|import)\b|\s+from\b|(?<=\bimport\s+\S+),`;
  return new RegExp(String.raw`(?<![\w$/-])${alias.replaceAll('$', '\\$&')}(?![\w$]|\??\.\w|${binding})`);
}

/** A module is searched by reflection, or handed on as a whole. */
function pythonModuleUse(as: Import): RegExp {
  const bound = moduleName(as);
  const name = bound ?? ownName(as);
  const searched = String.raw`\b(getattr|getmembers|vars|dir)\(\s*[\w.]*\b${name}\b|\b${name}\.__dict__`;
  const handedOn = String.raw`^(?!\s*(import|from)\s).*(?<![\w'"/-])${name}\s*([,)\]}#]|$)`;
  return new RegExp(bound ? `${searched}|${handedOn}` : searched);
}
