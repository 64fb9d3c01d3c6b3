import type { Document } from '../../store/document.ts';
import { openUserServers, readFolderServers, type ServerConfig, type UserServers } from '../../store/mcp-files.ts';
import type { Trust } from '../../store/trust.ts';
import { digest } from '../../text/digest.ts';
import { prefixFor } from './names.ts';
import { createServer, type Server, type ServerEntry, type ServerSetup } from './server.ts';

export type Servers = {
  file: Document<UserServers>;
  /** The servers that may be used in a folder now, by `mcp__SERVER`. Any that it had before and has no more are ended. */
  in(folder: string): ReadonlyMap<string, Server>;
  /** The names, of tools or of the whole server, that the user has said only read. */
  readers(server: Server): string[];
  close(): void;
};

/** What the user says of a folder's server holds only for that folder and that configuration. */
export const ownerOf = ({ origin, name, id }: ServerEntry): string => (origin === 'user' ? name : `${name} ${id}`);

export function openServers(setup: ServerSetup, trust: Trust): Servers {
  const file = openUserServers(setup.home);
  const byFolder = new Map<string, Map<string, Server>>();

  function entriesIn(folder: string): Map<string, ServerEntry> {
    const own = readFolderServers(folder);
    const from = (origin: ServerEntry['origin'], servers: Record<string, ServerConfig>) =>
      Object.entries(servers).map(([name, config]) => {
        const id = digest([origin === 'project' && folder, config]);
        return [prefixFor(name), { name, origin, config, id }] as const;
      });
    const trusted = own.digest && trust.holdsServers(folder, own.digest) ? own.servers : {};
    return new Map([...from('project', trusted), ...from('user', file.read().mcpServers)]);
  }

  return {
    file,
    in(folder) {
      const before = byFolder.get(folder);
      const now = new Map<string, Server>();
      for (const [prefix, entry] of entriesIn(folder)) {
        const known = before?.get(prefix);
        now.set(prefix, known?.id === entry.id ? known : createServer(entry, folder, setup));
      }
      for (const [prefix, server] of before ?? []) if (now.get(prefix) !== server) server.retire();
      byFolder.set(folder, now);
      return now;
    },
    readers: (server) => new Map(Object.entries(file.read().readOnly)).get(ownerOf(server)) ?? [],
    close() {
      for (const servers of byFolder.values()) for (const server of servers.values()) server.retire();
      byFolder.clear();
    },
  };
}
