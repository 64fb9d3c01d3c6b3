import { resolve } from 'node:path';
import type { StepContext } from '../../engine/step-kind.ts';
import { openCheckout } from '../../repo/checkout.ts';
import { indexFolder, type RepoIndex } from '../../repo/index/repo-index.ts';
import type { Home } from '../../store/home.ts';
import { count } from '../../text/amounts.ts';
import { readableBy } from '../../tools/readable.ts';

/** The index of a step's workspace, of the files that the gate lets it read. */
export const projectIndex = ({ actor }: StepContext, home: Home): Promise<RepoIndex> =>
  indexFolder(actor.workspace, { home, signal: actor.signal, mayRead: readableBy(actor.policy()) });

/** The index of the repository that the workspace is one folder of, if it is. `prefix` leads from its top to there. */
export async function repositoryIndex({ actor }: StepContext, home: Home) {
  const prefix = await openCheckout(actor).ask('rev-parse', '--show-prefix');
  if (!prefix) return undefined;
  const top = resolve(actor.workspace, prefix.replace(/[^/]+/g, '..'));
  const index = await indexFolder(top, { home, signal: actor.signal, mayRead: readableBy(actor.policy(), top) });
  return { index, prefix };
}

/** A sentence on the source that the index lacks, or nothing. */
export function leftOut({ skipped, withheld }: RepoIndex): string {
  const parts = [
    skipped.size > 0 && `${count(skipped.size, 'source file')} (${[...new Set(skipped.values())].sort().join(', ')})`,
    withheld > 0 && `${count(withheld, 'source file')} that your permissions keep closed`,
  ].filter(Boolean);
  return parts.length > 0 ? `Not read: ${parts.join('; ')}.` : '';
}
