import { lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Checkout } from '../../repo/checkout.ts';
import { contains } from '../../repo/paths.ts';
import { listFiles } from '../../repo/ripgrep.ts';
import { UserError } from '../../text/user-error.ts';
import type { Actor } from '../../tools/act.ts';
import { addDays, type Period, readPeriod } from '../period.ts';
import { type FileDiff, parsePatch, wholeFile } from './diff.ts';
import { onlyOwn } from './own-work.ts';
import { defaultBase, remotesOf } from './remotes.ts';
import type { Target } from './target.ts';
import { type LeftOut, sortUntracked } from './untracked.ts';

/** `elsewhere`: the files in the folder are not the version under review. */
export type Change = { what: string; files: FileDiff[]; leftOut: LeftOut[]; elsewhere?: boolean };

export const diffFlags = ['--no-ext-diff', '--no-textconv', '--no-prefix', '--relative', '--ignore-submodules=dirty'];
const maxBytesRead = 64 * 2 ** 20;

const emptyTree = (repo: Checkout): Promise<string> => repo.read(['hash-object', '-t', 'tree', '--stdin']);

/** What the job names; else what is not committed; else the branch against its base. */
export async function findChange({ paths, revision }: Target, repo: Checkout, actor: Actor): Promise<Change> {
  if (revision?.type === 'whole') return wholeFiles(paths.length > 0 ? paths : ['.'], actor);
  const places = paths.join(', ') || (await repo.ask('rev-parse', '--show-prefix'));
  const within = places && ` in ${places}`;
  const inRepository = (await repo.ask('rev-parse', '--is-inside-work-tree')) === 'true';
  if (!inRepository && paths.length === 0)
    throw new UserError('This folder is not in a git repository, so name the files or folders to review.');
  const head = await repo.commitOf('HEAD');

  async function need(name: string): Promise<string> {
    const commit = await repo.commitOf(name);
    if (!commit) throw new UserError(`There is no commit "${name}" in this repository.`);
    return commit;
  }

  /** With one end, up to the files as they are. */
  async function diff(what: string, ...ends: string[]): Promise<Change> {
    const shape = ['--find-renames', '--submodule=short', '--unified=12'];
    const files = parsePatch(await repo.read(['diff', ...diffFlags, ...shape, ...ends, '--', ...paths]));
    if (ends.length > 1) {
      const differing = new Set(
        await repo.list(
          'diff',
          ...diffFlags,
          '--name-only',
          '-z',
          ...ends.slice(1).filter((end) => end !== '--cached'),
          '--',
        ),
      );
      return { what: what + within, files, leftOut: [], elsewhere: files.some(({ path }) => differing.has(path)) };
    }
    const untracked = await repo.list('ls-files', '-z', '--others', '--exclude-standard', '--', ...paths);
    const added = readWhole(untracked, 'new', actor);
    return { what: what + within, files: [...files, ...added.files], leftOut: added.leftOut };
  }

  async function between(what: string, from: string, to: string, open = false): Promise<Change> {
    const [start, end] = await Promise.all([need(from), need(to)]);
    const fork = await repo.ask('merge-base', start, end);
    if (!fork) throw new UserError(`${from} and ${to} have no commit in common here. Is this a shallow clone?`);
    return open ? diff(what, fork) : diff(what, fork, end);
  }

  async function branch(name?: string, named?: string): Promise<Change | undefined> {
    const current = await repo.ask('branch', '--show-current');
    const base = named
      ? { name: /^[0-9a-f]{40,}$/.test(named) ? named.slice(0, 7) : named, ref: named }
      : await defaultBase(repo, (await remotesOf(repo, name ?? current)).home);
    if (!base) return undefined;
    const shownBase = base.ref.startsWith('refs/') ? base.ref.replace(/^refs\/\w+\//, '') : base.name;
    const what = `${name ?? (current || 'HEAD')} against ${shownBase}`;
    return between(what, base.ref, name ?? 'HEAD', name === undefined || name === current);
  }

  /** What there was before the first commit. */
  async function beginning(): Promise<string> {
    if ((await repo.ask('rev-parse', '--is-shallow-repository')) !== 'true') return emptyTree(repo);
    throw new UserError('This shallow clone does not reach back that far. Run git fetch --unshallow first.');
  }

  /** A period that has not ended takes in what is not committed. */
  async function during({ from, until }: Period): Promise<Change> {
    const lastBefore = (day: Date) =>
      repo.ask('rev-list', '-1', '--first-parent', `--before=@${day.getTime() / 1000 - 1}`, 'HEAD', '--');
    const start = (await lastBefore(from)) || (await beginning());
    const [first, final] = [from, addDays(until, -1)].map((day) => day.toLocaleDateString('sv'));
    if (until > new Date()) return diff(`the changes since ${first}`, start);
    const what = `the commits of ${first}${first === final ? '' : ` to ${final}`}`;
    return diff(what, start, (await lastBefore(until)) || start);
  }

  const last = async () => head || emptyTree(repo);
  switch (revision?.type) {
    case 'staged':
      return diff('the staged changes', await last(), '--cached');
    case 'uncommitted':
      return diff('the uncommitted changes', await last());
    case 'period': {
      const period = readPeriod(revision.text, new Date());
      const change = await during(period);
      return revision.own ? onlyOwn(change, period, repo, actor) : change;
    }
    case 'range':
      if (revision.to === 'HEAD' && /^HEAD~\d+$/.test(revision.from) && !(await repo.commitOf(revision.from)))
        return diff('every commit', await beginning(), await need('HEAD'));
      return between(`${revision.from}..${revision.to}`, revision.from, revision.to);
    case 'commit': {
      const commit = await need(revision.name);
      const what = `commit ${await repo.read(['log', '-1', '--format=%h (%s)', commit, '--'])}`;
      return diff(what, (await repo.commitOf(`${commit}^`)) || (await beginning()), commit);
    }
    case 'unpushed':
    case 'branch': {
      const change = await (revision.type === 'branch'
        ? branch(revision.name, revision.base)
        : branch(undefined, await repo.ask('rev-parse', '--abbrev-ref', '@{upstream}')));
      if (!change) throw new UserError('There is no main or master to compare with. Name a base: against BRANCH.');
      return change;
    }
  }

  if (inRepository) {
    const uncommitted = await diff('the uncommitted changes', await last());
    const change = (uncommitted.files.length === 0 && head && (await branch())) || uncommitted;
    if (change.files.length > 0 || paths.length === 0) return change;
  }
  return wholeFiles(paths, actor);
}

async function wholeFiles(paths: string[], actor: Actor): Promise<Change> {
  const { files, complete } = await listFiles(actor.workspace, 100_000);
  if (!complete) throw new UserError('This folder has over 100,000 files. Start Weft in the one to review.');
  const isNamed = (file: string) => paths.some((path) => path === '.' || contains(path, file));
  const ignored = paths.filter((path) => !lstatSync(join(actor.workspace, path)).isDirectory());
  const named = [...new Set([...files.filter(isNamed), ...ignored])];
  return {
    what: `all of ${paths.map((path) => (path === '.' ? 'this folder' : path)).join(', ')}`,
    ...readWhole(named, 'whole file', actor),
  };
}

function readWhole(paths: string[], state: string, actor: Actor): Pick<Change, 'files' | 'leftOut'> {
  const { kept, leftOut } = sortUntracked(paths, actor.policy());
  let total = 0;
  const files = kept.map((path) => {
    const file = join(actor.workspace, path);
    if (lstatSync(file).isSymbolicLink()) return wholeFile(path, readlinkSync(file), 'a link');
    const bytes = readFileSync(file);
    if (bytes.subarray(0, 8000).includes(0)) return { path, state: 'binary', lines: [] };
    total += bytes.length;
    if (total > maxBytesRead)
      throw new UserError('The new files hold over 64 MiB. Name a part of them, or ignore some.');
    return wholeFile(path, bytes.toString(), state);
  });
  return { files, leftOut };
}
