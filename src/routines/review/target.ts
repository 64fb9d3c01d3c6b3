import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { Checkout } from '../../repo/checkout.ts';
import { realPath, shownPath } from '../../repo/paths.ts';
import { UserError } from '../../text/user-error.ts';
import { describedBy, endsPhrase, isExcluded, isTopic } from './wording.ts';

/** What a job names. The rest of its words are left to the reviewers. */
export type Target = {
  paths: string[];
  revision?:
    | { type: 'staged' | 'uncommitted' }
    | { type: 'commit'; name: string }
    | { type: 'range'; from: string; to: string }
    /** With no `name`, the one that is checked out. */
    | { type: 'branch'; name?: string; base?: string };
};

/** `lead` and `rest` are the job's text on either side of it. */
type Word = { word: string; lead: string; rest: string };

const filler = /^(please|review|check|look|at|over|the|my|this|these|and|of|changes?|code|properly)$/i;
const nounsOfPaths = /^(folder|directory|dir|files?)$/i;
const nounsOfRevisions = /^(branch|commit|tag)$/i;
const beforeBase = /^(against|since|vs|versus)$/i;
const maxWords = 60;

export async function readTarget(job: string, workspace: string, repo: Checkout): Promise<Target> {
  const request = /(?:\b(?:pr|pull request) ?#?|\/pull\/|^#)(\d+)\b/i.exec(job.slice(0, 200));
  if (request && (await repo.ask('rev-parse', '--git-dir')) && job.trim().split(/\s+/).length <= 4)
    throw new UserError(`Weft reviews what is on this machine. Run gh pr checkout ${request[1]} first.`);

  const whole = job.trim().slice(0, 4000);
  const isOnePath = whole.length < 250 && /\s/.test(whole) && existsSync(realPath(workspace, whole));
  const words = isOnePath ? [{ word: whole, lead: '', rest: '' }] : wordsOf(whole);
  const isList = words.filter(({ word }) => !filler.test(word)).length === 1;
  const target: Target = { paths: [] };
  let base: string | undefined;
  for (const [index, { word, lead, rest }] of words.entries()) {
    if (isExcluded(lead)) continue;
    const [before = '', next] = [words[index - 1]?.word, words[index + 1]];
    const precedes = (nouns: RegExp) => next && rest.startsWith(' ') && nouns.test(next.word) && !isTopic(next.rest);
    // "The main loop" names no branch, and neither "check the tests" within a sentence nor "in test coverage" a folder.
    const isAlone = isList && !filler.test(word);
    const standsOut = !/^\p{L}+$/u.test(word) || word === 'HEAD' || isAlone;
    const endsName = endsPhrase(rest) || /["`]/.test(whole.charAt(lead.length));
    const isPlace = /^(in|under)$/i.test(before);
    const readsAsPath =
      isAlone ||
      /[^\p{L}\d-]/u.test(word) ||
      precedes(nounsOfPaths) ||
      ((standsOut || isPlace) && precedes(/^(code|changes)$/i)) ||
      ((standsOut || isPlace || nounsOfPaths.test(before)) && endsName);
    const readsAsRevision =
      standsOut || precedes(nounsOfRevisions) || (nounsOfRevisions.test(before) && !isTopic(` ${word}${rest}`));
    const isBase = beforeBase.test(before);
    const path = shownPath(workspace, realPath(workspace, word));
    const isPath = !isAbsolute(path) && existsSync(realPath(workspace, word)) && !nounsOfRevisions.test(before);
    const range = /^([^.].*?)\.{2,3}([^./].*)?$/.exec(word);
    if (isPath && !isBase && readsAsPath) target.paths.push(path);
    else if (range && (range[2] || (await repo.commitOf(range[1] ?? ''))) && /^[\w/@]/.test(word)) {
      const [, from = '', to = 'HEAD'] = range;
      const found = await Promise.all([from, to].map(repo.commitOf));
      if (found.some(Boolean) || isList) target.revision ??= { type: 'range', from, to };
    } else if ((readsAsRevision || isBase) && (await repo.commitOf(word))) {
      const isBranch = /^refs\/(heads|remotes)\//.test(await repo.ask('rev-parse', '--symbolic-full-name', word));
      if (isBase) base ??= word;
      else target.revision ??= { type: isBranch && word !== 'HEAD' ? 'branch' : 'commit', name: word };
    } else if (isMeantAsName(word, before, isList, words.length))
      throw new UserError(`"${word}" is no commit, branch or path in this folder, so there is nothing to review.`);
  }
  target.revision ??= describedBy(whole);
  if (base && (!target.revision || target.revision.type === 'branch'))
    target.revision = { ...target.revision, type: 'branch', base };
  return target;
}

function wordsOf(job: string): Word[] {
  return [...job.matchAll(/"([^"\n]+)"|`([^`\n]+)`|\S+/g)]
    .slice(0, maxWords)
    .map(({ 0: all, 1: quoted, 2: ticked, index }) => {
      const word = quoted ?? ticked ?? all.replace(/^[('@]+(?=[\w.])|(?<=[\w/])(:\d+)?[.,;:!?)']?$/g, '');
      const end = index + (quoted || ticked ? all.length : all.indexOf(word) + word.length);
      return { word, lead: job.slice(0, index), rest: job.slice(end) };
    })
    .filter(({ word }) => word.length < 250 && !word.includes('\0'));
}

/** Reviewing something else in place of a mistyped name would pass for a review of it. */
function isMeantAsName(word: string, before: string, isList: boolean, total: number): boolean {
  if (/^(?=.*\d)[0-9a-f]{7,40}$|^HEAD[~^]/.test(word)) return isList || nounsOfRevisions.test(before);
  if (isList) return /\/|\.\w+$/.test(word);
  return (nounsOfRevisions.test(before) || beforeBase.test(before)) && (total === 2 || word.includes('/'));
}
