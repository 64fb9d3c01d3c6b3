import { bearsOnTests, type Edit, findWeakening } from '../../engine/checks/weakening/find-weakening.ts';
import type { Checkout } from '../../repo/checkout.ts';
import { sourceText } from '../../repo/source-text.ts';

/** How the work since the commit `fork` has weakened the tests, whoever did it. The checks alone would not show that. */
export async function weakenedSince(
  fork: string,
  paths: string[],
  workspace: string,
  repo: Checkout,
): Promise<string[]> {
  const edits: Edit[] = [];
  for (const path of paths) {
    const after = sourceText(workspace, path) ?? '';
    if (bearsOnTests(path))
      edits.push({
        path,
        before: await repo.ask('cat-file', 'blob', `${fork}:${path}`),
        after: after.replace(/\n$/, ''),
      });
    else if (!after) edits.push({ path, before: '', after });
  }
  return findWeakening(edits, { baseline: [], hadTests: true, fixing: false }).map(
    ({ path, how }) => `${path}: ${how}`,
  );
}
