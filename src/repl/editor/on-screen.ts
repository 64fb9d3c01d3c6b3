import { openLibrary } from '../../app/library/library.ts';
import { fork } from '../../commands/change-workflow.ts';
import type { CommandInput } from '../../commands/command.ts';
import { listFlows } from '../../commands/flow.ts';
import type { Unavailable } from '../../commands/unavailable.ts';
import { type Noun, readVerbInput } from '../../commands/workflow-verbs.ts';
import { Cancelled } from '../../text/user-error.ts';
import type { Chat } from '../chat/chat.ts';
import { createFlowList, type FlowChoice } from './flow-list.ts';
import { openEditor } from './open-editor.ts';
import { startDraft, startFromExample } from './start-draft.ts';

/** Does those verbs of `/workflow` and `/flow` that need the screen. False where the command is to run as in a shell. */
export async function onScreen(chat: Chat, noun: Noun, input: CommandInput): Promise<boolean> {
  const [verb] = input.args;
  const { name, rest } = readVerbInput(noun, input);
  if (verb === undefined && noun === 'flow') await browseFlows(chat);
  else if (verb === 'examples' && !name) await startFromExample(chat);
  else if (verb === 'new' && !rest && input.options.example)
    await startFromExample(chat, name, input.options.example.at(-1));
  else if (verb === 'new' && !rest) await startDraft(chat, noun, name);
  else if (verb === 'edit' && name) await edit(chat, name);
  else if (verb === 'delete' || verb === 'remove' || verb === 'reset') return !(await confirmLoss(chat, name));
  else return false;
  return true;
}

async function edit(chat: Chat, name: string): Promise<void> {
  const library = openLibrary(chat.app);
  await openEditor(chat, library.reopen(name));
}

async function confirmLoss({ app, stage }: Chat, name: string): Promise<boolean> {
  if (app.catalogFor(app.workspace).copies(name)[0]?.origin !== 'user') return true;
  const options = [
    { label: 'Keep it', value: false },
    { label: 'Delete it', value: true },
  ];
  return (await stage.pick({ title: `Delete your ${name}? This cannot be undone.`, options })) ?? false;
}

async function browseFlows(chat: Chat): Promise<void> {
  const flows = await listFlows(chat.app);
  const choice = await chat.stage.open<FlowChoice>((done) => createFlowList(flows, done));
  if (!choice) return;
  const { action, name } = choice;
  if (action === 'new') return startDraft(chat, 'flow');
  if (action === 'edit') return edit(chat, name);
  if (action === 'fork') await forkOntoOwnModels(chat, name);
  chat.composer.replace(`/flow ${name} `);
}

async function forkOntoOwnModels({ app, stage }: Chat, name: string): Promise<void> {
  const outcome = await fork({ noun: 'flow', name, rest: '', options: { 'my-models': [''] } }, { app, chat: true });
  stage.say(outcome.text);
}

/** Resolves once the flow has been forked, and refuses where the user would rather not. */
export async function offerFork(chat: Chat, { flow, advice }: Unavailable): Promise<void> {
  chat.stage.advise([`${flow} is unavailable.`, ...advice].join('\n'));
  const options = [
    { label: 'Fork it onto the models that you have, and run it', value: true },
    { label: 'Not now', value: false },
  ];
  const agreed = await chat.stage.offer({ title: `${flow} needs a provider that is not set up`, options });
  if (!agreed) throw new Cancelled(`${flow} was not started.`);
  await forkOntoOwnModels(chat, flow);
}
