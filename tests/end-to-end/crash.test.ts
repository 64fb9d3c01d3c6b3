import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nodeRepo } from '../support/broken-repos.ts';
import { setUp } from '../support/setup.ts';

const kills = Number(process.env.WEFT_CRASH_KILLS ?? 20);

const steps = [
  { id: 'list', prompt: 'TASK list', output: { type: 'object', properties: { names: { type: 'array' } } } },
  { id: 'mark', run: 'echo marked >> effects.log' },
  { id: 'items', needs: ['list'], each: 'steps.list.output.names', prompt: 'TASK item {{ item }}' },
  { id: 'views', needs: ['list'], branches: { near: 'TASK near', far: 'TASK far' } },
  { id: 'fix', needs: ['items', 'views', 'mark'], prompt: 'TASK fix', tools: ['read', 'edit', 'shell'] },
  { id: 'check', needs: ['fix'], verify: ['test'] },
  {
    id: 'review',
    needs: ['check'],
    prompt: 'TASK review {{ steps.fix.output }}',
    loop: { to: 'fix', until: 'APPROVE', max: 1 },
  },
  { id: 'save', needs: ['review'], tool: 'write', with: { path: 'out.json', content: '{{ steps.items.output }}' } },
];
const files = {
  ...nodeRepo.files,
  'package.json': { type: 'module', scripts: { test: 'node test/sum.test.js' } },
  'notes.txt': 'start\n',
  'job.yaml': JSON.stringify({ name: 'job', steps }),
};

/** Names one call by its task, its round and how far its conversation has come. */
const nameOf = (prompt, replies) =>
  `${/TASK (\w+(?: \w+)?)/.exec(prompt)[1]}${prompt.includes('<findings>') ? ' again' : ''} ${replies}`;
const nameOfRequest = ({ messages }) =>
  nameOf(messages[0].text, messages.filter(({ role }) => role === 'assistant').length);

const replies = {
  'list 0': '{"names": ["a", "b", "c"]}',
  'fix 0': {
    calls: [
      { name: 'read', args: { path: 'src/sum.js' } },
      { name: 'edit', args: nodeRepo.fix },
    ],
  },
  'fix 1': { calls: [{ name: 'shell', args: { command: 'echo agent >> effects.log' } }] },
  'fix 2': 'first',
  'review first 0': 'Add a note.',
  // Made twice, this edit would succeed twice.
  'fix again 0': { calls: [{ name: 'edit', args: { path: 'notes.txt', old: 'start', new: 'start more' } }] },
  'fix again 1': 'second',
  'review second 0': 'APPROVE',
};

function journalOf({ home }) {
  const [name] = existsSync(join(home, 'runs')) ? readdirSync(join(home, 'runs')) : [];
  return name
    ? readFileSync(join(home, 'runs', name), 'utf8')
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line))
    : [];
}

/** The calls whose replies the journal holds. */
function recordedCalls(events) {
  const conversations = new Map();
  return events.flatMap(({ type, path, entry }) => {
    if (type !== 'step.said') return [];
    if (entry.role === 'user' && !entry.aside) conversations.set(path, { prompt: entry.text, replies: 0 });
    const conversation = conversations.get(path);
    return entry.role === 'assistant' ? nameOf(conversation.prompt, conversation.replies++) : [];
  });
}

// A whole run prints about 95 events. The kill comes a few milliseconds after one of them.
const points = fc.sample(fc.tuple(fc.noBias(fc.integer({ min: 1, max: 90 })), fc.nat(12)), {
  seed: 20_270_102,
  numRuns: kills,
});

test.each(points)(
  'killed after event %i and %i ms, it resumes to the right state and repeats nothing finished',
  async (event, delayMs) => {
    const project = await setUp({
      files,
      script: (request) => replies[nameOfRequest(request)] ?? `about ${nameOfRequest(request)}`,
    });
    const first = project.weft(['run', 'job.yaml', '--permissions', 'all', '--events']);
    let seen = 0;
    for await (const _ of first.iterable()) {
      if (++seen === event) sleep(delayMs).then(() => first.kill('SIGKILL'));
    }
    await first;
    const before = journalOf(project);
    const finished = new Set(recordedCalls(before));
    const asked = project.server.requests.length;

    let receipt = await project.json('resume', before[0].id);
    let leftUncertain = false;
    while (receipt.status === 'waiting') {
      // As a user would: look whether it happened, and have it done again only if not.
      const [{ kind, step }] = receipt.waits;
      expect(kind).toBe('uncertain');
      const happened =
        project.has('effects.log') && project.read('effects.log').includes(step === 'mark' ? 'marked' : 'agent');
      leftUncertain ||= happened && step === 'mark';
      receipt = await project.json(happened ? 'reject' : 'approve', receipt.id);
    }

    expect([receipt.status, receipt.step('review').round]).toEqual([leftUncertain ? 'partial' : 'done', 2]);
    expect(['effects.log', 'notes.txt', 'out.json'].map(project.read)).toEqual([
      'marked\nagent\n',
      'start more\n',
      '["about item a 0","about item b 0","about item c 0"]',
    ]);
    expect(
      project.server.requests
        .slice(asked)
        .map(nameOfRequest)
        .filter((name) => finished.has(name)),
    ).toEqual([]);
    const whole = journalOf(project);
    expect(recordedCalls(whole)).toHaveLength(13);
    const finishes = whole
      .filter(({ type, path }) => type === 'step.finished' && !['fix', 'check', 'review'].includes(path))
      .map(({ path }) => path);
    expect(finishes).toEqual([...new Set(finishes)]);
  },
);
