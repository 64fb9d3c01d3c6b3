import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { journalFile } from '../../src/engine/run-store.ts';
import { continueJournal, readJournal } from '../../src/store/journal.ts';
import { setUpRuns } from '../support/runs.ts';
import { setUp } from '../support/setup.ts';

test('a torn last line is dropped, even in the middle of a character', async () => {
  const file = join((await setUp()).home, 'j.jsonl');
  writeFileSync(file, Buffer.from('{"version":1}\n"é"\n"🙂').subarray(0, -1));
  const journal = continueJournal(file, readJournal(file, 1).end);
  journal.append('next');
  journal.close();
  expect(readJournal(file, 1).entries).toEqual([{ version: 1 }, 'é', 'next']);
});

test('a journal from a later version is refused', async () => {
  const file = join((await setUp()).home, 'j.jsonl');
  writeFileSync(file, '{"version":2}\n');
  expect(() => readJournal(file, 1)).toThrow('newer Weft');
});

test('a damaged journal is not resumed, and does not hide the other runs', async () => {
  const weft = await setUpRuns([{ id: 'a', run: 'false' }]);
  const [damaged, whole] = [await weft.run(), await weft.run()];
  appendFileSync(journalFile(weft.app.home, damaged.id), 'garbage\n');
  await expect(weft.command('resume', [damaged.id])).rejects.toThrow('is damaged');
  const listed = await weft.json('runs');
  expect([listed.map(({ id }) => id), listed.stderr]).toEqual([[whole.id], expect.stringMatching('is damaged')]);
});
