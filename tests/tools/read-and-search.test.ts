import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { toolBench } from '../support/tool-bench.ts';

const lines = Array.from({ length: 9000 }, (_, index) => `line ${index + 1}`);
const files = { long: lines.join('\n'), wide: `needle${'😀'.repeat(100_000)}` };

test('a long file is read in capped pages that join up', async () => {
  const bench = await toolBench({ files });
  const seen = [];
  for (let from = 1; from; ) {
    const { text } = await bench.call('read', { path: 'long', from });
    expect(text.length).toBeLessThan(30_100);
    seen.push(...text.split('\n').slice(0, -1));
    from = Number(/read from (\d+)/.exec(text)?.[1]);
  }
  expect(seen).toEqual(lines);
});

test.each([
  ['read', { path: 'wide' }, 'characters left out'],
  ['search', { pattern: 'needle' }, 'omitted end of long line'],
  ['search', { pattern: 'line' }, '8800 or more not shown'],
])('%s %j is capped, and says so', async (tool, args, note) => {
  const { text } = await (await toolBench({ files })).call(tool, args);
  expect([text.length < 30_100, text.isWellFormed(), text.includes(note)]).toEqual([true, true, true]);
});

test('read lists a folder and refuses what is not a text file', async () => {
  const bench = await toolBench({ files: { 'src/a': 'a', image: Buffer.of(1, 0, 2) } });
  await bench.call('shell', { command: 'mkfifo pipe' });
  const texts = [];
  for (const path of ['.', 'image', 'pipe']) texts.push((await bench.call('read', { path })).text);
  expect(texts).toEqual(['image\npipe\nsrc/', expect.stringContaining('binary'), 'pipe is not a file.']);
});

test('search covers hidden files and leaves out ignored ones and dependencies', async () => {
  const found = { 'b.js': 'x\r\n--flag\r\n', '.ci/run': '--flag' };
  const bench = await toolBench({
    files: { ...found, '.gitignore': 'out', 'out/a.js': '--flag', 'node_modules/m/a.js': '--flag' },
  });
  expect((await bench.call('search', { pattern: '--flag$' })).text).toBe('.ci/run:1:--flag\nb.js:2:--flag');
  expect((await bench.call('search', { pattern: '', glob: '*.js' })).text).toBe('b.js');
  expect((await bench.call('search', { pattern: 'flag', path: 'node_modules/m' })).text).toBe(
    'node_modules/m/a.js:1:--flag',
  );
});

test('a pattern that is no regular expression is an error, not an empty result', async () => {
  const bench = await toolBench({ files: { a: 'call(' } });
  expect(await bench.call('search', { pattern: 'call(' })).toMatchObject({
    failed: true,
    text: expect.stringContaining('unclosed group'),
  });
});

test('a path that starts with ~ is in the home folder for every tool, and a write there is asked about', async () => {
  const bench = await toolBench({ mode: 'auto', answer: () => ({ type: 'approve' }) });
  await bench.call('write', { path: '~/note.py', content: 'def needle(): pass\n' });
  expect(bench.asked).toHaveLength(1);
  expect(existsSync(join(bench.env.HOME, 'note.py'))).toBe(true);
  expect(existsSync(join(bench.folder, '~'))).toBe(false);
  for (const tool of ['read', 'search', 'outline'])
    expect((await bench.call(tool, { path: '~/note.py', pattern: 'def' })).text).toContain('needle');
});
