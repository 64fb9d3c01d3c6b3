import { environmentInCopy } from '../repo/project-copy.ts';
import { userHomeOf } from '../store/home.ts';
import type { Reach } from '../store/rules.ts';
import { type Command, type CommandResult, runCommand } from './command.ts';
import { whyProtected } from './gate.ts';
import { isPrivate, type Layout } from './sandbox/layout.ts';
import { onlyReads } from './shell-syntax/findings.ts';
import { readLine } from './shell-syntax/read-line.ts';
import type { CommandAccess, ToolContext } from './tool.ts';
import { withheldBelow, worthHiding } from './withheld-files.ts';

export type CommandRequest = Pick<Command, 'script' | 'values'> & {
  /** As the user sees it, where that is not the script. */
  shown?: string;
  reach?: Reach;
  reachAllowed?: boolean;
};

/** `layout` is there where the command ran in the sandbox. */
export type PlannedResult = CommandResult & { layout?: Layout };

export type CommandPlan = {
  access: CommandAccess;
  repeatable: boolean;
  confined: boolean;
  /** Runs a script with the access that was planned: in the workspace, or in a `copy` of it. */
  run(command: Command, copy?: string): Promise<PlannedResult>;
};

type Context = Pick<ToolContext, 'workspace' | 'env' | 'signal' | 'sandbox' | 'policy'>;

/** Works out what a command would do, for the gate, and how to hold it to that. */
export async function planCommand(request: CommandRequest, context: Context): Promise<CommandPlan> {
  const { script, values = [], shown = script, reachAllowed } = request;
  const { workspace, env, sandbox } = context;
  const policy = context.policy();
  const variables = Object.fromEntries(values.map((value, index) => [`weft_${index + 1}`, value]));
  const line = await readLine(script, workspace, { ...variables, HOME: userHomeOf(env) });
  const hasSandbox = policy.mode !== 'all' && sandbox.works(workspace);
  const inOwnTemp = (path: string) => hasSandbox && isPrivate(path, workspace, env);
  const readOnly = policy.mode === 'read-only';
  const mustLeave = !readOnly && line.writes.some((path) => whyProtected(path, policy) && !inOwnTemp(path));
  const reach = mustLeave ? 'outside' : (request.reach ?? 'sandbox');
  const confined = hasSandbox && reach !== 'outside';
  const repeatable = onlyReads(line);

  const searched = () => Promise.all(line.searches.map((folder) => withheldBelow(folder, policy)));
  if (confined) line.reads = line.reads.filter((path) => !inOwnTemp(path));
  else if (policy.mode !== 'all' || policy.rules.length > 0) line.reads.push(...(await searched()).flat());

  async function run(command: Command, copy?: string): Promise<PlannedResult> {
    const place = {
      workspace: copy ?? workspace,
      env: copy ? environmentInCopy(workspace, copy, env) : env,
      signal: context.signal,
    };
    if (!confined) return runCommand(command, place);
    const withheld = [
      ...(repeatable ? [] : await worthHiding(policy, env)),
      ...(await searched()).flat().filter((path) => !inOwnTemp(path)),
    ];
    // The rules and the gate know a file by its place in the workspace, and what they say holds for its copy too.
    const withCopies = (paths: string[]) => [
      ...paths,
      ...paths.flatMap((path) => (copy && path.startsWith(`${workspace}/`) ? copy + path.slice(workspace.length) : [])),
    ];
    const { layout, prefix, variables, wasOutdated, release } = sandbox.confine({
      policy,
      env,
      copy,
      network: reach === 'network',
      readOnly: readOnly || repeatable,
      scratch: readOnly && !repeatable,
      withheld: withCopies(withheld),
      // The gate has let each of these be read.
      revealed: withCopies(line.reads),
    });
    const running = runCommand({ ...command, prefix, env: { ...command.env, ...variables } }, place);
    const refusal = await running.then(release, release);
    const result = { ...(await running), layout };
    if (result.exitCode === 1 && wasOutdated(result.all)) return run(command, copy);
    if (!refusal) return result;
    const [stderr = '', all = ''] = [result.stderr, result.all].map((text) => `${refusal}\n${text}`);
    return { ...result, stderr, all, exitCode: result.exitCode === 0 ? 1 : result.exitCode };
  }

  const access = { effect: 'execute', command: shown, line, reach, hasSandbox } as const;
  return { access: { ...access, reachAllowed: reachAllowed && reach === request.reach }, repeatable, confined, run };
}
