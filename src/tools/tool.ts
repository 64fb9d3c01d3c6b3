import { resolve } from 'node:path';
import * as z from 'zod/mini';
import type { Caller } from '../gateway/call.ts';
import type { Model } from '../gateway/protocol.ts';
import { hasOwnSearch } from '../gateway/search/own-search.ts';
import { shownPath } from '../repo/paths.ts';
import type { FileChanges, Snapshots } from '../repo/snapshot.ts';
import type { Environment } from '../store/home.ts';
import type { Reach } from '../store/rules.ts';
import { conform } from '../text/schema-issues.ts';
import { UserError } from '../text/user-error.ts';
import type { Policy } from './gate.ts';
import type { Sandbox } from './sandbox/sandbox.ts';
import type { ShellLine } from './shell-syntax/findings.ts';
import type { Grant, OpenDraft, Preview } from './wait.ts';
import type { Trail, TrailMark } from './web/trail.ts';

export type Effect = 'none' | 'read' | 'write' | 'execute' | 'network' | 'external' | 'send';

/** What an action would touch. Paths are absolute, with symbolic links resolved. */
export type Access =
  | { effect: 'none' }
  /** `within` is a folder that there is already leave to look through. */
  | { effect: 'read'; path: string; within?: string }
  /** `replaces` says that a file of the user's would be lost whole, which always takes their word. */
  | { effect: 'write'; path: string; replaces?: boolean }
  /** Paying for pictures, clips or audio, at the prices that `grant` stands for. */
  | { effect: 'spend'; grant: Grant }
  | CommandAccess
  | NetworkAccess
  /** A script touches nothing itself, and what its agents do is judged as they do it. */
  | { effect: 'script'; needsYes: boolean }
  /** Something that leaves this computer for other people and cannot be taken back: a message, a push. */
  | { effect: 'send'; to: string }
  /** A tool that another program provides. It counts as writing unless the user has said that it only reads. `confined`: that program keeps itself to the workspace. */
  | { effect: 'external'; tool: string; readOnly: boolean; confined?: boolean };

/** Reading the web. A search has no `url`. */
export type NetworkAccess = {
  effect: 'network';
  url?: string;
  /** The run has read the user's files, and a model made this address up. */
  mayLeak?: boolean;
  /** It leads to this machine or a private network, which is known only once its name is resolved. */
  isPrivate?: boolean;
};

export type CommandAccess = {
  effect: 'execute';
  command: string;
  line: ShellLine;
  reach: Reach;
  /** The user has allowed that reach beforehand. */
  reachAllowed?: boolean;
  hasSandbox: boolean;
};

/** Something that a result depends on, and that may have changed by the time it is wanted again. */
export type Observation =
  | { of: 'file'; path: string; fingerprint: string | null }
  | { of: 'call'; tool: string; args: unknown; digest: string }
  | { of: 'workspace'; digest?: string }
  /** Something that cannot be looked at again, so the result is never reused. */
  | { of: 'outside'; digest?: undefined };

export type ToolResult = {
  /** For the model. */
  text: string;
  /** For a `tool` step, where it differs: the content with nothing added. */
  output?: string;
  failed?: boolean;
  /** Of a command that failed by itself. */
  exitCode?: number;
  /** For the screen. */
  summary?: string;
  diff?: string;
  /** For a command that names files of the workspace to write: what came of that, and which they are. */
  edit?: 'made' | 'denied';
  files?: string[];
  changes?: FileChanges;
  observed?: Observation;
  trail?: TrailMark;
};

/** A call that has been checked and can be shown, but has not touched anything yet. */
export type Action<Result = ToolResult> = {
  access: Access;
  /** Such as "Edit src/parse.js". */
  title: string;
  preview?: Preview;
  /** What it will leave behind, where that is known, so that after a crash it is plain whether it happened. */
  changes?: FileChanges;
  /** Doing it twice is harmless. */
  repeatable?: boolean;
  /** One approval holds for the rest of the run. */
  standing?: boolean;
  /** The words for a yes, where it holds for longer than once. */
  yes?: string;
  /** For a send: stands for its content, and makes `again` take any finished send of the step for this one. */
  once?: string;
  /** For a send: the user may answer with a change, which is thrown as `Amended`. */
  draft?: OpenDraft;
  /** A send throws `NotSent` where nothing left. Whatever it returns is kept, as JSON, as a finished send. */
  perform(): Promise<Result>;
};

export type ToolContext = {
  workspace: string;
  signal: AbortSignal;
  /** For child processes: it holds no provider key. */
  env: Environment;
  snapshots: Snapshots;
  sandbox: Sandbox;
  policy(): Policy;
  trail(): Trail;
  /** Who pays, for a tool that costs money. */
  caller(): Caller;
  /** Whether a file, found by looking through `root` with leave to do so, can be read without asking again. */
  mayRead(path: string, root: string): boolean;
  /** Names this call, by the same name after a resume. */
  call: string;
  ask(question: string, choices?: string[]): Promise<string>;
};

export type Tool = {
  name: string;
  description: string;
  effect: Effect;
  /** Neighbouring calls to it run side by side, as reads do. */
  together?: boolean;
  /** False while the service behind it is not connected. No agent is offered it then. */
  available?(): boolean;
  /** JSON Schema. */
  parameters(): Record<string, unknown>;
  schema: z.ZodMiniType;
  /** A few words on a call, whether or not its arguments are valid. */
  title(args: Record<string, unknown>): string;
  prepare(args: unknown, context: ToolContext): Promise<Action>;
};

export type Tools = ReadonlyMap<string, Tool>;

type Definition<Args> = Pick<Tool, 'name' | 'description' | 'effect' | 'together' | 'available'> & {
  schema: z.ZodMiniType<Args>;
  title(args: Partial<Args>): string;
  prepare(args: Args, context: ToolContext): Promise<Omit<Action, 'title'>>;
};

export function defineTool<Args>(definition: Definition<Args>): Tool {
  const title = (args: unknown) => definition.title(args as Partial<Args>);
  let parameters: Record<string, unknown> | undefined;
  return {
    ...definition,
    title,
    parameters() {
      if (!parameters) {
        const { $schema: _, ...rest } = z.toJSONSchema(definition.schema, { io: 'input' });
        parameters = rest;
      }
      return parameters;
    },
    async prepare(args, context) {
      // Models often send null for an argument that they mean to leave out.
      const given = Object.entries(args ?? {}).filter(([, value]) => value !== null);
      const parsed = conform(definition.schema, Object.fromEntries(given));
      if ('problems' in parsed)
        throw new UserError(`${definition.name}: ${parsed.problems.map(({ reason }) => reason).join('; ')}.`);
      const action = await definition.prepare(parsed.value, context);
      const { path } = parsed.value as { path?: string };
      return { title: title(parsed.value) + linkTarget(path, action.access, context.workspace), ...action };
    },
  };
}

/** The user is asked about the file that a path leads to, so the question must name it. */
function linkTarget(given: string | undefined, access: Access, workspace: string): string {
  if (given === undefined || !('path' in access) || access.path === resolve(workspace, given)) return '';
  return `, which leads to ${shownPath(workspace, access.path)}`;
}

export const isReading = (effect?: Access['effect']): boolean => effect === 'read' || effect === 'network';
export const mayWrite = (tool: Tool): boolean => tool.effect !== 'none' && !isReading(tool.effect);
export const isAvailable = (tool: Tool, model?: Model): boolean =>
  (tool.name === 'web_search' && hasOwnSearch(model)) || (tool.available?.() ?? true);

/** The most that one result adds to an agent's context, in characters. */
export const maxResultLength = 30_000;
