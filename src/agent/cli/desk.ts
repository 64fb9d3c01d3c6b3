import type { Usage } from '../../budget/prices.ts';
import type { ToolCall } from '../../gateway/protocol.ts';
import { contains, shownPath } from '../../repo/paths.ts';
import { userHomeOf } from '../../store/home.ts';
import { newId } from '../../store/ids.ts';
import { addressesIn } from '../../text/addresses.ts';
import { clip } from '../../text/clip.ts';
import { messageOf } from '../../text/user-error.ts';
import { type Actor, act } from '../../tools/act.ts';
import { filesWrittenBy, toolContext } from '../../tools/call-tool.ts';
import { Refused } from '../../tools/refused.ts';
import { compileRules, foldersInSight, type Rule } from '../../tools/rules.ts';
import { readLine } from '../../tools/shell-syntax/read-line.ts';
import { type Action, maxResultLength, type Tool, type ToolResult } from '../../tools/tool.ts';
import { Declined } from '../../tools/wait.ts';
import type { CliSession, Entry } from '../history.ts';
import type { AgentHost } from '../run-agent.ts';
import { entryFor, runCalls } from '../tool-calls.ts';
import type { Deed, Desk, Report } from './driver.ts';
import { keepCopies, resultOfEdit } from './own-edits.ts';

export type DeskSetting = {
  host: AgentHost;
  tools: readonly Tool[];
  record(entry: Entry): void;
  /** What a session must have in common with a later turn to be taken up by it. */
  sessionOf: string;
  /** Called after each call, before the CLI hears of its result. `refusal`: the user or a rule turned an edit down. */
  afterCall(refusal: boolean): Promise<void>;
  replied(usage: Usage): void;
  /** Ends the turn, which then throws this. */
  halt(reason: unknown): void;
};

/** `close` waits for the calls under way once the CLI is gone, and `say` records its answer. */
export type OpenDesk = Desk & { close(): Promise<void>; say(answer: string): void };

/**
 * Puts a CLI's calls through the gate and into the transcript, one at a time and in the terms of Weft's own tools. So
 * if the CLI is gone before a call is over, Weft's own loop can finish it.
 */
