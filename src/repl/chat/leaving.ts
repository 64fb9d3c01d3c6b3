import { setTimeout as sleep } from 'node:timers/promises';
import { isTurn } from '../../engine/run-store.ts';
import { handOver } from '../../session/hand-over.ts';
import { rememberLeft } from '../../session/left-threads.ts';
import { count } from '../../text/amounts.ts';
import { renderCard } from '../look/card.ts';
import type { Chat } from './chat.ts';

/** Resolves once this process has nothing left to run or to record. */
async function drained({ session }: Chat): Promise<void> {
  while (session.busy) await sleep(20);
}

function rememberThread({ app, session }: Chat): Promise<void> | undefined {
  const { events, header } = session.thread;
  const working = session.board.all().findLast(({ owned, state }) => owned && state.header.workspace === app.workspace)
    ?.state.header.thread;
  const id = session.foreground || !working ? events.length > 0 && header.id : working;
  return id ? rememberLeft(app.home, app.workspace, id) : undefined;
}

/** The connection is gone. The work goes on, within its budget, until it ends or needs the user. */
export async function outliveHangUp(chat: Chat): Promise<void> {
  chat.session.board.unattend();
  chat.connection.abort();
  if (chat.composer.text.trim()) chat.history.add(chat.composer.text);
  await rememberThread(chat);
  await drained(chat);
}

/** Settles what becomes of running work. Gives what to print on the normal screen, or nothing if the user stays. */
export async function prepareToQuit(chat: Chat): Promise<string[] | undefined> {
  const { session, stage, app } = chat;
  const { board } = session;
  const amount = board.own().filter(({ state }) => state.status === 'running').length;
  const options = [
    { label: 'Leave it going', summary: 'within its budget; it waits when it needs you', value: 'leave' },
    { label: 'Stop it', summary: 'it can be resumed later', value: 'stop' },
    { label: 'Stay', value: undefined },
  ];
  const choice = amount === 0 ? 'stop' : await stage.pick({ title: `${count(amount, 'job')} still running`, options });
  if (!choice) return undefined;

  session.close();
  const stopAll = () => {
    for (const run of board.own()) run.stop();
  };
  if (choice === 'stop') stopAll();
  else {
    await rememberThread(chat);
    const title = 'Handing over as soon as the current call or command ends';
    stage
      .pick({
        title,
        options: [
          { label: 'Keep waiting', value: false },
          { label: 'Stop it instead', value: true },
        ],
      })
      .then((stop) => stop && stopAll());
    await Promise.all(board.own().map((run) => handOver(run, app)));
  }
  await drained(chat);
  return farewell(chat, choice === 'leave');
}

function farewell({ session, theme, terminal }: Chat, left: boolean): string[] {
  const { events } = session.thread;
  const last = events.findLast((event) => event.type === 'ended' && !isTurn(event.run));
  const card = last?.type === 'ended' ? renderCard(last.receipt, { width: terminal.size.width, theme }) : [];
  if (left) return [...card, 'The work goes on. Run weft here to see how it stands.'];
  return events.length > 0 ? [...card, theme.dim('weft -c continues this thread.')] : [];
}
