import type { StepState } from '../../engine/run-state.ts';
import type { StepForecast } from '../../media/forecast.ts';
import { priceOf } from '../../media/forecast-text.ts';
import { type MediaFile, mediaOf } from '../../media/media-file.ts';
import { formatUsd } from '../../text/amounts.ts';
import type { Theme } from '../look/theme.ts';
import type { Creation } from './creation.ts';
import type { Face } from './draw.ts';
import type { CanvasStep } from './steps.ts';

/** All that is known of a step: as it is written, as it is in the run on the canvas, and as the next run would find it. */
export type Standing = { step: CanvasStep; state?: StepState; ahead?: StepForecast; result?: MediaFile };

export function standingOf({ run, outlook }: Creation, step: CanvasStep): Standing {
  const state = run?.state.status === 'interrupted' ? undefined : run?.state.steps.get(step.id);
  const ahead = outlook?.steps.find(({ id }) => id === step.id);
  return { step, state, ahead, result: mediaOf(state?.outcome) ?? ahead?.result };
}

export function faceOf({ step: { label, fault }, state, ahead }: Standing, theme: Theme, frame: number): Face {
  const { glyphs, good, warn, bad, dim, accent } = theme;
  if (state?.outcome?.needless || (!state?.outcome && ahead?.action === 'skip'))
    return { label, badge: 'unused', paint: dim, idle: true };
  if (state && state.status !== 'pending') {
    const { status, percent, costUsd } = state;
    if (status === 'running') {
      const mark = glyphs.spinner.charAt(frame % glyphs.spinner.length);
      return { label, mark, badge: percent === undefined ? 'busy' : `${percent}%`, paint: accent };
    }
    const words = { done: costUsd > 0 ? formatUsd(costUsd) : 'done', waiting: 'asks', untested: 'unable' };
    const paint = { done: good, reused: good, failed: bad, skipped: dim }[status as string] ?? warn;
    return { label, mark: glyphs[status], badge: Reflect.get(words, status) ?? status, paint };
  }
  if (fault || ahead?.missing.length) return { label, mark: glyphs.untested, badge: 'to do', paint: warn };
  if (!ahead) return { label, badge: '' };
  if (ahead.action === 'reuse') return { label, mark: glyphs.reused, badge: 'reuse', paint: good };
  if (ahead.action === 'collect') return { label, badge: 'paid', paint: good };
  if (!ahead.model) return { label, badge: 'free' };
  return { label, badge: ahead.usd === undefined ? '$?' : priceOf(ahead), paint: theme.bold };
}
