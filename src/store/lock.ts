import { dirname } from 'node:path';
import { makePrivateFolder } from './files.ts';

/** Runs a short piece of work while no other process does the same for `file`. */
export async function withLock<T>(file: string, work: () => T | Promise<T>): Promise<T> {
  const { default: lockfile } = await import('proper-lockfile');
  makePrivateFolder(dirname(file));
  const release = await lockfile.lock(file, {
    realpath: false,
    stale: 5000,
    retries: { retries: 600, minTimeout: 2, maxTimeout: 40, randomize: true },
  });
  try {
    return await work();
  } finally {
    await release();
  }
}
