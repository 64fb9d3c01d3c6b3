import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Document } from './document.ts';
import { ifPresent } from './files.ts';
import type { Home } from './home.ts';
import type { Settings } from './settings.ts';

export type Trust = ReturnType<typeof openTrust>;

/** Which folders' own things may be used. `servers` is always the digest of a folder's `.mcp.json`. */
export function openTrust(home: Home, settings: Document<Settings>) {
  const real = (path: string) => ifPresent(() => realpathSync.native(path));
  const holds = (folder: string) => settings.read().trusted.includes(folder);

  /** A folder's `.weft`, unless it has none or that is where the user keeps their own things. */
  function ownFolder(folder: string): string | undefined {
    const own = join(folder, '.weft');
    return real(own) && real(own) !== real(home.config) ? own : undefined;
  }

  return {
    holds,
    ownFolder,

    /** The path of something in a folder's `.weft`, only where it may be loaded. */
    usable(folder: string, name: string): string | undefined {
      const own = holds(folder) ? ownFolder(folder) : undefined;
      return own && join(own, name);
    },

    /** A change to the servers suspends only them: to drop the folder's settings too would loosen it. */
    holdsServers(folder: string, servers: string): boolean {
      const { trusted, trustedServers } = settings.read();
      return trusted.includes(folder) && trustedServers[folder] === servers;
    },

    declined: (folder: string, servers: string): boolean => settings.read().declined[folder] === servers,

    grant: (folder: string, servers: string) =>
      settings.update((data) => {
        if (!data.trusted.includes(folder)) data.trusted.push(folder);
        if (servers) data.trustedServers[folder] = servers;
        delete data.declined[folder];
      }),

    /** Leaves trust as it is, and keeps the offer from being made again. */
    decline: (folder: string, servers: string) =>
      settings.update((data) => {
        data.declined[folder] = servers;
      }),

    revoke: (folder: string, servers: string) =>
      settings.update((data) => {
        data.trusted = data.trusted.filter((other) => other !== folder);
        delete data.trustedServers[folder];
        data.declined[folder] = servers;
      }),
  };
}
