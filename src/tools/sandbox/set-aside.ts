import { randomUUID } from 'node:crypto';
import { lstatSync } from 'node:fs';
import { basename, join } from 'node:path';
import { startTidier } from '../../repo/tidier.ts';
import { listFolder } from '../../store/files.ts';
import { dataPath, type Home } from '../../store/home.ts';
import { protectedNames } from './layout.ts';

/** Input that ends without a line means that Weft died, and the command may take a moment to follow. */
const script = `read -r line || command -p sleep 0.5
aside=$1; shift; umask 077
for path; do
  if [ -e "$path" ] || [ -L "$path" ]; then command -p mkdir -p "$aside" && command -p mv "$path" "$aside/"; fi
done`;

const exists = (path: string) => lstatSync(path, { throwIfNoEntry: false }) !== undefined;

/**
 * Only what exists can be mounted read-only, and a stand-in would show in the project. So a protected file that appears
 * during a command is moved out afterwards. It is kept, since the user may be the one who made it.
 *
 * Watching gives the function to call when the command has ended, which says what was moved.
 */
export function createSetAside(home: Home): (workspace: string) => () => Promise<string | undefined> {
  const watches = new Set<string[]>();
  return (workspace) => {
    const absent = protectedNames
      .map((name) => join(workspace, name))
      // What a command that is still running has made does not count as being there.
      .filter((path) => !exists(path) || [...watches].some((paths) => paths.includes(path)));
    if (absent.length === 0) return async () => undefined;
    watches.add(absent);
    const aside = dataPath(home, 'set-aside', randomUUID().slice(0, 8));
    const tidier = startTidier(script, [aside, ...absent]);
    const closed = new Promise((resolve) => tidier.on('close', resolve));
    return async () => {
      tidier.stdin.end('\n');
      await closed;
      watches.delete(absent);
      const stuck = absent.filter(exists).map((path) => basename(path));
      const names = stuck.length > 0 ? stuck : listFolder(aside);
      if (names.length === 0) return undefined;
      const fate =
        stuck.length > 0 ? 'could not be moved away, so look at it before you use it' : `was moved to ${aside}`;
      return `Operation not permitted in the sandbox: making ${names.join(' and ')}.\nThat ${fate}.`;
    };
  };
}
