import { frameMs } from './frame.ts';

/** A streaming reply is drawn about thirty times a second, however fast it arrives. */
const minGapMs = 33;

/** Draws at once for a key, soon for anything else, and on a beat only while something moves. Idle, it does nothing. */
export function createRedraw(draw: () => unknown, moving: () => boolean) {
  let timer: NodeJS.Timeout | undefined;
  let due = Infinity;
  let last = 0;

  function after(delayMs: number): void {
    if (performance.now() + delayMs >= due) return;
    clearTimeout(timer);
    due = performance.now() + delayMs;
    timer = setTimeout(now, delayMs);
  }

  function now(): void {
    clearTimeout(timer);
    due = Infinity;
    draw();
    last = performance.now();
    if (moving()) after(frameMs - (Date.now() % frameMs));
  }

  return { now, drawn: () => last > 0, soon: () => after(Math.max(0, Math.ceil(last + minGapMs - performance.now()))) };
}
