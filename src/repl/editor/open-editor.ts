import type { App } from '../../app/app.ts';
import type { Draft } from '../../app/library/drafts.ts';
import { openLibrary, type Saved } from '../../app/library/library.ts';
import { savedLine } from '../../commands/change-workflow.ts';
import { tiers } from '../../gateway/model-name.ts';
import { openBook, scheduleOf } from '../../schedule/book.ts';
import { describeTiming } from '../../schedule/timing.ts';
import { faultInChat } from '../../text/hints.ts';
import { UserError } from '../../text/user-error.ts';
import type { Chat } from '../chat/chat.ts';
import { editorWidth } from '../chat/dock-of.ts';
import { modelsOnOffer } from '../chat/pickers.ts';
import { editYaml } from './edit-yaml.ts';
import { createEditorPanel } from './editor-panel.ts';
import type { Offer, Offers } from './field.ts';
import { createEditorModel } from './model.ts';

/**
 * Opens the editor on a draft, and resolves once it closes: with what was saved, if anything was. Each change is kept
 * on disk as it is made. To have a draft kept even if it is never changed, keep it first. The remark
 * stays in sight below it.
 */
export async function openEditor(chat: Chat, given: Draft, remark?: string): Promise<Saved | undefined> {
  const { app, stage, terminal } = chat;
  const library = openLibrary(app);
  let draft = given;
  const schedule = scheduleOf(
    openBook(app.home)
      .read()
      .schedules.filter(({ name }) => name === given.of?.name),
    app.workspace,
  );
  const model = createEditorModel({
    text: draft.text,
    offers: {
      ...offersIn(app),
      schedule: schedule && `${describeTiming(schedule)}${schedule.paused ? ', paused' : ''}`,
    },
    check: (text) => library.check({ ...draft, text }),
  });

  function keep(): void {
    const { text } = model;
    if (text === draft.of?.text) library.drafts.drop(draft);
    draft = text === draft.of?.text ? { text, of: draft.of } : library.drafts.keep({ ...draft, text });
  }

  async function save(): Promise<Saved> {
    keep();
    const [fault] = model.faults;
    try {
      if (fault) throw new UserError(fault.reason);
      return await library.save(draft);
    } catch (error) {
      throw new UserError(`Not saved: ${faultInChat(error)}`);
    }
  }

  let scheduling: string | undefined;
  const saved = await stage.open<Saved>((done, redraw) =>
    createEditorPanel(model, {
      width: () => editorWidth(terminal.size.width),
      redraw,
      remark,
      keep,
      save: async () => done(await save()),
      async schedule() {
        const saved = model.text === draft.of?.text ? undefined : await save();
        scheduling = saved?.name ?? draft.of?.name;
        done(saved);
      },
      async editAsYaml() {
        const text = await editYaml(chat, model.text);
        if (text === model.text) return;
        model.replace(text);
        keep();
      },
      close(discard) {
        if (discard) library.drafts.drop(draft);
        else if (draft.id) stage.say(`Your draft is kept: /workflow edit ${library.keptAs(draft)}`);
        done();
      },
    }),
  );
  stage.viewport.toEnd();
  if (saved) stage.say(savedLine(saved, { chat }));
  if (scheduling)
    await (await import('../schedules/schedule-form.ts')).scheduleForm(chat, scheduling, schedule?.folder);
  return saved;
}

function offersIn(app: App): Offers {
  const { roles } = app.outfitFor(app.workspace);
  let models: Offer[] = tiers.map((value) => ({ value, summary: 'a tier' }));
  // The providers answer while the user works. Until they have, or if they cannot, a model can be typed.
  modelsOnOffer(app).then(
    ({ byTier, names }) => {
      models = [
        ...tiers.map((value, index) => ({ value, summary: byTier[index] })),
        ...names.map((value) => ({ value })),
      ];
    },
    () => {},
  );
  function describe(name: string): string | undefined {
    try {
      return roles.get(name)?.description;
    } catch (error) {
      return faultInChat(error);
    }
  }
  return {
    kinds: app.engine.kinds,
    roles: () => roles.names().map((value) => ({ value, summary: describe(value) })),
    models: () => models,
  };
}