export function openDesk({ host, tools, record, sessionOf, afterCall, replied, halt }: DeskSetting): OpenDesk {
  const { workspace } = host.actor;
  let forbidden: Rule[] = [];
  const policy = () => {
    const own = host.actor.policy();
    return { ...own, rules: [...forbidden, ...own.rules] };
  };
  const actor: Actor = { ...host.actor, policy };
  const permitted = new Map<string, (report: Report) => void>();
  let session: CliSession | undefined;
  let said = '';
  let closed = false;
  let queue: Promise<unknown> = Promise.resolve();

  /** After a fault nothing more is done, and the CLI, which is being ended, gets no answer. */
  function inOrder(work: () => unknown): void {
    queue = queue.then(work);
    queue.catch(halt);
  }

  function open(deeds: Deed[]): Required<ToolCall>[] {
    const calls = deeds.map(({ name, args }) => {
      const { path } = args;
      const inside = typeof path === 'string' && path.startsWith('/') && contains(workspace, path);
      return { id: `call_${newId()}`, name, args: inside ? { ...args, path: shownPath(workspace, path) } : args };
    });
    record({ role: 'assistant', text: said, calls, session });
    said = '';
    return calls;
  }

  const toolFor = (name: string) => tools.find((tool) => tool.name === name);
  const end = (call: ToolCall, result: ToolResult & { refused?: unknown }) =>
    record(entryFor(call, toolFor(call.name), result));

  /** Passes a call through the gate as Weft's own would go, under the same key, and stops short of doing it. */
  async function admit(key: string, { name, args }: Deed): Promise<Action> {
    const tool = toolFor(name);
    if (!tool) throw new Refused(`This step does not have the tool "${name}".`);
    const action = await tool.prepare(args, toolContext(key, actor));
    await act(key, { ...action, perform: async () => {} }, actor);
    // An edit that cannot be made is prepared as an action that says why.
    if (tool.effect === 'write' && !action.changes) await action.perform();
    return action;
  }

  async function filesNamedBy({ name, args: { command } }: Deed): Promise<string[]> {
    if (name !== 'shell' || typeof command !== 'string') return [];
    return filesWrittenBy(await readLine(command, workspace, {}), workspace);
  }

  function failureOf(error: unknown): ToolResult & { refused?: unknown } {
    if (error instanceof Declined || actor.signal.aborted) throw error;
    return { text: messageOf(error), failed: true, refused: error instanceof Refused && error };
  }

  async function permit(id: string, deeds: Deed[], answer: (denial?: string) => void): Promise<void> {
    const calls = open(deeds);
    const turn = host.turn();
    const actions: Action[] = [];
    try {
      for (const call of calls) actions.push(await admit(`${turn} ${call.id}`, call));
      for (const { changes = {} } of actions) keepCopies(changes, actor);
    } catch (error) {
      const failure = failureOf(error);
      for (const call of calls) end(call, failure);
      await afterCall(true);
      return answer(failure.text);
    }
    // Left open, they are made by Weft itself.
    if (closed) return;
    const ending = new Promise<Report>((resolve) => permitted.set(id, resolve));
    answer();
    for (const [index, call] of calls.entries()) {
      const action = actions[index] as Action;
      const result = await (action.changes
        ? ending.then((report) => resultOfEdit(action, report, actor))
        : look(action, ending));
      if (result.changes || result.observed)
        actor.touched({ changes: result.changes, observed: result.observed, trail: result.trail });
      end(call, result);
    }
    await afterCall(false);
  }

  /** The CLI reports reads and searches in its own order, so to wait for one could be to wait for a call behind it. */
  async function look(action: Action, ending: Promise<Report>): Promise<ToolResult> {
    if (action.access.effect === 'read')
      return action.perform().catch(() => ({ text: '(not text)', observed: { of: 'workspace' } }));
    ending.then(({ text }) => actor.touched({ trail: { addresses: addressesIn(text) } })).catch(halt);
    return { text: '(Only the agent saw the results.)', observed: { of: 'outside' } };
  }

  return {
    replied,
    opened(id) {
      session = { of: sessionOf, id };
    },
    text(delta) {
      said += delta;
      host.caller.text(delta);
    },
    retrying(retry) {
      said = '';
      host.caller.retrying(retry);
    },
    forbid(deny) {
      forbidden = foldersInSight(actor).flatMap((folder) =>
        compileRules({ allow: [], ask: [], deny }, folder, () => userHomeOf(actor.env)),
      );
    },

    run: (deed) =>
      new Promise((resolve) =>
        inOrder(async () => {
          if (closed) return;
          let report: Report = { text: '' };
          const keep = (entry: Entry) => {
            record(entry);
            report = actor.redact(entry);
          };
          const calls = open([deed]);
          await runCalls(calls, { turn: host.turn(), tools, actor, record: keep });
          await afterCall(false);
          resolve(report);
        }),
      ),

    permit: (id, deeds) => new Promise((resolve) => inOrder(() => closed || permit(id, deeds, resolve))),

    ended(id, report) {
      permitted.get(id)?.(report);
      return permitted.delete(id);
    },

    note(deed, { text, failed, refused }) {
      inOrder(async () => {
        const files = await filesNamedBy(deed);
        const edit = files.length === 0 ? undefined : refused ? 'denied' : failed ? undefined : 'made';
        const trail = deed.name === 'web_search' ? { addresses: addressesIn(text) } : { readFiles: true };
        if (!failed) actor.touched({ observed: { of: 'outside' }, trail });
        for (const call of open([deed])) end(call, { text: clip(text, maxResultLength), failed, refused, edit, files });
      });
    },

    async close() {
      closed = true;
      for (const resolve of permitted.values()) resolve({ text: 'This call was interrupted.', failed: true });
      await queue;
    },

    say: (text) => record({ role: 'assistant', text, calls: [], session }),
  };
}
