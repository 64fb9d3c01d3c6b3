import { expect, test } from 'vitest';
import { howToSettle } from '../../src/engine/waits.ts';
import { inChat } from '../../src/text/hints.ts';
import { openChat } from '../support/chat.ts';
import { setUpRuns } from '../support/runs.ts';

test.for([
  ['Finish it, or: weft stop r1', 'Finish it, or: /stop r1'],
  ['`weft runs` lists them.', '`/runs` lists them.'],
  ['3 need you first (weft activity)', '3 need you first (/activity)'],
  ['It is not set up: see weft mcp.', 'It is not set up: see /mcp.'],
  [`Send?\n${howToSettle('r1 --id w2', { kind: 'uncertain' })}`, 'Send?\n/approve r1 --id w2, or /reject r1 --id w2'],
])('the chat words a hint as a slash command: %s', ([written, shown]) => {
  expect(inChat(written)).toBe(shown);
});

test.for(['All of it: weft show r1 --json', 'Run weft here.', 'Saved: weft -c goes on', 'In /src/weft and ~/weft too'])(
  'the chat leaves what is no command of its own: %s',
  (text) => expect(inChat(text)).toBe(text),
);

test('an error and a card name the command as it is typed where they are shown, and output stays as it is', async () => {
  const weft = await setUpRuns([
    { id: 'say', run: 'echo "Try: weft doctor"' },
    { id: 'get', needs: ['say'], tool: 'web_fetch', with: { url: '{{ inputs.job }}' } },
  ]);
  const { id } = await weft.run({}, weft.server.url);
  const chat = await openChat(weft);
  await chat.send('/show nothing');
  await chat.sees('`/runs` lists them');
  await chat.send(`/show ${id}`);
  const screen = await chat.sees('/permissions');
  expect(screen).toContain('Try: weft doctor');
  expect(screen).not.toMatch(/weft\W+permissions/);
  expect((await weft.weft(['show', id])).stdout).toMatch(/weft\W+permissions/);
});
