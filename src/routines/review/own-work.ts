import type { Checkout } from '../../repo/checkout.ts';
import { count } from '../../text/amounts.ts';
import { groupBy } from '../../text/group-by.ts';
import type { Actor } from '../../tools/act.ts';
import type { Period } from '../period.ts';
import { readHistory } from '../week/commits.ts';
import type { Change } from './change.ts';

/** Takes out of a period's change the files that only others' commits touched, and names the user's other branches. */
export async function onlyOwn(change: Change, period: Period, repo: Checkout, actor: Actor): Promise<Change> {
  const history = await readHistory(actor, period, 'me');
  if (!history) return change;
  const branches = groupBy(history.commits, ({ elsewhere }) => elsewhere ?? '');
  const leftOut = [...branches].flatMap(([path, { length }]) =>
    path ? { path, why: `another branch, with ${count(length, 'commit')} of yours` } : [],
  );
  const whole = { ...change, leftOut: [...change.leftOut, ...leftOut] };
  if (history.others.every(({ elsewhere }) => elsewhere)) return whole;

  const [prefix, uncommitted] = await Promise.all([
    repo.ask('rev-parse', '--show-prefix'),
    period.until > new Date() ? repo.list('status', '--porcelain', '--no-renames', '-uall', '-z') : [],
  ]);
  const touched = new Set([
    ...(branches.get('') ?? []).flatMap(({ files }) => files.map(({ path }) => path)),
    ...uncommitted.map((entry) => entry.slice(3)),
  ]);
  const files = change.files.filter(({ path }) => touched.has(prefix + path));
  return { ...whole, what: `${change.what} to files that you worked on`, files };
}
