import type { StepContext, StepResult } from '../../engine/step-kind.ts';
import { withProjectCopy } from '../../repo/project-copy.ts';
import { clip, headline } from '../../text/clip.ts';
import { fenced, paragraphs } from '../../text/markdown.ts';
import { printable } from '../../text/printable.ts';
import { act } from '../../tools/act.ts';
import { withoutProxy } from '../../tools/child-environment.ts';
import { describeEnding } from '../../tools/command.ts';
import { decide } from '../../tools/gate.ts';
import { type PlannedResult, planCommand } from '../../tools/plan-command.ts';
import { Refused } from '../../tools/refused.ts';
import { blameSandbox } from '../../tools/sandbox/signs.ts';
import { worthHiding } from '../../tools/withheld-files.ts';
import type { Probe, Probed } from './probe.ts';
import { proofCopy, proofFolderOf } from './proof-copy.ts';

type Reading = Pick<Probed, 'outcome' | 'note'>;

const commandNotFound = 127;
const serverFaults = {
  taken: { outcome: 'unable', note: 'Something answers before the server is started, so a reply would prove nothing' },
  missing: { outcome: 'unable', note: 'The server, or the command that waits for it, is not installed' },
  ended: { outcome: 'missed', note: 'The server ended before it was ready' },
} satisfies Record<string, Reading>;

/**
 * Runs one probe and holds its output to what was predicted. In a copy of its own it is an experiment, and a wrong
 * prediction is a result. Otherwise it is a proof, and that is a failure.
 */
export async function runProbe(probe: Probe, inCopy: boolean, context: StepContext): Promise<StepResult> {
  const { title, command, server } = probe;
  const shown = server ? `${server.start} &\n# once this succeeds: ${server.ready}\n${command}` : command;
  const result = await perform(probe, shown, inCopy, context).catch((error) => {
    if (error instanceof Refused && !error.byUser) return error;
    throw error;
  });
  const ran = !(result instanceof Refused) && result;
  const { outcome, note }: Reading = ran ? read(probe, ran) : { outcome: 'unable', note: (result as Refused).message };
  const printed = ran ? `\n${excerpt(server ? ran.stdout : ran.all, 6000)}\n[${describeEnding(ran)}]` : '';
  const log = ran && server && excerpt(ran.stderr.replace(/^weft-server: \w+$/gm, ''), 2000);
  const record = [
    `**${headline(title)}**: ${note}`,
    fenced(`$ ${shown}${printed}`),
    `Expected: ${expectation(probe)}.`,
    log && `The server printed:\n\n${fenced(log)}`,
  ];
  const probed: Probed = { title, outcome, note, record: paragraphs(...record), probe };
  const status = outcome === 'unable' ? outcome : outcome === 'held' || inCopy ? 'done' : 'failed';
  return { status, note, output: probed.record, data: probed };
}

const excerpt = (text: string, limit: number) => clip(printable(text).trim(), limit);

