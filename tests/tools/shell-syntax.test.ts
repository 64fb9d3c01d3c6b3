// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are shell scripts
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { onlyReads } from '../../src/tools/shell-syntax/findings.ts';
import { readLine } from '../../src/tools/shell-syntax/read-line.ts';
import { createProject } from '../support/project.ts';
import { readingLines, shellFiles, writingLines } from '../support/shell-lines.ts';

const { folder, dispose } = await createProject({ files: shellFiles });
afterAll(dispose);
const read = (script, known = {}) => readLine(script, folder, known);

test.each([
  ...writingLines,
  'rg --pre ./ls x',
  'printf %n PATH',
  'echo {PATH}>/dev/null',
  'echo $TOKEN',
  'cat </dev/tcp/a/1',
])('%j is not taken for reading', async (script) => expect(onlyReads(await read(script))).toBe(false));

test.each(readingLines)('%j only reads', async (script) => expect(onlyReads(await read(script))).toBe(true));

test.each([
  ['a && b | c $(d "e f")', ['a', 'b', 'd e f', 'c $(d "e f")']],
  ['env A=1 timeout 5 a', ['env A=1 timeout 5 a', 'A=1 timeout 5 a', 'timeout 5 a', 'a']],
  ["sh -c 'a; b > c'", ['sh -c a; b > c', 'a', '> c', 'b']],
  ['git -c a=b push', ['git -c a=b push', 'git push']],
  ['find -exec a {} +', ['find -exec a {} +', 'a {}']],
])('%j has each of its commands as a part', async (script, parts) => {
  expect((await read(script)).parts.map(({ text }) => text)).toEqual(parts);
});

test('the files that a line names are told apart as read, searched and written', async () => {
  expect(await read('cat sub/*.txt > a; grep -r x odd; cd sub; cp g.txt ../b; git commit')).toMatchObject({
    reads: ['sub/g.txt', 'odd', 'sub'].map((path) => join(folder, path)),
    searches: [join(folder, 'odd')],
    writes: ['a', 'b', 'sub/.git'].map((path) => join(folder, path)),
  });
});

test('a known variable is judged by its value', async () => {
  const judged = (value) => read('sort "${weft_1}" f', { weft_1: value });
  expect(onlyReads(await judged('-r'))).toBe(true);
  expect(onlyReads(await judged('-omade'))).toBe(false);
  expect((await judged('.env')).reads).toContain(join(folder, '.env'));
});

test('a line nested beyond reason is not understood', async () => {
  expect((await read(`${'echo $('.repeat(3000)}ls${')'.repeat(3000)}`)).understood).toBe(false);
});
