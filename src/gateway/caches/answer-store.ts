import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { ifPresent, listFolder, makePrivateFolder } from '../../store/files.ts';
import { replaceFile } from '../../store/replace-file.ts';

const version = 1;
const tokens = z.int().check(z.gte(0));
const storedSchema = z.object({
  version: z.literal(version),
  at: z.number(),
  text: z.string(),
  /** What the call used, which is what a hit saves. */
  input: tokens,
  output: tokens,
  /** For the similar cache: the words that were answered. */
  asked: z.optional(z.string()),
});
export type StoredAnswer = Omit<z.infer<typeof storedSchema>, 'version'>;

/** One file for each answer, so that any number of processes can share them with no lock. */
export type AnswerStore = {
  /** An entry that is too old, damaged or from another version is a miss. */
  read(key: string): StoredAnswer | undefined;
  write(key: string, answer: StoredAnswer): void;
};

const storeLimits = { ageMs: 7 * 86_400_000, bytes: 32 * 2 ** 20 };
/** The least that a file takes on a disk. */
const blockBytes = 4096;

export function openAnswerStore(folder: string, limits = storeLimits): AnswerStore {
  const fileOf = (key: string) => join(folder, `${key}.json`);
  /** Sweeping looks at every file, so each sweep clears a tenth of the room for the writes that follow it. */
  let room = 0;

  function sweep(): void {
    const files = listFolder(folder).flatMap((name) => {
      const stats = ifPresent(() => statSync(join(folder, name)));
      return stats ? [{ name, at: stats.mtimeMs, bytes: Math.max(stats.size, blockBytes) }] : [];
    });
    room = limits.bytes / 10;
    let kept = 0;
    for (const { name, at, bytes } of files.sort((one, other) => other.at - one.at)) {
      kept += bytes;
      if (kept > limits.bytes - room || Date.now() - at > limits.ageMs) rmSync(join(folder, name), { force: true });
    }
  }

  return {
    read(key) {
      try {
        const stored = storedSchema.parse(JSON.parse(readFileSync(fileOf(key), 'utf8')));
        return Date.now() - stored.at > limits.ageMs ? undefined : stored;
      } catch {
        return undefined;
      }
    },
    write(key, answer) {
      const json = JSON.stringify({ version, ...answer });
      makePrivateFolder(folder);
      replaceFile(fileOf(key), json, { mode: 0o600, fsync: false });
      room -= Math.max(Buffer.byteLength(json), blockBytes);
      if (room < 0) sweep();
    },
  };
}
