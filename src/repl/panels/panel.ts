import type { Draft } from '../composer/editor.ts';
import type { Input } from '../terminal/keys.ts';
import type { Look } from '../transcript/entries.ts';

export type Choice = {
  label: string;
  /** The key that picks it, which stays in sight however the label is cut. */
  key?: string;
  summary?: string /** A heading to show above it. */;
  group?: string;
};

/** What a panel shows in the composer's place. */
export type PanelView = {
  title: string;
  /** For a panel that takes the whole screen: its name in the header, and its rows in the transcript's place. */
  heading?: string;
  body?(look: Look, height: number): string[];
  choices?: Choice[];
  selected?: number;
  /** Shown in place of the choices where there are none. */
  empty?: string;
  /** A line to type on. */
  draft?: Draft;
  /** The draft is a text of many lines. */
  tall?: boolean;
  placeholder?: string;
  /** A form field. */
  field?: { id: number; value: string; masked: boolean; onChange(value: string): void };
  hints: string[];
};

/** Something that takes the keyboard until it is done. One that `pans` takes the mouse and the scrolling keys too. */
export type Panel = {
  view(): PanelView;
  handle(input: Input): void;
  /** For a prompt: no key has followed the last one for a moment. */
  paused?(): void;
  pans?: boolean;
};

/** How long something that appears unasked ignores keys: enough for those already on their way over a slow link. */
export const armAfterMs = 350;

export const keyOf = (input: Input): string => (input.type === 'key' ? input.name : '');

/** How far a key moves the selection in a list. */
export function stepOf(name: string): -1 | 0 | 1 {
  return name === 'up' || name === 'ctrl+p' ? -1 : name === 'down' || name === 'ctrl+n' ? 1 : 0;
}

/** The place in a list that is `by` further on, going round at the ends. */
export const stepped = (at: number, by: number, length: number): number => (at + by + length) % Math.max(1, length);

export const numbered = <T extends Choice>(choices: T[]): T[] =>
  choices.map((choice, index) => ({ ...choice, label: `${index + 1}. ${choice.label}` }));

/** The choice whose number or key was typed. */
export const keyedBy = <T extends Choice>(choices: T[], input: Input): T | undefined =>
  input.type === 'text'
    ? choices.find(
        ({ key }, index) => input.text.toLowerCase() === key || (index < 9 && input.text === String(index + 1)),
      )
    : undefined;

export const isCancel = (name: string): boolean => name === 'escape' || name === 'ctrl+c';
