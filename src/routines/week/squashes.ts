import type { Checkout } from '../../repo/checkout.ts';
import { groupBy } from '../../text/group-by.ts';

/** A commit on a branch, and the commit of `onto` that the branch then stood on. */
type Stage = { id: string; base: string };

const diffTree = ['diff-tree', '--stdin', '-r', '--no-renames', '--no-ext-diff', '--no-textconv'];
const branches = ['--ignore-missing', 'HEAD', '--branches', '--remotes'];

/**
 * For each of `ids` that is on none of `onto` but was squashed into the first after `since`, that squash. Git keeps no
 * record of one, so it is known by making the same change as the branch did up to some commit.
 */
export async function squashesOf(
  repo: Checkout,
  ids: string[],
  onto: string[],
  since: Date,
): Promise<Map<string, string>> {
  const squashes = new Map<string, string>();
  const lines = (
    await repo.ask('rev-list', '--parents', '--topo-order', '--reverse', ...branches, '--not', ...onto, '--')
  )
    .split('\n')
    .map((line) => line.split(' '));
  const parents = new Map(lines.map(([id = '', ...rest]) => [id, rest]));
  const stages = await stagesFrom(new Set(ids), parents, repo, onto);
  if (stages.length === 0) return squashes;

  const landed = await repo.ask('rev-list', '--no-merges', `--since=@${since.getTime() / 1000}`, onto[0] ?? '', '--');
  let changes = [...landed.split('\n').filter(Boolean), ...stages.map(({ id, base }) => `${id} ${base}`)];
  let alike: string[][] = [];
  // The files that are touched rule out nearly all, for far less than the patches cost.
  for (const read of [pathsOf, patchIdsOf]) {
    const marks = await read(repo, changes.map((change) => `${change}\n`).join(''));
    alike = [...groupBy([...marks.keys()], (id) => marks.get(id) ?? '').values()].filter(
      (group) => group.some((id) => parents.has(id)) && group.some((id) => !parents.has(id)),
    );
    const left = new Set(alike.flat());
    changes = changes.filter((change) => left.has(change.split(' ')[0] ?? ''));
  }
  for (const group of alike) {
    const squash = group.findLast((id) => !parents.has(id)) ?? '';
    const taken = new Set(group);
    for (const id of taken) {
      if (!parents.has(id)) continue;
      squashes.set(id, squash);
      for (const parent of parents.get(id) ?? []) taken.add(parent);
    }
  }
  return squashes;
}

/** The commits that are among `ids` or come after one. `parents` has each after its own. */
async function stagesFrom(
  ids: Set<string>,
  parents: Map<string, string[]>,
  repo: Checkout,
  onto: string[],
): Promise<Stage[]> {
  const bases = new Map<string, string>();
  for (const [id, [parent = '', ...merged]] of parents) {
    if (!ids.has(id) && ![parent, ...merged].some((each) => bases.has(each))) continue;
    const inherited = merged.length > 0 ? undefined : parents.has(parent) ? bases.get(parent) : parent;
    bases.set(id, inherited ?? (await repo.ask('merge-base', id, ...onto)));
  }
  return [...bases].flatMap(([id, base]) => (base ? { id, base } : []));
}

async function pathsOf(repo: Checkout, changes: string): Promise<Map<string, string>> {
  const text = await repo.read([...diffTree, '--name-status'], changes);
  const records = [...`${text}\n`.matchAll(/^([\da-f]+)\n((?:[A-Z]\t.*\n)+)/gm)];
  return new Map(records.map(([, id = '', paths = '']) => [id, paths]));
}

/** With no context, which other work may have changed before the squash. */
async function patchIdsOf(repo: Checkout, changes: string): Promise<Map<string, string>> {
  const patches = await repo.read([...diffTree, '-U0', '--full-index'], changes);
  const records = [...(await repo.read(['patch-id', '--stable'], `${patches}\n`)).matchAll(/^(\w+) (\w+)$/gm)];
  return new Map(records.map(([, patch = '', id = '']) => [id, patch]));
}
