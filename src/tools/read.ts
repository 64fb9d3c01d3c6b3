import { readdirSync, statSync } from 'node:fs';
import * as z from 'zod/mini';
import { fileAt, shownPath } from '../repo/paths.ts';
import { ifPresent } from '../store/files.ts';
import { count } from '../text/amounts.ts';
import { clip } from '../text/clip.ts';
import { digest, digestBytes } from '../text/digest.ts';
import { readBytes } from './text-file.ts';
import { defineTool, maxResultLength, type ToolResult } from './tool.ts';

const lineNumber = z.optional(z.number().check(z.gte(0)));

export const read = defineTool({
  name: 'read',
  description: 'Read a text file, or list a folder. For a long file, give the first line and how many lines.',
  effect: 'read',
  schema: z.object({ path: z.string(), from: lineNumber, lines: lineNumber }),
  title: ({ path }) => `Read ${path}`,
  async prepare({ path, from, lines }, { workspace, env }) {
    const file = fileAt(path, workspace, env);
    return {
      access: { effect: 'read', path: file },
      async perform() {
        if (ifPresent(() => statSync(file))?.isDirectory()) return listing(file, path);
        const bytes = readBytes(file, path);
        const observed = {
          of: 'file',
          path: shownPath(workspace, file),
          fingerprint: bytes ? digestBytes(bytes) : null,
        } as const;
        if (!bytes) return { text: `${path} does not exist.`, failed: true, observed };
        return {
          ...excerpt(new TextDecoder().decode(bytes), Math.max(1, Math.floor(from ?? 1)), lines || Infinity),
          observed,
        };
      },
    };
  },
});

function listing(folder: string, path: string): ToolResult {
  const names = readdirSync(folder, { withFileTypes: true }).map(
    (entry) => entry.name + (entry.isDirectory() ? '/' : ''),
  );
  const text = clip(names.sort().join('\n'), maxResultLength) || '(an empty folder)';
  return {
    text,
    summary: count(names.length, 'item'),
    observed: { of: 'call', tool: 'read', args: { path }, digest: digest(text) },
  };
}

function excerpt(content: string, from: number, amount: number): ToolResult {
  const all = content === '' ? [] : content.replace(/\r?\n$/, '').split(/\r?\n/);
  const wanted = all.slice(from - 1, from - 1 + amount);
  const shown: string[] = [];
  let length = 0;
  for (const line of wanted) {
    length += line.length + 1;
    if (length > maxResultLength && shown.length > 0) break;
    shown.push(clip(line, maxResultLength));
  }
  const last = from + shown.length - 1;
  const part =
    shown.length === all.length
      ? ''
      : `\n[Lines ${from}-${last} of ${all.length}.${last < all.length ? ` For more, read from ${last + 1}.` : ''}]`;
  const text = shown.length > 0 ? shown.join('\n') + part : `(the file has ${count(all.length, 'line')})`;
  return { text, output: wanted.join('\n'), summary: count(shown.length, 'line') };
}
