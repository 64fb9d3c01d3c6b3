import { expect, test } from 'vitest';
import { calling, ledgerOf, replies } from '../support/conversation.ts';
import { setUpMaking } from '../support/making.ts';
import { writeFiles } from '../support/project.ts';

const good =
  'name: tidy\nsteps:\n  - id: a\n    run: touch ran\n  - id: b\n    prompt: |\n      Use:\n      ```\n      x\n      ```\n';
const bad = 'name: tidy\nsteps:\n  - id: a\n    promt: Tidy\n';

test('the agent asks, is sent its faults, and leaves a draft that is neither saved nor run', async () => {
  const asking = calling('ask_user', { question: 'Which folder?' });
  const script = replies(asking, 'Tidy the attic.', bad, `Here it is:\n\`\`\`yaml\n${good}\`\`\`\nEnjoy.`);
  const weft = await setUpMaking({ script });
  const waiting = await weft.line('workflow new --agent tidy up each week --permissions all');
  expect(waiting.waits).toMatchObject([{ reason: expect.stringContaining('Which folder?') }]);

  const run = await weft.line(`answer ${waiting.id} the attic`);
  expect(run.status).toBe('done');
  const [first, second] = weft.requests.slice(2).map(({ prompt }) => prompt);
  expect(first).toContain(JSON.stringify((await weft.line('workflow schema')).json));
  expect(second).toContain('Line 4: step "a": "promt" is not a known key');
  expect(second).toContain(bad);
  expect(ledgerOf(weft)).toHaveLength(4);
  expect(weft.library.drafts.list().map(({ text }) => text)).toEqual([good]);
  expect([weft.own(), run.filesChanged]).toEqual([[], []]);

  await weft.line('workflow save tidy');
  expect([weft.own(), weft.library.drafts.list()]).toEqual([['tidy'], []]);
});

test('a draft that never passes fails the run after four tries, and is kept but cannot be saved', async () => {
  const weft = await setUpMaking({ script: replies('A brief.', bad) });
  const run = await weft.line('workflow new --agent --name mine tidy up');
  expect([run.status, weft.requests.length]).toEqual(['failed', 5]);
  await expect(weft.line('workflow save mine')).rejects.toThrow(/not a known key.*Your draft is kept/s);

  weft.library.drafts.keep({ ...weft.library.drafts.find('mine'), text: good });
  await weft.line(`resume ${run.id}`);
  expect(weft.library.drafts.list().map(({ text }) => text)).toContain(good);
});

test("a built-in's name, a model that cannot be called and mere talk all go back", async () => {
  const drafts = ['name: fix-bug\ninstructions: Hi', 'name: a\nmodel: openai/gpt-5\ninstructions: Hi', 'Gladly!'];
  const weft = await setUpMaking({ script: replies('A brief.', ...drafts, 'name: a\ninstructions: Hi') });
  const run = await weft.line('workflow new --agent say hi');
  expect([run.status, run.step('check').round]).toEqual(['done', 4]);
});

test('a name that is taken is refused before anything is paid for', async () => {
  const weft = await setUpMaking();
  await expect(weft.line('workflow new --agent --name fix-bug fix bugs')).rejects.toThrow('already a workflow');
  expect(weft.requests).toEqual([]);
});

test("a fault in a workflow that the draft runs is not passed off as one of the draft's lines", async () => {
  const weft = await setUpMaking({
    script: replies('A brief.', 'name: outer\nsteps:\n  - id: a\n    workflow: tidy\n'),
  });
  writeFiles(weft.home, { 'workflows/tidy.yaml': bad });
  await weft.line('workflow new --agent tidy up');
  expect(weft.requests[2].prompt).toContain('tidy.yaml:4: step "a"');
});
