import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';

const maxBytes = 8 * 2 ** 20;

/** A source file, in whatever encoding, to look for patterns in. Nothing where it is missing, huge or unreadable. */
export function sourceText(folder: string, path: string): string | undefined {
  try {
    const file = resolve(folder, path);
    const stats = statSync(file);
    return stats.isFile() && stats.size <= maxBytes ? new TextDecoder().decode(readFileSync(file)) : undefined;
  } catch {
    return undefined;
  }
}
