import { randomBytes } from 'node:crypto';
import { UserError } from '../text/user-error.ts';

/** Short enough to type, and in order of creation when sorted. */
export function newId(): string {
  return `${Date.now().toString(36).padStart(9, '0')}${randomBytes(3).toString('hex').slice(0, 5)}`.replace(/^0/, '');
}

/** The one id that `typed` is the start or the end of. */
export function findId(typed: string, ids: string[], noun: string): string {
  if (ids.includes(typed)) return typed;
  const matches = typed.length < 4 ? [] : ids.filter((id) => id.startsWith(typed) || id.endsWith(typed));
  const [match] = matches;
  if (match === undefined) throw new UserError(`There is no ${noun} "${typed}". \`weft ${noun}s\` lists them.`);
  if (matches.length > 1) throw new UserError(`"${typed}" matches ${matches.length} ${noun}s. Give more of the id.`);
  return match;
}

/** When an id was made, if it is one of ours. */
export function createdAt(id: string): number | undefined {
  return /^[0-9a-z]{13}$/.test(id) ? Number.parseInt(id.slice(0, 8), 36) : undefined;
}
