import { stem } from '../../text/stem.ts';
import type { Focus } from './rank.ts';

/** Words that any request may hold, and that would pull in half of any project. */
const filler = new Set(
  `the and for with that this these from into how what where when why which does are can you please add make new use
  all any our not its code codebase repo repository project file files module function functions test tests write
  build study explain understand work works find remove dead unused then about through help give tour walk
  map out get speed architecture structure structured entry points data flow flows app overview trace learn show tell`.split(
    /\s+/,
  ),
);

export const isFiller = (word: string): boolean => filler.has(word.toLowerCase());

/** The files and folders that a request names, and its other telling words. */
export function focusOn(request: string, paths: string[]): Required<Focus> {
  const files = new Set<string>();
  const words = new Set<string>();
  for (const token of new Set(request.match(/[\p{L}\p{N}_./-]+/gu)?.slice(0, 200))) {
    const word = token.replace(/^\.\/|[./]+$/g, '');
    const isPathLike = /[./]/.test(token.replace(/\.$/, ''));
    if (!isPathLike && isFiller(word)) continue;
    const isFolder = paths.some((path) => path.startsWith(`${word}/`));
    const named = isFolder ? [word] : isPathLike ? paths.filter((path) => `/${path}`.endsWith(`/${word}`)) : [];
    for (const path of named) files.add(path);
    if (named.length === 0 && word.length > 2) words.add(startOf(word));
  }
  return { files: [...files], words: [...words].slice(0, 30) };
}

/** What every form of the word starts with. It is looked for inside names, where under four letters would match too much. */
function startOf(word: string): string {
  const { length } = stem(word.toLowerCase()).replace(/y$/, '');
  return length < 4 ? word : word.slice(0, length);
}

export const liesIn = (places: string[], path: string): boolean =>
  places.some((place) => `${path}/`.startsWith(place.replace(/\/?$/, '/')));
