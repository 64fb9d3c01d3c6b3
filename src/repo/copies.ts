import { existsSync, openSync, readFileSync, readSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ifPresent, listFolder, makePrivateFolder } from '../store/files.ts';
import { dataPath, type Home } from '../store/home.ts';
import { newId } from '../store/ids.ts';
import { replaceFile } from '../store/replace-file.ts';
import { digestBytes } from '../text/digest.ts';

export type Copy = { bytes: Buffer; mode: number };

/** Earlier contents of files, by fingerprint, for undo. */
export type Copies = {
  /** Holds a content for as long as this process lives, in case a command is about to change it. */
  hold(fingerprint: string, copy: Copy): void;
  wants(fingerprint: string): boolean;
  /** Stores a content for later processes: the one given, or else the one held. */
  keep(fingerprint: string, copy?: Copy): void;
  find(fingerprint: string): Copy | undefined;
};

const maxHeldBytes = 2 ** 30;
const keptForMs = 30 * 86_400_000;

export function openCopies(home: Home): Copies {
  const folder = dataPath(home, 'undo', 'v1');
  const held = new Map<string, { start: number; length: number; mode: number }>();
  let scratch: number | undefined;
  let size = 0;
  let pruned = false;

  /** A file with no name, so that it goes away however the process ends. */
  function openScratch(): number {
    makePrivateFolder(folder);
    const file = join(folder, newId());
    const descriptor = openSync(file, 'wx+', 0o600);
    rmSync(file);
    return descriptor;
  }

  function fromScratch(fingerprint: string): Copy | undefined {
    const place = held.get(fingerprint);
    if (!place || scratch === undefined) return undefined;
    const bytes = Buffer.alloc(place.length);
    readSync(scratch, bytes, 0, place.length, place.start);
    return { bytes, mode: place.mode };
  }

  function prune(): void {
    pruned = true;
    for (const name of listFolder(folder)) {
      const age = Date.now() - (ifPresent(() => statSync(join(folder, name)))?.mtimeMs ?? Date.now());
      if (age > keptForMs) rmSync(join(folder, name), { force: true });
    }
  }

  const wants = (fingerprint: string) => size < maxHeldBytes && !held.has(fingerprint);

  return {
    wants,

    hold(fingerprint, { bytes, mode }) {
      if (!wants(fingerprint)) return;
      try {
        scratch ??= openScratch();
        writeFileSync(scratch, bytes);
        held.set(fingerprint, { start: size, length: bytes.length, mode });
        size += bytes.length;
      } catch {
        // With no room for more, the work goes on, and undo names the files that it has no copy of.
        size = maxHeldBytes;
      }
    },

    keep(fingerprint, given) {
      const file = join(folder, fingerprint);
      if (existsSync(file)) return utimesSync(file, new Date(), new Date());
      const copy = given ?? fromScratch(fingerprint);
      if (!copy) return;
      if (!pruned) prune();
      makePrivateFolder(folder);
      const modeLine = Buffer.from(`${(copy.mode & 0o777).toString(8).padStart(3, '0')}\n`);
      replaceFile(file, Buffer.concat([modeLine, copy.bytes]), { mode: 0o600, fsync: false });
    },

    find(fingerprint) {
      const stored = ifPresent(() => readFileSync(join(folder, fingerprint)));
      const bytes = stored?.subarray(4);
      return stored && bytes && digestBytes(bytes) === fingerprint
        ? { bytes, mode: Number.parseInt(stored.toString('latin1', 0, 3), 8) }
        : undefined;
    },
  };
}
