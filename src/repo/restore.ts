import { mkdirSync, readFileSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { messageOf } from '../text/user-error.ts';
import { contains, realPath } from './paths.ts';
import { type Replace, replacingFiles } from './replacing-files.ts';
import type { FileChange, FileChanges, Snapshots } from './snapshot.ts';

export type Restoring = {
  workspace: string;
  snapshots: Snapshots;
  /** Files that someone else has changed too are restored all the same. */
  force: boolean;
  /** Folders made since then are removed once they are empty. */
  since: number;
};

/** `changes` is what the restoring itself did, which can be reversed in the same way. */
export type Restored = { changes: FileChanges; left: { path: string; reason: string; conflict: boolean }[] };

/** Puts files back as they were before some changes. It keeps a copy of whatever it replaces. */
export function restoreFiles(changes: Iterable<[string, FileChange]>, restoring: Restoring): Restored {
  return replacingFiles((replace) => restoreEach(changes, restoring, replace));
}

function restoreEach(
  changes: Iterable<[string, FileChange]>,
  { workspace, snapshots, force, since }: Restoring,
  replace: Replace,
): Restored {
  const result: Restored = { changes: {}, left: [] };
  const { copies } = snapshots;
  // Removals go first, since a new file may stand where a folder was, or the other way round.
  const ordered = [...changes].sort(
    ([, one], [, other]) => Number(one.before !== null) - Number(other.before !== null),
  );
  for (const [path, { before, after, mixed }] of ordered) {
    const file = resolve(workspace, path);
    const now = snapshots.fingerprint(file);
    const leave = (reason: string, conflict = false) => result.left.push({ path, reason, conflict });
    if (now === before) continue;
    const copy = before === null ? undefined : copies.find(before);
    if (before !== null && !copy) leave('there is no copy of it (over 8 MiB, or over 30 days ago)');
    else if (realPath(workspace, file) !== file) leave('a symbolic link now stands in its path');
    else if (now?.startsWith('large:')) leave('it is over 8 MiB, so it could not be brought back');
    else if (!force && (now !== after || mixed))
      leave(now === after ? 'something else changed it in between' : 'it has been changed since', true);
    else {
      try {
        if (now) copies.keep(now, { bytes: readFileSync(file), mode: statSync(file).mode });
        if (copy) {
          mkdirSync(dirname(file), { recursive: true });
          replace(file, copy.bytes, now ? undefined : copy.mode);
        } else remove(file, workspace, since);
        result.changes[path] = { before: now, after: before };
      } catch (error) {
        leave(messageOf(error));
      }
    }
  }
  return result;
}

function remove(file: string, workspace: string, since: number): void {
  rmSync(file);
  try {
    for (
      let folder = dirname(file);
      folder !== workspace && contains(workspace, folder) && statSync(folder).birthtimeMs >= since;
      folder = dirname(folder)
    )
      rmdirSync(folder);
  } catch {
    // It holds something else.
  }
}
