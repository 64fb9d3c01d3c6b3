import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Environment } from '../../store/home.ts';
import { userHomeOf } from './layout.ts';

/** `variable` moves the folder. Where `parts` are named, the rest of it holds programs or configuration. */
type Cache = { variable: string; folder: string; parts?: string[] };

function cachesOf(env: Environment): Cache[] {
  const home = userHomeOf(env);
  const caches =
    process.platform === 'darwin' ? join(home, 'Library/Caches') : env.XDG_CACHE_HOME || join(home, '.cache');
  const goPath = env.GOPATH?.split(delimiter)[0] || join(home, 'go');
  return [
    { variable: 'npm_config_cache', folder: join(home, '.npm'), parts: ['_cacache', '_logs'] },
    { variable: 'npm_config_store_dir', folder: join(home, '.local/share/pnpm/store') },
    { variable: 'YARN_CACHE_FOLDER', folder: join(caches, 'yarn') },
    { variable: 'PIP_CACHE_DIR', folder: join(caches, 'pip') },
    { variable: 'UV_CACHE_DIR', folder: join(caches, 'uv') },
    { variable: 'CARGO_HOME', folder: join(home, '.cargo'), parts: ['registry', 'git'] },
    { variable: 'GOCACHE', folder: join(caches, 'go-build') },
    { variable: 'GOMODCACHE', folder: join(goPath, 'pkg/mod') },
  ];
}

/** Setting these would make the tool ignore what the project has installed already. */
const neverMoved = ['npm_config_store_dir', 'YARN_CACHE_FOLDER'];

/** The toolchain caches that may be written. One that the user does not have yet is pointed into `temp` instead. */
export function openCaches(env: Environment, temp: string): { folders: string[]; variables: Environment } {
  const folders: string[] = [];
  const variables: Environment = {};
  for (const { variable, folder: usual, parts = [''] } of cachesOf(env)) {
    const folder = env[variable] || usual;
    if (!existsSync(folder)) {
      if (!neverMoved.includes(variable)) variables[variable] = join(temp, '.cache', variable.toLowerCase());
      continue;
    }
    for (const path of parts.map((part) => join(folder, part))) {
      try {
        mkdirSync(path, { recursive: true });
        folders.push(realpathSync.native(path));
      } catch {
        // A toolchain that is shared between users cannot be written outside the sandbox either.
      }
    }
  }
  return { folders, variables };
}
