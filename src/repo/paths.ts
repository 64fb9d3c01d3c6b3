import { existsSync, lstatSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { ifPresent } from '../store/files.ts';
import { type Environment, expandHome, userHomeOf } from '../store/home.ts';

/** Whether `path` is `folder` or lies below it. Both start from the same place. */
export function contains(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

export function overlap(first: readonly string[], second: readonly string[]): boolean {
  return first.some((one) => second.some((other) => contains(one, other) || contains(other, one)));
}

/** Where a path really leads, through symbolic links, whether or not its last parts exist yet. */
export function realPath(workspace: string, path: string): string {
  const absolute = resolve(workspace, path);
  const real = ifPresent(() => realpathSync.native(absolute));
  if (real) return real;
  const parent = realPath(workspace, dirname(absolute));
  const leaf = join(parent, basename(absolute));
  return ifPresent(() => lstatSync(leaf))?.isSymbolicLink() ? realPath(parent, readlinkSync(leaf)) : leaf;
}

/** Where a path that the user or a model wrote leads. No shell has seen its `~`. */
export const fileAt = (path: string, workspace: string, env: Environment): string =>
  realPath(workspace, expandHome(path, userHomeOf(env)));

/** A path as it is shown and recorded: relative inside the workspace, absolute outside it. */
export function shownPath(workspace: string, path: string): string {
  return isAbsolute(path) && contains(workspace, path) ? relative(workspace, path) || '.' : path;
}

/** Whether a folder above `path` is closed to this user by its mode, as it is to root once root has no privileges. */
export function liesInClosedFolder(path: string): boolean {
  const folder = dirname(path);
  if (folder === path) return false;
  const { uid, gid, mode } = statSync(folder);
  // A folder's owner can always open it again.
  const mayEnter = uid === process.geteuid?.() || mode & (process.getgroups?.().includes(gid) ? 0o010 : 0o001);
  return !mayEnter || liesInClosedFolder(folder);
}

/** The path itself, or else the closest folder above it that is there. */
export const nearestExisting = (path: string): string => (existsSync(path) ? path : nearestExisting(dirname(path)));
