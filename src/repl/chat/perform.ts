import { askingForPrices } from '../../commands/ask-price.ts';
import type { Command, CommandInput, Outcome } from '../../commands/command.ts';
import type { InputForm } from '../../commands/input-form.ts';
import { Unavailable } from '../../commands/unavailable.ts';
import type { OwnedRun } from '../../engine/own-run.ts';
import { receiptOf } from '../../engine/receipt.ts';
import type { Said } from '../../session/attachments.ts';
import { inChat } from '../../text/hints.ts';
import { Cancelled } from '../../text/user-error.ts';
import { renderPatch } from '../look/preview.ts';
import { searchable } from '../panels/picker.ts';
import { editExternally } from '../terminal/desktop.ts';
import { proseLines, saidLines } from '../transcript/entries.ts';
import { receiptLines } from '../transcript/run-lines.ts';
import { type Chat, saying } from './chat.ts';
import { findCommand } from './chat-commands.ts';

export function priced<T>({ app, stage }: Chat, work: () => T | Promise<T>): Promise<T> {
  return askingForPrices(app, (title) => stage.field({ title, placeholder: '3 15' }), work);
}

export const formIn =
  ({ stage }: Chat): InputForm =>
  async (workflow, given) => {
    const { createInputForm } = await import('../panels/input-form.ts');
    return stage.open((done) => createInputForm(workflow, given, done));
  };

export function echo({ stage }: Chat, { typed }: Said): void {
  if (typed) stage.note({ render: (look) => ['', ...saidLines(typed, look)] });
}

/** Runs one of the commands that the shell has too, and shows what it comes to. Gives the run, if it began one. */
export async function perform(
  chat: Chat,
  command: Command,
  input: CommandInput,
  said: Said,
): Promise<OwnedRun | undefined> {
  const { app, session, stage } = chat;
  const reader = (masked: boolean) => async (title: string) => {
    const value = await stage.field({ title, masked });
    if (value === undefined) throw new Cancelled('Nothing was changed.');
    return value;
  };
  const { thread } = session;
  const shown = command.mayHoldSecret ? saying('') : said;
  let outcome: Outcome;
  try {
    outcome = await priced(chat, () =>
      command.run(input, {
        app,
        chat: { ...session.originOf(said), options: session.options },
        readSecret: reader(true),
        readLine: reader(false),
        editText: (text, name) => editExternally(text, chat.terminal, app.env, name),
        form: formIn(chat),
        pick: (title, choices) =>
          stage.pick({ title, options: searchable(choices.map((choice) => ({ ...choice, label: choice.value }))) }),
      }),
    );
  } catch (error) {
    if (error instanceof Unavailable) {
      await (await import('../editor/on-screen.ts')).offerFork(chat, error);
      return perform(chat, command, input, said);
    }
    // Work that could not start goes back to the composer instead.
    if (!command.startsWork?.(input)) echo(chat, shown);
    throw error;
  }
  if (outcome.type === 'run') {
    if (thread === session.thread) stage.transcript.raise(outcome.run.state.header.id);
    return outcome.run;
  }
  await show(chat, outcome, shown, command.name === 'show');
  return undefined;
}

/** A receipt that is already in this thread is shown again only where it was `askedFor`. */
async function show(
  chat: Chat,
  outcome: Exclude<Outcome, { type: 'run' }>,
  said: Said,
  askedFor: boolean,
): Promise<void> {
  const { app, session, stage } = chat;
  if (outcome.type === 'report' && outcome.isDiff)
    return stage.page('Changes', { render: ({ width, theme }) => renderPatch(outcome.text, width, theme) });
  if (outcome.type === 'report' && outcome.page) {
    await stage.loadMarkdown();
    return stage.page(outcome.page, { render: (look) => proseLines(outcome.text, look) });
  }
  if (outcome.type === 'report' && outcome.newThread) chat.open(app.threads.open(app.workspace));
  echo(chat, said);
  if (outcome.type === 'service') stage.say(outcome.text);
  else if (outcome.type === 'report') stage.report([...(outcome.warnings ?? []).map(inChat), outcome.text].join('\n'));
  else if (askedFor || !session.board.get(outcome.state.header.id)) {
    const receipt = receiptOf(outcome.state, Date.now());
    await stage.loadMarkdown();
    if (askedFor || receipt.thread !== session.thread.header.id)
      stage.note({ render: (look) => receiptLines(receipt, look) });
  }
}

/** Runs a command that was chosen rather than typed. */
export async function performChosen(chat: Chat, name: string, input: CommandInput): Promise<void> {
  await perform(chat, findCommand(name) as Command, input, saying(''));
}
