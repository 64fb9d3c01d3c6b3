import { activity } from './activity.ts';
import type { Command } from './command.ts';
import { runs, show, threads } from './history.ts';
import { model, permissions } from './preferences.ts';
import { providers } from './providers.ts';
import { answer, approve, reject, stop } from './settle.ts';
import { again, resume, run } from './start.ts';
import { compact, diff, exportCommand, init } from './thread.ts';
import { detect, trust, workflow } from './workflow.ts';

export const commands: Command[] = [
  { ...workflow, startsWork: ({ args: [verb = 'list'] }) => !['list', 'show', 'check'].includes(verb) },
  { ...run, startsWork: () => true },
  { ...again, startsWork: () => true },
  { ...resume, startsWork: () => true },
  activity,
  diff,
  compact,
  exportCommand,
  init,
  stop,
  runs,
  show,
  answer,
  approve,
  reject,
  threads,
  providers,
  model,
  permissions,
  detect,
  trust,
];