async function perform(probe: Probe, shown: string, inCopy: boolean, context: StepContext): Promise<PlannedResult> {
  const { actor } = context;
  const { workspace, snapshots, sandbox, env } = actor;
  const script = scriptOf(probe);
  const shared = inCopy ? undefined : proofFolderOf(context);
  const isApart = inCopy || (shared !== undefined && sandbox.works(workspace));
  // Under `all` too, the sandbox is what keeps a probe in a copy from the user's files.
  const policy = actor.policy();
  const mode = isApart && policy.mode === 'all' && sandbox.works(workspace) ? 'auto' : policy.mode;
  const held = { ...policy, mode, checkout: shared ?? policy.checkout };
  const request = { script, shown, reach: probe.network ? ('network' as const) : undefined };
  const plan = await planCommand(request, { ...actor, policy: () => held });
  if (isApart && plan.access.reach === 'outside')
    throw new Refused('It was not run: a probe may write only to the ordinary files in its copy of the project.');
  // The program may need its .env, which `all` lets it read.
  if (shared && mode !== policy.mode)
    for (const path of await worthHiding(held, env))
      if (decide({ effect: 'read', path }, policy).verdict === 'allow') plan.access.line.reads.push(path);
  const command = {
    script,
    timeoutMs: probe.timeout * 1000,
    maxLength: 2 ** 20,
    env: withoutProxy(env, 'localhost,127.0.0.1,::1'),
  };

  async function inOwnCopy(): Promise<PlannedResult> {
    const files = await snapshots.take(workspace);
    if (!files) throw new Refused('It was not run: this project has too many files to copy.');
    return withProjectCopy(workspace, [...files.keys()], (copy) => plan.run(command, copy));
  }

  const action = {
    access: plan.access,
    title: `${inCopy ? 'Try in a copy of the project' : 'Run'}: ${headline(probe.title)}`,
    preview: { command: shown },
    repeatable: plan.repeatable || (inCopy && plan.confined && !probe.network),
    perform: inCopy ? inOwnCopy : async () => plan.run(command, shared && (await proofCopy(shared, actor))),
  };
  return act('probe', action, actor);
}

/**
 * One script, since each sandbox has a loopback of its own, and the server ends with its process group. The server
 * prints to standard error and the command to standard output, so a line of the log cannot pass for a reply.
 */
function scriptOf({ command, server }: Probe): string {
  if (!server) return command;
  const ready = `(\n${server.ready}\n) >/dev/null 2>&1`;
  const fault = (name: keyof typeof serverFaults) => `{ printf '\\nweft-server: ${name}\\n' >&2; exit 1; }`;
  return [
    `${ready}; case $? in 0) ${fault('taken')};; ${commandNotFound}) ${fault('missing')};; esac`,
    `(\n${server.start}\n) >&2 &`,
    `until ${ready}; do`,
    `  kill -0 $! 2>/dev/null || { wait $!; [ $? = ${commandNotFound} ] && ${fault('missing')}; ${fault('ended')}; }`,
    '  sleep 0.1',
    'done',
    `(\n${command}\n) 2>&1`,
  ].join('\n');
}

function read(probe: Probe, result: PlannedResult): Reading {
  const fault = probe.server && /^weft-server: (taken|missing|ended)$/m.exec(result.stderr)?.[1];
  const output = printable(probe.server ? result.stdout : result.all);
  const { exitCode, timedOut, layout } = result;
  if (exitCode === commandNotFound && probe.exit !== commandNotFound)
    return { outcome: 'unable', note: `A program is missing: ${headline(output.trim().split('\n').at(-1) ?? '')}` };
  if (fault) return serverFaults[fault as keyof typeof serverFaults];
  const exited = probe.exit === 'nonzero' ? exitCode !== 0 && !timedOut : exitCode === probe.exit;
  const misses = [
    ...(exited ? [] : [describeEnding(result)]),
    ...probe.shows.filter((text) => !output.includes(printable(text))).map((text) => `no ${JSON.stringify(text)}`),
    ...probe.lacks.filter((text) => output.includes(printable(text))).map((text) => `it has ${JSON.stringify(text)}`),
  ];
  if (misses.length === 0) return { outcome: 'held', note: 'As expected' };
  // Loopback works in the sandbox, so a refused connection to the probe's own server is that server's fault.
  const blocked = !exited && blameSandbox(output, layout && probe.server ? { ...layout, network: true } : layout);
  if (blocked) return { outcome: 'unable', note: blocked.cause };
  return { outcome: 'missed', note: headline(`Not as expected: ${misses.join(', ')}`, 300) };
}

const expectation = ({ exit, shows, lacks }: Probe) =>
  [
    `exit code ${exit}`,
    ...shows.map((text) => JSON.stringify(text)),
    ...lacks.map((text) => `no ${JSON.stringify(text)}`),
  ].join(', ');
