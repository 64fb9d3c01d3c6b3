import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { makePrivateFolder } from '../../store/files.ts';
import { namesIn } from '../run-git.ts';
import { isByProduct, lendDependencies, seedBuildCache } from './dependencies.ts';
import { forgetWorktree, unlockBranch, unlockWorktree } from './records.ts';
import type { Repository } from './repository.ts';
import { fillSubmodules } from './submodules.ts';

/** A checkout of Weft's own. `folder` is the user's folder within it. With no `branch` it is detached. */
export type Worktree = { root: string; folder: string; branch?: string; base: string };

/** Written last and removed first, so that a worktree which a crash left half made is never taken for a whole one. */
const markOf = ({ root }: Worktree) => `${root}.ready`;
export const isReady = (tree: Worktree): boolean => existsSync(markOf(tree)) && existsSync(join(tree.root, '.git'));

/** Git reads every worktree's records while it adds one, and fails on any that is half written. */
let administration: Promise<unknown> = Promise.resolve();
function inTurn<T>(work: () => Promise<T>): Promise<T> {
  const result = administration.then(work);
  administration = result.catch(() => {});
  return result;
}

/** Makes the worktree, or takes it up as it was left. `warm` is a folder whose compiler cache it may start from. */
export async function openWorktree(repository: Repository, tree: Worktree, warm?: string): Promise<void> {
  const { git, top, prefix } = repository;
  const { root, folder, branch } = tree;
  if (branch) unlockBranch(repository, branch);
  if (isReady(tree)) return unlockWorktree(repository, root);
  await discardWorktree(repository, tree);
  makePrivateFolder(dirname(root));
  await inTurn(() => register(repository, tree));
  mkdirSync(folder, { recursive: true });
  // Before the checkout, so that every source file is newer than anything in the cache.
  if (warm) await seedBuildCache(warm, folder);
  await git(root, ['reset', '--quiet', '--hard']);
  await fillSubmodules(git, top, root);
  lendDependencies(top, root, await repository.tracked(), prefix);
  writeFileSync(markOf(tree), '');
}

/** The first try fails where the branch exists, or where another process was adding a worktree at that moment. */
async function register({ git, project, resolve }: Repository, { root, branch, base }: Worktree): Promise<void> {
  const add = ['worktree', 'add', '--quiet', '--no-checkout'];
  const fresh = [...add, ...(branch ? ['--no-track', '-b', branch] : ['--detach']), root, base];
  if ((await git.try(project, fresh)).ok) return;
  await git(project, branch && (await resolve(`refs/heads/${branch}`)) ? [...add, root, branch] : fresh);
}

/** Takes back what an agent committed since `start`, on whatever branch, and leaves it as changes to the files. */
export async function uncommit({ git }: Repository, { root, branch }: Worktree, start: string): Promise<void> {
  const ref = `refs/heads/${branch}`;
  if ((await git(root, ['rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD'])) === `${start}\n${ref}`) return;
  await git(root, ['symbolic-ref', 'HEAD', ref]);
  await git(root, ['reset', '--quiet', start]);
}

/** The files that differ from its last commit, relative to its folder. What tools leave behind is not among them. */
export async function uncommitted({ git }: Repository, { root, folder }: Worktree): Promise<string[]> {
  const lines = namesIn(await git(root, ['status', '--porcelain', '-z', '--untracked-files=all', '--no-renames']));
  return lines
    .filter((line) => !(/^(\?\?|A )/.test(line) && isByProduct(root, line.slice(3))))
    .map((line) => relative(folder, join(root, line.slice(3))));
}

/** Makes these files, and no others, what the next commit changes. */
export async function stage({ git }: Repository, { folder }: Worktree, files: string[]): Promise<void> {
  await git(
    folder,
    ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'],
    files.map((file) => `${file}\0`).join(''),
  );
}

/** Commits these files alone, even where there are none, and gives the commit. */
export async function commit(
  repository: Repository,
  tree: Worktree,
  files: string[],
  message: string,
): Promise<string> {
  const { git } = repository;
  await git(tree.root, ['reset', '--quiet']);
  await stage(repository, tree, files);
  await git(
    tree.root,
    ['commit', '--quiet', '--allow-empty', '--cleanup=whitespace', '--file=-'],
    message.replaceAll('\0', ''),
  );
  return git(tree.root, ['rev-parse', 'HEAD']);
}

/** Commits whatever has been changed, if anything has, and gives those files. */
export async function commitAll(repository: Repository, tree: Worktree, message: string): Promise<string[]> {
  const files = await uncommitted(repository, tree);
  if (files.length > 0) await commit(repository, tree, files, message);
  return files;
}

/** Takes the worktree back to its last commit. What that loses is first written to `patch`. */
export async function setAside(repository: Repository, tree: Worktree, patch: string): Promise<void> {
  const { git } = repository;
  const files = await uncommitted(repository, tree);
  if (files.length > 0) {
    await stage(repository, tree, files);
    const { out } = await git.try(tree.root, ['diff-index', '--cached', '--binary', '--patch', 'HEAD']);
    makePrivateFolder(dirname(patch));
    writeFileSync(patch, out, { flag: 'a' });
  }
  await git(tree.root, ['reset', '--quiet', '--hard']);
  mkdirSync(tree.folder, { recursive: true });
}

/** Removes a worktree that holds nothing but what its commits do. False where it was kept. */
export async function closeWorktree(repository: Repository, tree: Worktree): Promise<boolean> {
  if (isReady(tree) && (await uncommitted(repository, tree)).length > 0) return false;
  await discardWorktree(repository, tree);
  return true;
}

/** Removes a worktree, whatever it holds. */
export async function discardWorktree(repository: Repository, tree: Worktree): Promise<void> {
  rmSync(markOf(tree), { force: true });
  await inTurn(async () => forgetWorktree(repository, tree.root));
  await rm(tree.root, { recursive: true, force: true });
}
