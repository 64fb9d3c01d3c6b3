import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod/mini';
import { overlap } from '../repo/paths.ts';
import { openDocument } from '../store/document.ts';
import { dataPath, type Home } from '../store/home.ts';
import { isAlive, markOf } from '../store/process-mark.ts';

const claimSchema = z.object({
  run: z.string(),
  step: z.string(),
  paths: z.array(z.string()),
  owner: z.object({ pid: z.number(), started: z.string() }),
});
const schema = z.object({ claims: z._default(z.array(claimSchema), () => []) });

type Claim = Omit<z.infer<typeof claimSchema>, 'owner'>;

const pollMs = 50;

/** Keeps other runs, in any process, away from the paths. Gives the function that lets them go. */
export async function claimAcrossRuns(
  home: Home,
  claim: Claim,
  signal: AbortSignal,
  heldBy: (run: string) => void,
): Promise<() => Promise<void>> {
  const document = openDocument(dataPath(home, 'claims.json'), 1, schema);
  const rivalIn = (claims: z.infer<typeof claimSchema>[]) =>
    claims.find((other) => other.run !== claim.run && overlap(other.paths, claim.paths) && isAlive(other.owner));
  for (;;) {
    const rival = await document.update((data) => {
      const found = rivalIn(data.claims);
      if (!found) data.claims = [...data.claims.filter((other) => isAlive(other.owner)), { ...claim, owner: markOf() }];
      return found;
    });
    if (!rival) break;
    heldBy(rival.run);
    do await sleep(pollMs, undefined, { signal });
    while (rivalIn(document.read().claims));
  }
  return () =>
    document.update((data) => {
      data.claims = data.claims.filter((other) => other.run !== claim.run || other.step !== claim.step);
    });
}
