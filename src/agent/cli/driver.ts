import type { Usage } from '../../budget/prices.ts';
import type { Retry } from '../../gateway/call.ts';
import type { ReadyCli } from '../../gateway/clis/find-cli.ts';
import type { Effort, Image, ToolCall } from '../../gateway/protocol.ts';
import type { Environment } from '../../store/home.ts';
import type { Tool } from '../../tools/tool.ts';

/** A call in the terms of one of Weft's tools. */
export type Deed = Required<Omit<ToolCall, 'id'>>;
/** `refused`: it was not allowed, as opposed to having gone wrong. */
export type Report = { text: string; failed?: boolean; refused?: boolean; exitCode?: number };

/** What a driver tells and asks Weft while its CLI works. */
export type Desk = {
  opened(session: string): void;
  text(delta: string): void;
  /** One reply of its model is whole. */
  replied(usage: Usage): void;
  retrying(retry: Retry): void;
  /** Holds the CLI's own deny rules, written as Weft's, against all that follows. */
  forbid(rules: string[]): void;
  /** Has Weft make a call, with a tool that it has lent. */
  run(deed: Deed): Promise<Report>;
  /** Asks leave for the CLI to do these itself. It gives the reason where they may not be done. */
  permit(id: string, deeds: Deed[]): Promise<string | undefined>;
  /** The CLI has ended what it was permitted under this id. False where there was no such thing. */
  ended(id: string, report: Report): boolean;
  /** Records a call that the CLI dealt with alone. */
  note(deed: Deed, report: Report): void;
};

/** One request to a CLI, which works until it has an answer. */
export type CliTurn = {
  cli: ReadyCli;
  /** Missing for the CLI's default. */
  model?: string;
  system: string;
  prompt: { text: string; images: Image[] };
  session?: string;
  tools: readonly Tool[];
  /** It may change files. Only a CLI that cannot ask Weft goes by this. */
  mayWrite?: 'confined' | 'freely';
  effort?: Effort;
  fast?: boolean;
  maxOutputTokens: number;
  workspace: string;
  /** The user's own folder, where the workspace is a worktree of it. */
  project?: string;
  env: Environment;
  /** Present where a key pays. */
  gateway?: { url: string; token: string };
  signal: AbortSignal;
  desk: Desk;
};

/** `lost`: it no longer has that session. `limited`: its plan's usage limit is reached. `unspoken`: it does not know the protocol by which it would ask Weft. */
export type TurnEnd =
  { answer: string } | { failure: string; lost?: boolean; limited?: boolean; unspoken?: boolean; resetsAt?: number };

export type Driver = (turn: CliTurn) => Promise<TurnEnd>;

export const cannotAsk = (cli: ReadyCli): boolean => cli.name === 'cursor' || cli.headless === true;

export const hasTool = ({ tools }: Pick<CliTurn, 'tools'>, name: string): boolean =>
  tools.some((tool) => tool.name === name);
