import { join } from 'node:path';
import { namesIn } from '../repo/run-git.ts';
import { sourceText } from '../repo/source-text.ts';
import { commitAll, setAside, stage, type Worktree } from '../repo/worktrees/worktree.ts';
import { UserError } from '../text/user-error.ts';
import { engage } from './agents.ts';
import { fitBrief } from './context/fit-brief.ts';
import type { Site } from './site.ts';

export const headOf = ({ repository }: Site, tree: Worktree): Promise<string> =>
  repository.git(tree.root, ['rev-parse', 'HEAD']);

/** Empties a worktree of what is not to be committed, and keeps that as a patch among the build's files. */
export async function clear(site: Site, tree: Worktree): Promise<void> {
  const patch = site.file('set-aside', `${tree.root.split('/').at(-1)}.patch`);
  await setAside(site.repository, tree, patch);
}

/** What the user changed in a stuck plan's worktree becomes part of the plan. */
export async function keepEdits(site: Site, tree: Worktree, plan: string): Promise<void> {
  await commitAll(site.repository, tree, `Keep the changes made by hand in ${plan}`);
}

/** Merges commits into a worktree's branch. What it already holds is passed over, so it is safe to do again. */
export async function integrate(site: Site, tree: Worktree, commits: string[], subject: string): Promise<void> {
  const { git } = site.repository;
  if (commits.length === 0) return;
  const [head, independent] = await Promise.all([
    headOf(site, tree),
    git(tree.root, ['merge-base', '--independent', 'HEAD', ...commits]),
  ]);
  const merging = async () => `${(await git.try(tree.root, ['rev-parse', '--quiet', '--verify', 'MERGE_HEAD'])).out}`;
  let isClear = false;
  for (const other of new Set(commits.filter((each) => each !== head && independent.includes(each)))) {
    const key = `conflict ${other} ${site.context.state.round} ${site.context.state.attempt}`;
    const known = site.context.state.memory?.[key] as string[] | undefined;
    if (known && (await merging()).trim() === other) {
      await resolve(site, tree, known, other);
      continue;
    }
    if (!isClear) await clear(site, tree);
    isClear = true;
    const merged = await git.try(tree.root, [
      '-c',
      'merge.conflictStyle=diff3',
      'merge',
      '--quiet',
      '--ff',
      '--no-edit',
      '-m',
      subject,
      other,
    ]);
    if (merged.ok) continue;
    const files = namesIn(await git(tree.folder, ['diff', '--name-only', '--relative', '--diff-filter=U', '-z']));
    if (files.length === 0) throw new UserError(`git merge: ${merged.complaint.trim()}`);
    site.context.remember(key, files);
    await resolve(site, tree, files, other);
  }
}

async function resolve(site: Site, tree: Worktree, files: string[], other: string): Promise<void> {
  const { git } = site.repository;
  const history = (range: string) =>
    git(tree.folder, ['log', '--no-merges', '--format=- %s: %b', '-10', range, '--', ...files]);
  const [ours, theirs] = await Promise.all([history(`${other}..HEAD`), history(`HEAD..${other}`)]);
  const marked = () => files.filter((file) => /^(<{7}|>{7}|\|{7}) /m.test(sourceText(tree.folder, file) ?? ''));
  let note = '';
  for (const tiersUp of [0, 1]) {
    const brief = fitBrief(site, 'merge-resolver', site.say('conflict', { files: files.join('\n') }), [
      { heading: 'What this side did', items: [ours] },
      { heading: 'What the other side did', items: [theirs] },
    ]);
    const id = `resolver-${other.slice(0, 7)}-${site.context.state.attempt}${tiersUp ? '-again' : ''}`;
    const writes = files.map((file) => join(tree.folder, file));
    const [resolver] = await engage(site, {
      id,
      role: 'merge-resolver',
      brief,
      writes,
      tiersUp,
      worktree: tree.folder,
    });
    note = resolver?.status === 'done' ? `conflict markers are left in ${marked().join(', ')}` : (resolver?.note ?? '');
    if (resolver?.status !== 'done' || marked().length > 0) continue;
    await stage(site.repository, tree, files);
    await git(tree.root, ['commit', '--quiet', '--no-edit', '--cleanup=strip']);
    await clear(site, tree);
    return site.remark(`A merge conflict in ${files.join(', ')} was resolved by an agent`);
  }
  await git(tree.root, ['reset', '--quiet', '--hard']);
  throw new UserError(`The merge conflict in ${files.join(', ')} was not resolved: ${note}`);
}
