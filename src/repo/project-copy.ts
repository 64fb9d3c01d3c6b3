import {
  constants,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { copyFile, rm, stat, utimes } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, delimiter, dirname, join } from 'node:path';
import { listFolder } from '../store/files.ts';
import type { Environment } from '../store/home.ts';
import type { Copy } from './copies.ts';
import { type Ends, foldersOf, inCopy, mirrorPackages } from './mirror-packages.ts';
import { contains } from './paths.ts';
import { sourceText } from './source-text.ts';
import { jsonAt } from './toolchains/members.ts';
import { environmentIn } from './worktrees/dependencies.ts';

const linkedWhole = ['.venv', 'venv', 'vendor', '.tox', 'lua_modules'];
/** What an editable install builds among a Python package's sources, and the package cannot be imported without. */
const builtInPlace = /\.so$|^_?version\.py$/;

/**
 * Gives `work` a temporary copy of these files, with installed packages linked in. `replaced` has other contents for
 * some paths, or none where the file is to be missing. Only those are new, so a build makes again what depends on them.
 */
export function withProjectCopy<T>(
  workspace: string,
  files: string[],
  work: (copy: string) => Promise<T>,
  replaced: ReadonlyMap<string, Copy | undefined> = new Map(),
): Promise<T> {
  return withSpareFolder(async (copy) => {
    const paths = [...new Set([...withoutCMakeBuilds(files), ...replaced.keys()])];
    for (const path of paths) {
      const [to, other] = [join(copy, path), replaced.get(path)];
      mkdirSync(dirname(to), { recursive: true });
      if (other) writeFileSync(to, other.bytes, { mode: other.mode });
      else if (!replaced.has(path)) await copyWithTimes(join(workspace, path), to);
    }
    await lendInstalled(workspace, copy, new Set(paths));
    return work(copy);
  });
}

/** With its times, or a build tool would take what was built for stale. */
export async function copyWithTimes(from: string, to: string): Promise<void> {
  const [{ atimeMs, mtimeMs }] = await Promise.all([stat(from), copyFile(from, to, constants.COPYFILE_FICLONE)]);
  await utimes(to, atimeMs / 1000, mtimeMs / 1000);
}

/** Such a folder names the project by its full path, so it would build the original's sources. */
function withoutCMakeBuilds(files: string[]): string[] {
  const holding = (name: string) => files.filter((path) => basename(path) === name).map(dirname);
  const sources = holding('CMakeLists.txt');
  const builds = holding('CMakeCache.txt').filter((folder) => !sources.includes(folder));
  return files.filter((path) => !builds.some((folder) => contains(folder, path)));
}

export async function withSpareFolder<T>(work: (copy: string) => Promise<T>): Promise<T> {
  const copy = realpathSync.native(mkdtempSync(join(tmpdir(), 'weft-copy-')));
  try {
    return await work(copy);
  } finally {
    await rm(copy, { recursive: true, force: true });
  }
}

/** An activated Python environment, or one kept outside the project, would lead back to the project's sources. */
export function environmentInCopy(workspace: string, copy: string, env: Environment): Environment {
  const moved = (paths: string) =>
    paths
      .split(delimiter)
      .map((path) => [inCopy(path, workspace, copy)].find(existsSync) ?? path)
      .join(delimiter);
  const changed = ['PATH', 'VIRTUAL_ENV', 'PYTHONPATH', 'NODE_PATH'].flatMap((name) =>
    env[name] ? [[name, moved(env[name])]] : [],
  );
  // Before they run anything, pnpm and uv would find that the packages were installed elsewhere, and install again.
  const asLent = {
    pnpm_config_verify_deps_before_run: 'false',
    ...(existsSync(join(copy, '.venv')) && { UV_NO_SYNC: '1' }),
  };
  return environmentIn(copy, { ...env, ...Object.fromEntries(changed), ...asLent });
}

/** `paths` are the files that the copy holds. */
export async function lendInstalled(workspace: string, copy: string, paths: Set<string>): Promise<void> {
  const ends = { workspace, copy, folders: foldersOf(paths) };
  for (const folder of ends.folders) {
    const isPythonPackage = paths.has(join(folder, '__init__.py'));
    for (const name of listFolder(join(workspace, folder))) {
      const path = join(folder, name);
      const [from, to] = [join(workspace, path), join(copy, path)];
      if (paths.has(path) || !existsSync(from)) continue;
      if (existsSync(name === 'node_modules' ? `${from}/` : join(from, 'pyvenv.cfg')))
        for (const own of mirrorPackages(path, ends)) copyEntryPoints(own, ends);
      else if (existsSync(to)) continue;
      else if (linkedWhole.includes(name)) symlinkSync(from, to);
      else if (isPythonPackage && builtInPlace.test(name)) await copyFile(from, to, constants.COPYFILE_FICLONE);
    }
  }
}

/** A package may be loaded from what it built, which git ignores. */
function copyEntryPoints(folder: string, { workspace, copy, folders }: Ends): void {
  const manifest = sourceText(workspace, join(folder, 'package.json')) ?? '';
  const named = JSON.stringify(['main', 'module', 'types', 'exports', 'bin'].map((key) => jsonAt(manifest, key)));
  for (const [, name = ''] of named.matchAll(/[:,[]"(?:\.\/)?(\w[^"/]*)[^"]*"(?!:)/g)) {
    const path = join(folder, name);
    const isBuilt = !folders.has(path) && statSync(join(workspace, path), { throwIfNoEntry: false })?.isDirectory();
    if (isBuilt && !existsSync(join(copy, path)))
      cpSync(join(workspace, path), join(copy, path), { recursive: true, preserveTimestamps: true });
  }
}
