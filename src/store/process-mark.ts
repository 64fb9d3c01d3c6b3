import { readFileSync } from 'node:fs';
import { codeOf } from '../text/user-error.ts';

/** Names one process, and not a later one that was given the same pid. */
export type ProcessMark = { pid: number; started: string };

export function markOf(pid: number = process.pid): ProcessMark {
  return { pid, started: startOf(pid) ?? '' };
}

export function isAlive({ pid, started }: ProcessMark): boolean {
  if (process.platform === 'linux') return startOf(pid) === started;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

function startOf(pid: number): string | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return fields[0] === 'Z' ? undefined : fields[19];
  } catch {
    return undefined;
  }
}
