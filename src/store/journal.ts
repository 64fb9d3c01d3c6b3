import {
  closeSync,
  fdatasync,
  fdatasyncSync,
  fstatSync,
  ftruncateSync,
  openSync,
  readSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { UserError } from '../text/user-error.ts';
import { checkVersion, makePrivateFolder } from './files.ts';

/** An append-only JSON Lines file. Its first line carries the format version. */
export type JournalWriter<Entry> = {
  /** Once this returns, the entry survives the death of the process. */
  append(entry: Entry): void;
  /** Has the system put what was appended on the disk itself, without waiting for it. */
  flush(): void;
  /** The same, and waits for it. */
  sync(): void;
  close(): void;
};

export type JournalPage<Entry> = { entries: Entry[] /** The byte after the last whole line. */; end: number };

export function createJournal<Entry>(file: string, header: { version: number }): JournalWriter<Entry> {
  makePrivateFolder(dirname(file));
  const descriptor = openSync(file, 'ax', 0o600);
  writeFileSync(descriptor, `${JSON.stringify(header)}\n`);
  return writerFor(descriptor);
}

/** Continues a journal from `end`, which drops a torn last line. The caller must be its only writer. */
export function continueJournal<Entry>(file: string, end: number): JournalWriter<Entry> {
  const descriptor = openSync(file, 'a', 0o600);
  ftruncateSync(descriptor, end);
  return writerFor(descriptor);
}

/** Reads the whole lines from byte `start` on. From the top, the first entry is the header. */
export function readJournal<Entry>(file: string, version: number, start = 0, maxBytes = Infinity): JournalPage<Entry> {
  const bytes = readFrom(file, start, maxBytes);
  const entries: Entry[] = [];
  let offset = 0;
  for (let end = bytes.indexOf(10); end !== -1; end = bytes.indexOf(10, offset)) {
    try {
      entries.push(JSON.parse(bytes.toString('utf8', offset, end)));
    } catch {
      throw new UserError(`${file} is damaged at byte ${start + offset}, so it was left as it is.`);
    }
    if (start + offset === 0) checkVersion(file, (entries[0] as { version?: unknown } | null)?.version, version);
    offset = end + 1;
  }
  return { entries, end: start + offset };
}

function readFrom(file: string, start: number, maxBytes: number): Buffer {
  const descriptor = openSync(file, 'r');
  try {
    const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(maxBytes, fstatSync(descriptor).size - start)));
    return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start));
  } finally {
    closeSync(descriptor);
  }
}

function writerFor<Entry>(descriptor: number): JournalWriter<Entry> {
  // A failed write may have left half a line, which only stays harmless while it is the last.
  let fault: unknown;
  let dirty = false;
  return {
    append(entry) {
      if (fault) throw fault;
      dirty = true;
      try {
        writeFileSync(descriptor, `${JSON.stringify(entry)}\n`);
      } catch (error) {
        fault = error;
        throw error;
      }
    },
    flush() {
      // Appends report a failing disk; all that can go wrong here besides is that the file was closed first.
      if (dirty) fdatasync(descriptor, () => {});
      dirty = false;
    },
    sync: () => fdatasyncSync(descriptor),
    close: () => closeSync(descriptor),
  };
}
