import type { Entry } from '../agent/history.ts';
import type { RunOptions } from '../engine/events.ts';
import type { OwnedRun } from '../engine/own-run.ts';
import { isSettled } from '../engine/receipt.ts';
import { isTurn } from '../engine/run-store.ts';
import { requestOf, type Said } from './attachments.ts';
import { type JobServices, type Origin, unfinishedRuns } from './jobs.ts';
import { type BoardListener, createRunBoard, type OpenRun } from './run-board.ts';
import type { Thread } from './thread.ts';

/** Something sent while other work held the thread. `entry` is there once a running agent may read it. */
type Queued = { said: Said; start(): Promise<OwnedRun | undefined>; steers: boolean; entry?: Entry };

export type SessionListener = BoardListener & {
  /** What was sent and will not run now, to be handed back to the user. */
  returned(said: Said[]): void;
  /** An agent in a workflow has read this. */
  steered(said: Said): void;
};

export type Session = ReturnType<typeof createSession>;

/** One person's turns: a thread has one piece of work in the foreground, and whatever is sent meanwhile queues. */
export function createSession(
  services: JobServices,
  first: Thread,
  options: Partial<RunOptions>,
  listener: SessionListener,
) {
  let thread = first;
  let foreground: OpenRun | undefined;
  let starting: { said: Said; cancelled: boolean } | undefined;
  let queue: Queued[] = [];
  const grants = new Set<string>();

  const board = createRunBoard(services, {
    ...listener,
    changed() {
      dropRead();
      listener.changed();
    },
    ended(run) {
      if (isTurn(run.id) && run.state.header.thread === thread.header.id)
        for (const rule of run.state.grants) grants.add(rule);
      if (run === foreground && isSettled(run.state.status)) {
        release();
        if (run.state.status === 'stopped') handBack();
      }
      void next();
      listener.ended(run);
    },
  });

  function dropRead(): void {
    const steering = foreground?.owned?.steering;
    if (!foreground || !steering || queue.length === 0) return;
    const read = queue.filter(({ entry }) => entry && !steering.includes(entry));
    queue = queue.filter((item) => !read.includes(item));
    if (!isTurn(foreground.id)) for (const { said } of read) listener.steered(said);
  }

  /** Offers the queued messages to the foreground run's next agent turn. */
  function steer(): void {
    const steering = foreground?.owned?.steering;
    for (const item of steering ? queue : []) {
      if (!item.steers) break;
      if (item.entry) continue;
      try {
        item.entry = requestOf(item.said, thread.header.workspace);
        steering?.push(item.entry);
      } catch {
        // It is reported when its own turn comes.
        break;
      }
    }
  }

  function release(): void {
    dropRead();
    foreground?.owned?.steering.splice(0);
    for (const item of queue) item.entry = undefined;
    if (foreground && !isSettled(foreground.state.status)) foreground.background = true;
    foreground = undefined;
  }

  function handBack(): void {
    if (queue.length > 0) listener.returned(queue.map(({ said }) => said));
    queue = [];
  }

  async function next(): Promise<void> {
    const item = foreground || starting ? undefined : queue.shift();
    if (!item) return;
    const attempt = { said: item.said, cancelled: false };
    const from = thread;
    starting = attempt;
    listener.changed();
    try {
      const owned = await item.start();
      const run = owned && board.adopt(owned);
      if (thread === from) foreground = run;
      if (attempt.cancelled) owned?.stop();
      steer();
    } catch (error) {
      listener.failed(error);
      listener.returned([item.said]);
    }
    starting = undefined;
    listener.changed();
    await next();
  }

  return {
    board,
    /** The choices made in this chat. They apply to everything that it starts. */
    options,
    get thread() {
      return thread;
    },
    get foreground() {
      return foreground;
    },
    get starting() {
      return starting?.said;
    },
    get queued() {
      return queue.map(({ said }) => said);
    },

    originOf: (said: Said): Origin => ({ thread, said, grants: [...grants] }),

    /** Starts work once the thread is free. With `steers`, an agent at work before then reads it instead. */
    send(said: Said, start: Queued['start'], steers = false): void {
      queue.push({ said, start, steers });
      // A run that nobody is running would hold the thread for ever.
      if (foreground?.state.status === 'interrupted' && !foreground.owned) release();
      steer();
      listener.changed();
      void next();
    },

    stop(): void {
      if (starting) starting.cancelled = true;
      if (foreground) board.stop(foreground).catch(listener.failed);
    },

    /** Nothing more is started. */
    close(): void {
      release();
      queue = [];
      if (starting) starting.cancelled = true;
    },

    /** Puts a run in the foreground, or with none, sends the one that is there to the background. */
    focus(run?: OpenRun): void {
      release();
      if (run) run.background = false;
      foreground = run;
      steer();
      listener.changed();
      void next();
    },

    /** Work in the thread that is left goes on. The new one's latest unfinished run comes to the foreground. */
    open(other: Thread): void {
      release();
      handBack();
      if (other !== thread) grants.clear();
      thread = other;
      board.poll();
      foreground = unfinishedRuns(thread)
        .map(board.get)
        .findLast((run) => run && !isSettled(run.state.status));
      listener.changed();
    },
  };
}
