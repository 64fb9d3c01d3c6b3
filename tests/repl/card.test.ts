import { expect, test } from 'vitest';
import { renderCard } from '../../src/repl/look/card.ts';
import { cells } from '../../src/repl/look/cells.ts';
import { createTheme } from '../../src/repl/look/theme.ts';

const theme = createTheme({ LANG: 'C.UTF-8', NO_COLOR: '1' }, true);
const step = (id, status, more = {}) => ({ id, status, round: 1, costUsd: 0, durationMs: 9000, ...more });
const receipt = (steps, more = {}) => ({
  id: 'r1',
  title: 'A job',
  status: 'running',
  summary: '',
  durationMs: 72_000,
  costUsd: 0.14,
  budgetUsd: 5,
  checks: [],
  remarks: [],
  filesChanged: [],
  steps,
  ...more,
});
const card = (value, width = 60) => renderCard(value, { width, theme }).join('\n');

test('work beside the active step is listed under it, and a long fan-out is folded with its trouble in view', () => {
  const items = Array.from({ length: 30 }, (_, index) =>
    step(`item ${index}`, index === 20 ? 'failed' : index < 24 ? 'done' : index < 26 ? 'running' : 'pending'),
  );
  const steps = [
    step('plan', 'reused', { note: 'a plan' }),
    step('each', 'running', { round: 2, costUsd: 0.09, children: items }),
    step('sum', 'pending'),
    step('lint', 'running'),
  ];
  expect(`\n${card(receipt(steps))}`).toMatchInlineSnapshot(`
    "
    ╭ A job ────────────────────────── 1m 12s · $0.14 of $5.00 ╮
    │ ↺ plan       reused · a plan                             │
    │ ◐ each       round 2                           9s  $0.09 │
    │   ✗ item 20                                    9s        │
    │   ◐ item 24                                    9s        │
    │   ◐ item 25                                    9s        │
    │   ○ item 26                                              │
    │   ○ item 27                                              │
    │   … 25 more: 2 pending, 23 done                          │
    │   ◐ lint                                       9s        │
    │ ○ sum                                                    │
    ╰────────────────────────────────────────────────────── r1 ╯"
  `);
});

test('a receipt gives its verdict, checks and files in words that need no colour', () => {
  const checks = [{ outcome: 'unable', summary: 'npm test: no test ran' }];
  const finished = receipt([step('fix', 'done'), step('check', 'untested')], {
    status: 'partial',
    summary: 'built but untested',
    checks,
    filesChanged: ['a.js'],
  });
  expect(`\n${card(finished)}`).toMatchInlineSnapshot(`
    "
    ╭ A job ────────────────────────── 1m 12s · $0.14 of $5.00 ╮
    │ ✓ fix                                                 9s │
    │ ! check  untested                                     9s │
    ├──────────────────────────────────────────────────────────┤
    │ ! Partial: built but untested                            │
    │   Checks  ! npm test: no test ran                        │
    │   Changed a.js                                           │
    ╰────────────────────────────────────────────────────── r1 ╯"
  `);
});

test.each([40, 60, 80, 200])('every line is as wide as the card at %i columns, whatever the text', (width) => {
  const odd = '日本語\x1b[31m\t👍\n'.repeat(30);
  const failed = receipt([step(odd, 'failed', { note: odd })], {
    title: odd,
    status: 'failed',
    summary: odd,
    filesChanged: [odd],
  });
  expect(new Set(card(failed, width).split('\n').map(cells))).toEqual(new Set([Math.min(width, 100)]));
});

test("a model's note loses its Markdown marks, and a command's note is left as it is", () => {
  const model = 'anthropic/any';
  const steps = [
    step('a', 'done', { model, note: '## The **real** cause' }),
    step('b', 'reused', { note: '**Cut off in the midd…' }),
    step('c', 'done', { model, note: 'src/**/*.ts and 2**8' }),
    step('d', 'done', { note: '# pass **3**' }),
    step('e', 'failed', { model, note: 'No APPROVE: # Review' }),
  ];
  const text = card(receipt(steps, { status: 'failed', summary: 'e: No APPROVE: # Review' }));
  for (const note of ['a  The real cause', '· Cut off', 'src/**/*.ts and 2**8', '# pass **3**'])
    expect(text).toContain(note);
  expect(text).not.toContain('# Review');
});

test('it says what broken calls count against the caps, where that is more than the cost shown', () => {
  const steps = [step('fix', 'done')];
  expect(card(receipt(steps, { atMostUsd: 0.46 }))).toContain('up to $0.46 counts against');
  expect(card(receipt(steps))).not.toContain('counts against');
});
