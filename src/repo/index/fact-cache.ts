import { readFileSync } from 'node:fs';
import { readdir, readFile, rm, stat } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { streamShortcut, writeShortcut } from '../../store/file-cache.ts';
import { dataPath, type Home } from '../../store/home.ts';
import { attempt, parseJson } from '../../text/attempt.ts';
import { digestBytes } from '../../text/digest.ts';
import type { Facts } from './facts.ts';
import { forEachPaced } from './pace.ts';

/** Part of the folder's name. Raise it for a new layout or a new release of a grammar. */
const version = 2;
const dayMs = 24 * 3600_000;
/** A folder's pack is cheap to make again, and most folders with one were worktrees that are gone. */
const daysKept = { facts: 30, packs: 3 };
const pieceLength = 2 ** 19;

export type Parsed = Facts | { skipped: string };

/** What was read stays as bytes, which the garbage collector need not move. */
export type Pack = Map<string, Buffer | string>;

export const cacheFolder = (home: Home): string => dataPath(home, 'index', `v${version}`);

export const parserScript = (): string => createRequire(import.meta.url).resolve('#parser-process');

let parserDigest: string | undefined;

/** Names an entry after the code that extracts facts too, so that no other build's entries are ever read. */
function entryName(key: string): string {
  parserDigest ??= digestBytes(readFileSync(parserScript()));
  return `${parserDigest}-${key}`;
}

/** Where the facts of one content are kept, whichever folder it was found in. */
export const factsFile = (cache: string, key: string): string => join(cache, 'facts', `${entryName(key)}.json`);

const packFile = (cache: string, root: string) => join(cache, 'packs', entryName(digestBytes(root)));

/** A folder's facts in one file, as JSON by a stamp of each file's path, size and times. It saves opening thousands. */
export async function readPack(cache: string, root: string): Promise<Pack> {
  const bytes = await readFile(packFile(cache, root)).catch(() => Buffer.alloc(0));
  const pack: Pack = new Map();
  await forEachPaced(rowsOf(bytes), (row) => {
    const tab = row.indexOf(0x09);
    pack.set(row.toString('utf8', 0, tab), row.subarray(tab + 1));
  });
  return pack;
}

/** A pack runs to tens of megabytes, which would stop the screen if they were decoded or encoded at once. */
function* rowsOf(bytes: Buffer): Generator<Buffer> {
  for (let start = 0; start < bytes.length; ) {
    const newline = bytes.indexOf(0x0a, start);
    const end = newline < 0 ? bytes.length : newline;
    yield bytes.subarray(start, end);
    start = end + 1;
  }
}

export const writePack = (cache: string, root: string, pack: Pack): Promise<void> =>
  streamShortcut(packFile(cache, root), piecesOf(pack));

function* piecesOf(pack: Pack): Generator<string> {
  let piece = '';
  for (const [stamp, json] of pack) {
    piece += `${stamp}\t${json}\n`;
    if (piece.length < pieceLength) continue;
    yield piece;
    piece = '';
  }
  yield piece;
}

/** What cannot be read is a miss. */
export const recall = (file: string): string | undefined => attempt(() => readFileSync(file, 'utf8'));

export const decode = (json?: string) => (json ? (parseJson(json) as Parsed | undefined) : undefined);

/** Deletes old entries, once a day at most. */
export async function prune(cache: string): Promise<void> {
  const mark = join(cache, 'pruned');
  const last = Number(recall(mark));
  if (Date.now() - last < dayMs) return;
  writeShortcut(mark, String(Date.now()));
  if (!last) return;
  for (const [part, days] of Object.entries(daysKept))
    for (const name of await readdir(join(cache, part)).catch(() => [])) {
      const file = join(cache, part, name);
      const stats = await stat(file).catch(() => undefined);
      if (stats && Date.now() - stats.mtimeMs > days * dayMs) await rm(file).catch(() => {});
    }
}
