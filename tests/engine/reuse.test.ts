import { expect, test } from 'vitest';
import { setUpRuns } from '../support/runs.ts';

const calling =
  (name, args) =>
  ({ results }) =>
    results.length ? `saw ${results[0].text}` : { calls: [{ name, args }] };

/** Runs the workflow, and gives a function that runs the latest run again. */
async function ranOnce(weft) {
  let { id } = await weft.run();
  return async (options = {}) => {
    weft.asked();
    const receipt = await weft.command('again', [id], options);
    id = receipt.id;
    return receipt;
  };
}

test('of a hundred items, only those that failed or are new are paid for again, wherever they now stand', async () => {
  const items = Array.from({ length: 100 }, (_, n) => `item ${n}`);
  const weft = await setUpRuns(
    [
      { id: 'list', run: 'cat items' },
      { id: 'all', needs: 'list', each: 'steps.list.output', prompt: '{{ item }}' },
    ],
    {
      files: { items: items.join('\n') },
      script: ({ prompt }) => (/ (13|77)$/.test(prompt) ? 'COULD NOT DO IT: no' : `did ${prompt}`),
    },
  );
  const again = await ranOnce(weft);
  const reordered = ['item new', ...items.toReversed()];
  weft.write({ items: reordered.join('\n') });
  weft.server.script = ({ prompt }) => `did ${prompt}`;
  expect((await again()).step('all').output).toEqual(reordered.map((item) => `did ${item}`));
  expect(weft.asked().sort()).toEqual(['item 13', 'item 77', 'item new']);
});

const chain = (change = {}) => [
  { id: 'up', run: 'cat upstream' },
  { id: 'agent', needs: 'up', prompt: 'Be {{ inputs.tone }}.', ...change },
  { id: 'other', prompt: 'Other.', model: 'anthropic/claude-haiku-4-5' },
];

test.each([
  ['its prompt', (weft) => weft.define(chain({ prompt: 'Repaired.' }))],
  ['its role', (weft) => weft.define(chain({ role: 'auditor' }))],
  ['its tools', (weft) => weft.define(chain({ tools: ['read'] }))],
  ['its effort', (weft) => weft.define(chain({ effort: 'high' }))],
  ["an input's default", (weft) => weft.define(chain(), { inputs: { tone: { default: 'long' } } })],
  ['an input', () => ({ input: 'tone=long' })],
  ['its model', () => ({ model: 'large' })],
  ['a result that it needs', (weft) => weft.write({ upstream: 'changed' })],
  ['a file that it read', (weft) => weft.write({ notes: 'changed' })],
  ['nothing but --force', () => ({ force: 'agent' })],
])('a step runs again after a change to %s, and the others do not', async (_, change) => {
  const weft = await setUpRuns(chain(), {
    top: { inputs: { tone: { default: 'brief' } } },
    files: { upstream: 'one', notes: 'one' },
    script: (request) => (request.prompt === 'Other.' ? 'ok' : calling('read', { path: 'notes' })(request)),
  });
  const again = await ranOnce(weft);
  weft.write({ unread: 'changed' });
  expect(await again()).toMatchObject({ costUsd: 0, statuses: { up: 'done', agent: 'reused', other: 'reused' } });
  expect((await again(change(weft))).statuses).toEqual({ up: 'done', agent: 'done', other: 'reused' });
});

test('a search is reused until it would find something else', async () => {
  const weft = await setUpRuns([{ id: 'a', prompt: 'Find.' }], {
    files: { one: 'needle' },
    script: calling('search', { pattern: 'needle' }),
  });
  const again = await ranOnce(weft);
  weft.write({ two: 'hay' });
  expect((await again()).statuses.a).toBe('reused');
  weft.write({ two: 'needle' });
  expect((await again()).statuses.a).toBe('done');
});

test.each([
  ['an agent', { prompt: 'Write.', tools: ['write'] }, calling('write', { path: 'out', content: 'made' })],
  ["an agent's command", { prompt: 'Write.', tools: ['shell'] }, calling('shell', { command: 'printf made > out' })],
  ['a tool step', { tool: 'write', with: { path: 'out', content: 'made' } }, undefined],
])('what %s wrote is reused only while the file is as it was left', async (_, writer, script) => {
  const weft = await setUpRuns([{ id: 'a', ...writer }], { script });
  const again = await ranOnce(weft);
  expect((await again()).statuses.a).toBe('reused');
  weft.write({ out: 'undone' });
  expect([(await again()).statuses.a, weft.read('out')]).toEqual(['done', 'made']);
});

test('a writer that found its file already right still runs again once it is not', async () => {
  const weft = await setUpRuns([{ id: 'a', tool: 'write', with: { path: 'out', content: 'made' } }], {
    files: { out: 'made' },
  });
  const again = await ranOnce(weft);
  weft.write({ out: 'undone' });
  expect([(await again()).statuses.a, weft.read('out')]).toEqual(['done', 'made']);
});

test('commands and checks always run again', async () => {
  const weft = await setUpRuns(
    [
      { id: 'a', run: 'true' },
      { id: 'b', tool: 'shell', with: { command: 'true' } },
      { id: 'c', verify: 'build' },
    ],
    { files: { 'package.json': { scripts: { build: 'node --version' } } } },
  );
  expect((await (await ranOnce(weft))()).statuses).toEqual({ a: 'done', b: 'done', c: 'done' });
});

test('results come from the runs before the last too, but never from an unrelated run', async () => {
  const steps = (prompt) => [{ id: 'a', prompt }];
  const weft = await setUpRuns(steps('First.'));
  const again = await ranOnce(weft);
  weft.define(steps('Second.'));
  expect((await again()).statuses.a).toBe('done');
  weft.define(steps('First.'));
  expect((await again()).statuses.a).toBe('reused');
  expect((await weft.run()).statuses.a).toBe('done');
});

test('--force reaches one branch or all, and refuses a step that does not exist', async () => {
  const weft = await setUpRuns([{ id: 'views', branches: { one: 'x', two: 'y' } }]);
  const again = await ranOnce(weft);
  await again({ force: 'views/two' });
  expect(weft.asked()).toEqual(['y']);
  await again({ force: 'views' });
  expect(weft.asked()).toHaveLength(2);
  await expect(again({ force: 'view' })).rejects.toThrow('has no step "view". Did you mean "views"?');
});

test('an answer is reused until the results it was about change', async () => {
  const weft = await setUpRuns(
    [
      { id: 'plan', run: 'cat plan' },
      { id: 'q', needs: 'plan', ask: 'Go?' },
    ],
    { files: { plan: 'one' } },
  );
  const { id } = await weft.command('answer', [(await weft.run()).id, 'yes']);
  expect((await weft.command('again', [id])).step('q')).toMatchObject({ status: 'reused', output: 'yes' });
  weft.write({ plan: 'two' });
  expect((await weft.command('again', [id])).status).toBe('waiting');
});
