import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** The folders above this one, nearest first, as far as the top of its repository or else of the disk. */
export function foldersAbove(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder || existsSync(join(folder, '.git')) ? [] : [parent, ...foldersAbove(parent)];
}
