import { expect, test } from 'vitest';
import { installCli } from '../support/agent-clis.ts';
import { setUpRuns } from '../support/runs.ts';
import { setUpWithSite, startSite } from '../support/site.ts';

const pages = {
  '/tides': '<title>Tides</title><p>The tide rises twice a day. <a href="/moon">More</a>',
  '/moon': '<title>Moon</title><p>The moon pulls on the water. It costs $5 a month.',
};
const call = (name, args) => ({ calls: [{ name, args }] });
const cite = (url, words) => `Tides recur [1].\n\n## Sources\n\n- [1] ${url} “${words}”`;
const builtIn = (runs, name, job = 'why are there tides?') => runs.command('run', [name, job]);

/** A model that searches, reads the first result, and then says `answer`. */
const reader = (answer) => (request) => {
  const { tools, results } = request;
  const searches = Number(tools.includes('web_search'));
  if (tools.length === 0 || results.length > searches) return answer(request);
  if (results.length < searches) return call('web_search', { query: 'tides' });
  return call('web_fetch', { url: /http:\/\/127\S+/.exec(results[0]?.text ?? request.prompt)[0] });
};

async function onTheWeb(answer, options = {}) {
  const site = await startSite(pages);
  const search = () => [{ url: `${site.url}/tides`, title: 'Tides', content: 'On tides' }];
  const script = reader((request) => answer(site, request));
  return { site, runs: await setUpWithSite(site, [], { script, server: { search }, ...options }) };
}

test('research takes three angles at once, and gives a report whose citations hold', async () => {
  let arrive = (_prompt) => {};
  const together = new Promise((resolve) => {
    const angles = new Set();
    arrive = (prompt) => angles.add(prompt).size === 3 && resolve();
  });
  const { runs } = await onTheWeb(async (site, { prompt }) => {
    arrive(prompt);
    await together;
    return cite(`${site.url}/tides`, 'the tide rises twice a day');
  });
  const receipt = await builtIn(runs, 'research');
  expect(receipt.status).toBe('done');
  expect(runs.server.searched).toHaveLength(3);
  expect(receipt.step('check').output).toMatch(/^Tides recur \[1\]\.[\s\S]*1 citation checked/);
});

test.each([
  ['words that are not on the page', (site) => cite(`${site.url}/tides`, 'the tide never rises'), /unsupported/],
  ['a true page that was never fetched', (site) => cite(`${site.url}/moon`, 'The moon pulls'), /unsupported/],
  ['no source at all', () => 'Trust me.', /No source is cited/],
])('an answer that cites %s is given, marked, and no pass', async (_case, answer, mark) => {
  const { runs, site } = await onTheWeb(answer, { protocol: 'responses' });
  const receipt = await builtIn(runs, 'answer-with-sources');
  expect(receipt).toMatchObject({ status: 'partial', summary: expect.stringMatching(mark) });
  expect(receipt.step('check').output).toMatch(mark);
  expect(site.hits).toEqual(['/tides']);
});

test('compare builds a table by code, and marks the one cell that its page does not bear out', async () => {
  const { runs } = await onTheWeb((site, { prompt }) => {
    if (prompt.includes('Set up this'))
      return JSON.stringify({ subjects: [{ name: 'Ebb' }, { name: 'Flow' }], criteria: ['Rate', 'Price'] });
    const name = /The subject: .*?(Ebb|Flow)/.exec(prompt)?.[1];
    if (!name) return 'Ebb is steadier [1].';
    const quote = name === 'Ebb' ? 'rises twice a day' : 'rises hourly';
    return JSON.stringify({
      name,
      facts: [{ criterion: 'rate', value: 'Twice | daily', url: `${site.url}/tides`, quote }],
    });
  });
  const receipt = await builtIn(runs, 'compare', 'Ebb and its rivals');
  expect(receipt.status).toBe('partial');
  expect(receipt.step('study').children.map(({ title }) => title)).toEqual(['Ebb', 'Flow']);
  expect(receipt.step('check').output).toContain(
    '| Rate | Twice \\| daily [1] | Twice \\| daily [2] **(unsupported)** |\n| Price | Not found | Not found |',
  );
});

test('with no search service, a run says so before any call, and works from the links that it is then given', async () => {
  const { runs, site } = await onTheWeb((site) => cite(`${site.url}/tides`, 'twice a day'), { protocol: 'ollama' });
  const waiting = await builtIn(runs, 'answer-with-sources');
  expect(waiting.waits).toMatchObject([{ reason: expect.stringMatching(/No web search.*links/) }]);
  const asking = await runs.command('answer', [waiting.id, 'use notes.md']);
  expect(asking.waits).toMatchObject([{ reason: expect.stringContaining('That holds no link') }]);
  expect(runs.server.requests).toEqual([]);
  const receipt = await runs.command('answer', [waiting.id, `try ${site.url}/tides`]);
  expect(receipt).toMatchObject({ status: 'done', remarks: ['No web search: working from 1 link'] });
  expect(runs.server.requests[0].tools).toEqual(['web_fetch']);
});

test("a user's own workflow that needs search does not start without a service or links", async () => {
  const runs = await setUpRuns([{ id: 'look', role: 'researcher', prompt: 'Look' }], { protocol: 'ollama' });
  await expect(runs.run()).rejects.toThrow(/No web search service.*links/);
  expect((await runs.run({}, 'from https://tides.test/')).status).toBe('done');
});

test('an agent CLI counts as having search, and the checker fetches what it cites, through the guard', async () => {
  const closed = await startSite(pages);
  const { runs, site } = await onTheWeb(() => '', { protocol: 'none' });
  installCli(runs, 'claude-code');
  runs.server.script = () =>
    `${cite(`${site.url}/tides`, 'twice a day')}\n- [2] ${site.url}/moon “made of cheese”\n- [3] ${closed.url}/tides “twice a day”`;
  const receipt = await runs.command('run', ['answer-with-sources', 'why?'], { model: 'claude-code/default' });
  expect(receipt.step('check').data.unsupported.map(({ reason }) => reason)).toEqual([
    expect.stringContaining('not on the page: “made of cheese”'),
    expect.stringContaining('is a private address'),
  ]);
  expect([receipt.status, site.hits.sort(), closed.hits]).toEqual(['partial', ['/moon', '/tides'], []]);
});
