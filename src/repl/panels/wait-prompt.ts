import { capPhrase, formatAmount } from '../../budget/caps.ts';
import type { Wait } from '../../engine/run-state.ts';
import { type Answer, parseUsd } from '../../tools/wait.ts';
import { emptyDraft } from '../composer/editor.ts';
import { createLineEditor } from '../composer/line-editor.ts';
import { createMenu } from './menu.ts';
import { isCancel, keyOf, type Panel, stepOf, stepped } from './panel.ts';

/** An option either answers at once, or asks for a line of text first. */
type Option = { label: string; key?: string; final?: boolean } & (
  | { answer: Answer }
  | { placeholder: string; read(text: string): Answer | undefined }
);

function optionsFor({ request }: Wait, span: string): Option[] {
  const no = (label: string): Option => ({ label, key: 'n', answer: { type: 'reject' } });
  const yes = (label: string): Option => ({ label, key: 'y', answer: { type: 'approve' } });
  switch (request.kind) {
    case 'question':
      return (request.choices ?? []).map((text) => ({ label: text, answer: { type: 'answer', text } }));
    case 'uncertain':
      return [no('No, leave it'), yes('Yes, do it again')].map((option) => ({ ...option, final: true }));
    case 'limit':
      return [yes(request.outage ? 'Try now' : 'Try now (it goes on by itself at that time)'), no('Stop here')];
    case 'budget':
      return [
        yes(`Raise ${capPhrase(request.cap)} to ${formatAmount(request.cap, request.suggestedUsd)}`),
        {
          label: 'Set another amount',
          placeholder: 'The new budget, in dollars',
          read: (text) => (parseUsd(text) === undefined ? undefined : { type: 'answer', text }),
        },
        no('Stop here'),
      ];
    case 'approval': {
      if (request.lasting) return [yes('Yes, for this project'), no('No, go on without')];
      const auto: Option[] = request.auto
        ? [
            {
              label: `Yes, and allow ${request.auto.label} for this run`,
              key: 'r',
              answer: { type: 'approve', auto: true },
            },
          ]
        : [];
      const always: Option[] =
        request.grant && !request.standing
          ? [
              {
                label: `Yes, and always in this ${span}: ${request.grant.label}`,
                key: 'a',
                answer: { type: 'approve', always: true },
              },
            ]
          : [];
      const placeholder = 'What should it do instead? Enter alone stops it';
      return [
        yes(request.yes ?? (request.standing ? 'Yes, for this run' : 'Yes, once')),
        ...always,
        ...auto,
        {
          label: 'No, and say why',
          key: 'n',
          placeholder,
          read: (text) => ({ type: 'reject', feedback: text || undefined }),
        },
      ];
    }
  }
}

/** Puts one wait to the user. `span` is what "always" lasts for. Escape stops the run, or with `toChat` turns it into chat. */
export function createWaitPrompt(
  wait: Wait,
  span: string,
  tabHint: string,
  settle: (answer: Answer) => void,
  stop: () => void,
  toChat?: () => void,
): Panel {
  const escapeHint = toChat ? 'esc just chat' : 'esc stop';
  const options = optionsFor(wait, span);
  const editor = createLineEditor();
  const question = wait.request.kind === 'question';
  let selected = 0;
  let writing: Extract<Option, { read: unknown }> | undefined;

  function choose(option: Option | undefined): void {
    if (option && 'answer' in option) settle(option.answer);
    else writing = option;
  }

  const cancel = (key: string) => (key === 'escape' && toChat ? toChat : stop)();
  const written = options.find((option) => 'read' in option);
  const menu = createMenu({
    options: options.map((option) => ({ ...option, choose: () => choose(option) })),
    words: written && {
      hint: wait.request.kind === 'budget' ? 'enter set this amount' : 'enter say no, with this reason',
      take(text) {
        const answer = written.read(text);
        if (answer) settle(answer);
      },
    },
    hints: [tabHint, escapeHint],
    cancel,
  });

  function submit(): void {
    const text = editor.draft.text.trim();
    const answer = writing ? writing.read(text) : text ? { type: 'answer' as const, text } : undefined;
    if (answer) settle(answer);
    else if (!writing) choose(options[selected]);
  }

  return {
    view() {
      const title = wait.request.reason;
      if (writing)
        return { title, draft: editor.draft, placeholder: writing.placeholder, hints: ['enter send', 'esc back'] };
      if (!question) return { title, ...menu.view() };
      const typed = editor.draft.text !== '';
      const placeholder = options.length > 0 ? 'Or type your own answer' : 'Type your answer';
      return {
        title,
        choices: options,
        selected: typed ? undefined : selected,
        draft: editor.draft,
        placeholder,
        hints: ['enter answer', escapeHint],
      };
    },

    handle(input) {
      const name = keyOf(input);
      if (!writing && !question) menu.handle(input);
      else if (name === 'enter') submit();
      else if (name === 'ctrl+c' && editor.draft.text) editor.set(emptyDraft);
      else if (isCancel(name)) {
        if (!writing) cancel(name);
        writing = undefined;
      } else if (stepOf(name) && !writing) selected = stepped(selected, stepOf(name), options.length);
      else editor.handle(input);
    },

    paused: menu.paused,
  };
}
