import { isSettled } from '../../engine/run-status.ts';
import { priceOf, totalOf } from '../../media/forecast-text.ts';
import { describeMedia, mediaOf } from '../../media/media-file.ts';
import { operations } from '../../media/operations.ts';
import { count, formatDuration, formatUsd } from '../../text/amounts.ts';
import { inChat } from '../../text/hints.ts';
import type { SheetNote } from '../editor/sheet.ts';
import { statusWords } from '../look/marks.ts';
import type { Theme } from '../look/theme.ts';
import type { Creation } from './creation.ts';
import type { Standing } from './faces.ts';
import { entriesOf } from './form.ts';
import type { Pick } from './picking.ts';

/** One line on the whole: how the run is going, or what the next one would do and cost. */
export function summaryOf({ run, outlook, busy, model }: Creation): string {
  const { steps, faults } = model.now;
  if (busy && !run) return 'Starting';
  if (run && run.state.status !== 'interrupted') {
    const { status, costUsd, elapsedMs } = run.state;
    const states = steps.flatMap(({ id }) => run.state.steps.get(id) ?? []);
    const ended = states.filter(({ outcome }) => outcome).length;
    const spent = `${formatUsd(costUsd)} spent`;
    const doing = statusWords[run.state.waits.size > 0 ? 'waiting' : status];
    if (!isSettled(status)) return `${doing} · ${ended} of ${count(steps.length, 'step')} · ${spent}`;
    const saved = states.flatMap(({ outcome }) => mediaOf(outcome)?.saved ?? []).join(', ');
    const after = status === 'done' ? saved && `saved ${saved}` : outlook && `to run again: ${totalOf(outlook)}`;
    return [`${statusWords[status]} in ${formatDuration(elapsedMs)}`, spent, after].filter(Boolean).join(' · ');
  }
  if (steps.length === 0) return '';
  const unready = steps.filter(
    ({ id, fault }) => fault || outlook?.steps.some((each) => each.id === id && each.missing.length > 0),
  );
  if (unready.length > 0) {
    const sofar = outlook && outlook.totalUsd > 0 ? ` · ${formatUsd(outlook.totalUsd)} so far` : '';
    return `${count(unready.length, 'step')} not ready${sofar}`;
  }
  if (!outlook) return faults.length > 0 ? 'Not ready' : 'Pricing';
  const amount = (...actions: string[]) => outlook.steps.filter(({ action }) => actions.includes(action)).length;
  const [running, reused] = [amount('run', 'collect'), amount('reuse')];
  if (running === 0 && reused > 0) return 'Up to date: every result would be reused';
  return `${running} to run${reused > 0 ? `, ${reused} reused` : ''} · ${totalOf(outlook)}`;
}

export function stepNotes(creation: Creation, { step, state, ahead, result }: Standing, theme: Theme): SheetNote[] {
  const { glyphs, warn, bad, dim, bold } = theme;
  const next = ahead && (ahead.action === 'run' ? `will run, ${priceOf(ahead)}` : priceOf(ahead));
  const isUnderWay = state && state.status !== 'pending';
  const now = isUnderWay ? (state.outcome?.needless ? 'nothing to do' : state.status) : next;
  const head = [`${step.id}: ${step.label}`, now, result ? describeMedia(result) : ahead?.model];
  const settings = entriesOf(creation, step).flatMap(({ label, value, setting, key, input }) => {
    const isAsked = input !== undefined && creation.inputOf(input).required;
    // The step's own name, which is neither a setting nor an input, is in the head.
    if (value) return key || input ? `${label}: ${value}` : [];
    return setting.required ? `${label}: ${isAsked ? 'asked for when you run it' : 'none yet'}` : [];
  });
  const about = step.media ? operations[step.media].summary : 'Not a media step: press y to change it as YAML';
  const [problem] = [step.fault ?? [], ahead?.missing.map(inChat) ?? []].flat();
  const notes: SheetNote[] = [{ text: head.filter(Boolean).join(' · '), paint: bold, most: 1 }];
  if (state?.status === 'failed')
    notes.push({ text: state.note ?? 'Failed', mark: glyphs.failed, paint: bad, most: 6 });
  else if (problem) notes.push({ text: problem, mark: glyphs.untested, paint: warn });
  else if (state?.note && !result) notes.push({ text: state.note, most: 2 });
  return [
    ...notes,
    ...(settings.length > 0 ? [{ text: settings.join(' · '), most: 2 }] : []),
    { text: about, paint: dim },
  ];
}

export function arrowNotes({ model }: Creation, { id, from = '' }: Pick, { bold, dim }: Theme): SheetNote[] {
  const { needs } = model.stepOf(id);
  const order = needs.map((need, index) => `${index + 1} ${need}`).join(', ');
  const head = { text: `The arrow from ${from} to ${id}`, paint: bold, most: 1 };
  if (needs.length < 2) return [head];
  return [
    head,
    { text: `Inputs in order: ${order}`, most: 2 },
    { text: '[ and ] move this one among them', paint: dim },
  ];
}
