import { printable } from '../text/printable.ts';
import { describeEnding, runCommand } from '../tools/command.ts';
import { maxResultLength } from '../tools/tool.ts';
import type { JobServices } from './jobs.ts';
import type { Thread } from './thread.ts';

/** A command that the user typed after `!`. It needs no approval, and its output joins the thread's context. */
export async function runUserCommand(
  { engine, prompts }: JobServices,
  thread: Thread,
  command: string,
  signal: AbortSignal,
): Promise<void> {
  const result = await runCommand(
    { script: command, maxLength: maxResultLength },
    { workspace: thread.header.workspace, env: engine.childEnv(), signal },
  );
  const output = [printable(result.all).trimEnd(), result.exitCode !== 0 && `[${describeEnding(result)}]`]
    .filter(Boolean)
    .join('\n');
  const entry = { role: 'user', aside: true, text: prompts('user-command', { command, output }) } as const;
  await thread.append(() => ({ type: 'shell', command, output, entry }));
}
