import { expect, test } from 'vitest';
import { skeletonOf } from '../../src/gateway/caches/wording.ts';
import { ledgerOf } from '../support/conversation.ts';
import { dummyKey } from '../support/fake-server/server.ts';
import { setUpRuns } from '../support/runs.ts';

const ask = (more = {}) => ({ id: 'ask', cache: 'similar', prompt: 'Answer briefly.\n{{ inputs.job }}', ...more });
const [question, reworded] = ['How do I delete a folder?', 'Please, how can I remove a directory'];
const embedder = (name) => ({ name, size: 1, window: 512, capabilities: ['embedding'] });

/** The fake embedding model puts the two questions at this cosine. */
function withOllama(steps, { cosine = 1, name = 'all-minilm:latest', ...more } = {}) {
  const embed = (text) => (text === question ? [1, 0] : [cosine, Math.sqrt(1 - cosine ** 2)]);
  return setUpRuns(steps, { server: { ollamaModels: [embedder(name)], embed }, ...more });
}
async function second(weft) {
  await weft.run({}, question);
  return weft.run({}, reworded);
}

test('a reworded request gets the earlier answer, and the receipt says so, also when it is reused', async () => {
  const weft = await withOllama([ask()], { script: () => 'Use rmdir.' });
  const { id, step, remarks, costUsd } = await second(weft);
  const labelled = { output: 'Use rmdir.', cached: 'similar', note: 'From the similar cache: Use rmdir.' };
  expect(step('ask')).toMatchObject({ ...labelled, model: expect.stringContaining('claude') });
  expect([remarks, costUsd]).toEqual([[`ask: answered from the similar cache, as for "${question}"`], 0]);
  expect(weft.server.requests).toMatchObject([{ tools: [] }]);
  expect(weft.server.embedded).toMatchObject([{ input: [question, reworded], truncate: false }]);
  expect((await weft.command('again', [id])).step('ask')).toMatchObject({ ...labelled, status: 'reused' });
  expect((await weft.command('again', [id], { force: 'ask' })).step('ask').cached).toBeUndefined();
});

test('a step that does not declare it is never answered from it', async () => {
  const weft = await withOllama([ask()]);
  await weft.run({}, question);
  weft.define([ask({ cache: undefined, tools: [] })]);
  expect([(await weft.run({}, reworded)).step('ask').cached, weft.server.embedded]).toEqual([undefined, []]);
});

test.each([
  ['all-minilm:latest', 0.95, 'similar'],
  ['all-minilm:latest', 0.9, undefined],
  ['other-embed:latest', 0.95, undefined],
  ['other-embed:latest', 0.98, 'similar'],
])('with %s, a cosine of %d gives the hit: %s', async (name, cosine, cached) => {
  expect((await second(await withOllama([ask()], { name, cosine }))).step('ask').cached).toBe(cached);
});

test.each([
  ['an earlier result', { needs: ['note'] }],
  ['a result that the prompt places', { needs: ['note'], prompt: '{{ steps.note.output }}\n{{ inputs.job }}' }],
])('%s must match exactly, however alike it is', async (_, more) => {
  const weft = await withOllama([{ id: 'note', run: 'cat note' }, ask(more)], { files: { note: 'a big folder' } });
  await weft.run({}, question);
  weft.write({ note: 'a large folder' });
  expect((await weft.run({}, reworded)).step('ask').cached).toBeUndefined();
});

test("OpenAI's embeddings are metered, and count against the saving", async () => {
  const weft = await setUpRuns([ask()], { protocol: 'responses' });
  const { step, costUsd } = await second(weft);
  const [, embedding, hit] = ledgerOf(weft).map(({ settled }) => settled);
  const usd = (weft.server.embedded[0].tokens * 0.02) / 1e6;
  expect([step('ask').cached, embedding.model, hit.usd]).toEqual(['similar', 'openai/text-embedding-3-small', 0]);
  for (const amount of [costUsd, embedding.usd, -embedding.saved.similar]) expect(amount).toBeCloseTo(usd, 9);
});

test("a local model's requests are not sent to OpenAI to be compared", async () => {
  const env = { OPENAI_API_KEY: dummyKey };
  const weft = await setUpRuns([ask({ model: 'ollama/fake:8b' })], { protocol: 'ollama', env });
  expect([(await second(weft)).status, weft.server.embedded]).toEqual(['done', []]);
});

test.each([
  [undefined, 'There is no embedding model'],
  ['ollama/gone', 'ollama pull gone'],
  ['anthropic/claude-haiku-5-5', 'gives no embeddings'],
])('with the embedding model %s it misses, and says why once', async (embeddings, reason) => {
  const weft = await setUpRuns([ask(), ask({ id: 'other', effort: 'high' })]);
  await weft.app.settings.update((settings) => Object.assign(settings, { embeddings }));
  const { status, remarks } = await second(weft);
  expect([status, remarks, weft.server.requests.length]).toEqual(['done', [expect.stringContaining(reason)], 4]);
});

test('vectors that cannot be compared make a miss, not a failure', async () => {
  const weft = await withOllama([ask()]);
  weft.server.embed = () => [];
  expect(await second(weft)).toMatchObject({ status: 'done', remarks: [expect.stringContaining('did not give')] });
});

test.each([
  { tools: ['read'] },
  { role: 'auditor' },
  { each: 'inputs.job', tools: ['read'] },
  { branches: { one: { tools: ['read'] } } },
])('the validator refuses it on a step with tools: %j', async (more) => {
  await expect((await setUpRuns([ask(more)])).run({}, question)).rejects.toThrow(
    '"cache: similar" and the tool "read"',
  );
});

test.each([
  ['List 3 colours.', 'List 4 colours.'],
  ['List three colours.', 'List four colours.'],
  ['What is 5!', 'What is 5?'],
  ['Write to Anna.', 'Write to Hanna.'],
  ['Who founded Big?', 'Who founded Large?'],
  ['Which foods are safe?', "Which foods aren't safe?"],
  ['Convert miles to feet.', 'Convert feet to miles.'],
  ['Translate "a big folder".', 'Translate "a large folder".'],
  ['Explain:\n  remove file', 'Explain:\n  delete file'],
  ['```\nremove file\n```', '```\ndelete file\n```'],
  ['Ist es sicher?', 'Ist es nicht sicher?'],
])('whatever the embeddings say, %j is never taken for %j', (one, other) => {
  expect(skeletonOf(one)).not.toEqual(skeletonOf(other));
});
