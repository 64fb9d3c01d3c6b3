import * as z from 'zod/mini';
import { headline } from '../text/clip.ts';
import { defineTool } from './tool.ts';

export const askUser = defineTool({
  name: 'ask_user',
  description: 'Ask the user for something essential that you cannot find out yourself.',
  effect: 'none',
  schema: z.object({ question: z.string().check(z.minLength(1)), choices: z.optional(z.array(z.string())) }),
  title: ({ question }) => `Ask ${question}`,
  prepare: async ({ question, choices }, { ask }) => ({
    access: { effect: 'none' },
    async perform() {
      const text = await ask(question, choices);
      return { text, summary: headline(text) };
    },
  }),
});
