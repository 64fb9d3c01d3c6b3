import { isUtf8 } from 'node:buffer';
import * as z from 'zod/mini';
import { realPath } from '../repo/paths.ts';
import { UserError } from '../text/user-error.ts';
import { readBytes, replaceContent, withEndingsOf } from './text-file.ts';
import { defineTool } from './tool.ts';

export const write = defineTool({
  name: 'write',
  description: 'Create a file, or replace the whole of one.',
  effect: 'write',
  schema: z.object({ path: z.string(), content: z.string() }),
  title: ({ path }) => `Write ${path}`,
  async prepare({ path, content }, context) {
    const file = realPath(context.workspace, path);
    const before = readBytes(file, path);
    if (before && !isUtf8(before))
      throw new UserError(`${path} is not UTF-8, and rewriting it would lose characters. Use edit.`);
    const existing = before?.toString() ?? '';
    const mark = existing.startsWith('\uFEFF') && !content.startsWith('\uFEFF') ? '\uFEFF' : '';
    return replaceContent(file, before, Buffer.from(mark + withEndingsOf(existing, content)), context);
  },
});
