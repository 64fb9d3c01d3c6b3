import { emptyDraft } from '../composer/editor.ts';
import { createLineEditor } from '../composer/line-editor.ts';
import type { Input } from '../terminal/keys.ts';
import { type Choice, isCancel, keyOf, numbered, type PanelView, stepOf, stepped } from './panel.ts';

/** One that cannot be taken back is `final`: its key only selects it, and Enter chooses it. */
export type MenuOption = Choice & { final?: boolean; choose(): void };

export type MenuSetup = {
  options: MenuOption[];
  /** What becomes of a typed line that names no option. */
  words?: { hint: string; take(text: string): void };
  /** The key of the option that starts selected, where that is not the first. */
  startAt?: string;
  hints: string[];
  cancel(key: string): void;
};

/**
 * The options of a prompt. A key may as well be the first letter of a sentence, so all that is typed goes on a line,
 * and a key chooses only on Enter or once nothing has followed it.
 */
export function createMenu({ options, words, startAt, hints, cancel }: MenuSetup) {
  const line = createLineEditor();
  let selected = startAt ? options.findIndex(({ key }) => key === startAt) : 0;
  let isLoneKey = false;

  const typed = () => line.draft.text.trim();

  /** An option goes by its key, its number and its first word. */
  function meant(): MenuOption | undefined {
    const word = typed().toLowerCase();
    if (!word) return options[selected];
    const key = word === 'yes' || word === 'no' ? word.charAt(0) : word;
    return options.find(
      (option, at) =>
        option.key === key || String(at + 1) === word || option.label.toLowerCase().split(/\W/)[0] === word,
    );
  }

  function choose(option: MenuOption): void {
    line.set(emptyDraft);
    option.choose();
  }

  return {
    view(): Omit<PanelView, 'title'> {
      const option = meant();
      const list = { choices: numbered(options), selected: option && options.indexOf(option) };
      if (!line.draft.text) return { ...list, hints: ['enter choose', ...hints] };
      const enter = option ? 'enter choose' : (words?.hint ?? 'not one of the choices');
      return { ...list, draft: line.draft, hints: [enter, 'esc clear'] };
    },

    handle(input: Input): void {
      const name = keyOf(input);
      const option = meant();
      isLoneKey = !line.draft.text && input.type === 'text' && input.text.length === 1 && input.text !== ' ';
      if (isCancel(name)) line.draft.text ? line.set(emptyDraft) : cancel(name);
      else if (name === 'enter') option ? choose(option) : words?.take(typed());
      else if (!stepOf(name)) line.handle(input);
      else if (option) {
        selected = stepped(options.indexOf(option), stepOf(name), options.length);
        line.set(emptyDraft);
      }
    },

    paused(): void {
      const option = meant();
      if (isLoneKey && option && !option.final) choose(option);
      isLoneKey = false;
    },
  };
}
