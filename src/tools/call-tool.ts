import { resolve } from 'node:path';
import { contains, shownPath } from '../repo/paths.ts';
import { messageOf } from '../text/user-error.ts';
import { type Actor, act } from './act.ts';
import { decide, type Policy } from './gate.ts';
import { Refused } from './refused.ts';
import type { ShellLine } from './shell-syntax/findings.ts';
import type { Tool, ToolContext, ToolResult } from './tool.ts';
import { Declined } from './wait.ts';

export function toolContext(key: string, actor: Actor): ToolContext {
  let policy: Policy | undefined;
  return {
    workspace: actor.workspace,
    signal: actor.signal,
    get env() {
      return actor.env;
    },
    snapshots: actor.snapshots,
    sandbox: actor.sandbox,
    policy: actor.policy,
    trail: actor.trail,
    caller: actor.caller,
    mayRead(path, root) {
      policy ??= actor.policy();
      return path === root || decide({ effect: 'read', path, within: root }, policy).verdict === 'allow';
    },
    call: key,
    async ask(reason, choices) {
      const answer = await actor.wait(key, { kind: 'question', reason, choices });
      if (answer.type !== 'answer') throw new Declined(`You did not answer: ${reason}`);
      return answer.text;
    },
  };
}

export const filesWrittenBy = ({ writes }: ShellLine, workspace: string): string[] =>
  writes.filter((path) => contains(workspace, path)).map((path) => shownPath(workspace, path));

/** One tool call, from its arguments to its result. A call that fails or is refused gives a result that says so. */
export async function callTool(
  key: string,
  tool: Tool,
  args: unknown,
  actor: Actor,
): Promise<ToolResult & { refused?: Refused }> {
  const changes = actor.intended(key)?.changes;
  if (
    changes &&
    Object.entries(changes).every(
      ([path, { after }]) => actor.snapshots.fingerprint(resolve(actor.workspace, path)) === after,
    )
  ) {
    actor.touched({ changes });
    return { text: `Saved ${Object.keys(changes).join(', ')}.` };
  }
  let files: string[] = [];
  try {
    const action = await tool.prepare(args, toolContext(key, actor));
    const { access } = action;
    if (access.effect === 'execute') files = filesWrittenBy(access.line, actor.workspace);
    const result = await act(key, action, actor);
    const { observed, trail } = result;
    if (result.changes || observed) actor.touched({ changes: result.changes, observed, trail });
    if (files.length === 0) return result;
    const edit = actor.policy().mode === 'read-only' ? 'denied' : result.failed ? undefined : 'made';
    return { ...result, edit, files };
  } catch (error) {
    if (error instanceof Declined || actor.signal.aborted) throw error;
    return {
      text: messageOf(error),
      failed: true,
      ...(error instanceof Refused && { refused: error, edit: files.length > 0 ? 'denied' : undefined, files }),
    };
  }
}
