import { type Checkout, openCheckout, type Place } from '../../repo/checkout.ts';
import { namesIn } from '../../repo/run-git.ts';
import { UserError } from '../../text/user-error.ts';
import type { Period } from '../period.ts';
import { defaultBase, remotesOf } from '../review/remotes.ts';
import { squashesOf } from './squashes.ts';

export type Commit = {
  id: string;
  at: number;
  name: string;
  email: string;
  subject: string;
  body: string;
  /** The branch that has it, where the one checked out does not. */
  elsewhere?: string;
  files: { path: string; added: number; removed: number }[];
};

export type History = {
  root: string;
  /** Whose commits these are; nothing where they are everyone's. */
  author?: string;
  /** Oldest first. */
  commits: Commit[];
  /** The period's commits that someone else wrote. */
  others: Commit[];
  /** This is a shallow clone whose history does not reach back past the period's start. */
  isCut: boolean;
};

const idsPerCall = 1000;
const plain = ['--no-show-signature', '--no-color', '--no-notes', '--encoding=UTF-8'];

/** The period's commits on every branch, by when they were written. Nothing outside a repository, or without git. */
export async function readHistory(
  place: Place,
  period: Period,
  author: string | string[],
): Promise<History | undefined> {
  const repo = openCheckout(place);
  const root = await repo.ask('rev-parse', '--show-toplevel');
  if (!root) return undefined;
  const isWithin = (at: number) => at >= period.from.getTime() && at < period.until.getTime();

  // Not `--since`: it goes by the committer's date, and stops at the first old commit though newer ones lie beneath.
  async function log(...revisions: string[]): Promise<Commit[]> {
    const brief = ['--no-merges', '--abbrev=12', '--format=%at %h %S', '--ignore-missing'];
    const listed = (await repo.read(['log', ...plain, ...brief, ...revisions, '--']))
      .split('\n')
      .filter((line) => isWithin(Number.parseInt(line, 10) * 1000))
      .map((line) => line.split(' '));
    if (listed.length === 0) return [];
    const text = await repo.read(
      ['log', ...plain, '-z', '--no-walk=unsorted', '--format=%H%n%at%n%aN%n%aE%n%s%n%b', '--stdin'],
      listed.map(([, id]) => `${id}\n`).join(''),
    );
    return namesIn(text).map((record, index) => {
      const source = listed[index]?.[2];
      const [id = '', seconds, name = '', email = '', subject = '', ...body] = record.split('\n');
      const elsewhere = source === 'HEAD' ? undefined : source;
      return {
        id,
        at: Number(seconds) * 1000,
        name,
        email,
        subject,
        body: body.join(' ').trim(),
        elsewhere,
        files: [],
      };
    });
  }
  const [here, elsewhere] = await Promise.all([log('HEAD'), log('--branches', '--remotes', '--not', 'HEAD')]);
  // A commit that was rebased or picked is on two branches, and is one piece of work.
  const mark = ({ at, email, subject }: Commit) => `${at} ${email} ${subject}`;
  const landed = new Set(here.map(mark));
  const unlanded = new Map(elsewhere.flatMap((commit) => (landed.has(mark(commit)) ? [] : [[mark(commit), commit]])));
  const edges = await edgesOf(repo);
  const all = [...here, ...unlanded.values()]
    .filter(({ id }) => !edges.get(id)?.isMerge)
    .reverse()
    .sort((one, other) => one.at - other.at);

  const authors = [author].flat();
  const own = authors.includes('me')
    ? await Promise.all(['name', 'email'].map((key) => repo.ask('config', `user.${key}`)))
    : [];
  const names = own.map((each) => each.trim()).filter(Boolean);
  const labels = authors.map((each) => (each === 'me' ? names[0] : /^(all|everyone|team)$/i.test(each) ? '' : each));
  const whose = labels.every(Boolean) ? labels.join(' or ') : undefined;
  const isTheirs = ({ name, email }: Commit) =>
    names.some((each) => [name.toLowerCase(), email.toLowerCase()].includes(each.toLowerCase())) ||
    authors.some((each) => each !== 'me' && `${name} <${email}>`.toLowerCase().includes(each.toLowerCase()));
  const commits = await withoutSquashed(whose ? all.filter(isTheirs) : all, repo, period);

  const byId = new Map(commits.map((commit) => [commit.id, commit]));
  // With no parent to compare it with, git takes a commit to have added every file.
  const measurable = commits.filter(({ id }) => !edges.has(id));
  for (let at = 0; at < measurable.length; at += idsPerCall) {
    const ids = measurable.slice(at, at + idsPerCall).map(({ id }) => id);
    const counting = ['--numstat', '-M', '--no-relative', '--no-ext-diff', '--no-textconv', '--format=%H'];
    let commit: Commit | undefined;
    for (const line of (await repo.read(['log', ...plain, '--no-walk', ...counting, ...ids, '--'])).split('\n')) {
      const [added = '', removed, path] = line.split('\t');
      if (path === undefined) commit = byId.get(added) ?? commit;
      else commit?.files.push({ path: renamedTo(path), added: Number(added) || 0, removed: Number(removed) || 0 });
    }
  }
  const others = await withoutSquashed(whose ? all.filter((commit) => !isTheirs(commit)) : [], repo, period);
  const isCut = [...edges.values()].some(({ at }) => at >= period.from.getTime());
  return { root, author: whose, commits, others, isCut };
}

