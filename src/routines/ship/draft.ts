import { cpSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { openCheckout, type Place } from '../../repo/checkout.ts';
import { openGit } from '../../repo/plumbing.ts';
import { namesIn, printedBy, runGit } from '../../repo/run-git.ts';

/** A commit that has not been made: `git` sees it as the index, with no file marked to be passed over. */
export type Draft = Place & { git(args: string[], input?: string): Promise<string> };

/** Gives `work` what a commit of the tracked changes and the `fresh` files would hold. The user's index is only read. */
export function withDraft<T>(place: Place, fresh: string[], work: (draft: Draft) => Promise<T>): Promise<T> {
  return withIndex(place, async (draft, file) => {
    const own = resolve(place.workspace, await openCheckout(place).read(['rev-parse', '--git-path', 'index']));
    // The index's own time tells git which of its entries to distrust.
    cpSync(own, file, { preserveTimestamps: true });
    await draft.git(['add', '--update']);
    await draft.git(['update-index', '--add', '--remove', '-z', '--stdin'], fresh.map((path) => `${path}\0`).join(''));
    await draft.git(['read-tree', await draft.git(['write-tree'])]);
    return work(draft);
  });
}

/** Writes a draft into an empty folder. It gets a repository of its own, since many builds ask git for a version. */
export async function checkOut(draft: Draft, folder: string): Promise<void> {
  const git = openGit(draft.env);
  await git(folder, ['clone', '--quiet', '--shared', '--no-checkout', '--template=', '--', draft.workspace, '.']);
  await git(folder, ['read-tree', 'HEAD']);
  await draft.git(['checkout-index', '--all', `--prefix=${folder}/`]);
  for (const entry of namesIn(await draft.git(['ls-files', '--stage', '-z']))) {
    const [, commit, path] = /^160000 (\w+) 0\t(.*)/s.exec(entry) ?? [];
    if (!commit || !path || !existsSync(join(draft.workspace, path, '.git'))) continue;
    await withIndex({ ...draft, workspace: join(draft.workspace, path) }, async (submodule) => {
      await submodule.git(['read-tree', commit]);
      await checkOut(submodule, join(folder, path));
    });
  }
}

async function withIndex<T>(
  { workspace, env, signal }: Place,
  work: (draft: Draft, file: string) => Promise<T>,
): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'weft-index-'));
  const file = join(folder, 'index');
  const config = ['core.hooksPath=/dev/null', 'core.splitIndex=false', 'core.ignoreStat=false', 'index.sparse=false'];
  const git: Draft['git'] = async (args, input) =>
    printedBy(args, await runGit(workspace, args, { env: { ...env, GIT_INDEX_FILE: file }, config, input, signal }));
  try {
    return await work({ workspace, env, signal, git }, file);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
