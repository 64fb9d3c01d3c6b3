import { setTimeout as sleep } from 'node:timers/promises';
import type { RunBoard } from '../../session/run-board.ts';
import type { Thread } from '../../session/thread.ts';
import { faultInChat, inChat } from '../../text/hints.ts';
import type { Redact } from '../../text/redact.ts';
import { Cancelled } from '../../text/user-error.ts';
import { hanging, safe } from '../look/cells.ts';
import type { Theme } from '../look/theme.ts';
import { createField, type Field } from '../panels/field.ts';
import { armAfterMs, type Panel } from '../panels/panel.ts';
import { createPicker, type Picking } from '../panels/picker.ts';
import type { Selection } from '../terminal/selection.ts';
import type { Look } from '../transcript/entries.ts';
import { loadMarkdown } from '../transcript/load-markdown.ts';
import { createTranscript, type Note, plainNote } from '../transcript/transcript.ts';
import { createViewport, type Viewport } from '../transcript/viewport.ts';

/** Something long that is read in the transcript's place. */
export type Pager = Note & { title: string; viewport: Viewport };

export type Stage = ReturnType<typeof createStage>;
export type StageSetup = {
  theme: Theme;
  thread: Thread;
  board: RunBoard;
  redact: Redact;
  changed(): void;
  /** Whether the first frame is on the screen. */
  drawn(): boolean;
  isTyping(): boolean;
  typeInField(bytes: string): void;
};

const flashMs = 2500;

const pauseCheckMs = 20;
const typingPauseMs = 700;

/** What is on the screen, and the ways to put something there. */
export function createStage({ theme, thread, board, redact, changed, drawn, isTyping, typeInField }: StageSetup) {
  let look: Look = { width: 80, theme, expanded: false };
  let flashTimer: NodeJS.Timeout | undefined;
  let loading: Promise<void> | undefined;

  /** Panels opened while one is up wait their turn. */
  function ask<T>(make: (done: (value?: T) => void, redraw: () => void) => Panel): Promise<T | undefined> {
    return new Promise((resolve) => {
      const panel = make((value) => {
        stage.panels = stage.panels.filter((other) => other !== panel);
        resolve(value);
      }, changed);
      stage.panels.push(panel);
      changed();
    });
  }

  async function pauseInTyping(): Promise<void> {
    do await sleep(pauseCheckMs, undefined, { ref: false });
    while (!drawn() || (isTyping() && performance.now() - stage.lastKeyAt < typingPauseMs));
  }

  const stage = {
    transcript: createTranscript(thread, board),
    viewport: createViewport(),
    lastKeyAt: 0,
    panels: [] as Panel[],
    pager: undefined as Pager | undefined,
    selection: undefined as Selection | undefined,
    flashed: undefined as string | undefined,

    get look() {
      return look;
    },
    restyle(change: Partial<Look>): void {
      look = { ...look, ...change };
    },

    /** It is loaded when there is first something to read. */
    loadMarkdown(): Promise<void> {
      const use = (markdown: Look['markdown']) => {
        stage.restyle({ markdown });
        changed();
      };
      loading ??= loadMarkdown(theme, use, pauseInTyping, stage.fail);
      return loading;
    },

    show(next: Thread): void {
      Object.assign(stage, { transcript: createTranscript(next, board), viewport: createViewport(), pager: undefined });
    },

    note(note: Note): void {
      stage.transcript.note(note);
      changed();
    },
    say(text: string): void {
      stage.note(plainNote(text));
    },
    /** For Weft's own words from below the screen, whose hints are written for a shell. */
    advise(text: string): void {
      stage.say(inChat(text));
    },
    /** For what the user asked to see: one that is taller than the screen is read from its start. */
    report(text: string): void {
      const part = stage.transcript.note(plainNote(text));
      stage.viewport.toTop(part);
      changed();
    },
    fail(error: unknown): void {
      if (error instanceof Cancelled) return void stage.say(error.message);
      const text = safe(redact(faultInChat(error)));
      stage.note({ render: ({ width }) => ['', ...hanging(`  ${theme.bad(theme.glyphs.failed)} `, text, width)] });
    },
    /** A few words that go away by themselves. */
    flash(text: string): void {
      stage.flashed = text;
      clearTimeout(flashTimer);
      flashTimer = setTimeout(() => {
        stage.flashed = undefined;
        changed();
      }, flashMs).unref();
      changed();
    },
    page(title: string, note: Note): void {
      stage.pager = { ...note, title, viewport: createViewport(!note.live) };
      changed();
    },

    open: ask,
    pick: <T>(picking: Picking<T>) => ask<T>((done) => createPicker(picking, done)),
    /** A list that the user did not ask for. It waits until keys meant for something else have stopped. */
    async offer<T>(picking: Picking<T>): Promise<T | undefined> {
      do await sleep(armAfterMs);
      while (performance.now() - stage.lastKeyAt < armAfterMs || isTyping());
      return stage.pick(picking);
    },
    field: (field: Field) => ask<string>((done) => createField(field, typeInField, done)),
  };
  return stage;
}
