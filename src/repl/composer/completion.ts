import { fuzzyFilter } from '../../text/fuzzy.ts';
import type { Draft } from './editor.ts';

export type Suggestion = { value: string; summary?: string };

/** What could take the place of the word from `start` to the caret. */
export type Completions = { kind: 'command' | 'argument' | 'file'; start: number; word: string; items: Suggestion[] };

export type CompletionSources = {
  commands: { name: string; aliases?: string[]; summary: string }[];
  argumentsOf(command: string, given: string[]): Suggestion[];
  /** Empty until the list has been read. */
  files(): readonly string[];
};

const maxFiles = 50;

export function completionsAt({ text, caret }: Draft, sources: CompletionSources): Completions | undefined {
  if (/\S/.test(text.charAt(caret))) return undefined;
  const before = text.slice(0, caret);
  const start = Math.max(before.lastIndexOf(' '), before.lastIndexOf('\n')) + 1;
  const word = before.slice(start);
  const found = (kind: Completions['kind'], items: Suggestion[]) =>
    items.length > 0 ? { kind, start, word, items } : undefined;

  if (word.startsWith('@') && !text.startsWith('!')) {
    const files = fuzzyFilter(sources.files(), word.replace(/^@"?/, ''), (file) => file, maxFiles);
    return found(
      'file',
      files.map((file) => ({ value: /\s/.test(file) ? `@"${file}"` : `@${file}` })),
    );
  }
  if (!text.startsWith('/') || text.length > 200) return undefined;
  if (start === 0) {
    const typed = word.slice(1).toLowerCase();
    const rank = ({ name, aliases = [] }: CompletionSources['commands'][number]) =>
      [
        [name, ...aliases].includes(typed),
        name.startsWith(typed),
        aliases.some((alias) => alias.startsWith(typed)),
      ].indexOf(true);
    const matching = sources.commands
      .filter((command) => rank(command) !== -1)
      .sort((one, other) => rank(one) - rank(other));
    return found(
      'command',
      matching.map(({ name, summary }) => ({ value: `/${name}`, summary })),
    );
  }
  const [command = '', ...given] = before.slice(1, start).trim().split(/\s+/);
  const matching = sources.argumentsOf(command, given).filter(({ value }) => value.includes(word));
  const rank = ({ value }: Suggestion) => (value === word ? 0 : value.startsWith(word) ? 1 : 2);
  return found(
    'argument',
    matching.sort((one, other) => rank(one) - rank(other)),
  );
}
