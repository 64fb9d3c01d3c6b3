import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withLock } from '../../src/store/lock.ts';
import { writeFiles } from '../support/project.ts';
import { appFor, setUp } from '../support/setup.ts';

test('processes that change one file at once lose no change', async () => {
  const project = await setUp({ files: Object.fromEntries([...'abcdef'].map((name) => [`${name}/file`, ''])) });
  const folders = [...'abcdef'].map((name) => join(project.folder, name));
  const { settings } = appFor(project);
  let others: Promise<unknown>;
  await withLock(settings.file, async () => {
    others = Promise.all(folders.map((cwd) => project.weft(['trust'], { cwd })));
    // A process that starts after them and has time to finish shows that they have had their chance to write.
    await project.weft(['runs']);
    expect(settings.read().trusted).toEqual([]);
    writeFiles(project.home, { 'settings.json': { trusted: ['/first'] } });
  });
  await others;
  expect(settings.read().trusted.toSorted()).toEqual(['/first', ...folders].sort());
  expect(statSync(settings.file).mode & 0o777).toBe(0o600);
});

test.each([
  ['cut short', '{"version": 1, "model": "sm', 'not valid JSON'],
  ['empty', '', 'not valid JSON'],
  ['of the wrong shape', '{"trusted": 3}', '"trusted" must be a list'],
  ['from a later version', '{"version": 2}', 'newer Weft'],
])('a file that is %s is reported and never replaced', async (_, text, message) => {
  const project = await setUp();
  const { settings } = appFor(project);
  writeFileSync(settings.file, text);
  await expect(settings.update((data) => data.trusted.push('/x'))).rejects.toThrow(message);
  expect(readFileSync(settings.file, 'utf8')).toBe(text);
});

test('a file saved with a byte-order mark and CRLF is read', async () => {
  const project = await setUp();
  writeFiles(project.home, { 'settings.json': '\uFEFF{\r\n"model": "small"\r\n}\r\n' });
  expect(appFor(project).settings.read().model).toBe('small');
});
