import * as z from 'zod/mini';
import { count } from '../text/amounts.ts';
import { printable } from '../text/printable.ts';
import { describeEnding, runCommand } from './command.ts';
import { defineTool, maxResultLength } from './tool.ts';

const defaultTimeoutSeconds = 120;

export const shell = defineTool({
  name: 'shell',
  description: `Run a bash command in the project folder. It has no input, and ends after \`timeout\` seconds (${defaultTimeoutSeconds}).`,
  effect: 'execute',
  schema: z.object({
    command: z.string().check(z.minLength(1)),
    timeout: z.optional(z.number().check(z.gt(0), z.lte(3600))),
  }),
  title: ({ command }) => `Run ${command}`,
  prepare: async ({ command, timeout = defaultTimeoutSeconds }, context) => ({
    access: { effect: 'execute', command },
    preview: { command },
    async perform() {
      const result = await runCommand(
        { script: command, timeoutMs: timeout * 1000, maxLength: maxResultLength },
        context,
      );
      const output = printable(result.all).trimEnd();
      const failed = result.exitCode !== 0;
      const ending = describeEnding(result);
      return {
        text: failed ? `${output}\n[${ending}]`.trimStart() : output || '(no output)',
        output: result.stdout.replace(/\n+$/, ''),
        failed,
        summary: failed ? ending : count(output ? output.split('\n').length : 0, 'line'),
        observed: { of: 'workspace' },
      };
    },
  }),
});
