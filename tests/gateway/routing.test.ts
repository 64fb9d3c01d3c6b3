import { expect, test } from 'vitest';
import { calling, converse, ledgerOf } from '../support/conversation.ts';
import { writeFiles } from '../support/project.ts';
import { setUpRuns } from '../support/runs.ts';

const [haiku, sonnet, opus] = ['claude-haiku-5-5', 'claude-sonnet-5-6', 'claude-opus-5-6'];
const modelsOf = ({ server }) => server.requests.map(({ model }) => model);
const words = (tokens) => 'word '.repeat(tokens);
const shape = { type: 'object', required: ['n'] };

async function withSettings(settings, options = {}) {
  const chat = await converse(options);
  writeFiles(chat.home, { 'settings.json': settings });
  return chat;
}

test.each([
  ['a small task with no tools', { tools: [] }, [opus, haiku, haiku, haiku]],
  ['a small task that explores', {}, [opus, sonnet, haiku, haiku]],
  ['a middling task', { tools: [], size: 1000 }, [opus, sonnet, haiku, sonnet]],
  ['a very large task', { size: 5000 }, [opus, opus, sonnet, sonnet]],
  ['a writer', { role: 'implementer' }, [opus, sonnet, sonnet, sonnet]],
  ['a planner', { role: 'planner' }, [opus, opus, sonnet, sonnet]],
  ['a verdict', { tools: [], loop: { to: 'text', until: 'ok', max: 1 } }, [opus, sonnet, sonnet, sonnet]],
  ['an item of a fan-out', { each: 'steps.text.output' }, [opus, haiku, haiku, haiku]],
  ['a step with a tier', { tools: [], model: 'medium' }, [sonnet, sonnet, sonnet, sonnet]],
  ['a named model', { tools: [], model: `anthropic/${sonnet}` }, [sonnet, sonnet, sonnet, sonnet]],
])('%s gets its tier under quality, balanced, cost and speed', async (_, { size = 1, ...step }, expected) => {
  const chat = await converse({ files: { text: words(size) } });
  for (const preset of ['quality', 'balanced', 'cost', 'speed']) {
    const steps = [
      { id: 'text', run: 'cat text' },
      { id: 'a', needs: ['text'], prompt: `As ${preset}: ${'{{ steps.text.output }}'.repeat(10)}`, ...step },
    ];
    expect((await chat.run(steps, { preset })).status).toBe('done');
  }
  expect(modelsOf(chat)).toEqual(expected);
});

test('speed lowers the effort and asks for the fast tier, unless the step says otherwise', async () => {
  const chat = await converse({ protocol: 'responses' });
  const steps = [
    { id: 'a', prompt: 'Go.' },
    { id: 'b', needs: ['a'], prompt: 'Go.', effort: 'high', fast: false },
  ];
  await chat.run(steps, { preset: 'speed' });
  expect(chat.requests.map(({ body }) => [body.reasoning.effort, body.service_tier])).toEqual([
    ['low', 'priority'],
    ['high', 'default'],
  ]);
});

test("plain chat, and a step with no role, stay on the user's named model", async () => {
  const chat = await withSettings({ model: `anthropic/${sonnet}`, preset: 'cost' });
  await chat.say('hello');
  await chat.run([{ id: 'a', tools: [], prompt: 'Go.' }]);
  expect(modelsOf(chat)).toEqual([sonnet, sonnet]);
  expect(ledgerOf(chat).map(({ settled }) => settled.saved?.routing)).toEqual([undefined, undefined]);
});

test('routing never goes down to a dearer model or up to a cheaper one', async () => {
  const chat = await withSettings({ tiers: { medium: 'anthropic/claude-fable-5-2' } });
  await chat.run([{ id: 'a', prompt: 'Go.' }], { preset: 'quality' });
  const other = await withSettings({ tiers: { small: `anthropic/${opus}` } });
  await other.run([{ id: 'a', prompt: 'Go.' }], { preset: 'cost' });
  expect([modelsOf(chat), modelsOf(other)]).toEqual([['claude-fable-5-2'], [sonnet]]);
});

test('a routed call records what it saved against the large tier', async () => {
  const usage = { input: 1000, output: 1000, cacheRead: 0, cacheWrite: 0 };
  const chat = await converse({ script: () => ({ text: 'ok', usage }) });
  await chat.run([{ id: 'a', tools: [], prompt: 'Go.' }]);
  expect(ledgerOf(chat)[0].settled.saved).toEqual({ routing: expect.closeTo(0.024 - 0.0006, 10) });
});

