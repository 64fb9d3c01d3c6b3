import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Home } from '../store/home.ts';
import { digest, digestBytes } from '../text/digest.ts';
import { type Copies, openCopies } from './copies.ts';
import { contains } from './paths.ts';
import { listFiles } from './ripgrep.ts';

/** A fingerprint for each of the project's files, by relative path. */
export type Snapshot = Map<string, string>;

/**
 * A file's fingerprint before and after a piece of work; null where it did not exist. `mixed` says that something
 * else changed it in between, so going back to `before` would lose that too.
 */
export type FileChange = { before: string | null; after: string | null; mixed?: boolean };
export type FileChanges = Record<string, FileChange>;

export type Snapshots = {
  copies: Copies;
  fingerprint(file: string): string | null;
  /** Nothing where the workspace holds too many files to follow. */
  take(workspace: string): Promise<Snapshot | undefined>;
  /**
   * For work whose effect can only be seen by looking before and after. The function that it gives tells what has
   * changed since, and keeps a copy of what was there.
   */
  watch(workspace: string): Promise<() => Promise<FileChanges | undefined>>;
};

const maxFiles = 100_000;
const maxHashedBytes = 8 * 2 ** 20;
/** A file system's clock is coarse, so a file written this recently could change again under the same stamp. */
const settledMs = 2000;

export function createSnapshots(home: Home): Snapshots {
  const copies = openCopies(home);
  const known = new Map<string, { stamp: string; fingerprint: string }>();
  const scans = new Map<string, { running: Promise<unknown>; next?: Promise<Snapshot | undefined> }>();

  function fingerprint(file: string, hold = false): string | null {
    try {
      const stats = statSync(file);
      if (!stats.isFile()) return null;
      const stamp = `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}:${stats.ino}`;
      if (stats.size > maxHashedBytes) return `large:${stamp}`;
      const cached = known.get(file);
      if (cached?.stamp === stamp && !(hold && copies.wants(cached.fingerprint))) return cached.fingerprint;
      const bytes = readFileSync(file);
      const result = digestBytes(bytes);
      if (hold) copies.hold(result, { bytes, mode: stats.mode });
      if (Date.now() - stats.ctimeMs > settledMs) known.set(file, { stamp, fingerprint: result });
      return result;
    } catch {
      // Missing and unreadable files are alike here: there is no content to compare.
      return null;
    }
  }

  async function scan(workspace: string, hold: boolean): Promise<Snapshot | undefined> {
    const { files, complete } = await listFiles(workspace, maxFiles);
    if (!complete) return undefined;
    const snapshot: Snapshot = new Map();
    let sliceStart = performance.now();
    for (const file of files) {
      const path = join(workspace, file);
      // Someone working in their home folder has Weft's own data inside the workspace.
      const value = contains(home.data, path) && !contains(home.data, workspace) ? null : fingerprint(path, hold);
      if (value) snapshot.set(file, value);
      if (performance.now() - sliceStart > 5) {
        await setImmediate();
        sliceStart = performance.now();
      }
    }
    return snapshot;
  }

  /** All who ask while a scan is under way share the next one, so a wide fan-out does not scan once for each step. */
  function take(workspace: string, hold = false): Promise<Snapshot | undefined> {
    const key = `${hold} ${workspace}`;
    const queue = scans.get(key) ?? { running: Promise.resolve() };
    scans.set(key, queue);
    queue.next ??= queue.running.then(() => {
      const started = scan(workspace, hold);
      Object.assign(queue, { running: started.catch(() => {}), next: undefined });
      return started;
    });
    return queue.next;
  }

  async function watch(workspace: string): Promise<() => Promise<FileChanges | undefined>> {
    const startedAt = Date.now();
    const before = await take(workspace, true);
    return async () => {
      const after = before && (await take(workspace));
      if (!before || !after) return undefined;
      const changes = compareSnapshots(before, after);
      const rulesChanged = Object.keys(changes).some((path) => /(^|\/)\.(git|rg)?ignore$/.test(path));
      for (const [path, change] of Object.entries(changes)) {
        // A file also leaves or enters the list when the ignore rules change, and must not be taken for deleted or new.
        if (change.after === null) change.after = fingerprint(join(workspace, path));
        if (
          change.before === change.after ||
          (rulesChanged && change.before === null && existedBefore(join(workspace, path), startedAt))
        )
          delete changes[path];
        else if (change.before) copies.keep(change.before);
      }
      return Object.keys(changes).length > 0 ? changes : undefined;
    };
  }

  return { copies, fingerprint: (file) => fingerprint(file), take: (workspace) => take(workspace), watch };
}

function existedBefore(file: string, time: number): boolean {
  // File times lag the clock by up to a tick.
  return (statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? time) < time - 20;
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
    const earlier = total.get(path);
    // Steps that work side by side each see the other's changes.
    if (earlier?.after === change.after) continue;
    const { before } = earlier ?? change;
    const mixed = earlier && (earlier.mixed || earlier.after !== change.before);
    if (before === change.after) total.delete(path);
    else total.set(path, { before, after: change.after, ...(mixed && { mixed }) });
  }
}
