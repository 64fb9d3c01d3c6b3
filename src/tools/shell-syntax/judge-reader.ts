import type { Reader } from './reading-commands.ts';
import type { Word } from './words.ts';

/** `paths` holds every argument that could name a file; those that name none are dropped later. */
export type Reading = { harmless: boolean; paths: string[]; recursive: boolean };

export const isFlag = (word: string): boolean => /^-./s.test(word);

/** Long flags may be shortened and short ones run together, so this errs towards yes. */
export function hasFlag(words: string[], flags = ''): boolean {
  const matches = (word: string, flag: string) =>
    flag.startsWith('--')
      ? /^--[^=]/.test(word) && flag.startsWith(word.split('=')[0] ?? '')
      : /^-[^-]/.test(word) && word.includes(flag.slice(1));
  return flags !== '' && words.some((word) => flags.split(' ').some((flag) => matches(word, flag)));
}

/** What a known reading command does with these arguments. */
export function judgeReader(reader: Reader, args: Word[]): Reading {
  const words = args.flatMap(({ value }) => value ?? []);
  const anyText = reader.operands === 'text' && !reader.unless;
  const known = args.every(({ value, printed }) => value !== undefined || (anyText && printed));
  const end = words.includes('--') ? words.indexOf('--') : words.length;
  const isOperand = (word: string, index: number) => index > end || !isFlag(word);
  const mayBeValue = (index: number) =>
    index <= end &&
    new RegExp(`^(--[^=]+|-[^-${reader.values ?? ''}]*[${reader.values ?? ''}])$`).test(words[index - 1] ?? '');
  const operands = words.filter(isOperand);
  const sureOperands = words.filter((word, index) => isOperand(word, index) && !mayBeValue(index));
  const flags = words.filter((word) => isFlag(word) && word !== '--');

  const harmless =
    known &&
    !hasFlag(flags, reader.never) &&
    flags.every((flag) => isListed(flag, reader)) &&
    !words.some((word) => reader.unless?.test(word)) &&
    operands.length <= (reader.operands === 'none' ? 0 : (reader.maxOperands ?? Infinity)) &&
    (reader.program?.test(operands[0] ?? '') ?? true);
  if (reader.operands === 'text') return { harmless, paths: [], recursive: false };

  const recursive = reader.recursive === true || hasFlag(flags, reader.recursive);
  const patterns = reader.operands === 'pattern' && !hasFlag(flags, '-e -f --regexp --file --files') ? 1 : 0;
  const here = recursive && sureOperands.length <= patterns && reader.operands === 'pattern' ? ['.'] : [];
  return { harmless, paths: [...operands.slice(patterns), ...flags.flatMap(attachedValues), ...here], recursive };
}

function isListed(flag: string, { only, values = '' }: Reader): boolean {
  const listed = only?.split(' ');
  if (!listed || flag.startsWith('--')) return listed?.includes(flag.split('=')[0] ?? '') ?? true;
  const letters = flag.slice(1).replace(new RegExp(`(?<=[${values}]).*`, 's'), '');
  return [...letters].every((letter) => listed.includes(`-${letter}`));
}

/** `--file=x` and `-nfx` both name x. */
function attachedValues(flag: string): string[] {
  if (flag.startsWith('--')) return flag.includes('=') ? [flag.slice(flag.indexOf('=') + 1)] : [];
  const letters = /^-[a-z\d]*/i.exec(flag)?.[0].length ?? 0;
  return Array.from({ length: Math.min(letters - 1, 30) }, (_, index) => flag.slice(index + 2)).filter((rest) =>
    /\w/.test(rest),
  );
}
