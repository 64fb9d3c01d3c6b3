import { readFileSync, rmSync, statSync } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { attempt } from '../text/attempt.ts';
import { makePrivateFolder } from './files.ts';
import { replaceFile, temporaryBeside } from './replace-file.ts';

type Kept<T> = Record<string, { identity: string; value: T }>;

const version = 2;
const maxFiles = 2000;

/** A cache can always be made again, so it takes no lock, and one that is damaged or of another version is empty. */
export function readCache<T>(cacheFile: string): Record<string, T> {
  const stored = attempt(() => JSON.parse(readFileSync(cacheFile, 'utf8')));
  return stored?.version === version ? { ...stored.files } : {};
}

/** The latest entries come last. */
export function writeCache(cacheFile: string, entries: [string, unknown][]): void {
  writeShortcut(cacheFile, JSON.stringify({ version, files: Object.fromEntries(entries.slice(-maxFiles)) }));
}

/** For a file that only saves work, so that on a full or read-only disk Weft is only slower. */
export function writeShortcut(file: string, text: string): void {
  attempt(() => {
    makePrivateFolder(dirname(file));
    replaceFile(file, text, { mode: 0o600, fsync: false });
  });
}

/** The same for a long text, given in pieces so that other work goes on between them. */
export async function streamShortcut(file: string, pieces: Iterable<string>): Promise<void> {
  const temporary = temporaryBeside(file);
  try {
    makePrivateFolder(dirname(file));
    await writeFile(temporary, pieces, { mode: 0o600, flag: 'wx' });
    await rename(temporary, file);
  } catch {
    attempt(() => rmSync(temporary));
  }
}

/** Gives what `read` makes of each file, reading only those that have changed. */
export function openFileCache<T>(
  cacheFile: string,
  read: (file: string) => T,
  isSound: (value: unknown) => boolean,
): (files: string[]) => T[] {
  let kept: Kept<T> | undefined;
  return (files) => {
    if (files.length === 0) return [];
    kept ??= readCache(cacheFile);
    const known = kept;
    let changed = false;
    const values = files.map((file) => {
      const stats = attempt(() => statSync(file));
      const identity = `${stats?.ino}:${stats?.size}:${stats?.mtimeMs}:${stats?.ctimeMs}`;
      const entry = known[file];
      if (entry?.identity === identity && isSound(entry.value)) return entry.value;
      changed = true;
      delete known[file];
      known[file] = { identity, value: read(file) };
      return known[file].value;
    });
    if (changed) writeCache(cacheFile, Object.entries(known));
    return values;
  };
}
