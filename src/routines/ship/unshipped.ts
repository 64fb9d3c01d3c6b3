import { basename } from 'node:path';
import { openCheckout } from '../../repo/checkout.ts';
import { overlap } from '../../repo/paths.ts';
import { namesIn } from '../../repo/run-git.ts';
import { isByProduct } from '../../repo/worktrees/dependencies.ts';
import { diffFlags } from '../review/change.ts';
import type { Draft } from './draft.ts';

const ofDesktop = /(^|\/)(\.DS_Store|Thumbs\.db|nohup\.out|\.idea|\.#[^/]*)$|(\.sw[op]|~)$/;
const compiled = /\.(pyc|o|class)$/;
const importOrPath = /^.*\b(import|require|include|mod)\b.*|\S*\/\S*|["'][\w-]+\.\w+["']/gm;

/**
 * What the folder holds and the draft does not. `extra` is what the change could depend on unnoticed, and `setUp` the
 * other ignored files, such as generated code, which each checkout makes for itself. `since` is where the change began.
 */
export async function unshipped(draft: Draft, since: string): Promise<{ extra: string[]; setUp: string[] }> {
  const { git, workspace } = draft;
  const list = async (...args: string[]) => namesIn(await git([...args, '-z'])).map((path) => path.replace(/\/$/, ''));
  const others = ['ls-files', '--others', '--exclude-standard', '--directory', '--no-empty-directory'];
  const isSparse = (await openCheckout(draft).ask('config', '--bool', 'core.sparseCheckout')) === 'true';
  await git(['update-index', '-q', '--refresh']);
  const [edited, untracked, ignored, patch] = await Promise.all([
    list('diff-files', '--name-only', '--ignore-submodules=none', ...(isSparse ? ['--diff-filter=d'] : [])),
    list(...others),
    list(...others, '--ignored'),
    git(['diff', ...diffFlags, '--cached', '--unified=0', since, '--']),
  ]);
  // Nearly every folder has ignored files, so only those count that the change refers to.
  const added = patch.match(/^\+(?!\+\+ ).*/gm)?.join('\n') ?? '';
  const named = new Set(added.match(importOrPath)?.flatMap((text) => text.match(/[\p{L}\d_-]+/gu) ?? []));
  const referredTo = ignored.filter((path) => !compiled.test(path) && named.has(basename(path).replace(/\..*/s, '')));
  const loose = [...untracked, ...referredTo].filter((path) => !ofDesktop.test(path) && !isByProduct(workspace, path));
  const extra = [...edited, ...loose];
  const setUp = ignored.filter((path) => !overlap([path], extra));
  return { extra, setUp };
}
