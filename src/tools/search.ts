import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { text as readAll } from 'node:stream/consumers';
import * as z from 'zod/mini';
import { fileAt, shownPath } from '../repo/paths.ts';
import { ripgrep } from '../repo/ripgrep.ts';
import { count } from '../text/amounts.ts';
import { clip } from '../text/clip.ts';
import { digest } from '../text/digest.ts';
import { UserError } from '../text/user-error.ts';
import { defineTool, maxResultLength } from './tool.ts';

const maxShown = 200;
/** Enough to be sorted into the same result every time, without reading a whole disk for a pattern such as ".". */
const maxCollected = 20_000;

export const search = defineTool({
  name: 'search',
  description:
    'Search file contents with a regular expression. An empty pattern lists file names. Narrow it by path or glob. Skips ignored and secret files.',
  effect: 'read',
  schema: z.object({ pattern: z.string(), path: z.optional(z.string()), glob: z.optional(z.string()) }),
  title: ({ pattern, path, glob }) =>
    `${pattern ? `Search ${pattern}` : 'List files'}${(path ?? glob) ? ` in ${path ?? glob}` : ''}`,
  async prepare(args, { workspace, env, signal, mayRead }) {
    const { pattern, path = '.', glob } = args;
    const root = fileAt(path, workspace, env);
    return {
      access: { effect: 'read', path: root },
      async perform() {
        if (!existsSync(root)) throw new UserError(`${path} does not exist.`);
        const mode = pattern
          ? [
              '--null',
              '--line-number',
              '--with-filename',
              '--smart-case',
              '--crlf',
              '--max-columns=300',
              '--max-columns-preview',
              `--regexp=${pattern}`,
            ]
          : ['--files'];
        const child = await ripgrep(
          workspace,
          [...mode, ...(glob ? [`--glob=${glob}`] : []), '--', shownPath(workspace, root)],
          signal,
        );
        const ended = Promise.all([once(child, 'close'), readAll(child.stderr)]);
        ended.catch(() => {});
        const hits: { file: string; rest: string }[] = [];
        for await (const line of createInterface({ input: child.stdout, crlfDelay: Infinity })) {
          const [file = '', rest] = line.replace(/^\.\//, '').split('\0');
          // A line with no file name is the tail of one that held a bare carriage return.
          if (pattern && rest === undefined) continue;
          const absolute = resolve(workspace, file);
          // Even saying that a match was left out would let a secret be guessed letter by letter.
          if (!pattern || mayRead(absolute, root)) hits.push({ file, rest: rest ?? '' });
          if (hits.length >= maxCollected) break;
        }
        if (hits.length >= maxCollected) child.kill();
        child.stdout.resume();
        const [[code], complaint] = await ended;
        if (code === 2 && hits.length === 0 && /regex|glob|not allowed/.test(complaint))
          throw new UserError(clip(complaint.trim(), 1000));

        hits.sort((one, other) => (one.file < other.file ? -1 : Number(one.file > other.file)));
        const lines = hits.slice(0, maxShown).map(({ file, rest }) => (rest ? `${file}:${rest}` : file));
        if (hits.length > maxShown) lines.push(`[${hits.length - maxShown} or more not shown. Narrow the search.]`);
        const text = clip(lines.join('\n'), maxResultLength) || 'No matches.';
        return {
          text,
          summary: count(hits.length, pattern ? 'line' : 'file'),
          observed: { of: 'call', tool: 'search', args, digest: digest(text) },
        };
      },
    };
  },
});
