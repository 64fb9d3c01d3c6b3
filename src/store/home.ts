import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

export type Environment = Record<string, string | undefined>;

/** Where a user's settings and data are kept. */
export type Home = { config: string; data: string };

export function findHome(env: Environment): Home {
  if (env.WEFT_HOME) return { config: resolve(env.WEFT_HOME), data: resolve(env.WEFT_HOME) };
  const { config, data } = envPaths('weft', { suffix: '' });
  return { config, data };
}

export const dataPath = (home: Home, ...parts: string[]): string => join(home.data, ...parts);

export const isUtf8Locale = (env: Environment): boolean => /utf-?8/i.test(env.LC_ALL || env.LC_CTYPE || env.LANG || '');

export const userHomeOf = (env: Environment): string => env.HOME ?? homedir();

export const startsAtHome = (path: string): boolean => /^~(\/|$)/.test(path);

/** For a path that no shell has seen. */
export const expandHome = (path: string, userHome: string): string =>
  startsAtHome(path) ? userHome + path.slice(1) : path;