/** Of a squash and the commits that it took in, only one side counts: that which is checked out, or else the squash. */
async function withoutSquashed(all: Commit[], repo: Checkout, { from }: Period): Promise<Commit[]> {
  if (all.length === 0) return all;
  const trunk = await defaultBase(repo, (await remotesOf(repo, '')).home);
  let commits = all;
  for (const onto of trunk ? [['HEAD', trunk.ref], [trunk.ref]] : [['HEAD']]) {
    const ids = commits.map(({ id }) => id);
    // Branches too large to compare are left as they are.
    const squashes = await squashesOf(repo, ids, onto, from).catch((error) =>
      error instanceof UserError ? new Map<string, string>() : Promise.reject(error),
    );
    const copies = new Set(commits.flatMap(({ id, elsewhere }) => (!elsewhere && squashes.get(id)) || []));
    const counted = new Set(ids.filter((id) => !copies.has(id)));
    commits = commits.flatMap((commit) => {
      const squash = squashes.get(commit.id);
      if (!squash) return counted.has(commit.id) ? commit : [];
      if (counted.has(squash)) return [];
      return { ...commit, elsewhere: commit.elsewhere && onto[0] !== 'HEAD' ? trunk?.name : undefined };
    });
  }
  return commits;
}

/** The commits whose parents a shallow clone lacks, each with the later of its two dates. */
async function edgesOf(repo: Checkout): Promise<Map<string, { at: number; isMerge: boolean }>> {
  const edges = new Map<string, { at: number; isMerge: boolean }>();
  if ((await repo.ask('rev-parse', '--is-shallow-repository')) !== 'true') return edges;
  const tips = ['--ignore-missing', 'HEAD', '--branches', '--remotes'];
  const roots = await repo.list('log', ...plain, '-z', '--max-parents=0', '--format=%H %at %ct', ...tips, '--');
  for (const [id = '', ...dates] of roots.map((root) => root.split(' '))) {
    const [header = ''] = (await repo.read(['cat-file', 'commit', id])).split('\n\n', 1);
    const parents = header.match(/^parent /gm)?.length;
    if (parents) edges.set(id, { at: Math.max(...dates.map(Number)) * 1000, isMerge: parents > 1 });
  }
  return edges;
}

/** git writes a rename as `old => new`, or as `src/{old => new}/file`. */
const renamedTo = (path: string) =>
  path
    .replace(/\{[^{}]* => ([^{}]*)\}/, '$1')
    .replace(/^.* => /, '')
    .replace('//', '/');
