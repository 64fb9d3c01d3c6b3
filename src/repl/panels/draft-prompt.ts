import { type Answer, type OpenDraft, unsentChoices, type WaitRequest } from '../../tools/wait.ts';
import { moveByRow } from '../composer/editor.ts';
import { createLineEditor } from '../composer/line-editor.ts';
import { createMenu, type MenuOption } from './menu.ts';
import { isCancel, keyOf, type Panel, stepOf } from './panel.ts';

/** What a draft needs of the screen and the desktop. */
export type DraftTools = {
  width(): number;
  editExternally(text: string): Promise<string>;
  copy(text: string): Promise<void>;
  connect(): Promise<void>;
  /** Shows what comes of work that a key began. */
  attempt(work: Promise<unknown>): void;
};

/** Puts a message to the user: to send or keep, to change, or to discard. Escape stops the run. */
export function createDraftPrompt(
  request: WaitRequest & { draft: OpenDraft },
  tools: DraftTools,
  settle: (answer: Answer) => void,
  stop: () => void,
  justEdited: boolean,
): Panel {
  const { text } = request.draft;
  const editors = { edit: createLineEditor(), revise: createLineEditor() };
  editors.edit.set({ text, caret: text.length });
  let mode: keyof typeof editors | undefined;

  const say = (words: string) => settle({ type: 'answer', text: words });
  const save = (edited: string) => settle({ type: 'answer', text: edited, edited: true });
  const editOutside = () => tools.attempt(tools.editExternally(editors.edit.draft.text).then(save));
  const unsent: MenuOption[] = [
    { label: unsentChoices.connect, key: 'a', choose: () => tools.attempt(tools.connect().then(() => say('connect'))) },
    {
      label: unsentChoices.copy,
      key: 'c',
      final: true,
      choose: () => tools.attempt(tools.copy(text).then(() => say('copy'))),
    },
    { label: unsentChoices.save, key: 's', final: true, choose: () => say('save') },
  ];
  const send = { label: 'Send', key: 'y', final: true, choose: () => settle({ type: 'approve' }) };
  const options: MenuOption[] = [
    ...(request.kind === 'approval' ? [send] : []),
    ...(request.kind === 'question' && request.choices ? unsent : []),
    { label: 'Edit it', key: 'e', choose: () => (mode = 'edit') },
    { label: 'Revise: say what to change', key: 'r', choose: () => (mode = 'revise') },
    { label: 'Discard', key: 'n', final: true, choose: () => settle({ type: 'reject' }) },
  ];
  const words = { hint: 'enter revise', take: say };
  // Enter twice in the editor is meant as a new paragraph, and must not send what is half written.
  const startAt = justEdited ? 'e' : undefined;
  const menu = createMenu({ options, words, startAt, hints: ['ctrl+g $EDITOR', 'esc stop'], cancel: stop });

  return {
    view() {
      if (mode === 'edit') {
        const hints = ['enter accept', 'ctrl+j new line', 'ctrl+g $EDITOR', 'esc back'];
        return {
          title: 'Edit the message. You see it again before it is sent',
          draft: editors.edit.draft,
          tall: true,
          hints,
        };
      }
      if (mode === 'revise') {
        const placeholder = 'Such as: shorter, and less formal';
        return {
          title: 'What should change?',
          draft: editors.revise.draft,
          placeholder,
          hints: ['enter revise', 'esc back'],
        };
      }
      return { title: request.reason, ...menu.view() };
    },

    handle(input) {
      const name = keyOf(input);
      const by = stepOf(name);
      if (name === 'ctrl+g' && mode !== 'revise') return editOutside();
      if (mode) {
        const editor = editors[mode];
        if (isCancel(name)) mode = undefined;
        else if (by) editor.set(moveByRow(editor.draft, tools.width(), by) ?? editor.draft);
        else if (name !== 'enter') editor.handle(input);
        else if (editor.draft.text.trim()) (mode === 'edit' ? save : say)(editor.draft.text);
      } else menu.handle(input);
    },

    paused: menu.paused,
  };
}
