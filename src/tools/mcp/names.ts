import { digest } from '../../text/digest.ts';

/** Providers take names of up to 64 letters, digits, `_` and `-`. */
const maxNameLength = 64;
const maxServerLength = 30;

const marked = (clean: string, original: string, limit: number) =>
  `${clean.slice(0, limit - 7)}-${digest(original).slice(0, 6)}`;

export const isMcpName = (name: string): boolean => name.startsWith('mcp__');

/** `mcp__SERVER`, which stands for all of a server's tools. The server's part never holds `__` or ends in `_`. */
export function prefixFor(server: string): string {
  const clean = server.replace(/[^A-Za-z0-9-]+/g, '_').replace(/^_|_$/g, '');
  return `mcp__${clean && clean.length <= maxServerLength ? clean : marked(clean, server, maxServerLength)}`;
}

export const prefixOf = (name: string): string => name.split('__', 2).join('__');

/** Whether a name in a list of tools stands for this tool. */
export const covers = (listed: string, tool: string): boolean =>
  listed === tool || (isMcpName(tool) && listed === prefixOf(tool));

/** The name by which a model knows one of a server's tools. No two of `siblings` get the same. */
export function nameFor(prefix: string, tool: string, siblings: string[]): string {
  const clean = (text: string) => text.replace(/[^\w-]/g, '_');
  const name = `${prefix}__${clean(tool)}`;
  const clashes = clean(tool) !== tool && siblings.some((other) => other !== tool && clean(other) === clean(tool));
  return clashes || name.length > maxNameLength ? marked(name, tool, maxNameLength) : name;
}
