import type { App } from '../app/app.ts';
import type { RunOptions } from '../engine/events.ts';
import type { OwnedRun } from '../engine/own-run.ts';
import type { RunState } from '../engine/run-state.ts';
import type { Origin } from '../session/jobs.ts';
import { inChat } from '../text/hints.ts';
import type { InputForm } from './input-form.ts';

export type Option = { name: string; value?: string; summary: string; repeats?: boolean };

export type CommandInput = {
  args: (string | undefined)[];
  /** Every value given for each option; a switch has an empty one. */
  options: Record<string, string[] | undefined>;
};

export type CommandContext = {
  app: App;
  /** Present in the chat, with the choices made there. */
  chat?: Origin & { options: Partial<RunOptions> };
  /** Present in a shell: when the command was given, which on a busy machine is well before it runs. */
  givenAt?: number;
  readSecret(label: string): Promise<string>;
  /** Present where a list can be shown. It gives nothing if the user declines. */
  pick?(title: string, choices: { value: string; summary?: string }[]): Promise<string | undefined>;
  /** Present where there is someone to ask. It gives nothing if they decline. */
  readLine?(label: string): Promise<string | undefined>;
  /** Present in the chat. */
  form?: InputForm;
  /** Opens the text in $EDITOR, as a file of that name. */
  editText?(text: string, name: string): Promise<string>;
};

/** What a command comes to. The shell and the chat each show it in their own way. */
export type Outcome =
  | {
      type: 'report';
      text: string;
      json: unknown;
      warnings?: string[];
      isDiff?: boolean;
      /** The text is Markdown, for the chat to show as a page with this title. */
      page?: string;
      /** The chat goes on in a new thread. */
      newThread?: boolean;
    }
  /** Something that goes on serving: in a shell until it is interrupted, and in the chat for as long as that lasts. */
  | { type: 'service'; text: string; json: unknown; stop(): Promise<string> }
  | { type: 'receipt'; state: RunState }
  | { type: 'run'; run: OwnedRun };

/** One record serves both `/name` in the chat and `weft name` in a shell. */
export type Command = {
  name: string;
  aliases?: string[];
  summary: string;
  /** `<required>` or `[optional]`; the last may end in `...` to take the rest of the line. */
  args?: string[];
  /** The rest of the line is given as one argument for each word, and not as text. */
  keepsWords?: boolean;
  options?: Option[];
  /** Someone may type a secret after it, though it never asks for that, so the chat neither keeps nor shows the line. */
  mayHoldSecret?: boolean;
  /** The values that the next argument may have, after those given. */
  complete?(given: string[], app: App): { value: string; summary?: string }[];
  /** In the chat, such a command waits its turn behind the work in front. */
  startsWork?(input: CommandInput): boolean;
  run(input: CommandInput, context: CommandContext): Promise<Outcome> | Outcome;
};

export const report = (text: string, json: unknown): Outcome => ({ type: 'report', text, json });

/** What a command begins with where the user is, for a hint at what to type next. */
export const prefixIn = ({ chat }: { chat?: unknown }): string => (chat ? '/' : 'weft ');

/** A report may hold the user's own text, so a hint from further down is worded before it goes into one. */
export const wordedIn = ({ chat }: { chat?: unknown }, text: string): string => (chat ? inChat(text) : text);

/** Rows with their columns lined up. */
export function table(rows: string[][]): string {
  const widths =
    rows[0]?.map((_, column) => rows.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0)) ?? [];
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
