import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { thresholdFor } from '../../src/gateway/caches/embeddings.ts';
import { skeletonOf } from '../../src/gateway/caches/wording.ts';
import { setUpRuns } from '../support/runs.ts';
import { startOllama, Unavailable } from './ollama-server.ts';

let ollama: Awaited<ReturnType<typeof startOllama>>;
let unavailable: string | undefined;
beforeAll(async () => {
  ollama = await startOllama({ embeddings: true }).catch((error) => {
    if (!(error instanceof Unavailable)) throw error;
    unavailable = error.message;
  });
});
afterAll(() => ollama?.stop());
beforeEach((context) => context.skip(unavailable !== undefined, unavailable));

function pairsIn(file) {
  const [, ...sections] = readFileSync(new URL(file, import.meta.url), 'utf8').split('\n# ');
  return sections.flatMap((section) => {
    const [kind, ...lines] = section.trim().split('\n');
    return lines.map((line, index) => ({
      kind,
      same: kind === 'paraphrase',
      texts: line.split(' | '),
      odd: index % 2 === 0,
    }));
  });
}
const pairs = pairsIn('similar-pairs.txt');
const tuning = pairs.filter(({ odd }) => odd);
const heldOut = pairs.filter(({ odd }) => !odd);

async function scored(list) {
  const body = JSON.stringify({ model: 'all-minilm', input: list.flatMap(({ texts }) => texts) });
  const { embeddings } = await (await fetch(`${ollama.url}/api/embed`, { method: 'POST', body })).json();
  return list.map((pair, index) => ({
    ...pair,
    // Ollama's vectors have length 1.
    score: embeddings[2 * index].reduce((sum, value, at) => sum + value * embeddings[2 * index + 1][at], 0),
    alike: String(skeletonOf(pair.texts[0])) === String(skeletonOf(pair.texts[1])),
  }));
}

/** Asks both halves of each pair through a workflow. Only the model that answers is fake. */
async function evaluate(label, list) {
  const project = await setUpRuns([], { env: { OLLAMA_HOST: ollama.url } });
  const hits = [];
  for (const [index, pair] of list.entries()) {
    // The number keeps each pair's entries from the others'.
    project.define([{ id: 'ask', cache: 'similar', prompt: `Request ${index}:\n{{ inputs.job }}` }]);
    const [first, second] = [await project.run({}, pair.texts[0]), await project.run({}, pair.texts[1])];
    expect([first.status, second.status, first.remarks]).toEqual(['done', 'done', []]);
    if (second.step('ask').cached) hits.push(pair);
    else expect(second.remarks).toEqual([]);
  }
  const threshold = thresholdFor('ollama/all-minilm');
  const all = await scored(list);
  const share = (some, same) =>
    `${some.filter((pair) => pair.same === same).length} of ${list.filter((pair) => pair.same === same).length}`;
  const line = (method, some) =>
    `  ${method}: ${share(some, true)} paraphrases hit, ${share(some, false)} near misses hit`;
  console.log(
    [
      `${label}, model-labelled, all-MiniLM-L6-v2 at ${threshold}`,
      line('the cache', hits),
      line(
        'embeddings alone',
        all.filter(({ score }) => score >= threshold),
      ),
      line(
        'skeletons alone',
        all.filter(({ alike }) => alike),
      ),
    ].join('\n'),
  );
  expect(hits.filter(({ same }) => !same)).toEqual([]);
  expect(hits.length).toBeGreaterThan(0);
}

test('the threshold is the strictest that loses no paraphrase of the tuning half', async () => {
  const scores = (await scored(tuning)).filter(({ same, alike }) => same && alike).map(({ score }) => score);
  expect(thresholdFor('ollama/all-minilm:latest')).toBe(Math.floor(Math.min(...scores) * 100) / 100);
});

test('the tuning half has no wrong hit', () => evaluate('Tuning half', tuning));

test('the held-out half has no wrong hit', () => evaluate('Held-out half', heldOut));
