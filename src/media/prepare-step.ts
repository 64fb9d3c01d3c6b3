import { pathOf } from '../engine/run-state.ts';
import type { PreparedStep, StepContext, StepResult } from '../engine/step-kind.ts';
import { NotConnected } from '../gateway/media/media-desk.ts';
import { UserError } from '../text/user-error.ts';
import type { Step } from '../workflows/workflow.ts';
import { isMedia, whatIsLacking, whyNotTaken } from './connections.ts';
import { exportFile } from './export.ts';
import { NotInstalled } from './ffmpeg/run.ts';
import { generate } from './generate.ts';
import { importFile } from './import.ts';
import { assemble } from './local/assemble.ts';
import { panAndZoom, resample, smooth } from './local/motion.ts';
import { speak } from './local/speak.ts';
import { describeMedia, type MediaFile, mediaOf } from './media-file.ts';
import { labelOf, type MediaFields } from './operations.ts';
import { contentOf, jobFor, type MediaServices } from './order.ts';
import { pruneStore } from './prune.ts';
import { readSettings } from './settings.ts';
import { inWorkshop, keep, type Made, type Workshop } from './store.ts';

const noteEveryMs = 2000;

const ending = (result: StepResult): PreparedStep => ({ run: async () => result });

export async function prepareStep(
  step: Step<MediaFields>,
  context: StepContext,
  services: MediaServices,
): Promise<PreparedStep> {
  const { scope, actor, state, run } = context;
  const { home } = services.engine;
  const { media: operation } = step.fields;
  const mediaSteps = new Set(scope.workflow.steps.filter(isMedia).map(({ id }) => id));
  const needs = step.needs.filter((id) => mediaSteps.has(id));
  const outcomeOf = (id: string) => run.steps.get(pathOf(state.parent, id))?.outcome;
  const given = needs.flatMap((id) => {
    const file = mediaOf(outcomeOf(id));
    return file ? { id, type: file.type, file } : [];
  });
  const lack = whatIsLacking(step.fields, given);
  if (lack && needs.every((id) => outcomeOf(id)?.needless))
    return ending({ status: 'skipped', needless: true, note: 'Nothing to do' });
  if (lack) return ending({ status: given.length < needs.length ? 'unable' : 'failed', note: `${lack}.` });

  const settings = readSettings(step.fields, scope);
  // A file's content, or a name that was a placeholder, may not be what the validator took it for.
  for (const [position, input] of given.entries()) {
    const to = settings.to && { to: settings.to.replaceAll('{{', '{ {') };
    const wrong = whyNotTaken({ media: operation, with: { ...to } }, input, position);
    if (wrong) throw new UserError(`${wrong}.`);
  }
  const inputs = given.map(({ file }) => file);
  const first = inputs[0] as MediaFile;
  const job = jobFor(operation, settings, inputs, await services.gateway.media(), context.settings.read(actor.project));
  const content = contentOf(operation, settings, inputs, job, state.round);

  function make(workshop: Workshop): Promise<Made> {
    if (job) return generate({ job, inputs, content }, services, context, workshop);
    if (operation === 'import') return importFile(step.id, settings, actor, workshop);
    if (operation === 'voiceover') return speak(settings, workshop);
    if (operation === 'assemble') return assemble(inputs, settings, workshop);
    return (operation === 'upscale' ? resample : operation === 'animate' ? panAndZoom : smooth)(
      first,
      settings,
      workshop,
    );
  }

  async function work(workshop: Workshop): Promise<StepResult> {
    // A journal that cannot be read may name any file, so nothing is deleted then. That is no fault of this step.
    await pruneStore(home, run).catch(() => {});
    if (operation === 'export') {
      const data = await exportFile(first, settings.to ?? '', context, home, workshop);
      return { status: 'done', output: data.saved, data, note: data.saved };
    }
    const role = operation === 'voiceover' ? 'voice' : operation === 'music' ? 'music' : undefined;
    const data = await keep(home, workshop, { role, ...(await make(workshop)) });
    // A result that has been deleted from the store is made again.
    actor.touched({ observed: { of: 'file', path: data.file, fingerprint: actor.snapshots.fingerprint(data.file) } });
    const how = settings.provider === 'local' ? `${labelOf({ media: operation, with: settings })}: ` : '';
    return { status: 'done', output: data.file, data, note: how + describeMedia(data) };
  }

  let notedAt = Date.now();
  function progress(part: number): void {
    // Each note is a line in the journal, and in a shell.
    if (Date.now() - notedAt < noteEveryMs) return;
    notedAt = Date.now();
    const percent = Math.floor(part * 100);
    context.note(`${percent}%`, percent);
  }
  return {
    content,
    run: () =>
      inWorkshop(home, { env: actor.env, signal: actor.signal, progress }, work).catch((error) => {
        if (state.memory?.owed && actor.signal.aborted) {
          const doubt = 'Its job may be paid for, and was not collected. A resume goes on with it.';
          return { status: 'failed', note: doubt, doubt };
        }
        if (error instanceof NotInstalled || error instanceof NotConnected)
          return { status: 'unable', note: error.message };
        throw error;
      }),
  };
}
