import type { RunStatus, StepStatus } from '../../engine/events.ts';
import type { Theme } from './theme.ts';

export const statusWords: Record<RunStatus, string> = {
  running: 'Running',
  waiting: 'Needs you',
  interrupted: 'Interrupted',
  done: 'Done',
  partial: 'Partial',
  failed: 'Failed',
  stopped: 'Stopped',
};

export function markOf(status: StepStatus | RunStatus, theme: Theme, frame?: number): string {
  const { glyphs, good, warn, bad, dim, accent } = theme;
  if (status === 'running')
    return accent(frame === undefined ? glyphs.running : glyphs.spinner.charAt(frame % glyphs.spinner.length));
  if (status === 'partial' || status === 'interrupted') return warn(glyphs.untested);
  const paint = {
    done: good,
    reused: good,
    untested: warn,
    waiting: warn,
    stopped: warn,
    failed: bad,
    pending: dim,
    skipped: dim,
  }[status];
  return paint(glyphs[status]);
}
