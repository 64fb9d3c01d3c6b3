import { existsSync } from 'node:fs';
import { basename, join } from 'node:path/posix';
import { syntaxOf } from '../../repo/index/facts.ts';
import { isFiller } from '../../repo/index/focus.ts';
import { foldersOf } from '../../repo/mirror-packages.ts';
import { fileAt, shownPath } from '../../repo/paths.ts';
import { nearest, suggest } from '../../text/nearest.ts';
import { UserError } from '../../text/user-error.ts';
import type { Actor } from '../../tools/act.ts';
import { globExpression } from '../../tools/rules.ts';

/** Files and folders. With none `within`, it is the whole project. */
export type Places = { within: string[]; except: string[] };

type Folder = Pick<Actor, 'workspace' | 'env'>;

const maxWordsInPath = 8;
const kindOfPlace = /^ (folder|director(y|ies)|dir|subfolder)s?\b/i;
const describing = /^(a|in|my|here|current|whole|entire|same|every|each|root|top|source|other|these|those)$/i;
const leadsToPlace = /(^|\b(in|under|within|inside|from|only|to|folder|directory))( the)? *$/i;
const endsPlace = /^( *$|[,;.]| (and|or|but|only|please|except|alone)\b)/i;
/** What follows is left out, however it is described. */
const excepting =
  /\b(except|exclud\w+|skip\w*|ignor\w+|leav(e|ing)|outside|besides|other than|apart from|aside from|(?<=\b(everything|everywhere|anything|all|nothing) )but)\b/gi;
/** These leave out only a place that follows at once: "not in lib", but not "not used in lib". */
const negating = /\b(not|never|nothing|\w+n['’]t|dont|without|keep(?! to\b)|spare|avoid)\b/gi;
const linking =
  /\b(for|in|under|within|inside|from|of|out|at|the|my|any|anything|and|or|nor|but|files?|code|folders?|director(y|ies)|(touch|remov|delet|chang|edit|look)\w*)\b|\W/gi;

/** Where a job says to work, and where not. It refuses a path that matches nothing, since the work would spread. */
export function namedPlaces(job: string, paths: string[], folder: Folder): Places {
  const all = [...foldersOf(paths), ...paths];
  const names = [...foldersOf(paths)].map((path) => basename(path));
  const places: Places = { within: [], except: [] };
  const words = [...job.slice(0, 4000).matchAll(/[^\s,;"`“”()]+/g)];
  let [since, isOut] = [0, false];
  for (let at = 0; at < words.length; at++) {
    const start = words[at]?.index ?? 0;
    const lead = job.slice(since, start).replace(/["`“”(]/g, '');
    const readings = words.slice(at, at + maxWordsInPath).map(({ 0: word, index }) => {
      const whole = job.slice(start, index + word.length);
      const written = whole.replace(/^['‘@]|(?<=[^./])[.!?:'’]+$|(?<=\/)[.!?:'’]$/g, '').replace(/(:\d+)+$/, '');
      const end = start + whole.indexOf(written) + written.length;
      return { written, end, found: matching(written, all, folder) };
    });
    const length = Math.max(
      0,
      readings.findLastIndex(({ found }) => found.length > 0),
    );
    const { written = '', end = start, found = [] } = readings[length] ?? {};
    const rest = job.slice(end).replace(/^["`“”'’)]+/, '');
    const excluded = exclusionIn(lead, isOut);
    const isPlaced =
      kindOfPlace.test(rest) ||
      (endsPlace.test(rest) && (excluded === true || leadsToPlace.test(lead) || (since > 0 && onlyLinks(lead))));
    if (found.length === 0) {
      const isThere = excluded && existsSync(fileAt(written, folder.workspace, folder.env));
      if (isThere) [since, isOut] = [end, true];
      else if (meantAsPath(written, isPlaced, rest, names)) throw noSuchPlace(written, [...all, ...names]);
      continue;
    }
    if (!/[./* ]/.test(written) && !isPlaced && (isFiller(written) || !found.includes(written))) continue;
    if (excluded === undefined)
      throw new UserError(
        `It is not clear whether to work in ${written} or leave it out. Say "only in" or "except" just before it.`,
      );
    places[excluded ? 'except' : 'within'].push(...found.filter((path) => path !== '.'));
    [since, isOut, at] = [end, excluded, at + length];
  }
  return places;
}

/** A path from the top, a full one, a pattern, or else the last parts of one. */
function matching(written: string, all: string[], { workspace, env }: Folder): string[] {
  if (!written || written.length > 250 || written === '/') return [];
  const whole = /^(~?\/|\.\.)/.test(written) ? shownPath(workspace, fileAt(written, workspace, env)) : written;
  const path = join(whole).replace(/(?<=.)\/$/, '');
  if (all.includes(path)) return [path];
  if (!path.includes('*')) return whole === written ? all.filter((each) => each.endsWith(`/${path}`)) : [];
  const pattern = globExpression(path, true);
  return all.filter((each) => pattern.test(each));
}

const onlyLinks = (text: string) => text.replace(linking, '') === '';

/** Whether the text since the last place leaves out the next. Nothing where it may mean either. */
function exclusionIn(lead: string, wasOut: boolean): boolean | undefined {
  const clause = lead.split(/[;!?\n]|\.\s|\b(?:only|just)\b/i).at(-1) ?? '';
  if (clause === lead && onlyLinks(lead)) return wasOut && !/,\s*(in|under|within)\b/i.test(lead);
  const last = clause.split(',').at(-1) ?? '';
  const [before = '', after = ''] = [last.split(excepting)[0], last.split(excepting).at(-1)];
  const isNegated = (text: string) => text.search(negating) >= 0 && onlyLinks(text.split(negating).at(-1) ?? '');
  if (before === last) return isNegated(last);
  // "Nothing outside src" keeps to it.
  return onlyLinks(after) ? !isNegated(before) : undefined;
}

/** Unlike "and/or", "Node.js", "in general" or "this folder". `isPlaced`: it stands where a place would. */
function meantAsPath(written: string, isPlaced: boolean, rest: string, folders: string[]): boolean {
  if (syntaxOf(written)) return !/^(node|next|nuxt|vue|react|express|three)\.js$/i.test(written);
  if (written === '..') return true;
  if (written.includes('/'))
    return (
      /\w/.test(written) &&
      (isPlaced || /^(~|\.\.?)?\/|\/$/.test(written) || folders.includes(written.split('/')[0] ?? ''))
    );
  if (!isPlaced || isFiller(written) || describing.test(written)) return false;
  const alike = folders.filter((name) => name[0] === written[0] && Math.abs(name.length - written.length) < 2);
  return kindOfPlace.test(rest) || (written.length > 3 && !!nearest(written, alike));
}

function noSuchPlace(written: string, choices: string[]): UserError {
  const wayOut = nearest(written, choices)
    ? suggest(written, choices)
    : ' Name one in this folder that git does not ignore.';
  return new UserError(`"${written}" matches none of this project's files or folders.${wayOut}`);
}
