import type { Checkout } from '../../repo/checkout.ts';
import { diffFlags } from '../review/change.ts';
import { changedSince } from './shipment.ts';

/**
 * Files with a staged change that the working copy takes back. A commit of the working copies overwrites the index,
 * which is the only place that has it. A staged line that was edited further is not among them.
 */
export async function stagedOnly(head: string, repo: Checkout): Promise<string[]> {
  const diff = ['diff', ...diffFlags, '--no-renames'];
  const names = (...args: string[]) => repo.list(...diff, '--name-only', '-z', ...args, '--');
  async function hunks(path: string, ...ends: string[]): Promise<string[]> {
    const patch = await repo.read([...diff, '--unified=0', '--inter-hunk-context=0', ...ends, '--', path]);
    return `${patch}\n`.split(/^@@ .*\n/m).slice(1);
  }
  const [staged, unstaged, deleted, changed] = await Promise.all([
    names('--cached', head),
    names(),
    names('--diff-filter=D'),
    changedSince(head, repo),
  ]);
  const [edited, gone, shipped] = [new Set(unstaged), new Set(deleted), new Set(changed)];
  const lost: string[] = [];
  for (const path of staged.filter((each) => edited.has(each))) {
    const [made, undone] = await Promise.all([hunks(path, '--cached', head), hunks(path, '-R')]);
    if (!shipped.has(path) || gone.has(path) || made.some((hunk) => undone.includes(hunk))) lost.push(path);
  }
  return lost;
}
