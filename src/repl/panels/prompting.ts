import type { Wait } from '../../engine/run-state.ts';
import { isTurn } from '../../engine/run-store.ts';
import type { OpenRun } from '../../session/run-board.ts';
import type { Session } from '../../session/session.ts';
import { escapesToChat } from '../../session/to-chat.ts';
import type { Input } from '../terminal/keys.ts';
import { createDraftPrompt, type DraftTools } from './draft-prompt.ts';
import { armAfterMs, keyOf, type Panel } from './panel.ts';
import { createWaitPrompt } from './wait-prompt.ts';

/** Longer than the gap between two letters of a word. */
const pauseMs = 500;

export type Prompt = { run: OpenRun; wait: Wait; panel: Panel; focused: boolean };

export type Prompting = ReturnType<typeof createPrompting>;
export type PromptingSetup = {
  session: Pick<Session, 'foreground' | 'board' | 'stop'>;
  isTyping(): boolean;
  changed(): void;
  failed(error: unknown): void;
  draftTools(): DraftTools;
  /** What tab leads to, away from the prompt. */
  tabHint: string;
};

/**
 * Decides who has the keyboard when the foreground run asks something. The prompt gets it only once it has been on
 * the screen for a moment with no key pressed and nothing half typed, so a key meant for something else never answers.
 */
export function createPrompting({ session, isTyping, changed, failed, draftTools, tabHint }: PromptingSetup) {
  let prompt: Prompt | undefined;
  let timer: NodeJS.Timeout | undefined;
  /** Answered here, though its owner may not have heard yet. */
  let answered: Wait | undefined;
  /** The user moved to the composer on purpose, and has not sent anything since. */
  let aside = false;
  let justEdited = false;

  function arm(): void {
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (!prompt || isTyping() || aside) return;
      prompt.focused = true;
      changed();
    }, armAfterMs);
  }

  function awaitPause(typedAt: Prompt): void {
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (prompt !== typedAt || !prompt.focused) return;
      prompt.panel.paused?.();
      changed();
    }, pauseMs);
  }

  function open(run: OpenRun, wait: Wait): Prompt {
    const settle = (answer: Parameters<Session['board']['settle']>[2]) => {
      [answered, prompt] = [wait, undefined];
      justEdited = answer.type === 'answer' && answer.edited === true;
      session.board.settle(run, wait.id, answer).catch((error) => {
        answered = undefined;
        failed(error);
      });
    };
    aside = false;
    arm();
    const { request } = wait;
    const draft = 'draft' in request && request.draft;
    return {
      run,
      wait,
      focused: false,
      panel: draft
        ? createDraftPrompt({ ...request, draft }, draftTools(), settle, session.stop, justEdited)
        : createWaitPrompt(
            wait,
            isTurn(run.id) ? 'chat' : 'run',
            tabHint,
            settle,
            session.stop,
            escapesToChat(run) ? run.toChat : undefined,
          ),
    };
  }

  return {
    get focused() {
      return prompt?.focused ?? false;
    },

    /** The prompt to show now. `covered` says that something else is in front of it. */
    current(covered: boolean): Prompt | undefined {
      const run = session.foreground;
      const wait = covered ? undefined : [...(run?.state.waits.values() ?? [])].find((each) => each !== answered);
      if (!run || !wait) prompt = undefined;
      else if (prompt?.wait !== wait) prompt = open(run, wait);
      return prompt;
    },

    /** True where the prompt took the input. */
    handle(input: Input, menuOpen: boolean): boolean {
      if (!prompt) return false;
      const name = keyOf(input);
      if (name === 'tab' && !menuOpen) {
        prompt.focused = !prompt.focused;
        aside = !prompt.focused;
        return true;
      }
      const command = input.type === 'text' && input.text.startsWith('/') && !prompt.panel.view().draft;
      if (prompt.focused && !command) {
        awaitPause(prompt);
        prompt.panel.handle(input);
        return true;
      }
      prompt.focused = false;
      if (name === 'enter') aside = false;
      arm();
      return false;
    },
  };
}
