import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { digest, digestBytes } from '../text/digest.ts';
import { listFiles } from './ripgrep.ts';

/** A fingerprint for each of the project's files, by relative path. */
export type Snapshot = Map<string, string>;

/** A file's fingerprint before and after a piece of work; null where it did not exist. */
export type FileChange = { before: string | null; after: string | null };
export type FileChanges = Record<string, FileChange>;

export type Snapshots = {
  fingerprint(file: string): string | null;
  /** Nothing where the workspace holds too many files to follow. */
  take(workspace: string): Promise<Snapshot | undefined>;
};

const maxFiles = 100_000;
const maxHashedBytes = 8 * 2 ** 20;
/** A file system's clock is coarse, so a file written this recently could change again under the same stamp. */
const settledMs = 2000;

export function createSnapshots(): Snapshots {
  const known = new Map<string, { stamp: string; fingerprint: string }>();

  function fingerprint(file: string): string | null {
    try {
      const stats = statSync(file);
      if (!stats.isFile()) return null;
      const stamp = `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}:${stats.ino}`;
      const cached = known.get(file);
      if (cached?.stamp === stamp) return cached.fingerprint;
      const result = stats.size > maxHashedBytes ? `large:${stamp}` : digestBytes(readFileSync(file));
      if (Date.now() - stats.ctimeMs > settledMs) known.set(file, { stamp, fingerprint: result });
      return result;
    } catch {
      // Missing and unreadable files are alike here: there is no content to compare.
      return null;
    }
  }

  async function take(workspace: string): Promise<Snapshot | undefined> {
    const { files, complete } = await listFiles(workspace, maxFiles);
    if (!complete) return undefined;
    const snapshot: Snapshot = new Map();
    let sliceStart = performance.now();
    for (const file of files) {
      const value = fingerprint(join(workspace, file));
      if (value) snapshot.set(file, value);
      if (performance.now() - sliceStart > 5) {
        await setImmediate();
        sliceStart = performance.now();
      }
    }
    return snapshot;
  }

  return { fingerprint, take };
}

export const digestSnapshot = (snapshot: Snapshot): string => digest([...snapshot]);

export function compareSnapshots(before: Snapshot, after: Snapshot): FileChanges {
  const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
    (path) => before.get(path) !== after.get(path),
  );
  return Object.fromEntries(
    changed.map((path) => [path, { before: before.get(path) ?? null, after: after.get(path) ?? null }]),
  );
}

/** Adds later changes to earlier ones. A file that is back as it was drops out. */
export function addChanges(total: Map<string, FileChange>, later: FileChanges): void {
  for (const [path, change] of Object.entries(later)) {
    const { before } = total.get(path) ?? change;
    if (before === change.after) total.delete(path);
    else total.set(path, { before, after: change.after });
  }
}
