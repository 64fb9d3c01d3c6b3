import type { KeptDraft } from '../../app/library/drafts.ts';
import { openLastRuns } from '../../app/library/last-runs.ts';
import { type Library, openLibrary, renamed } from '../../app/library/library.ts';
import { listCreations } from '../../app/list-creations.ts';
import type { CommandInput } from '../../commands/command.ts';
import { readInputs } from '../../commands/run-options.ts';
import { isSettled } from '../../engine/run-status.ts';
import { UserError } from '../../text/user-error.ts';
import { isPath } from '../../workflows/catalog.ts';
import { refuseUnknownInput } from '../../workflows/inputs.ts';
import type { Chat } from '../chat/chat.ts';
import { readDraft } from '../editor/draft-text.ts';
import { keysOf, stepsOf } from '../editor/outline.ts';
import { searchable } from '../panels/picker.ts';
import { createCanvasPanel } from './canvas-panel.ts';
import { type Creation, type Opening, openCreation } from './creation.ts';

const topOf = (text: string) => readDraft(text, () => {}).top ?? {};
const hasMedia = (text = '') => stepsOf(topOf(text)).some((step) => 'media' in step);
const isCreation = ({ text, of }: KeptDraft) => hasMedia(text) || hasMedia(of?.text);

/** Does `/create` on the canvas. False for a file, which is not the library's to save, and is priced as in a shell. */
export async function createOnScreen(chat: Chat, { args: [typed, job], options }: CommandInput): Promise<boolean> {
  if (typed && isPath(typed)) return false;
  const library = openLibrary(chat.app);
  const name = typed ?? (await choose(chat, library));
  if (name === undefined) return true;
  // A name that has been run under would bring that creation's results with it.
  const opening = openingOf(library, name, openLastRuns(chat.app.home, chat.app.workspace).names());
  const inputs = readInputs(options, job);
  refuseUnknownInput({ name, inputs: keysOf(topOf(opening.draft.text).inputs) }, Object.keys(inputs));
  // To start from a template in the list is to begin something new.
  const fresh = Boolean(options.fresh || (opening.template && !typed));
  await openCanvas(chat, { ...opening, inputs, fresh });
  return true;
}

/** A name, which is empty for a blank canvas. */
function choose({ app, stage }: Chat, library: Library): Promise<string | undefined> {
  const drafts = new Set(library.drafts.list().filter(isCreation).map(library.keptAs));
  const saved = listCreations(app).filter(({ name }) => !drafts.has(name));
  const listed = (isBuiltin: boolean) =>
    saved
      .filter(({ origin }) => (origin === 'builtin') === isBuiltin)
      .map(({ name, description, paid }) => ({
        label: name,
        summary: [paid ? 'paid' : 'free', description].filter(Boolean).join('  '),
        value: name,
      }));
  const yours = [
    ...[...drafts].map((name) => ({ label: name, summary: 'an unfinished draft', value: name })),
    ...listed(false),
  ];
  const starts = [...listed(true), { label: 'blank', summary: 'An empty canvas', value: '' }];
  const options = [
    ...yours.map((option) => ({ ...option, group: 'Yours' })),
    ...starts.map((option) => ({ ...option, group: 'Start from' })),
  ];
  return stage.pick({ title: 'Open a creation', options: options.length > 9 ? searchable(options) : options });
}

/** A template is copied under a name of its own, so that it is there as it was for the next creation. */
function openingOf(library: Library, name: string, used: string[]): Opening {
  const draft = name ? library.drafts.find(name) : undefined;
  if (draft) return { draft };
  if (!name || (name === 'blank' && !library.catalog.knows(name)))
    return { draft: { text: `name: ${library.freeName('untitled', used)}\nsteps: []\n` } };
  const opened = library.open(name);
  if (!hasMedia(opened.text)) throw new UserError(`${name} has no media steps. To change it: /workflow edit ${name}`);
  if (library.inUse(name).origin !== 'builtin') return { draft: opened };
  return {
    draft: { text: renamed(opened.text, library.freeName(`my ${name}`, used)), from: opened.text },
    template: name,
  };
}

async function openCanvas(chat: Chat, opening: Opening): Promise<void> {
  const { session, stage } = chat;
  session.board.poll();
  const { creation, discard } = (await stage.open<{ creation: Creation; discard?: boolean }>((done, redraw) => {
    const creation = openCreation(chat, opening, redraw);
    return createCanvasPanel(chat, creation, (discard) => done({ creation, discard }), redraw);
  })) as { creation: Creation; discard?: boolean };
  const { saving } = creation;
  if (discard) return saving.discard();
  await creation.settled();
  const { run } = creation;
  if (run) void stage.loadMarkdown();
  if (run && !isSettled(run.state.status) && creation.busy) {
    if (session.foreground) run.background = run !== session.foreground;
    else session.focus(run);
  }
  const kept = saving.state === 'saved' ? `${saving.name} is saved` : 'Your draft is kept';
  if (saving.state !== 'untouched') stage.say(`${kept}. To open it again: /create ${saving.name}`);
}
