import { noUsage, type Usage } from '../budget/prices.ts';
import { estimateTokens } from '../text/amounts.ts';
import type { Caller } from './call.ts';
import { ProviderError } from './provider-error.ts';

const fastestTokensPerSecond = 500;

/** Notices a stream that has gone silent, and keeps what is needed to price one that breaks off. */
export function watchStream(caller: Pick<Caller, 'signal' | 'text' | 'promptRead'>, stallMs: number) {
  const controller = new AbortController();
  const stop = () => controller.abort(caller.signal.reason);
  caller.signal.addEventListener('abort', stop);
  const timer = setTimeout(() => controller.abort(new ProviderError('the reply stalled', 'transient')), stallMs);
  const startedAt = performance.now();
  let began = false;
  let generated = '';
  let reported: Usage | undefined;
  const progress = (text?: string) => {
    began = true;
    generated += text ?? '';
    timer.refresh();
  };
  return {
    listener: {
      signal: controller.signal,
      progress,
      promptRead: () => caller.promptRead?.(),
      text(delta: string) {
        progress(delta);
        caller.text(delta);
      },
      usage(usage: Usage) {
        reported = usage;
      },
    },
    /** A request that was given up on may have been worked on, and billed, although nothing came back. */
    mayBeBilled: () => began || controller.signal.aborted,
    knowsPrompt: () => reported !== undefined,
    /**
     * The most output that a reply with no usage can have had. A model stops when we hang up, though it may have been
     * thinking unseen until then. When the line broke instead, it may have gone on to the end.
     */
    mostOutput(whole: boolean): number {
      if (!whole && !caller.signal.aborted) return Infinity;
      return (
        Buffer.byteLength(generated) + Math.ceil(((performance.now() - startedAt) / 1000 + 1) * fastestTokensPerSecond)
      );
    },
    estimate: (prompt: number, maxOutput: number): Usage => ({
      ...(reported ?? { ...noUsage, input: prompt }),
      output: Math.max(Math.min(estimateTokens(generated), maxOutput), reported?.output ?? 0),
    }),
    end() {
      clearTimeout(timer);
      caller.signal.removeEventListener('abort', stop);
    },
  };
}
