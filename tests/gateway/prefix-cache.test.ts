import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { calling, converse, replies } from '../support/conversation.ts';
import { createPromptCache } from '../support/fake-server/prompt-cache.ts';
import { setUpRuns } from '../support/runs.ts';

const guide = 'Name things plainly, and say why in a comment.\n'.repeat(200);
const guideTokens = guide.length / 4;
const fanOut = (prompt, more = {}) => [
  { id: 'list', run: 'printf "a\\nb\\nc\\nd\\n"' },
  { id: 'review', needs: ['list'], each: 'steps.list.output', tools: [], prompt, ...more },
];
const writes = ({ server }) => server.billed.filter(({ cacheWrite }) => cacheWrite > guideTokens).length;
const reads = ({ server }) => server.billed.filter(({ cacheRead }) => cacheRead > guideTokens).length;

/** A model takes a while to read a prompt, which is when siblings would miss its cache. */
const slowToBegin = () => sleep(250, 'ok');

/** A script that answers nobody until `count` requests have come. */
function meeting(count) {
  const held = [];
  return () =>
    new Promise((resolve) => {
      if (held.push(resolve) === count) for (const answer of held) answer('ok');
    });
}

describe.each(['anthropic', 'responses'])('%s', (protocol) => {
  test.each([
    ['in the prompt', `${guide}Review {{ item }} now.`],
    ['after the prompt', guide],
  ])('a fan-out writes its shared part once and no item at all, with the item %s', async (_, prompt) => {
    const project = await setUpRuns(fanOut(prompt), { protocol, script: slowToBegin });
    expect((await project.run()).status).toBe('done');
    const [first, ...rest] = project.server.billed;
    expect(first.cacheWrite).toBeGreaterThan(guideTokens);
    expect(rest).toMatchObject(Array(3).fill({ cacheRead: first.cacheWrite, cacheWrite: 0, input: first.input }));
    expect(first.input).toBeGreaterThan(0);
  });

  test('siblings start as the first reply begins, not when it ends', async () => {
    const meet = meeting(4);
    const script = () => {
      const met = meet();
      return { text: 'ok', pause: (index) => index > 1 && met };
    };
    const project = await setUpRuns(fanOut(guide), { protocol, script });
    await project.run();
    expect([writes(project), reads(project)]).toEqual([1, 3]);
  });

  test('a call that has no next turn and no siblings writes nothing', async () => {
    const project = await setUpRuns([{ id: 'one', tools: [], prompt: guide }], { protocol });
    await project.run();
    expect(project.server.billed).toMatchObject([{ cacheWrite: 0 }]);
  });

  test('each turn reads all of the one before, even after more parallel calls than a marker looks back over', async () => {
    const calls = Array.from({ length: 15 }, (_, index) => ({ name: 'search', args: { pattern: `word${index}` } }));
    const script = replies({ calls, thinking: 'Look.' }, calling('read', { path: 'a.txt' }), 'Done.');
    const chat = await converse({ protocol, script, files: { 'a.txt': 'text' } });
    await chat.say(guide);
    const [first, second, third] = chat.server.billed;
    expect([second.cacheRead, third.cacheRead]).toEqual([first.cacheWrite, first.cacheWrite + second.cacheWrite]);
  });
});

test('siblings do not wait where their shared part is too short to be cached', async () => {
  const meet = meeting(4);
  const project = await setUpRuns(fanOut('Review {{ item }}'), { script: meet });
  const run = await project.start();
  await expect.poll(() => project.server.requests.length, { timeout: 10_000 }).toBe(4);
  await run.ended;
});

test('when the first call fails, one sibling takes its place', async () => {
  const project = await setUpRuns(fanOut(guide), { script: replies({ status: 400 }, slowToBegin) });
  const { step } = await project.run();
  expect(step('review').children.filter(({ status }) => status === 'done')).toHaveLength(3);
  expect([writes(project), reads(project)]).toEqual([1, 2]);
});

test('a first call that waits for budget holds no sibling back', async () => {
  const project = await setUpRuns(fanOut(guide));
  const run = await project.start({ budget: '0.0001' });
  await expect.poll(() => run.state.waits.size, { timeout: 10_000 }).toBe(4);
  await run.ended;
});

test('branches share the prompt of their step, unless nothing before it is the same', async () => {
  const branches = { a: 'Check names.', b: 'Check comments.', c: { prompt: 'Check all.', role: 'auditor' } };
  const project = await setUpRuns([{ id: 'review', tools: [], model: 'medium', prompt: guide, branches }]);
  await project.run();
  expect([writes(project), reads(project)]).toEqual([1, 1]);
});

test('a model that caches any prefix by itself is sent no breakpoint, and is still primed', async () => {
  const project = await setUpRuns(fanOut(guide, { model: 'openai/gpt-5' }), {
    protocol: 'responses',
    script: slowToBegin,
  });
  await project.run();
  expect(project.server.billed.map(({ cacheRead }) => cacheRead > 1024)).toEqual([false, true, true, true]);
});

test('the fake server caches only at markers, within 20 blocks, above a minimum, once begun and until expiry', () => {
  const cache = createPromptCache();
  const look = (text, later, marked = true) => {
    const content = [text, ...Array(later).fill('more')].map((each) => ({ type: 'text', text: each }));
    const marker = marked && { cache_control: { type: 'ephemeral' } };
    return cache.look('anthropic', { model: 'claude-opus-5-6', messages: [{ role: 'user', content }], ...marker });
  };
  expect([look(guide, 0, false).usage.cacheWrite, look('short', 0).usage.cacheWrite]).toEqual([0, 0]);
  const first = look(guide, 0);
  expect(look(guide, 0).usage.cacheRead).toBe(0);
  first.commit();
  const read = [look(guide, 19), look(guide, 20), look(guide, 0, false)].map(({ usage }) => usage.cacheRead);
  expect(read).toEqual([first.usage.cacheWrite, 0, 0]);
  cache.now = () => Date.now() + 301_000;
  expect(look(guide, 0).usage.cacheRead).toBe(0);
});
