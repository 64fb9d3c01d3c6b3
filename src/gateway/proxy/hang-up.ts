import type { ServerResponse } from 'node:http';

export type HangUp = ReturnType<typeof watchHangUp>;

/** A signal for the client going away or the gateway stopping, which is put off while it is not `heeded`. */
export function watchHangUp(outgoing: ServerResponse, stopping: AbortSignal) {
  const controller = new AbortController();
  let heeded = true;
  const look = () => heeded && (outgoing.destroyed || stopping.aborted) && controller.abort();
  outgoing.on('close', look);
  stopping.addEventListener('abort', look);
  look();
  return {
    signal: controller.signal,
    set heeded(value: boolean) {
      heeded = value;
      // The meter first counts the call that has just ended, as one that nobody stopped.
      setImmediate(look);
    },
    end: () => stopping.removeEventListener('abort', look),
  };
}
