import { statSync } from 'node:fs';
import type { Home } from '../../store/home.ts';
import { UserError } from '../../text/user-error.ts';
import { listFiles } from '../ripgrep.ts';
import { cacheFolder, decode, type Pack, prune, readPack, writePack } from './fact-cache.ts';
import { type Facts, type IndexedFile, languageList, syntaxOf } from './facts.ts';
import { forEachPaced } from './pace.ts';
import { parseFiles, type Request } from './parse-files.ts';
import { importResolver } from './resolve-imports.ts';

export { type Definition, type IndexedFile, referencesOf } from './facts.ts';
export { repoMap } from './repo-map.ts';

export type RepoIndex = {
  root: string;
  /** The source files, by their paths from the root, in the order of those paths. */
  files: ReadonlyMap<string, IndexedFile>;
  /** Every file that may be read, source or not. */
  paths: string[];
  /** Source files that were not parsed, each with the reason. */
  skipped: ReadonlyMap<string, string>;
  /** How many source files `mayRead` kept out. */
  withheld: number;
};

export type IndexOptions = {
  /** Holds the cache, which all folders share. */
  home: Home;
  /** Takes a path from the root. A file that it refuses is never opened. See `readableBy` in tools/. */
  mayRead(path: string): boolean;
  signal?: AbortSignal;
};

const maxFiles = 100_000;
const maxBytes = 2 ** 20;
const tooLarge = 'over 1 MiB';
/** A file that changes twice within one tick of the disk's clock keeps its times. */
const settledMs = 2000;

/** Indexes a folder as it is now. Only content that has not been seen before, in any folder, is parsed. */
export async function indexFolder(root: string, { home, mayRead, signal }: IndexOptions): Promise<RepoIndex> {
  const cache = cacheFolder(home);
  const [{ files: listed, complete }, before] = await Promise.all([listFiles(root, maxFiles), readPack(cache, root)]);
  if (!complete)
    throw new UserError(`${root} has over 100,000 files, which is too many to index. Start in a project's own folder.`);
  const pack: Pack = new Map();
  const [facts, skipped] = [new Map<string, Facts>(), new Map<string, string>()];
  const missing: (Request & { path: string; stamp?: string })[] = [];
  const paths: string[] = [];
  let withheld = 0;

  function take(path: string, json: Buffer | string | undefined, stamp?: string): boolean {
    const parsed = decode(json?.toString());
    if (!json || !parsed) return false;
    if ('skipped' in parsed) skipped.set(path, parsed.skipped);
    else facts.set(path, parsed);
    if (stamp) pack.set(stamp, json);
    return true;
  }

  await forEachPaced(listed, (path) => {
    const syntax = syntaxOf(path);
    if (!mayRead(path)) {
      if (syntax) withheld += 1;
      return;
    }
    paths.push(path);
    const file = `${root}/${path}`;
    const stats = syntax && statSync(file, { throwIfNoEntry: false });
    if (!stats) return;
    if (stats.size > maxBytes) return void skipped.set(path, tooLarge);
    const stamp = JSON.stringify([path, stats.size, stats.mtimeMs, stats.ctimeMs]);
    if (take(path, before.get(stamp), stamp)) return;
    const isSettled = Date.now() - stats.ctimeMs > settledMs;
    missing.push({ path, file, grammar: syntax.grammar, cache, stamp: isSettled ? stamp : undefined });
  });

  const results = await parseFiles(missing, signal);
  await forEachPaced(missing, (request) => {
    if (!take(request.path, results.get(request), request.stamp)) skipped.set(request.path, 'unreadable');
  });
  if (missing.some(({ stamp }) => stamp && pack.has(stamp))) await writePack(cache, root, pack);
  if (missing.length > 0) await prune(cache);

  const resolve = importResolver(root, paths);
  const files = new Map<string, IndexedFile>();
  await forEachPaced(paths, (path) => {
    const [found, language] = [facts.get(path), syntaxOf(path)?.language];
    if (!found || !language) return;
    const imports = found.imports.flatMap((each) => resolve(path, language, each));
    files.set(path, { path, language, ...found, imports });
  });
  return { root, files, paths, skipped: new Map([...skipped].sort()), withheld };
}

/** One file, wherever it lies and whether or not git ignores it. Otherwise, why it cannot be parsed. */
export async function indexFile(file: string, home: Home, signal?: AbortSignal): Promise<Facts | string> {
  const grammar = syntaxOf(file)?.grammar;
  if (!grammar) return `not in ${languageList}`;
  if (statSync(file).size > maxBytes) return tooLarge;
  const [json] = (await parseFiles([{ file, grammar, cache: cacheFolder(home) }], signal)).values();
  const parsed = decode(json) ?? { skipped: 'unreadable' };
  return 'skipped' in parsed ? parsed.skipped : parsed;
}
