import { expect, onTestFinished, test, vi } from 'vitest';
import { resumeRun } from '../../src/engine/control.ts';
import { finished, startTurn } from '../../src/session/jobs.ts';
import { createSession } from '../../src/session/session.ts';
import { historyOf } from '../../src/session/thread.ts';
import { lastSaid, latch } from '../support/chat.ts';
import { protocols } from '../support/project.ts';
import { appFor, setUp } from '../support/setup.ts';

const never = new Promise(() => {});
const until = (holds) => vi.waitUntil(holds, { timeout: 30_000, interval: 5 });
const saying = (text) => ({ text, typed: text });

async function setUpSession(options = {}) {
  const project = await setUp(options);
  const app = appFor(project);
  const returned = [];
  const failures = [];
  const newThread = () => app.threads.open(project.folder);
  const session = createSession(
    app,
    newThread(),
    { permissions: 'all' },
    {
      changed() {},
      needsUser() {},
      ended() {},
      steered() {},
      failed: (error) => failures.push(error),
      returned: (said) => returned.push(...said.map(({ typed }) => typed)),
    },
  );
  const idle = () => until(() => !session.busy);
  onTestFinished(async () => {
    session.close();
    for (const run of session.board.own()) run.stop();
    await idle();
    expect(failures).toEqual([]);
  });
  /** With `ready`, the turn is slow to start. */
  const say = (text, ready = undefined) =>
    session.send(
      saying(text),
      async () => {
        const origin = session.originOf(saying(text));
        await ready;
        return startTurn(app, origin, session.options);
      },
      true,
    );
  return {
    ...project,
    ...{ app, session, returned, newThread, idle, say },
    streams: (text) => until(() => session.foreground?.streaming.get('reply')?.includes(text)),
    texts: (thread = session.thread) => historyOf(thread).map(({ text }) => text),
  };
}

const stalls = (request) =>
  lastSaid(request).endsWith('slow') ? { text: 'Half of an answer', fault: 'stall' } : 'A whole answer';

test.for(protocols)('a stopped reply stays in the thread, and the model sees it (%s)', async (protocol) => {
  const { session, say, streams, idle, texts, server } = await setUpSession({ script: stalls, protocol });
  say('slow');
  await streams('an answer');
  session.stop();
  await idle();
  say('next');
  await idle();
  expect(texts()).toEqual(['slow', 'Half of an answer', 'next', 'A whole answer']);
  expect(server.requests.at(-1).messages.map(({ text }) => text)).toContain('Half of an answer');
});

test('a resume does not take a stopped reply for the answer', async () => {
  const { app, session, say, streams, idle, texts } = await setUpSession({ script: stalls });
  say('slow');
  await streams('an answer');
  const { id } = session.foreground;
  session.stop();
  await idle();
  await finished(app, await resumeRun(app.engine, app.gateway.directory, id, {}, true));
  expect(texts().at(-1)).toBe('A whole answer');
});

test('of a reply that keeps breaking off, only the last try is kept', async () => {
  let tries = 0;
  const { say, idle, texts } = await setUpSession({ script: () => ({ text: `Try ${++tries}`, fault: 'eof' }) });
  say('go');
  await idle();
  expect(texts()).toEqual(['go', 'Try 3']);
});

test('a stop hands back what was queued before it, and what is sent after it runs', async () => {
  const { session, say, streams, idle, texts, returned } = await setUpSession({ script: stalls });
  say('slow');
  await streams('an answer');
  say('before');
  session.stop();
  say('after');
  await idle();
  expect([returned, texts().slice(2)]).toEqual([['before'], ['after', 'A whole answer']]);
});

test('stopping a shell command hands back what was queued behind it', async () => {
  const { session, say, idle, returned, server } = await setUpSession();
  session.send(
    saying('!wait'),
    (signal) => new Promise((resolve) => signal.addEventListener('abort', () => resolve(undefined))),
  );
  say('queued');
  session.stop();
  await idle();
  expect([returned, server.requests]).toEqual([['queued'], []]);
});

test('work that is still starting in a thread that was left neither holds the new one nor stops with it', async () => {
  const { session, say, idle, texts, newThread } = await setUpSession();
  const [ready, left] = [latch(), session.thread];
  say('old', ready.opened);
  session.open(newThread());
  expect(session.starting).toBeUndefined();
  say('new');
  await until(() => texts().length === 2);
  session.stop();
  ready.open();
  await idle();
  expect([texts(left), texts()]).toEqual([
    ['old', 'ok'],
    ['new', 'ok'],
  ]);
});

test('a run brought to the front stays there when other work finishes starting', async () => {
  const { session, say } = await setUpSession({ script: () => never });
  say('first');
  const first = await until(() => session.foreground);
  session.focus();
  const ready = latch();
  say('second', ready.opened);
  session.focus(first);
  ready.open();
  await until(() => !session.starting);
  expect(session.foreground).toBe(first);
});
