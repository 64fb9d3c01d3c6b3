import { type ChildProcessByStdio, spawn } from 'node:child_process';
import type { Writable } from 'node:stream';

/**
 * Starts a script that outlives Weft, for tidying that a kill must not skip. Its input closes however Weft dies.
 * It gets no PATH, where a sandboxed command may have put programs, so it names them by `command -p`.
 */
export function startTidier(script: string, args: string[] = []): ChildProcessByStdio<Writable, null, null> {
  const child = spawn('/bin/sh', ['-c', script, 'weft', ...args], {
    cwd: '/',
    env: {},
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // The work itself can go on without it.
  for (const emitter of [child, child.stdin]) emitter.on('error', () => {});
  return child;
}
