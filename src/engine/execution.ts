import { setMaxListeners } from 'node:events';
import { formatDuration } from '../text/amounts.ts';

/** Why an execution was cut short. One that is `parked` leaves no result, and goes on when the run does. */
export class Halt extends Error {
  constructor(
    readonly reason: 'stopped' | 'timeout' | 'parked',
    message: string = reason,
  ) {
    super(message);
  }
}

/**
 * One step at work, in a tree whose root is the run. Its clock runs only while it or a step below it is working, so
 * time spent waiting for a person never counts towards a time-out.
 */
export class Execution {
  halt?: Halt;
  #controller?: AbortController;
  readonly #children = new Set<Execution>();
  #working = 0;
  #remainingMs: number;
  #timer?: NodeJS.Timeout;
  #since = 0;

  constructor(
    readonly parent?: Execution,
    readonly timeoutMs = Infinity,
    readonly onIdle?: () => void,
  ) {
    this.#remainingMs = timeoutMs;
    this.halt = parent?.halt;
    if (parent) parent.#children.add(this);
  }

  get signal(): AbortSignal {
    if (!this.#controller) {
      this.#controller = new AbortController();
      // Each of a reply's parallel calls listens to it.
      setMaxListeners(Infinity, this.#controller.signal);
    }
    if (this.halt) this.#controller.abort(this.halt);
    return this.#controller.signal;
  }

  get idle(): boolean {
    return this.#working === 0;
  }

  abort(halt: Halt): void {
    this.halt ??= halt;
    this.#controller?.abort(this.halt);
    for (const child of this.#children) child.abort(halt);
  }

  /** Each `work` is matched by a `rest`. */
  work(): void {
    if (++this.#working > 1) return;
    this.parent?.work();
    if (this.timeoutMs === Infinity) return;
    this.#since = performance.now();
    const expire = () => this.abort(new Halt('timeout', `Timed out after ${formatDuration(this.timeoutMs)}.`));
    this.#timer = setTimeout(expire, Math.ceil(Math.max(1, this.#remainingMs)));
  }

  rest(): void {
    if (--this.#working > 0) return;
    clearTimeout(this.#timer);
    this.#remainingMs -= performance.now() - this.#since;
    this.parent?.rest();
    this.onIdle?.();
  }

  end(): void {
    if (this.parent) this.parent.#children.delete(this);
  }
}
