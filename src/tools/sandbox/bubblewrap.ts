import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { liesInClosedFolder } from '../../repo/paths.ts';
import { UserError } from '../../text/user-error.ts';
import { allowedUse, type Layout, type Place } from './layout.ts';

/** bubblewrap takes at most 9000 arguments. */
const maxPlaces = 2000;

/** The arguments that make bubblewrap run a program under this layout. */
export function bubblewrapArguments(layout: Layout): string[] {
  const { temp, network, readOnly } = layout;
  // A read-only mount does not keep anyone from connecting to a socket on it.
  const sockets = hostSockets().filter((path) => ['read', 'write'].includes(allowedUse(layout, path)));
  const places = [...layout.places, ...sockets.map((path): Place => ({ path, use: 'hidden' }))];
  if (places.length > maxPlaces)
    throw new UserError(
      `This folder has over ${maxPlaces} secret files, too many for the sandbox to hide one by one. Name their folder in a rule: weft permissions ask 'read(FOLDER/**)'`,
    );

  const emptied: string[] = [];
  const mounts = places.flatMap(({ path, use }) => {
    if (use === 'read' || use === 'write') return [use === 'read' ? '--ro-bind-try' : '--bind', path, path];
    if (use === 'private' && path === '/tmp') return ['--bind', temp, path];
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return ['--ro-bind', '/dev/null', path];
    if (use === 'hidden' || readOnly) emptied.push(path);
    return ['--tmpfs', path];
  });
  // These stay writable until the places inside them have been made.
  const sealed = [...emptied, ...(readOnly ? ['/tmp', '/dev'] : [])].flatMap((path) => ['--remount-ro', path]);
  return [
    ...['--unshare-all', ...(network ? ['--share-net'] : []), '--die-with-parent'],
    // Root would otherwise keep the right to undo the mounts.
    ...['--cap-drop', 'ALL'],
    ...['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc', ...mounts, ...sealed, '--'],
  ];
}

/** The Unix sockets that programs on this machine have made. */
export function hostSockets(): string[] {
  const paths = new Set(readFileSync('/proc/net/unix', 'utf8').match(/(?<= )\/.*/g));
  return [...paths]
    .filter((path) => existsSync(path) && statSync(path).isSocket())
    .map((path) => realpathSync.native(path))
    .filter((path) => !liesInClosedFolder(path));
}
