import type { App } from '../../app/app.ts';
import { describeActivity } from '../../commands/activity.ts';
import { matchSaid, warmUpRequest } from '../../commands/plain-request.ts';
import type { RunOptions } from '../../engine/events.ts';
import { createSession } from '../../session/session.ts';
import type { Thread } from '../../session/thread.ts';
import { createChrome } from '../components/chrome.tsx';
import { createComposer } from '../composer/composer.ts';
import { openInputHistory } from '../composer/input-history.ts';
import { createTheme } from '../look/theme.ts';
import { createPrompting } from '../panels/prompting.ts';
import { notify } from '../terminal/desktop.ts';
import type { Terminal } from '../terminal/terminal.ts';
import { draftTools } from './channels.ts';
import { type Chat, saying } from './chat.ts';
import { completionSources } from './completion-sources.ts';
import { dispatch } from './dispatch.ts';
import { editorWidth } from './dock-of.ts';
import { composeFrame } from './frame.ts';
import { greet } from './greet.ts';
import { createKeyboard } from './keyboard.ts';
import { outliveHangUp, prepareToQuit } from './leaving.ts';
import { offerTrust } from './offer-trust.ts';
import { offerWorktree } from './offer-worktree.ts';
import { performChosen } from './perform.ts';
import { createRedraw } from './redraw.ts';
import { nameOf } from './runs.ts';
import { watchSchedules } from './schedule-watch.ts';
import { showEnd } from './show-end.ts';
import { createStage } from './stage.ts';
import { createStatus } from './status.ts';

const warmAfterMs = 300;

/** Joins the chat's parts, and resolves with what to print once the user has left. */
export async function runChat(
  app: App,
  terminal: Terminal,
  thread: Thread,
  options: Partial<RunOptions>,
): Promise<string[]> {
  const theme = createTheme(app.env, true);
  const chrome = createChrome(theme);
  const compose = () =>
    composeFrame(chat, prompting.current(stage.panels.length > 0 || stage.pager !== undefined), chrome);
  const working = () =>
    Boolean(session.starting) ||
    session.board.all().some(({ state }) => state.status === 'running' && state.waits.size === 0);
  const redraw = createRedraw(
    () => terminal.active && terminal.paint(compose().frame),
    () => terminal.active && working(),
  );
  const changed = redraw.soon;
  const failed = (error: unknown) => stage.fail(error);
  let finish: (lines: string[]) => void;
  const isTyping = (): boolean => composer.draft.text !== '';
  let quitting = false;
  let lookAtSchedules: (() => void) | undefined;

  const session = createSession(app, thread, options, {
    changed,
    failed,
    ended(run) {
      changed();
      showEnd(chat, run, quitting);
    },
    polled: () => lookAtSchedules?.(),
    needsUser: (run) => notify(describeActivity(run.state), terminal, app.env),
    returned: (said) => composer.restore(said),
    clashes: (run): Promise<boolean> => offerWorktree(stage, nameOf(run.state)),
    steered: ({ typed }) => stage.say(`Passed on to the step at work: ${typed}`),
  });
  const stage = createStage({
    redact: app.engine.redact,
    theme,
    thread,
    board: session.board,
    changed,
    drawn: redraw.drawn,
    isTyping,
    typeInField(bytes) {
      // The field must be up to date before each key and after it.
      compose();
      chrome.type(bytes);
      compose();
    },
  });
  const status = createStatus(app, session, changed);
  const history = openInputHistory(app.home, app.engine.redact, failed);
  const sources = completionSources(app, () => {
    composer.refreshMenu();
    changed();
  });
  const composer = createComposer({
    history,
    sources,
    width: () => editorWidth(terminal.size.width),
    send: (said) => chat.submit(said),
  });
  const prompting = createPrompting({
    tabHint: 'tab type',
    session,
    isTyping,
    changed,
    failed,
    draftTools: () => draftTools(chat, changed),
  });

  const chat: Chat = {
    ...{ app, theme, terminal, session, stage, composer, history, status, held: [] },
    connection: new AbortController(),
    submit: (said) => void dispatch(chat, said).catch(failed).then(changed),
    perform: (name, args, given = {}) => performChosen(chat, name, { args, options: given }),
    open(next) {
      stage.show(next);
      session.open(next);
      if (next.events.length > 0) void stage.loadMarkdown();
      status.refresh().catch(failed);
    },
    quit() {
      if (quitting) return;
      quitting = true;
      prepareToQuit(chat)
        .then((lines) => lines && finish(lines), failed)
        .finally(() => {
          quitting = false;
        });
    },
  };

  if (thread.events.length > 0) await stage.loadMarkdown();
  session.open(thread);
  const modelFound = status.findModel();
  // A key in the environment is known at once; a server that must be asked does not hold up the first frame.
  await Promise.race([modelFound, new Promise(setImmediate)]);
  modelFound.then(() => setTimeout(() => status.refresh().catch(failed)), failed);
  // The matcher's first two uses load and compile it, which is better done while the user is still reading the screen.
  const warmUp = async () => matchSaid(app, saying(warmUpRequest));
  for (const times of [1, 2]) setTimeout(() => warmUp().catch(failed), warmAfterMs * times).unref();
  greet(chat);
  lookAtSchedules = watchSchedules(chat);
  app.notices.listen(stage.advise);
  offerTrust(chat).catch(failed);

  const handle = createKeyboard(chat, prompting, compose, changed);
  return new Promise((resolve) => {
    finish = resolve;
    terminal.listen({
      input(inputs) {
        for (const input of inputs) handle(input);
        redraw.now();
      },
      redraw: redraw.now,
      hungUp: () => void outliveHangUp(chat).finally(() => resolve([])),
    });
    setImmediate(() => lookAtSchedules?.());
  });
}
