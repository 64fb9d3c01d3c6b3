import { isSettled } from '../../engine/run-status.ts';
import { mediaOf } from '../../media/media-file.ts';
import { fileAt } from '../../repo/paths.ts';
import type { OpenRun } from '../../session/run-board.ts';
import { faultInChat } from '../../text/hints.ts';
import { draftTools } from '../chat/channels.ts';
import type { Chat } from '../chat/chat.ts';
import { editorWidth } from '../chat/dock-of.ts';
import { promptLines } from '../chat/frame.ts';
import { editYaml } from '../editor/edit-yaml.ts';
import { createInnerPanel } from '../editor/inner-panel.ts';
import type { Panel } from '../panels/panel.ts';
import { createPrompting, type Prompt } from '../panels/prompting.ts';
import type { Input } from '../terminal/keys.ts';
import { createControls, type Focus } from './controls.ts';
import type { Creation } from './creation.ts';
import { createDialogs } from './dialogs.ts';
import { createMouse } from './mouse.ts';
import { createPreviews } from './previews.ts';
import { buttonAt, hintsOf, screenLines } from './screen.ts';
import { createViewport } from './viewport.ts';

/** Joins the canvas's parts. What it or its run asks for opens in the dock, below the graph. */
export function createCanvasPanel(
  chat: Chat,
  creation: Creation,
  close: (discard?: boolean) => void,
  redraw: () => void,
): Panel {
  const { app, terminal, theme, session } = chat;
  const { model } = creation;
  const focus: Focus = { follows: creation.busy };
  const inner = createInnerPanel();
  const view = createViewport(
    () => model.now.steps,
    () => terminal.size,
    theme,
  );
  const screen = { creation, focus, view, previews: createPreviews(app, theme, redraw) };
  let known = model.now.text;
  let prompt: Prompt | undefined;
  let ended: OpenRun | undefined;

  function refuse(error: unknown): void {
    focus.message = { text: app.engine.redact(faultInChat(error)), bad: true };
    redraw();
  }

  function noteChange(): void {
    controls.settle();
    if (model.now.text === known) return;
    known = model.now.text;
    creation.edited();
  }

  function stop(): void {
    if (creation.run) session.board.stop(creation.run).catch(refuse);
    controls.say('Stopping. A job that is paid for is still collected.');
  }

  const dialogs = createDialogs(creation, inner, {
    width: () => editorWidth(terminal.size.width),
    locate: (path) => fileAt(path, app.workspace, app.env),
    select: (id) => Object.assign(focus, { pick: { id } }),
  });
  const controls = createControls(creation, focus, view, dialogs, {
    close,
    stop,
    start() {
      noteChange();
      focus.follows = true;
      creation.start().then(redraw, refuse);
    },
    editAsYaml: () =>
      editYaml(chat, model.now.text)
        .then((text) => {
          model.replace(text);
          noteChange();
          redraw();
        })
        .catch(refuse),
  });
  const point = createMouse(focus, view, controls, (column) => buttonAt(creation, column));
  const prompting = createPrompting({
    session: {
      board: session.board,
      stop,
      get foreground() {
        return creation.run;
      },
    },
    isTyping: () => false,
    tabHint: 'tab look around',
    changed: redraw,
    failed: refuse,
    draftTools: () => draftTools(chat, redraw),
  });

  /** Goes to the step that most wants looking at, and prices the next run once this one has ended. */
  function followRun(): void {
    const { run } = creation;
    if (!run || run === ended) return;
    const states = view.layout().boxes.flatMap(({ id }) => run.state.steps.get(id) ?? []);
    const pictured = states.filter(({ outcome }) => mediaOf(outcome)?.width);
    const lead =
      states.find(({ status }) => status === 'failed' || status === 'waiting') ??
      pictured.findLast(({ status }) => status === 'done') ??
      states.find(({ status }) => status === 'running') ??
      pictured.at(-1);
    if (focus.follows && lead) focus.pick = { id: lead.id };
    if (!isSettled(run.state.status) || run.owned) return;
    [ended, focus.message] = [run, undefined];
    void creation.look();
  }

  function take(input: Input): void {
    if (input.type !== 'mouse' || input.action === 'press') focus.message = undefined;
    if (input.type === 'mouse') return void (inner.view() || point(input));
    // The Stop button is in sight above a question too.
    const isStop = input.type === 'text' && input.text === 's' && !prompt?.panel.view().draft;
    if (isStop || !prompting.handle(input, false)) inner.take(input, controls.press);
  }

  controls.settle();
  void creation.look();
  return {
    pans: true,
    view() {
      followRun();
      const dialog = inner.view();
      prompt = prompting.current(dialog !== undefined);
      const question = prompt?.focused ? prompt.panel.view() : undefined;
      const dock = dialog ??
        question ?? { title: prompt?.wait.request.reason ?? '', hints: prompt ? ['tab to answer'] : hintsOf(screen) };
      return {
        ...dock,
        heading: `Canvas: ${creation.saving.name}`,
        body: (look, height) =>
          screenLines(
            { ...screen, asked: dialog ? [] : question && prompt && promptLines(prompt, look).slice(1) },
            look,
            height,
          ),
      };
    },
    handle(input) {
      try {
        take(input);
      } catch (error) {
        refuse(error);
      }
      try {
        noteChange();
      } catch (error) {
        refuse(error);
      }
    },
  };
}
