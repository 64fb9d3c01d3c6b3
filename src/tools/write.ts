import { isUtf8 } from 'node:buffer';
import * as z from 'zod/mini';
import { UserError } from '../text/user-error.ts';
import { changeFile, withEndingsOf } from './text-file.ts';
import { defineTool } from './tool.ts';

export const write = defineTool({
  name: 'write',
  description: 'Create a file, or replace the whole of one.',
  effect: 'write',
  schema: z.object({ path: z.string(), content: z.string() }),
  title: ({ path }) => `Write ${path}`,
  prepare: ({ path, content }, context) =>
    changeFile(path, context, (before) => {
      if (before && !isUtf8(before))
        throw new UserError(`${path} is not UTF-8, and rewriting it would lose characters. Use edit.`);
      const existing = before?.toString() ?? '';
      const mark = existing.startsWith('\uFEFF') && !content.startsWith('\uFEFF') ? '\uFEFF' : '';
      return Buffer.from(mark + withEndingsOf(existing, content));
    }),
});
