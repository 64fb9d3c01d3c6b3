import { isUtf8 } from 'node:buffer';
import { accessSync, constants, mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileAt, shownPath } from '../repo/paths.ts';
import { replacingFiles } from '../repo/replacing-files.ts';
import { ifPresent } from '../store/files.ts';
import { digestBytes } from '../text/digest.ts';
import { secretMarks } from '../text/redact.ts';
import { UserError } from '../text/user-error.ts';
import type { Action, ToolContext } from './tool.ts';

const maxBytes = 8 * 2 ** 20;

/** A text file's bytes, or nothing where it does not exist. */
export function readBytes(file: string, name: string): Buffer | undefined {
  const stats = ifPresent(() => statSync(file));
  if (!stats) return undefined;
  if (!stats.isFile()) throw new UserError(`${name} is not a file.`);
  if (stats.size > maxBytes)
    throw new UserError(`${name} is ${stats.size} bytes, over the limit of 8 MiB. Use search on it.`);
  const bytes = readFileSync(file);
  if (bytes.includes(0)) throw new UserError(`${name} is binary or UTF-16, not UTF-8 text.`);
  return bytes;
}

/** One character for each byte, so that string operations leave every other byte as it is. */
export const asBytes = (text: string): string => Buffer.from(text).toString('latin1');

/** `text` with the line ending that most of `sample` uses. */
export function withEndingsOf(sample: string, text: string): string {
  const lines = sample.split('\n').length - 1;
  if (lines === 0) return text;
  return text.replace(/\r?\n/g, (sample.split('\r\n').length - 1) * 2 > lines ? '\r\n' : '\n');
}

/** The action that gives a file the content that `change` makes of its present one. */
export async function changeFile(
  path: string,
  context: ToolContext,
  change: (before: Buffer | undefined) => Buffer,
): Promise<Omit<Action, 'title'>> {
  const file = fileAt(path, context.workspace, context.env);
  try {
    const before = readBytes(file, path);
    const after = change(before);
    const mark = before && Object.values(secretMarks).find((each) => after.includes(each) && !before.includes(each));
    if (mark)
      throw new UserError(
        `${mark} stands for a key that you are not shown, and writing it would lose that key. Edit around it.`,
      );
    return await replaceContent(file, before, after, context);
  } catch (error) {
    // Why a change cannot be made tells something of the file, so hearing it takes leave to read the file.
    return { access: { effect: 'read', path: file }, perform: () => Promise.reject(error) };
  }
}

/** It refuses if the file is no longer the one that was shown. */
async function replaceContent(
  file: string,
  before: Buffer | undefined,
  after: Buffer,
  context: ToolContext,
): Promise<Omit<Action, 'title'>> {
  const name = shownPath(context.workspace, file);
  const { diff, summary } = await describeChange(before, after);
  const changes = { [name]: { before: before ? digestBytes(before) : null, after: digestBytes(after) } };
  return {
    access: { effect: 'write', path: file },
    preview: { diff },
    changes,
    async perform() {
      const now = readBytes(file, name);
      if (now && before ? !now.equals(before) : now !== before)
        throw new UserError(`${name} changed in the meantime, so it was left alone. Read it again.`);
      // Replacing by rename would otherwise get round a file's read-only bit.
      if (before) accessSync(file, constants.W_OK);
      if (before) context.snapshots.copies.keep(digestBytes(before), { bytes: before, mode: statSync(file).mode });
      mkdirSync(dirname(file), { recursive: true });
      replacingFiles((replace) => replace(file, after));
      return { text: `${before ? 'Edited' : 'Created'} ${name} (${summary}).`, summary, diff, changes };
    },
  };
}

async function describeChange(before: Buffer | undefined, after: Buffer): Promise<{ diff: string; summary: string }> {
  const { structuredPatch } = await import('diff');
  const [from = '', to = ''] = [before, after].map((bytes) =>
    bytes?.toString(isUtf8(bytes) ? 'utf8' : 'latin1').replaceAll('\r\n', '\n'),
  );
  const marked = (text: string, mark: string) =>
    text
      ? text
          .replace(/\n$/, '')
          .split('\n')
          .map((line) => mark + line)
      : [];
  // The search for the shortest diff is quadratic in the number of changed lines.
  const hunks = structuredPatch('', '', from, to, '', '', { context: 3, maxEditLength: 1000 })?.hunks ?? [
    { oldStart: 1, newStart: 1, lines: [...marked(from, '-'), ...marked(to, '+')] },
  ];
  const lines = hunks.flatMap((hunk) => [`@@ -${hunk.oldStart} +${hunk.newStart} @@`, ...hunk.lines]);
  const diff = lines.join('\n');
  return { diff, summary: summaryOfDiff(diff) };
}

/** Such as "+3 -1". */
export function summaryOfDiff(diff: string): string {
  const lines = diff.split('\n');
  return ['+', '-'].map((mark) => mark + lines.filter((line) => line.startsWith(mark)).length).join(' ');
}
