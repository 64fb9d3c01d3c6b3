import { constants, existsSync, symlinkSync, writeFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { basename, delimiter, dirname, join } from 'node:path';
import type { Environment } from '../../store/home.ts';
import { foldersOf, mirrorPackages } from '../mirror-packages.ts';

/** Installed beside a manifest, and only read once they are. */
const lentWhole = ['.venv', 'venv', 'vendor', 'lua_modules', '.luarocks', '.bundle'];
const manifests = /^(package\.json|pyproject\.toml|setup\.py|requirements\.txt|go\.mod|Gemfile|.*\.rockspec)$/;

/**
 * Links the installed dependencies of a whole repository into a worktree, at the cost of one link for each package.
 * A project in a subfolder may have its own installed further up.
 */
export function lendDependencies(project: string, folder: string, tracked: string[], prefix: string): void {
  const places = tracked.filter((file) => manifests.test(basename(file))).map(dirname);
  const folders = foldersOf(tracked);
  for (const place of new Set(['.', prefix, ...places].filter((each) => existsSync(join(folder, each))))) {
    const lacks = (name: string) => existsSync(join(project, place, name)) && !existsSync(join(folder, place, name));
    if (lacks('node_modules')) {
      mirrorPackages(join(place, 'node_modules'), { workspace: project, copy: folder, folders });
      ignoreAll(join(folder, place, 'node_modules'));
    }
    for (const name of lentWhole.filter(lacks)) symlinkSync(join(project, place, name), join(folder, place, name));
  }
}

export function ignoreAll(folder: string): void {
  writeFileSync(join(folder, '.gitignore'), '*\n');
}

/** Cargo compiles every dependency afresh in each checkout, unless it finds them in `target`. */
export async function seedBuildCache(from: string, folder: string): Promise<void> {
  if (!existsSync(join(from, 'Cargo.toml')) || !existsSync(join(from, 'target', 'CACHEDIR.TAG'))) return;
  await cp(join(from, 'target'), join(folder, 'target'), {
    recursive: true,
    preserveTimestamps: true,
    mode: constants.COPYFILE_FICLONE,
    filter: (path) => basename(path) !== 'incremental',
  });
}

/** An editable install of the project points at the user's checkout, which would then be what the tests import. */
export function environmentIn(folder: string, env: Environment): Environment {
  if (!['pyproject.toml', 'setup.py', 'setup.cfg'].some((name) => existsSync(join(folder, name)))) return env;
  return { ...env, PYTHONPATH: [join(folder, 'src'), folder, env.PYTHONPATH ?? []].flat().join(delimiter) };
}

const caches =
  /(^|\/)(node_modules|__pycache__|\.(pytest|mypy|ruff)_cache|\.tox|\.gradle|\.venv|[^/]+\.egg-info)(\/|$)|\.tsbuildinfo$/;

/** Whether a new file is one that tools make, in a project whose ignore rules do not say so yet. */
export function isByProduct(root: string, path: string): boolean {
  if (caches.test(path) || lentWhole.includes(basename(path))) return true;
  const [, above] = /^((?:.*?\/)?)target\//.exec(path) ?? [];
  return above !== undefined && ['Cargo.toml', 'pom.xml'].some((name) => existsSync(join(root, above, name)));
}
