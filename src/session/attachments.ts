import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { extname, resolve } from 'node:path';
import type { Entry } from '../agent/history.ts';
import type { Image } from '../gateway/protocol.ts';
import { ifPresent, listFolder } from '../store/files.ts';
import { expandHome } from '../store/home.ts';
import { attached } from '../text/attached.ts';
import { clip } from '../text/clip.ts';
import { UserError } from '../text/user-error.ts';
import { readBytes } from '../tools/text-file.ts';

const imageTypes: Record<string, Image['mediaType']> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.gif': 'image/gif',
  '.webp': 'image/webp',
};
/** Providers take 5 MB once encoded. */
const maxImageBytes = 3.75 * 2 ** 20;
const maxFileLength = 100_000;

export type Attachments = { text: string; images: Image[] };

/** For each `@path` or `@"a path"` in what the user typed, the names that it may mean. */
export const mentionsIn = (typed: string): string[][] =>
  [...typed.matchAll(/(?<!\S)@(?:"([^"\n]{1,250})"|(\S{1,250}))/g)].map(([, quoted, bare = '']) =>
    quoted ? [quoted] : [bare, bare.replace(/[.,;:!?)]+$/, '')],
  );

/** The first of the names that exists. */
export function findMention(names: string[], workspace: string) {
  for (const name of names) {
    const file = resolve(workspace, expandHome(name, homedir()));
    const stats = name ? ifPresent(() => statSync(file)) : undefined;
    if (stats) return { name, file, stats };
  }
  return undefined;
}

const imageTypeOf = (file: string) => imageTypes[extname(file).toLowerCase()];
export const isPicture = (file: string): boolean => imageTypeOf(file) !== undefined;

/** The files that are mentioned in what the user typed. One that does not exist is just a word. */
export function attachmentsIn(typed: string, workspace: string): Attachments {
  const texts = new Map<string, string>();
  const images = new Map<string, Image>();
  for (const { name, file, stats } of mentionsIn(typed).flatMap((names) => findMention(names, workspace) ?? [])) {
    const mediaType = imageTypeOf(file);
    if (stats.isDirectory())
      texts.set(file, attached('folder', name, clip(listFolder(file).join('\n'), maxFileLength)));
    else if (!mediaType)
      texts.set(file, attached('file', name, clip(new TextDecoder().decode(readBytes(file, name)), maxFileLength)));
    else if (stats.size > maxImageBytes)
      throw new UserError(`${name} is too large to send: the limit for a picture is 3.75 MiB.`);
    else images.set(file, { mediaType, base64: readFileSync(file).toString('base64') });
  }
  return { text: [...texts.values()].join('\n\n'), images: [...images.values()] };
}

/** What the user said. `typed` is the part that they wrote themselves, with pastes folded; only it can attach files. */
export type Said = { text: string; typed: string };

export function requestOf({ text, typed }: Said, workspace: string): Entry {
  const { text: files, images } = attachmentsIn(typed, workspace);
  const whole = files ? `${text}\n\n${files}` : text;
  return { role: 'user', text: whole, ...(images.length > 0 && { images }), ...(whole !== typed && { shown: typed }) };
}
