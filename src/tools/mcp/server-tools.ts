import * as z from 'zod/mini';
import { count } from '../../text/amounts.ts';
import { clip } from '../../text/clip.ts';
import { printable } from '../../text/printable.ts';
import { messageOf } from '../../text/user-error.ts';
import { maxResultLength, type Tool } from '../tool.ts';
import { fitArguments, withAliases } from './clean-schema.ts';
import { covers, nameFor, prefixFor } from './names.ts';
import type { Server } from './server.ts';
import type { Listed } from './tool-lists.ts';

/** For a `tool` step, whose result later steps may parse. */
const maxOutputLength = 2 ** 20;

/** A server's tools as ordinary ones. A server's own hint that a tool only reads counts for nothing. */
export function toolsOf(server: Server, listed: Listed[], readers: string[]): Tool[] {
  const siblings = listed.map(({ name }) => name);
  return listed.map(({ name: own, description, parameters }): Tool => {
    const name = nameFor(prefixFor(server.name), own, siblings);
    const readOnly = readers.some((reader) => covers(reader, name));
    const title = `Use ${own} of ${server.name}`;
    return {
      name,
      description,
      effect: readOnly ? 'read' : 'external',
      parameters: () => withAliases(parameters),
      schema: z.looseObject({}),
      title: () => title,
      async prepare(given, { signal }) {
        const args = fitArguments(given, parameters);
        return {
          access: { effect: 'external', tool: name, readOnly },
          title,
          preview: { text: JSON.stringify(args, null, 2) },
          repeatable: readOnly,
          async perform() {
            const reply = await server.call(own, args, signal).catch((error) => {
              signal.throwIfAborted();
              return { text: messageOf(error), failed: true };
            });
            const output = printable(reply.text);
            return {
              text: clip(output, maxResultLength) || '(no output)',
              output: clip(output, maxOutputLength),
              failed: reply.failed,
              summary: reply.failed ? undefined : count(output ? output.split('\n').length : 0, 'line'),
              observed: { of: 'outside' },
            };
          },
        };
      },
    };
  });
}
