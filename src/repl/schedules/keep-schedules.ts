import { openBook } from '../../schedule/book.ts';
import { describeFault } from '../../text/user-error.ts';
import type { Chat } from '../chat/chat.ts';
import { notify } from '../terminal/desktop.ts';

/** Ticks while the chat is open and has a schedule. Gives what to call when the book has changed. */
export function keepSchedules(chat: Chat): () => void {
  const { app, session, stage, terminal } = chat;
  const book = openBook(app.home);
  let stopClock: (() => void) | undefined;
  let opening = true;
  let queue = Promise.resolve();
  const isOpen = () => terminal.active && !session.closed && !chat.connection.signal.aborted;

  /** One at a time, and a fault that comes back each minute is told once. */
  function inTurn(work: () => Promise<void>): void {
    queue = queue.then(work).catch((error) => app.notices.tell(describeFault(error)));
  }

  async function showNews(): Promise<void> {
    const title = opening ? 'Scheduled, while you were away:' : 'Scheduled:';
    if (!isOpen() || book.read().news.length === 0) return;
    const lines = await (await import('../../schedule/news.ts')).takeNews(app.home, Date.now());
    if (lines.length === 0) return;
    stage.advise([title, ...lines].join('\n'));
    if (!opening) notify(lines.at(-1) ?? '', terminal, app.env);
  }

  async function tickOnce(): Promise<void> {
    if (!isOpen()) return;
    const [{ tick }, { schedulerOf }] = await Promise.all([
      import('../../schedule/tick.ts'),
      import('../../app/scheduler.ts'),
    ]);
    await tick(schedulerOf(app), {
      leavesOut: () => !isOpen(),
      started(run, ended) {
        session.board.adopt(run);
        // Nobody asked for it just now, so a question parks it under "Needs you".
        run.setAttended(false);
        ended.then(
          () => inTurn(showNews),
          () => {},
        );
      },
    });
    await showNews();
  }

  async function follow(): Promise<void> {
    const { schedules } = book.read();
    if (schedules.every(({ paused }) => paused)) {
      stopClock?.();
      stopClock = undefined;
      // A pause does not end a run, so one that was interrupted is still taken up.
      if (opening && schedules.length > 0) await tickOnce();
    } else if (!stopClock) {
      stopClock = (await import('../../schedule/clock.ts')).everyMinute(() => inTurn(tickOnce));
      await tickOnce();
    }
    await showNews();
    opening = false;
  }

  return () => inTurn(follow);
}
