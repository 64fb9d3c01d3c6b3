import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { nextEvent, receiptFor, setUpRuns } from '../support/runs.ts';

const unreadable = {
  empty: '',
  torn: '{"version":1,"type":"st',
  nothing: 'null',
  newer: '{"version":2,"type":"stop"}',
  unversioned: '{"type":"stop"}',
  unanswered: '{"version":1,"type":"settle","id":"w1"}',
  uncapped: '{"version":1,"type":"configure","options":{"budgetUsd":"all"}}',
};

test.for([true, false])('a request that is damaged or of another version is not acted on (owner: %s)', async (live) => {
  const weft = await setUpRuns([{ id: 'q', ask: 'Which?' }]);
  const run = await weft.start({ budget: 2 });
  run.setAttended(live);
  await (live ? nextEvent(run, 'wait.opened') : run.ended);
  const { id } = run.state.header;
  const folder = join(weft.home, 'open', id);
  for (const [name, text] of Object.entries(unreadable)) writeFileSync(join(folder, `0-${name}.request`), text);
  mkdirSync(join(folder, '0-folder.request'));
  expect(readdirSync(folder).length).toBeGreaterThan(7);

  const answered = await weft.command('answer', [id, 'This']);
  const { status, budgetUsd, remarks, step } = live ? receiptFor(await run.ended) : answered;
  expect([status, budgetUsd, step('q').output]).toEqual(['done', 2, 'This']);
  expect(remarks).toEqual(live ? [expect.stringContaining('damaged'), expect.stringContaining('newer Weft')] : []);
});
