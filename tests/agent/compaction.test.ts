import { expect, test } from 'vitest';
import { calling, converse, replies } from '../support/conversation.ts';
import { protocols } from '../support/project.ts';

const pages = 10;
const files = Object.fromEntries(
  Array.from({ length: pages }, (_, page) => [`${page}.txt`, `page ${page} `.repeat(450)]),
);
const isSummary = ({ tools }) => tools.length === 0;

/** Reads every page in turn, which is more than the window holds. */
function reader() {
  let page = 0;
  return (request) => {
    if (isSummary(request)) return 'NOTES so far';
    return page < pages ? calling('read', { path: `${page++}.txt` }, { thinking: `before ${page}` }) : 'done';
  };
}

test('a filling window is compacted before it overflows, and the thread goes on from the summary', async () => {
  const chat = await converse({ files, script: reader(), server: { window: 10_000 } });
  const turn = await chat.say('Read every page.');
  const summaries = chat.requests.filter(isSummary).length;
  expect([turn.output, summaries > 0, summaries < 4]).toEqual(['done', true, true]);
  expect(turn.events.filter(({ type }) => type === 'step.charged')).toHaveLength(pages + 1 + summaries);
  expect(turn.events.map((event) => event.delta ?? '').join('')).toBe('done');
  expect(chat.server.overflows).toBe(0);

  const after = chat.requests[chat.requests.findIndex(isSummary) + 1];
  expect(after.prompt).toMatch(/^Read every page\.[\s\S]*NOTES so far/);
  expect([after.results.length > 0, JSON.stringify(after.body).includes('signature')]).toEqual([true, false]);

  const before = chat.requests.at(-1).messages;
  await chat.say('And now?');
  expect(chat.requests.at(-1).messages.slice(0, before.length)).toEqual(before);
});

test.each(protocols.slice(1))(
  'over %s a window that is smaller than it was thought to be is compacted on overflow',
  async (protocol) => {
    const ollamaModels = [{ name: 'm', size: 1, window: 131_072, capabilities: ['tools'] }];
    const chat = await converse({ protocol, files, script: reader(), server: { window: 5000, ollamaModels } });
    expect((await chat.say('Read every page.')).output).toBe('done');
    expect(chat.server.overflows).toBeGreaterThan(0);
  },
);

test('a reply that ran into the end of the window is dropped, and asked for again after compaction', async () => {
  const full = { text: 'half', stop: 'model_context_window_exceeded' };
  const chat = await converse({ files, script: replies(calling('read', { path: '0.txt' }), full, 'NOTES', 'done') });
  expect((await chat.say('go')).output).toBe('done');
  expect(chat.requests[3].messages.map(({ text }) => text)).toEqual(['go', expect.stringContaining('NOTES')]);
});

test('a message that is too long fails its own turn and not the ones after it', async () => {
  const chat = await converse({ protocol: 'chat', server: { window: 5000 } });
  expect((await chat.say('word '.repeat(10_000))).note).toContain('too long');
  expect((await chat.say('Something shorter.')).status).toBe('done');
});

test('the work fails when no summary comes, instead of going on without its past', async () => {
  const chat = await converse({ files, script: replies(calling('read', { path: '0.txt' }), { status: 413 }, '') });
  expect(await chat.say('go')).toMatchObject({ status: 'failed', note: expect.stringContaining('no summary') });
});
