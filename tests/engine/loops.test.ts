import { expect, test } from 'vitest';
import { setUpRuns } from '../support/runs.ts';

const loop = { to: 'work', until: 'APPROVE', max: 1 };
const reviewed = (review) => [
  { id: 'work', prompt: 'Work.' },
  { id: 'review', needs: 'work', loop, ...review },
  { id: 'ship', needs: 'work', prompt: 'Ship.' },
];

test.each([
  ['APPROVE', true],
  ['Looks right.\n\n**APPROVE**\n', true],
  ['I cannot APPROVE this', false],
  ['DISAPPROVE', false],
  ['APPROVE\nbut only once the leak is fixed.', false],
  ['APPROVE?', false],
])('the review %j is an approval: %s', async (verdict, approved) => {
  const script = ({ prompt }) => (prompt.includes('Review.') ? verdict : 'ok');
  const weft = await setUpRuns(reviewed({ prompt: 'Review.' }), { script });
  expect((await weft.run()).steps).toMatchObject(
    approved
      ? [{ round: 1 }, { status: 'done' }, { status: 'done' }]
      : [
          { round: 2 },
          { status: 'failed', note: expect.stringMatching(/^No APPROVE after 2 rounds/) },
          { status: 'skipped' },
        ],
  );
});

test.each([
  ['{"verdict":"APPROVE","notes":"fine"}', 'done'],
  ['{"verdict":"REVISE","notes":"APPROVE"}', 'failed'],
  ['{}', 'failed'],
  ['{"notes":[]}', 'failed'],
])('the structured review %s is %s', async (answer, status) => {
  const weft = await setUpRuns(reviewed({ prompt: 'Review.', output: { type: 'object' } }), { script: () => answer });
  expect((await weft.run()).step('review').status).toBe(status);
});

test.each([
  ['another approves', { prompt: 'Yes.' }],
  ['another cannot run', { prompt: 'Yes.', model: 'openai/gpt-5' }],
])('one objecting branch sends the work back where %s', async (_, other) => {
  const script = ({ prompt }) => (prompt.includes('Yes.') ? 'APPROVE' : 'It leaks.');
  const weft = await setUpRuns(reviewed({ optional: true, branches: { other, strict: 'No.' } }), { script });
  expect((await weft.run()).step('review')).toMatchObject({ status: 'failed', round: 2 });
});

test('the step gone back to is given the findings, and what follows sees only the last round', async () => {
  const script = ({ prompt }) => {
    if (prompt.includes('Review.')) return prompt.includes('second draft') ? 'APPROVE' : 'Close the file.';
    return prompt.includes('<findings>\nClose the file.') ? 'second draft' : 'first draft';
  };
  const weft = await setUpRuns(reviewed({ prompt: 'Review.' }), { script });
  expect((await weft.run()).status).toBe('done');
  expect(weft.asked().filter((prompt) => prompt.includes('Ship.'))).toEqual([expect.stringMatching('second draft')]);
});

test('a loop inside another runs to its end in each outer round, and max counts over the whole run', async () => {
  const steps = (max) => [
    { id: 'work', run: 'echo work >> log; echo {{ findings }} >> found' },
    {
      id: 'check',
      needs: 'work',
      run: 'echo check >> log; echo odd; (( $(grep -c work log) % 2 == 0 ))',
      loop: { to: 'work', max },
    },
    { id: 'review', needs: 'check', run: 'grep -q review log && echo APPROVE || echo again; echo review >> log', loop },
  ];
  const weft = await setUpRuns(steps(2));
  expect((await weft.run()).status).toBe('done');
  expect(weft.read('log')).toBe('work\ncheck\nwork\ncheck\nreview\n'.repeat(2));
  expect(weft.read('found')).toMatch(/^odd\n+\[exit code 1\]\nagain$/m);
  weft.write({ log: '' });
  weft.define(steps(1));
  expect((await weft.run()).summary).toMatch('check: Still failing after 3 rounds');
});

test("a person's answer ends a loop in either case, and any other answer goes back", async () => {
  const weft = await setUpRuns(reviewed({ ask: 'Good?' }));
  const { id } = await weft.run();
  expect((await weft.command('answer', [id, 'I cannot approve'])).status).toBe('waiting');
  expect((await weft.command('answer', [id, 'Approve'])).status).toBe('done');
});
