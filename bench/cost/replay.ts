import assert from 'node:assert';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createProject, root } from '../../tests/support/project.ts';
import type { Choices, Job } from './job.ts';
import { projectFiles } from './project.ts';

export type Levers = Choices & { routing?: boolean; prefix?: 'weft' | 'peers' };

const { prices } = JSON.parse(readFileSync(join(root, 'builtin', 'models.json'), 'utf8'));
const embedder = { name: 'all-minilm:latest', size: 1, window: 512, capabilities: ['embedding'] };

function priceOf(used): number {
  const price = prices[`anthropic/${used.model}`];
  const usd = ['input', 'output', 'cacheRead', 'cacheWrite'].reduce((sum, kind) => sum + used[kind] * price[kind], 0);
  return (usd / 1e6) * (used.batch ? 0.5 : 1);
}

/** The same request as a peer marks it: after the system prompt, and at the end. */
function markedAsPeers(body) {
  const bare = JSON.parse(JSON.stringify(body.messages), (key, value) => (key === 'cache_control' ? undefined : value));
  return { ...body, messages: bare, cache_control: { type: 'ephemeral' } };
}

/** Runs a job through the built program, and gives what the server billed in USD. */
export async function replay(job: Job, levers: Levers): Promise<number> {
  const project = await createProject({ files: projectFiles, script: job.reply, server: { ollamaModels: [embedder] } });
  const { cache, billed, rejected, requests } = project.server;
  const { look } = cache;
  let [minutes, receipted] = [0, 0];
  cache.on = levers.prefix !== undefined;
  cache.now = () => minutes * 60_000;
  if (levers.prefix === 'peers') cache.look = (protocol, body) => look(protocol, markedAsPeers(body));
  try {
    for (const { args, afterMinutes = 0, files = {} } of job.moves(levers)) {
      minutes += afterMinutes;
      project.write(files);
      const receipt = await project.json(
        ...args,
        '--permissions',
        'all',
        ...(levers.routing ? [] : ['--model', 'large']),
      );
      assert.equal(receipt.status, 'done', `${job.name}: ${receipt.summary}`);
      receipted += receipt.costUsd;
    }
    const failedCalls = requests.flatMap(({ results }) => results.filter(({ failed }) => failed));
    assert.deepEqual([...rejected, ...failedCalls], [], `${job.name} no longer replays as it was written`);
    const usd = billed.reduce((sum, used) => sum + priceOf(used), 0);
    assert(Math.abs(usd - receipted) < 1e-6, `${job.name}: the receipts say ${receipted}, and the bill ${usd}`);
    return usd;
  } finally {
    await project.dispose();
  }
}
