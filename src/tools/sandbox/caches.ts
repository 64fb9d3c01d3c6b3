import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Environment, userHomeOf } from '../../store/home.ts';

/**
 * `variable` moves the folder. Where `parts` are named, the rest of it holds programs or configuration. One that is
 * `remade` can be filled again with no network.
 */
type Cache = { variable?: string; folder: string; parts?: string[]; remade?: boolean };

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
    { variable: 'UV_CACHE_DIR', folder: join(caches, 'uv'), remade: true },
    { variable: 'POETRY_CACHE_DIR', folder: join(caches, 'pypoetry') },
    { variable: 'BUN_INSTALL_CACHE_DIR', folder: join(home, '.bun/install/cache') },
    { variable: 'DENO_DIR', folder: join(caches, 'deno') },
    { folder: join(caches, 'standard') },
    { variable: 'GOLANGCI_LINT_CACHE', folder: join(caches, 'golangci-lint'), remade: true },
    { variable: 'STATICCHECK_CACHE', folder: join(caches, 'staticcheck'), remade: true },
    { variable: 'CARGO_HOME', folder: join(home, '.cargo'), parts: ['registry', 'git'] },
    { variable: 'GOCACHE', folder: join(caches, 'go-build'), remade: true },
    { variable: 'GOMODCACHE', folder: join(goPath, 'pkg/mod') },
    { variable: 'CCACHE_DIR', folder: join(caches, 'ccache'), remade: true },
    { variable: 'MAVEN_USER_HOME', folder: join(home, '.m2'), parts: ['repository', 'wrapper'] },
    {
      variable: 'GRADLE_USER_HOME',
      folder: join(home, '.gradle'),
      parts: ['caches', 'wrapper', 'daemon', 'native', 'notifications', 'workers', 'jdks', '.tmp'],
    },
    { variable: 'DOTNET_CLI_HOME', folder: join(home, '.dotnet'), parts: [] },
    { variable: 'NUGET_PACKAGES', folder: join(home, '.nuget/packages') },
    { variable: 'NUGET_HTTP_CACHE_PATH', folder: join(home, '.local/share/NuGet/http-cache') },
  ];
}

/** Setting these would make the tool ignore what the project has installed already. */
const neverMoved = ['npm_config_store_dir', 'YARN_CACHE_FOLDER'];

/** The toolchain caches that may be written. One that the user does not have yet is pointed into `temp` instead. */
export function openCaches(
  env: Environment,
  temp: string,
  readOnly = false,
): { folders: string[]; variables: Environment } {
  const folders: string[] = [];
  const variables: Environment = {};
  for (const { variable, folder: usual, parts = [''], remade } of cachesOf(env)) {
    const folder = (variable && env[variable]) || usual;
    if (!existsSync(folder) || (readOnly && remade)) {
      if (variable && !neverMoved.includes(variable))
        variables[variable] = join(temp, '.cache', variable.toLowerCase());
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
  // Maven itself takes its repository from a property, and only its wrapper from the variable.
  if (variables.MAVEN_USER_HOME)
    variables.MAVEN_OPTS = `-Dmaven.repo.local=${variables.MAVEN_USER_HOME}/repository ${env.MAVEN_OPTS ?? ''}`;
  if (readOnly)
    Object.assign(variables, { CARGO_TARGET_DIR: join(temp, 'target'), RUFF_CACHE_DIR: join(temp, 'ruff') });
  return { folders, variables };
}
