import type { Draft } from './draft.ts';

/** `strays` are the header lines that set nothing: one that a message does not have, or a second of the same name. */
export type Edit = { fields: Partial<Draft>; strays: string[] };

const header = /^([a-z][\w-]*):(?!\/\/)[ \t]*(.*)$/is;
const settable = /^(channel|to|subject|body)$/;
/** Without one of these, opening lines such as "Tone: warmer" are only words. */
const ofMail = /^(channel|to|subject|body|b?cc|from|reply-to|attach(ments?)?):/i;

/** The fields that a text sets: each of its opening `Name:` lines, and the body if anything follows them. */
export function readEdit(text: string, isWhole = false): Edit | undefined {
  const lines = text.trimStart().split(/\r?\n/);
  const heading: string[] = [];
  let at = 0;
  for (const line of lines) {
    if (header.test(line)) heading.push(line);
    else if (/^[ \t]+\S/.test(line)) heading.push(`${heading.pop()} ${line.trim()}`);
    else break;
    at++;
    if (/^body:/i.test(line)) break;
  }
  if (!heading.some((line) => ofMail.test(line))) return isWhole ? { fields: { body: text }, strays: [] } : undefined;

  const fields: Partial<Draft> = {};
  const strays: string[] = [];
  for (const line of heading) {
    const [, name = '', value = ''] = header.exec(line) ?? [];
    const field = name.toLowerCase() as keyof Draft;
    if (settable.test(field) && !(field in fields)) fields[field] = value;
    else strays.push(line);
  }
  const body = [fields.body ?? [], lines.slice(at)].flat().join('\n');
  if (body.trim() || isWhole) fields.body = body;
  return { fields, strays };
}
