import type { Draft } from '../../app/library/drafts.ts';
import { openLastRuns } from '../../app/library/last-runs.ts';
import { openLibrary } from '../../app/library/library.ts';
import { latestRunOf } from '../../commands/creations.ts';
import { isSettled } from '../../engine/run-status.ts';
import { type Forecast, forecast } from '../../media/forecast.ts';
import { optionsFor, startWorkflow } from '../../session/jobs.ts';
import type { OpenRun } from '../../session/run-board.ts';
import { faultInChat } from '../../text/hints.ts';
import { UserError } from '../../text/user-error.ts';
import { keptInputs } from '../../workflows/inputs.ts';
import { type Chat, saying } from '../chat/chat.ts';
import { keysOf } from '../editor/outline.ts';
import { createCanvasModel } from './model.ts';
import { createSaving } from './saving.ts';
import { soundPart } from './steps.ts';

export type Creation = ReturnType<typeof openCreation>;

/** `template` is the one whose last run a new copy goes on from, and `fresh` leaves earlier runs out of account. */
export type Opening = { draft: Draft; template?: string; inputs?: Record<string, string>; fresh?: boolean };

/** A creation that is being worked on: its text, what a run of it would do, and the run that is on the canvas. */
export function openCreation({ app, session }: Pick<Chat, 'app' | 'session'>, opening: Opening, changed: () => void) {
  const { workspace } = app;
  const library = openLibrary(app);
  const saving = createSaving(library, opening.draft, changed);
  const model = createCanvasModel(opening.draft.text, saving.check);
  const given = { ...opening.inputs };
  const lastRuns = openLastRuns(app.home, workspace);
  const { id: draftId, of } = opening.draft;
  const source = opening.template ?? of?.name ?? (draftId && saving.name);
  let earlier = source && !opening.fresh ? latestRunOf(app, { source }) : undefined;
  let noting: Promise<unknown> | undefined;
  let run: OpenRun | undefined = earlier && session.board.get(earlier.id);
  let outlook: Forecast | undefined;
  let trouble: string | undefined;
  let asked = 0;
  let starting: Promise<void> | undefined;
  let looking = Promise.resolve();
  const cleared = new Set<string>();

  const inputOf = (name: string) => keysOf(keysOf(model.now.top.inputs)[name]);

  /** What the last run was given holds until that input is changed here. */
  function inputs(): Record<string, string> {
    const kept = Object.entries(earlier ? keptInputs(earlier, earlier.workflow) : {}).filter(
      ([name]) => !cleared.has(name) && inputOf(name).default === earlier?.workflow.inputs[name]?.default,
    );
    const all = Object.entries({ ...Object.fromEntries(kept), ...given });
    return Object.fromEntries(all.filter(([name]) => name === 'job' || name in keysOf(model.now.top.inputs)));
  }

  /** Of changes that come faster than prices do, only the last is priced. */
  function look(): Promise<void> {
    const turn = ++asked;
    [outlook, trouble] = [undefined, undefined];
    async function work(): Promise<void> {
      const { top, steps } = model.now;
      if (turn !== asked) return;
      const definition = library.catalog.check(JSON.stringify(soundPart(top, steps)), 'draft');
      const options = optionsFor(session.options, app.settings.read(workspace));
      const found = await forecast(app, { ...definition, workspace, inputs: inputs(), options, previous: earlier?.id });
      if (turn === asked) outlook = found;
    }
    const failed = (error: unknown) => {
      if (turn === asked && model.now.faults.length === 0) trouble = faultInChat(error);
    };
    looking = looking.then(work).catch(failed).then(changed);
    return looking;
  }

  const isLive = () => run !== undefined && !isSettled(run.state.status) && run.state.status !== 'interrupted';
  const save = () => saving.put(model.now.text, model.now.faults.length === 0);

  /** So that a copy of a template, or a creation with a new name, does not pay again for what it has. */
  function noteLastRun(): void {
    const [name, id] = [saving.name, earlier?.id];
    noting = Promise.resolve(noting)
      .then(() => (id ? lastRuns.set(name, id) : undefined))
      .catch((error) => {
        trouble = faultInChat(error);
      });
  }

  async function start(): Promise<void> {
    await save();
    if (saving.problem) throw new UserError(saving.problem);
    const unfinished = earlier && session.board.get(earlier.id);
    if (unfinished?.state.status === 'running') throw new UserError('Its last run is still going.');
    // The new run takes over its results and paid jobs, so it must not be resumed as well.
    if (unfinished && !isSettled(unfinished.state.status)) await session.board.stop(unfinished, true);
    const request = { workspace, inputs: inputs(), options: session.options, previous: earlier?.id, apart: false };
    const origin = session.originOf(saying(`/create ${saving.name}`));
    run = session.board.adopt(await startWorkflow(app, { ...library.catalog.load(saving.name), ...request }, origin));
    earlier = run.state.header;
    noteLastRun();
  }

  return {
    model,
    saving,
    look,
    inputOf,
    valueOfInput: (name: string): string => String(inputs()[name] ?? inputOf(name).default ?? ''),
    setInput(name: string, typed: string): void {
      delete given[name];
      cleared.add(name);
      model.setInput(name, typed);
    },
    /** A run that has ended stays on the canvas until the next change. */
    get run() {
      return run;
    },
    get outlook() {
      return outlook;
    },
    get trouble() {
      return saving.problem ?? trouble;
    },
    get hasRun() {
      return earlier !== undefined;
    },
    get busy() {
      return starting !== undefined || isLive();
    },
    edited(): void {
      if (!isLive()) run = undefined;
      void save();
      void look();
      noteLastRun();
    },
    start(): Promise<void> {
      run = undefined;
      starting = start().finally(() => {
        starting = undefined;
      });
      return starting;
    },
    /** Resolves once nothing is being saved or started. */
    settled: () => Promise.allSettled([starting, saving.settled()]).then(() => noting),
  };
}
