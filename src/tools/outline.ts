import * as z from 'zod/mini';
import { fileAt } from '../repo/paths.ts';
import type { Home } from '../store/home.ts';
import { digest } from '../text/digest.ts';
import { defineTool, type Tool } from './tool.ts';

export const outlineTool = (home: Home): Tool =>
  defineTool({
    name: 'outline',
    description: "A file's definitions with line ranges, or a folder's ranked map. focus: words to rank first.",
    effect: 'read',
    schema: z.object({ path: z.optional(z.string()), focus: z.optional(z.string()) }),
    title: ({ path }) => `Outline ${path ?? 'the project'}`,
    async prepare(args, context) {
      const target = fileAt(args.path ?? '.', context.workspace, context.env);
      return {
        access: { effect: 'read', path: target },
        async perform() {
          const { outlineOf } = await import('./outline-text.ts');
          const result = await outlineOf(target, args.focus ?? '', home, context);
          return { ...result, observed: { of: 'call', tool: 'outline', args, digest: digest(result.text) } };
        },
      };
    },
  });
