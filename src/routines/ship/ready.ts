import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { StepContext, StepResult } from '../../engine/step-kind.ts';
import { type Checkout, openCheckout } from '../../repo/checkout.ts';
import { count, few } from '../../text/amounts.ts';
import { holdsKey } from '../../text/key-forms.ts';
import { UserError } from '../../text/user-error.ts';
import type { Actor } from '../../tools/act.ts';
import { isSecret } from '../../tools/secrets.ts';
import { diffFlags } from '../review/change.ts';
import { defaultBase, remotesOf } from '../review/remotes.ts';
import { scopeReview } from '../review/scope.ts';
import { describeLeftOut, sortUntracked } from '../review/untracked.ts';
import { filesGivenKeys } from './keys.ts';
import { goOnDespite } from './objections.ts';
import { publishObstacle } from './publish.ts';
import type { Shipment } from './routines.ts';
import { changedSince, marksOf } from './shipment.ts';
import { stagedOnly } from './staged.ts';
import { weakenedSince } from './weakened.ts';
import { baseWanted, refuseOtherWork } from './wishes.ts';

const unfinished = {
  MERGE_HEAD: 'merge',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
};

/** Fixes what is to be shipped, and finds all that would stop it before any model is called. */
export async function readyToShip(job: string, context: StepContext): Promise<StepResult> {
  const { actor } = context;
  const repo = openCheckout(actor);
  if (actor.policy().mode === 'read-only')
    throw new UserError('Permissions are read-only, so nothing can be shipped. The review workflow only reads.');
  const head = await usableHead(repo);
  const branch = await repo.ask('branch', '--show-current');
  const { home } = await remotesOf(repo, branch);
  const base = (await baseWanted(job, branch, home, repo)) ??
    (await defaultBase(repo, home)) ?? { name: branch, ref: 'HEAD' };
  if (home && !base.ref.startsWith('refs/remotes/'))
    throw new UserError(
      `The default branch of ${home} is not known here. Push it if it is new; else run git fetch ${home} and git remote set-head ${home} --auto.`,
    );
  const fork = await repo.ask('merge-base', base.ref, head);
  if (!fork) throw new UserError(`This branch has no commit in common with ${base.name}. Is this a shallow clone?`);

  const [changed, all, untracked, prefix] = await Promise.all([
    changedSince(head, repo),
    changedSince(fork, repo),
    repo.list('ls-files', '-z', '--others', '--exclude-standard'),
    repo.ask('rev-parse', '--show-prefix'),
  ]);
  if (prefix) throw new UserError('A commit covers the whole repository, so start Weft in its top folder to ship.');
  // A file that the user has stopped tracking is both changed and untracked, and is to stay out.
  const tracked = new Set(changed);
  const dropped = await stagedOnly(head, repo);
  const unseen = dropped.filter((path) => !tracked.has(path));
  if (unseen.length > 0) throw new UserError(`${aboutStaged(unseen)} To drop them, run git add FILE.`);
  const { kept: fresh, leftOut } = sortUntracked(
    untracked.filter((path) => !tracked.has(path)),
    actor.policy(),
  );
  await refuseOtherWork(job, branch, base, [...changed, ...fresh], repo);
  if (all.length + fresh.length === 0) {
    const rest = leftOut.length > 0 ? ` Left out: ${leftOut.map(describeLeftOut).join(', ')}.` : '';
    const output = `Nothing to ship: nothing here differs from ${base.name}.${rest}`;
    return { status: 'done', note: 'Nothing to ship', output, data: { shipment: null } };
  }
  await refuseKeys(fresh, repo, actor);
  const marks = marksOf([...changed, ...fresh], actor);
  if (Object.keys(marks).length > 0 && !(await repo.ask('var', 'GIT_AUTHOR_IDENT')))
    throw new UserError('git does not know who you are. Set user.name and user.email with git config.');

  const scope = await scopeReview('', base.ref, context);
  const obstacle = await publishObstacle(actor, { branch: branch || base.name, base: base.name });
  if (obstacle) await goOnDespite([`${obstacle}.`], `Go on, as far as the ${home ? 'push' : 'commit'}?`, actor);

  if (dropped.length > 0) await goOnDespite([aboutStaged(dropped)], 'Drop those staged changes, and go on?', actor);

  const shipment: Shipment = { head, base: base.name, marks, fresh, dropped };
  const commits = await repo.read(['log', '--format=- %s', '-50', `${fork}..${head}`, '--']);
  const [excerpt = ''] = (scope.data?.parts ?? []) as string[];
  const style = await repo.read(['log', '--format=- %s', '--no-merges', '-10', fork, '--']);
  const uncommitted = Object.keys(marks);
  const note = `${count(uncommitted.length, 'file')} to commit, for ${base.name}`;
  const brief = { change: scope.output, excerpt, commits, style, uncommitted: uncommitted.slice(0, 100).join('\n') };
  const weakened = await weakenedSince(fork, [...all, ...fresh], actor.workspace, repo);
  return { status: 'done', note, output: note, data: { shipment, since: base.ref, weakened, ...brief } };
}

const aboutStaged = (paths: string[]) =>
  `Some staged changes to ${few(paths)} are not in the working files, so a commit of those would lose them. To keep them, commit them or bring them back with git restore -p FILE.`;

async function usableHead(repo: Checkout): Promise<string> {
  const folder = await repo.ask('rev-parse', '--absolute-git-dir');
  if (!folder) throw new UserError('This folder is not in a git repository, so there is nothing to ship.');
  const open = Object.entries(unfinished).find(([name]) => existsSync(join(folder, name)))?.[1];
  if (open) throw new UserError(`A ${open} is under way. Finish it or abort it first.`);
  if (await repo.ask('ls-files', '--unmerged')) throw new UserError('Some files have conflicts. Resolve them first.');
  const head = await repo.commitOf('HEAD');
  if (!head) throw new UserError('This repository has no commit for a pull request to start from. Make the first one.');
  return head;
}

/** Leaving such a file out would ship something other than what was checked. What the user has staged, they meant. */
async function refuseKeys(fresh: string[], repo: Checkout, { workspace, redact }: Actor): Promise<void> {
  const holds = (file: string) => lstatSync(file).isFile() && holdsKey(readFileSync(file, 'latin1'), redact);
  const files = new Set([
    ...filesGivenKeys(await repo.read(['diff', ...diffFlags, '--unified=0']), redact),
    ...(await repo.list('diff', '--name-only', '--diff-filter=d', '-z')).filter(isSecret),
    ...fresh.filter((path) => holds(join(workspace, path))),
  ]);
  if (files.size > 0)
    throw new UserError(
      `What may be a secret would be committed in ${[...files].join(', ')}. Take it out or, if it is meant to be published, stage the file with git add.`,
    );
}