test("the preset is a setting, --preset comes first, and a resume keeps the run's own", async () => {
  let failing = true;
  const project = await setUpRuns([{ id: 'a', prompt: 'Go.' }], { script: () => (failing ? { status: 400 } : 'ok') });
  await project.weft(['preset', 'cost']);
  const { id } = await project.run();
  await project.weft(['preset', 'quality']);
  failing = false;
  await project.command('resume', [id]);
  await project.weft(['run', 'w.yaml', '--preset', 'balanced']);
  expect(modelsOf(project)).toEqual([haiku, haiku, sonnet]);
  expect(await project.weft(['preset', 'cheap'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('cost'),
  });
});

test.each(['small', 'large'])('a run is refused where it may come to a %s tier with no price', async (tier) => {
  const chat = await withSettings({ tiers: { [tier]: 'anthropic/claude-novel-9' } });
  await expect(chat.run([{ id: 'a', tools: [], prompt: 'Go.' }])).rejects.toThrow('claude-novel-9 has no known price');
});

const reviewed = (model, more = {}) => [
  { id: 'work', title: 'Work', prompt: 'Work.', model, ...more },
  {
    id: 'review',
    needs: ['work'],
    model: `anthropic/${opus}`,
    prompt: 'Review.',
    loop: { to: 'work', until: 'APPROVE', max: 3 },
  },
];
const workers = ({ requests }) =>
  requests.filter(({ prompt }) => !prompt.includes('Review.')).map(({ model }) => model);

test('a step that is sent back goes one tier up each time, and the receipt says so', async () => {
  const chat = await converse();
  const { remarks, id } = await chat.run(reviewed('small'));
  expect(workers(chat)).toEqual([haiku, sonnet, opus, opus]);
  expect(remarks).toEqual([
    `"Work" failed its check on anthropic/${haiku}, and was retried one tier up, on anthropic/${sonnet}`,
    `"Work" failed its check on anthropic/${sonnet}, and was retried one tier up, on anthropic/${opus}`,
  ]);
  await chat.resume(id);
  expect(new Set(workers(chat).slice(4))).toEqual(new Set([opus]));
});

test('the branches of a step that is sent back go up together, under one remark', async () => {
  const chat = await converse();
  const { remarks } = await chat.run(reviewed('medium', { branches: { one: 'One.', two: 'Two.' } }));
  expect([workers(chat).slice(0, 4), remarks.length]).toEqual([[sonnet, sonnet, opus, opus], 1]);
});

test.each([
  ['a named model', 'anthropic', `anthropic/${haiku}`, haiku],
  ['one model for every tier', 'ollama', 'small', 'fake:8b'],
])('with %s, nothing moves and nothing is said', async (_, protocol, model, id) => {
  const chat = await converse({ protocol });
  const steps = reviewed(model).map((step) => ({ ...step, model }));
  const [looped, unfit] = [await chat.run(steps), await chat.run([{ id: 'a', model, prompt: 'Go.', output: shape }])];
  expect([looped.remarks, unfit.remarks, unfit.status, new Set(modelsOf(chat))]).toEqual([
    [],
    [],
    'failed',
    new Set([id]),
  ]);
});

test.each([
  ['an answer that does not fit', 'not JSON', 3],
  ['a tool call printed as text', '<tool_call>{"name": "read"', 3],
  ['the same call again and again', calling('read', { path: 'none' }), 5],
])('after %s, the step goes on one tier up with what it has', async (_, reply, times) => {
  const chat = await converse({ script: ({ model }) => (model === haiku ? reply : '{"n": 1}') });
  const receipt = await chat.run([{ id: 'a', model: 'small', prompt: 'Go.', output: shape }]);
  expect(receipt).toMatchObject({
    status: 'done',
    output: { n: 1 },
    remarks: [expect.stringContaining('one tier up')],
  });
  expect(modelsOf(chat)).toEqual([...Array(times).fill(haiku), sonnet]);
  expect(chat.requests.at(-1).messages.filter(({ role }) => role === 'assistant')).toHaveLength(times);
});

test('it goes up only once for that, and a resume stays there', async () => {
  const chat = await converse();
  const { id, status } = await chat.run([{ id: 'a', model: 'small', prompt: 'Go.', output: shape }]);
  await chat.resume(id);
  expect([status, modelsOf(chat)]).toEqual(['failed', [...Array(3).fill(haiku), ...Array(6).fill(sonnet)]]);
});

test('a step whose model has no tools goes one tier up', async () => {
  const ollamaModels = [{ name: 'plain:1b', size: 1e9, window: 32_768, capabilities: ['completion'] }];
  const chat = await withSettings({ tiers: { small: 'ollama/plain:1b' } }, { server: { ollamaModels } });
  const { status, remarks } = await chat.run([{ id: 'a', model: 'small', tools: ['read'], prompt: 'Go.' }]);
  expect([status, remarks.length, modelsOf(chat)]).toEqual(['done', 1, [sonnet]]);
});

test("a role's calls have its output limit", async () => {
  const chat = await converse();
  await chat.run([{ id: 'a', role: 'error-diagnoser', prompt: 'Go.' }]);
  expect(chat.requests[0].body.max_tokens).toBe(8000);
});
