import { isUtf8 } from 'node:buffer';
import * as z from 'zod/mini';
import { UserError } from '../text/user-error.ts';
import { asBytes, changeFile, withEndingsOf } from './text-file.ts';
import { defineTool } from './tool.ts';

export const edit = defineTool({
  name: 'edit',
  description: 'Replace text in a file. `old` must match exactly and only once, unless `all` is set.',
  effect: 'write',
  schema: z.object({
    path: z.string(),
    old: z.string().check(z.minLength(1)),
    new: z.string(),
    all: z.optional(z.boolean()),
  }),
  title: ({ path }) => `Edit ${path}`,
  prepare: ({ path, old, new: replacement, all }, context) =>
    changeFile(path, context, (before) => {
      if (!before) throw new UserError(`${path} does not exist. Use write to create it.`);
      if (!isUtf8(before) && /[^\0-\x7f]/.test(old + replacement)) {
        throw new UserError(
          `${path} is not UTF-8, so only ASCII can be matched or added. Edit around the other characters.`,
        );
      }
      const content = before.toString('latin1');
      const spans = findAcrossEndings(content, asBytes(old));
      if (spans.length === 0) throw new UserError(`The old text is not in ${path}. Read the file and copy it exactly.`);
      if (spans.length > 1 && !all)
        throw new UserError(
          `The old text is in ${path} ${spans.length} times. Include more of its surroundings, or set all.`,
        );

      const added = asBytes(replacement);
      const inFileStyle = withEndingsOf(content, added);
      let after = '';
      let position = 0;
      for (const [start, end] of spans) {
        if (start < position) continue;
        const matched = content.slice(start, end);
        after +=
          content.slice(position, start) + (matched.includes('\n') ? withEndingsOf(matched, added) : inFileStyle);
        position = end;
      }
      after += content.slice(position);
      if (after === content) throw new UserError('The old and new text are the same.');
      return Buffer.from(after, 'latin1');
    }),
});

/** Where `needle` stands in `content`, overlaps included, taking CRLF and LF as the same. */
function findAcrossEndings(content: string, needle: string): [start: number, end: number][] {
  const plain = content.replaceAll('\r\n', '\n');
  const wanted = needle.replaceAll('\r\n', '\n');
  const cursor = () => {
    let [inPlain, inContent] = [0, 0];
    return (target: number) => {
      for (; inPlain < target; inPlain++) inContent += content.startsWith('\r\n', inContent) ? 2 : 1;
      return inContent;
    };
  };
  const [startOf, endOf] = [cursor(), cursor()];
  const spans: [number, number][] = [];
  for (let at = plain.indexOf(wanted); at !== -1; at = plain.indexOf(wanted, at + 1))
    spans.push([startOf(at), endOf(at + wanted.length)]);
  return spans;
}
