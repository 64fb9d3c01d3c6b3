import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { OwnedRun } from '../engine/own-run.ts';
import { ownerOf } from '../engine/run-store.ts';
import type { Environment, Home } from '../store/home.ts';

/** Ends this process's part in a run at its next turn boundary, and has a detached one go on with it. */
export async function handOver(
  run: OwnedRun,
  { root, env, home }: { root: string; env: Environment; home: Home },
): Promise<void> {
  run.leave();
  const { status, header } = await run.ended;
  if (status !== 'interrupted') return;
  const { execa } = await import('execa');
  const args = [join(root, 'bin', 'weft.js'), 'resume', header.id, '--no-retry', '--wait'];
  const child = execa(process.execPath, args, {
    env,
    extendEnv: false,
    detached: true,
    cleanup: false,
    stdio: 'ignore',
    reject: false,
  });
  child.unref();
  // Until it has taken over, a chat opened at once would take the run for a crashed one.
  while (child.pid !== undefined && child.exitCode === null && child.signalCode === null && !ownerOf(home, header.id))
    await sleep(10);
}
