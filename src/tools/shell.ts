import * as z from 'zod/mini';
import { widerReaches } from '../store/rules.ts';
import { count } from '../text/amounts.ts';
import { printable } from '../text/printable.ts';
import { describeEnding } from './command.ts';
import { planCommand } from './plan-command.ts';
import { sandboxAdvice } from './sandbox/signs.ts';
import { defineTool, maxResultLength } from './tool.ts';

const defaultTimeoutSeconds = 120;

export const shell = defineTool({
  name: 'shell',
  description: `Run a bash command in the project folder. It has no input, and ends after \`timeout\` seconds (${defaultTimeoutSeconds}). Set \`access\` only where it needs the network or to leave its sandbox.`,
  effect: 'execute',
  schema: z.object({
    command: z.string().check(z.minLength(1)),
    timeout: z.optional(z.number().check(z.gt(0), z.lte(3600))),
    access: z.optional(z.enum(widerReaches)),
  }),
  title: ({ command }) => `Run ${command}`,
  async prepare({ command, timeout = defaultTimeoutSeconds, access: reach }, context) {
    const { access, repeatable, run } = await planCommand({ script: command, reach }, context);
    return {
      access,
      repeatable,
      preview: { command },
      async perform() {
        const result = await run({ script: command, timeoutMs: timeout * 1000, maxLength: maxResultLength });
        const output = printable(result.all).trimEnd();
        const failed = result.exitCode !== 0;
        const ending = describeEnding(result);
        const advice = sandboxAdvice(output, result.layout);
        return {
          text: failed ? `${output}\n[${ending}]${advice ? `\n${advice}` : ''}`.trimStart() : output || '(no output)',
          output: result.stdout.replace(/\n+$/, ''),
          failed,
          ...(failed && { exitCode: result.exitCode }),
          summary: failed ? ending : count(output ? output.split('\n').length : 0, 'line'),
          observed: { of: 'workspace' },
        };
      },
    };
  },
});
