import {
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { contains } from './paths.ts';
import { sourceText } from './source-text.ts';

/** `folders` are those that the copied files lie in, relative to either end. */
export type Ends = { workspace: string; copy: string; folders: ReadonlySet<string> };

/** Where installers put links and paths to the project's own sources. Other folders are linked whole. */
const opened = /^(@[^/]+|\.?bin|lib(64)?(\/(python|pypy)[^/]*(\/site-packages)?)?)$/;
const pointers = /^\.?bin\/|\.(pth|egg-link)$|\/(__editable__|_editable_impl_)[^/]*\.py$/;
/** pnpm's programs are scripts, which find what they start by a path from their own folder. */
const startedByScript = /(?<=\$basedir\w*"?\/'?)\.\.\/[^"']+/g;
const caches = /(^|\/)(\.cache|\.tmp|\.vite.*|__pycache__)$/;

export function foldersOf(files: Iterable<string>): Set<string> {
  const folders = new Set(['.']);
  for (const path of files)
    for (let above = dirname(path); !folders.has(above); above = dirname(above)) folders.add(above);
  return folders;
}

/** Text with each mention of the workspace changed to its copy, but for paths into pnpm's store, which no copy has. */
export function inCopy(text: string, workspace: string, copy: string): string {
  const mention = String.raw`(?<![\w.-])${workspace.replace(/\W/g, '\\$&')}(?![\w.-]|[^:"'\n]*/node_modules/\.pnpm/)`;
  return text.replace(new RegExp(mention, 'g'), () => copy);
}

/**
 * Gives the copy a `node_modules` or a Python environment with a link for each installed package. Those that are the
 * project's own, from a workspace or an editable install, lead to the copy's sources, and their folders are returned.
 */
export function mirrorPackages(root: string, { workspace, copy, folders }: Ends): Set<string> {
  const own = new Set<string>();
  const isPython = basename(root) !== 'node_modules';

  const isManagers = (path: string) => !isPython && /^\.(?!bin(\/|$))/.test(path);

  function mirror(path: string): void {
    const [from, to] = [join(workspace, root, path), join(copy, root, path)];
    const stats = lstatSync(from);
    if (path === '.' || (stats.isDirectory() && (isPython || /^[@.]/.test(path)) && opened.test(path))) {
      mkdirSync(to, { recursive: true });
      for (const name of readdirSync(from)) if (!caches.test(name)) mirror(join(path, name));
      return;
    }
    // A package manager's records and store are not linked, or an install in the copy would change the project's.
    if (isManagers(path)) {
      if (stats.isFile()) copyFileSync(from, to);
      return;
    }
    const text = stats.isFile() && pointers.test(path) ? sourceText(workspace, from) : undefined;
    if (text && (text.includes(workspace) || text.match(startedByScript)) && !text.includes('\0'))
      writeFileSync(to, withTargets(inCopy(text, workspace, copy), dirname(from), dirname(to)), { mode: stats.mode });
    // An environment that git does not ignore has been copied, but for its links.
    else if (!existsSync(to)) symlinkSync(stats.isSymbolicLink() ? follow(from) : from, to);
  }

  function withTargets(script: string, from: string, to: string): string {
    return script.replace(startedByScript, (written) => {
      const target = resolve(from, written);
      const isInStore = !contains(workspace, target) || relative(workspace, target).includes('node_modules/.');
      return isInStore ? relative(realpathSync.native(to), target) : written;
    });
  }

  function follow(link: string): string {
    const written = readlinkSync(link);
    const near = resolve(dirname(link), written);
    if (contains(join(workspace, root), near))
      return isManagers(relative(join(workspace, root), near)) ? near : join(copy, relative(workspace, near));
    const target = resolve(realpathSync.native(dirname(link)), written);
    const real = existsSync(target) ? realpathSync.native(target) : target;
    if (!contains(workspace, real)) return target;
    const path = relative(workspace, real) || '.';
    const owner = existsSync(real) && statSync(real).isFile() ? packageAround(path) : path;
    // What git ignores is not in the copy, and is lent like any other package.
    if (!folders.has(owner)) return target;
    own.add(owner);
    return join(copy, path);
  }

  function packageAround(path: string): string {
    return path === '.' || existsSync(join(workspace, path, 'package.json')) ? path : packageAround(dirname(path));
  }

  mirror('.');
  return own;
}
