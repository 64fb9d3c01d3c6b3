import { once } from 'node:events';
import { resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Environment } from '../store/home.ts';
import { clip, joinEnds } from '../text/clip.ts';
import { UserError } from '../text/user-error.ts';
import type { ToolContext } from './tool.ts';

export type Command = {
  script: string;
  /** Set as the shell variables `weft_1`, `weft_2` and so on, which keeps them out of the script's syntax. */
  values?: string[];
  cwd?: string;
  /** Changes to the environment. */
  env?: Environment;
  /** A program and its arguments, through which bash is started. */
  prefix?: string[];
  timeoutMs?: number;
  /** Of each kind of output; the middle of anything longer is left out. */
  maxLength: number;
};

export type CommandResult = {
  stdout: string;
  stderr: string;
  all: string;
  exitCode?: number;
  signal?: string;
  timedOut: boolean;
};
export type CommandContext = Pick<ToolContext, 'workspace' | 'env' | 'signal'>;

const graceMs = 1500;

/**
 * We hold the other end of the shell's input. When it closes, which it does however Weft dies, this ends the whole
 * process group.
 */
const lifeline = '{ trap "" TERM; read -r; kill -9 0; } <&0 >/dev/null 2>&1 & disown; exec </dev/null; ';

/** Runs a bash script in a process group of its own. Nothing in that group outlives the script. */
export async function runCommand(command: Command, { workspace, env, signal }: CommandContext): Promise<CommandResult> {
  const { script, values = [], cwd = '.', prefix = [], timeoutMs, maxLength } = command;
  if ([script, ...values].some((text) => text.includes('\0')))
    throw new UserError('A command cannot take text that holds a NUL character.');
  const { execa } = await import('execa');
  signal.throwIfAborted();
  const readValues = values.map((_, index) => `IFS= LC_ALL=C read -r -d '' weft_${index + 1}; `).join('');
  // Bash reads .bashrc when its input is a socket, taking it for a remote shell.
  const [program = '', ...args] = [...prefix, 'bash', '--norc', '-c', readValues + lifeline + script];
  const child = execa(program, args, {
    cwd: resolve(workspace, cwd),
    env: { ...env, ...command.env },
    extendEnv: false,
    detached: true,
    buffer: false,
    reject: false,
  });
  const { pid } = child;
  if (pid === undefined) throw new UserError(`bash could not be started: ${(await child).originalMessage}`);
  if (values.length > 0) child.stdin.write(`${values.join('\0')}\0`);

  const [stdout, stderr, all] = [collector(maxLength), collector(maxLength), collector(maxLength)];
  const listen = (stream: Readable, own: Collector) =>
    stream.setEncoding('utf8').on('data', (text: string) => {
      own.add(text);
      all.add(text);
    });
  listen(child.stdout, stdout);
  listen(child.stderr, stderr);

  let timedOut = false;
  let force: NodeJS.Timeout | undefined;
  const end = () => {
    killGroup(pid, 'SIGTERM');
    force ??= setTimeout(() => killGroup(pid, 'SIGKILL'), graceMs);
  };
  const timer =
    timeoutMs &&
    setTimeout(() => {
      timedOut = true;
      end();
    }, timeoutMs);
  signal.addEventListener('abort', end);
  const [exitCode, killedBy] = await once(child, 'exit');
  signal.removeEventListener('abort', end);
  clearTimeout(timer);
  clearTimeout(force);
  killGroup(pid, 'SIGKILL');
  // A daemon that left the group may hold the pipes open for ever.
  await Promise.race([child, sleep(graceMs, undefined, { ref: false })]);
  child.stdout.destroy();
  child.stderr.destroy();
  const cutShort = timedOut || signal.aborted;
  return {
    stdout: stdout.text(),
    stderr: stderr.text(),
    all: all.text(),
    exitCode: cutShort ? undefined : (exitCode ?? undefined),
    signal: killedBy ?? undefined,
    timedOut,
  };
}

export function describeEnding({ exitCode, signal, timedOut }: CommandResult): string {
  if (timedOut) return 'timed out';
  return exitCode === undefined ? `ended by ${signal ?? 'a stop'}` : `exit code ${exitCode}`;
}

function killGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-pid, signal);
  } catch {
    // The group is already gone.
  }
}

type Collector = { add(text: string): void; text(): string };

/** Holds no more than a few times `limit`, however much a command prints. */
function collector(limit: number): Collector {
  const headLength = Math.floor(limit / 3);
  let [head, tail, dropped] = ['', '', 0];
  return {
    add(text) {
      tail += text;
      if (tail.length < limit * 3) return;
      head ||= tail.slice(0, headLength);
      dropped += tail.length - limit;
      tail = tail.slice(-limit);
    },
    text: () =>
      dropped === 0 ? clip(tail, limit) : joinEnds(head, dropped + tail.length - limit, tail.slice(headLength - limit)),
  };
}
