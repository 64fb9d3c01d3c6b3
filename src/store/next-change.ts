import type { EventEmitter } from 'node:events';

/** Resolves at the next `change`, after `ms`, or on an abort, whichever is first. */
export function nextChange(changes: EventEmitter, ms: number, signal: AbortSignal): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const timer = setTimeout(wake, ms);
    function wake(): void {
      clearTimeout(timer);
      changes.off('change', wake);
      signal.removeEventListener('abort', wake);
      resolve();
    }
    changes.on('change', wake);
    signal.addEventListener('abort', wake);
  });
}
