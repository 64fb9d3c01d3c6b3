import { randomUUID } from 'node:crypto';
import {
  closeSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { ifPresent } from './files.ts';

export type Replacing = {
  /** By default, that of the file that is there. */
  mode?: number;
  fsync?: boolean;
  /** Told of the temporary file before it exists. */
  announce?(temporary: string): void;
};

/** Gives a file all of its new content or none, also where a full disk cuts the write short. */
export function replaceFile(path: string, content: string | Uint8Array, options: Replacing = {}): void {
  const file = ifPresent(() => realpathSync.native(path)) ?? path;
  const old = ifPresent(() => statSync(file));
  const { mode = old?.mode, fsync = true, announce } = options;
  const temporary = temporaryBeside(file);
  announce?.(temporary);
  const handle = openSync(temporary, 'wx', mode);
  try {
    writeFileSync(handle, content);
    if (old) ifAllowed(() => fchownSync(handle, old.uid, old.gid));
    if (mode !== undefined) ifAllowed(() => fchmodSync(handle, mode));
    if (fsync) fsyncSync(handle);
    renameSync(temporary, file);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  } finally {
    closeSync(handle);
  }
}

export const temporaryBeside = (file: string): string => join(dirname(file), `.weft-${randomUUID()}.tmp`);

function ifAllowed(change: () => void): void {
  try {
    change();
  } catch {
    // Only root can give a file away, and some file systems have no owners or modes.
  }
}
