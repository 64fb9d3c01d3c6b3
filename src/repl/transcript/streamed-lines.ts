import type { StepState } from '../../engine/run-state.ts';
import { indented, type Look, proseLines } from './entries.ts';

type Stream = { look: Look; render(text: string): string[]; text: string; lines: string[]; restUntil: number };

const streams = new WeakMap<StepState, Stream>();
/** After a layout that took longer than this, the keyboard gets a multiple of that time. */
const slowMs = 10;
const restFactor = 8;

/** The reply that a step is in the middle of. */
export function streamedLines(step: StepState, text: string, look: Look): string[] {
  let stream = streams.get(step);
  if (stream?.look !== look) {
    const grow = look.markdown?.stream();
    const render = (whole: string) => (grow ? indented(grow(whole, look.width - 3)) : proseLines(whole, look));
    stream = { look, render, text: '', lines: [], restUntil: 0 };
    streams.set(step, stream);
  }
  const start = performance.now();
  if (start < stream.restUntil && text.startsWith(stream.text)) return stream.lines;
  const lines = stream.render(text);
  const took = performance.now() - start;
  return Object.assign(stream, { text, lines, restUntil: took > slowMs ? start + took * restFactor : 0 }).lines;
}
