import { join } from 'node:path';
import * as z from 'zod/mini';
import { digest } from '../text/digest.ts';
import { messageOf } from '../text/user-error.ts';
import { type Document, openDocument } from './document.ts';
import type { Home } from './home.ts';

const texts = z.optional(z.record(z.string(), z.string()));

/** Other programs read the same files, so their keys are kept and ignored. */
const serverSchema = z.looseObject({
  type: z.optional(z.string()),
  command: z.optional(z.string()),
  args: z.optional(z.array(z.string())),
  env: texts,
  url: z.optional(z.string()),
  headers: texts,
  timeoutSeconds: z.optional(z.number().check(z.gt(0), z.lte(86_400))),
});
export type ServerConfig = z.infer<typeof serverSchema>;

const mcpServers = z._default(z.record(z.string(), serverSchema), () => ({}));
const userSchema = z.looseObject({
  mcpServers,
  /** The tools that the user says only read, by the `owner` of their server. */
  readOnly: z._default(z.record(z.string(), z.array(z.string())), () => ({})),
});
export type UserServers = z.infer<typeof userSchema>;

export function openUserServers(home: Home): Document<UserServers> {
  return openDocument(join(home.config, 'mcp.json'), 1, userSchema);
}

/** `digest` is what trust is given to. It is empty where the folder names no server. */
export type FolderServers = { servers: Record<string, ServerConfig>; digest: string; problem?: string };

/** It does not throw, since a faulty file in a folder that nobody has trusted must not get in the way. */
export function readFolderServers(folder: string): FolderServers {
  try {
    const { mcpServers: servers } = openDocument(join(folder, '.mcp.json'), 1, z.object({ mcpServers })).read();
    return { servers, digest: Object.keys(servers).length > 0 ? digest(servers) : '' };
  } catch (error) {
    return { servers: {}, digest: digest(messageOf(error)), problem: messageOf(error) };
  }
}
