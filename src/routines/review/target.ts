import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { Checkout } from '../../repo/checkout.ts';
import { realPath, shownPath } from '../../repo/paths.ts';
import { namesIn } from '../../repo/run-git.ts';
import { UserError } from '../../text/user-error.ts';
import {
  describedBy,
  endsPhrase,
  isAside,
  isCompared,
  isExcluded,
  isTopic,
  isUsualBranch,
  speaksOfOwnWork,
} from './wording.ts';

/** What a job names. The rest of its words are left to the reviewers. */
export type Target = {
  paths: string[];
  revision?:
    | { type: 'staged' | 'uncommitted' | 'unpushed' | 'whole' }
    | { type: 'commit'; name: string }
    | { type: 'period'; text: string; own: boolean }
    | { type: 'range'; from: string; to: string }
    /** With no `name`, the one that is checked out. */
    | { type: 'branch'; name?: string; base?: string };
};

/** `lead` and `rest` are the job's text on either side of it. */
type Word = { word: string; lead: string; rest: string };

const filler = /^(please|review|check|look|at|over|the|my|this|these|and|of|changes?|code|properly)$/i;
const nounsOfPaths = /^(folder|directory|dir|files?)$/i;
const nounsOfRevisions = /^(branch|commit|tag)$/i;
const maxWords = 60;

export async function readTarget(job: string, workspace: string, repo: Checkout): Promise<Target> {
  const request = /(?:\b(?:pr|pull request) ?#?|\/pull\/|^#)(\d+)\b/i.exec(job.slice(0, 200));
  const isLocal = request && (speaksOfOwnWork(job.slice(0, request.index)) || describedBy(job.slice(0, request.index)));
  if (request && !isLocal && (await repo.ask('rev-parse', '--git-dir')))
    throw new UserError(
      `Weft reviews what is on this machine. Run gh pr checkout ${request[1]}, then review "this branch".`,
    );

  const whole = job.trim().slice(0, 4000);
  const isOnePath = whole.length < 250 && /\s/.test(whole) && existsSync(realPath(workspace, whole));
  const words = isOnePath ? [{ word: whole, lead: '', rest: '' }] : wordsOf(whole);
  const isList = words.filter(({ word }) => !filler.test(word)).length === 1;
  const target: Target = { paths: [] };
  /** A name as git knows it, where it may be only on the remote. */
  const known = async (name: string) =>
    (await repo.commitOf(name)) ? name : (await repo.commitOf(`origin/${name}`)) && `origin/${name}`;
  const ends = /\bbetween (\S+) and (\S*\w)/i.exec(whole)?.slice(1) ?? [];
  const [from, to] = await Promise.all(ends.map(known));
  if (from && to) target.revision = { type: 'range', from, to };
  let base: string | undefined;
  let named = 0;
  for (const [index, { word, lead, rest }] of words.entries()) {
    const isBase = isCompared(lead);
    if (isExcluded(lead) || (!isBase && isAside(lead, named))) continue;
    const [before = '', next] = [words[index - 1]?.word, words[index + 1]];
    const precedes = (nouns: RegExp) => next && rest.startsWith(' ') && nouns.test(next.word) && !isTopic(next.rest);
    // "The main loop" names no branch, and neither "check the tests" within a sentence nor "in test coverage" a folder.
    const isAlone = isList && !filler.test(word);
    const standsOut = !/^\p{L}+$/u.test(word) || (word === 'HEAD' && endsPhrase(rest)) || isAlone;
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
    const path = shownPath(workspace, realPath(workspace, word));
    const isPath = !isAbsolute(path) && existsSync(realPath(workspace, word)) && !nounsOfRevisions.test(before);
    const range = /^([^.].*?)\.{2,3}([^./].*)?$/.exec(word);
    const paths = isBase ? [] : isPath ? [path] : await filesCalled(word, repo);
    if (paths.length > 0 && readsAsPath) {
      target.paths.push(...paths);
      named = whole.length - rest.length;
      continue;
    }
    if (range && (range[2] || (await repo.commitOf(range[1] ?? ''))) && /^[\w/@]/.test(word)) {
      const [, from = '', to = 'HEAD'] = range;
      const found = await Promise.all([from, to].map(repo.commitOf));
      if (found.some(Boolean) || isList) target.revision ??= { type: 'range', from, to };
      continue;
    }
    const name = (readsAsRevision || isBase) && (await known(word));
    if (name) {
      const isBranch = /^refs\/(heads|remotes)\//.test(await repo.ask('rev-parse', '--symbolic-full-name', name));
      if (isBase) base ??= name;
      else target.revision ??= { type: isBranch && name !== 'HEAD' ? 'branch' : 'commit', name };
    } else if (!isPath && isMeantAsName(words, index, isList))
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

/** A file is often called by the end of its path. */
async function filesCalled(word: string, repo: Checkout): Promise<string[]> {
  if (!/\w\.[a-z]\w*$/i.test(word)) return [];
  const files = namesIn(await repo.ask('ls-files', '-z', '--cached', '--others', '--exclude-standard'));
  return files.filter((path) => path.endsWith(`/${word}`));
}

/** Reviewing something else in place of a mistyped name would pass for a review of it. */
function isMeantAsName(words: Word[], index: number, isList: boolean): boolean {
  const [before = '', word = '', after = ''] = [-1, 0, 1].map((step) => words[index + step]?.word);
  const { lead = '', rest = '' } = words[index] ?? {};
  const isFirst = words.slice(0, index).every((each) => filler.test(each.word) || nounsOfRevisions.test(each.word));
  if (/^(?=.*\d)[0-9a-f]{7,40}$|^HEAD[~^]/.test(word)) return isList || isFirst || nounsOfRevisions.test(before);
  if (isList) return /\/|\.\w+$/.test(word);
  if (isFirst && /^[\w.-]+\/[\w./-]+$/.test(word) && (/\.\w+$/.test(word) || nounsOfRevisions.test(after))) return true;
  if (isCompared(lead) && isUsualBranch(word) && endsPhrase(rest)) return true;
  if (isFirst && rest === '' && /^review branch $/i.test(lead)) return true;
  return (nounsOfRevisions.test(before) || isCompared(lead)) && (words.length === 2 || word.includes('/'));
}
