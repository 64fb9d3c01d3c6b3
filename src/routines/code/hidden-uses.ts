import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Importers } from '../../repo/index/importers.ts';
import type { Definition, IndexedFile, RepoIndex } from '../../repo/index/repo-index.ts';
import { ripgrep } from '../../repo/ripgrep.ts';
import { sourceText } from '../../repo/source-text.ts';
import { groupBy } from '../../text/group-by.ts';
import { code, place } from '../../text/markdown.ts';
import { lookupsOf } from './lookups.ts';
import { isScript } from './public-surface.ts';

/** A definition that no code names. `sees` tells which files could. */
export type Suspect = { file: IndexedFile; definition: Definition; sees(path: string): boolean };

type Hit = { path: string; line: number; text: string };

/** The start of a name that is finished at run time: `"on_" + event`, `f"do_{verb}"`. */
const builtName = String.raw`['"\x60]\w{2,}(['"\x60]\s*(\+|\.\.)|\$?\{|%s)`;
const isComment = /^\s*(\/\/(?!go:|export )|\/\*(?!.*\*\/\s*\S)|\*\s|#\s|--)/;

/** For each suspect that may be in use after all, the reason. The index reads only code, so this reads all the text. */
export async function hiddenUses(
  suspects: Suspect[],
  index: RepoIndex,
  importers: Importers,
  signal: AbortSignal,
): Promise<Map<Suspect, string>> {
  const names = [...new Set(suspects.map(({ definition }) => definition.name))];
  const hits: Hit[] = [];
  for (let at = 0; at < names.length; at += 2000) {
    const patterns = names.slice(at, at + 2000).map((name) => `--regexp=${name}`);
    for (const hit of await find(index, ['--fixed-strings', '--word-regexp', ...patterns], signal)) hits.push(hit);
  }
  const mentions = groupBy(hits, ({ text }) => text);
  const built = (await find(index, [`--regexp=${builtName}`], signal)).filter(({ path }) => index.files.has(path));
  const starts = groupBy(built, ({ text }) => /\w+/.exec(text)?.[0] ?? '');
  const texts = new Map<string, string[]>();
  const linesOf = (path: string) => {
    if (!texts.has(path)) texts.set(path, (sourceText(index.root, path) ?? '').split(/\r\n?|\n/));
    return texts.get(path) ?? [];
  };

  function reasonFor({ file, definition, sees }: Suspect): string | undefined {
    const { name, kind, signature, parent, computed } = definition;
    const own = file.definitions.filter((each) => each.name === name);
    const mention = mentions.get(name)?.find((hit) => {
      if (
        !sees(hit.path) ||
        (/(^|\/)(change|history|news|release)[^/]*$/i.test(hit.path) && !index.files.has(hit.path))
      )
        return false;
      if (hit.path === file.path && own.some((each) => each.line <= hit.line && hit.line <= each.endLine)) return false;
      return !index.files.has(hit.path) || !isComment.test(linesOf(hit.path)[hit.line - 1] ?? '');
    });
    if (mention) return `named at ${place(mention.path, mention.line)}`;
    if (kind === 'value' && file.language !== 'Rust' && (file.language === 'C++' || computed))
      return 'working out its value may have an effect';
    const owner = kind === 'class' ? signature : file.definitions.find((each) => each.name === parent)?.signature;
    if (file.language === 'Python' && /\((?!(object)?\))/.test(owner ?? '')) return 'a base class may use it';
    const isLookedUp =
      ['Python', 'Java'].includes(file.language) || (isScript(file) && (definition.exported || kind === 'method'));
    for (let length = 3; isLookedUp && length < name.length; length++) {
      const [hit] = /_$|^.[A-Z]/.test(name.slice(length - 1, length + 1).replace(/^_./, '_'))
        ? (starts.get(name.slice(0, length)) ?? [])
        : [];
      if (hit) return `a name that starts with ${code(name.slice(0, length))} is built at ${place(hit.path, hit.line)}`;
    }
    for (const { path, isAt } of lookupsOf(file, definition, importers)) {
      const at = linesOf(path).findIndex((text, row) => isAt(text, row + 1) && !isComment.test(text));
      if (at >= 0) return `it may be looked up at ${place(path, at + 1)}`;
    }
    return undefined;
  }

  return new Map(
    suspects.flatMap((suspect) => [reasonFor(suspect) ?? []].flat().map((reason) => [suspect, reason] as const)),
  );
}

/** Matches in the files that may be read, in a fixed order. */
async function find({ root, paths }: RepoIndex, args: string[], signal: AbortSignal): Promise<Hit[]> {
  const readable = new Set(paths);
  const child = await ripgrep(root, ['--null', '--line-number', '--only-matching', ...args, '--', '.'], signal);
  const closed = once(child, 'close');
  closed.catch(() => {});
  child.stderr.resume();
  const hits: Hit[] = [];
  for await (const row of createInterface({ input: child.stdout })) {
    const [, path = '', line, text = ''] = /^\.\/([^\0]*)\0(\d+):(.*)/.exec(row) ?? [];
    if (readable.has(path)) hits.push({ path, line: Number(line), text });
  }
  await closed;
  return hits.sort((one, other) => (one.path < other.path ? -1 : Number(one.path > other.path)));
}
