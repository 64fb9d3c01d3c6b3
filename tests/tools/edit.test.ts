import { chmodSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toolBench } from '../support/tool-bench.ts';

const bytesIn = (bench) => readFileSync(join(bench.folder, 'f'));

test('bytes outside an edit never change, whatever the encoding and line endings', async () => {
  const bench = await toolBench();
  const piece = fc.oneof(
    fc.constantFrom('\r\n', '\n', '\r', '\uFEFF', 'é', '😀', '$&', 'word').map((text) => Buffer.from(text)),
    fc.integer({ min: 1, max: 255 }).map((byte) => Buffer.of(byte)),
  );
  const side = fc.array(piece, { maxLength: 25 }).map((pieces) => Buffer.concat(pieces));
  const added = fc.array(fc.constantFrom('x', '\n', '$&', "$'", '\\')).map((parts) => parts.join(''));
  const property = fc.asyncProperty(
    side,
    side,
    fc.constantFrom('\n', '\r\n'),
    added,
    async (head, tail, ending, text) => {
      bench.write({ f: Buffer.concat([head, Buffer.from(`<<one${ending}two>>`), tail]) });
      await bench.call('edit', { path: 'f', old: '<<one\ntwo>>', new: text });
      expect(bytesIn(bench)).toEqual(Buffer.concat([head, Buffer.from(text.replaceAll('\n', ending)), tail]));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test.each([
  ['edit', { old: 'one\ntwo', new: 'one\nand\ntwo' }],
  ['edit', { old: 'one', new: 'one\nand' }],
  ['edit', { old: '\ntwo', new: '\nand\ntwo' }],
  ['write', { content: 'one\nand\ntwo\n' }],
])('%s %j keeps CRLF, the byte-order mark and the mode', async (tool, args) => {
  const bench = await toolBench({ files: { f: '\uFEFFone\r\ntwo\r\n' } });
  chmodSync(join(bench.folder, 'f'), 0o775);
  await bench.call(tool, { path: 'f', ...args });
  expect([bench.read('f'), statSync(join(bench.folder, 'f')).mode & 0o777]).toEqual([
    '\uFEFFone\r\nand\r\ntwo\r\n',
    0o775,
  ]);
});

const latin1 = Buffer.from('café one', 'latin1');
test.each([
  ['is not in', 'one', 'edit', { old: 'two', new: 'x' }],
  ['2 times', 'aaa', 'edit', { old: 'aa', new: 'x' }],
  ['are the same', 'one', 'edit', { old: 'one', new: 'one' }],
  ['only ASCII', latin1, 'edit', { old: 'one', new: 'é' }],
  ['lose characters', latin1, 'write', { content: 'x' }],
  ['binary or UTF-16', Buffer.from('one', 'utf16le'), 'edit', { old: 'o', new: 'x' }],
])('a change that cannot be made says "%s" and leaves the file alone', async (text, content, tool, args) => {
  const bench = await toolBench({ files: { f: content }, mode: 'ask' });
  expect(await bench.call(tool, { path: 'f', ...args })).toMatchObject({
    failed: true,
    text: expect.stringContaining(text),
  });
  expect([bytesIn(bench), bench.asked]).toEqual([Buffer.from(content), []]);
});

test('`all` replaces every match', async () => {
  const bench = await toolBench({ files: { f: 'a\r\nb a\n' } });
  await bench.call('edit', { path: 'f', old: 'a', new: 'aa', all: true });
  expect(bench.read('f')).toBe('aa\r\nb aa\n');
});

test('write makes the folders that it needs', async () => {
  const bench = await toolBench();
  await bench.call('write', { path: 'new/deep/f', content: 'x' });
  expect(bench.read('new/deep/f')).toBe('x');
});

test('a file that changed while its diff was being approved is left alone', async () => {
  const answer = () => {
    bench.write({ f: 'one, and mine\n' });
    return { type: 'approve' };
  };
  const bench = await toolBench({ files: { f: 'one\n' }, mode: 'ask', answer });
  expect((await bench.call('edit', { path: 'f', old: 'one', new: 'two' })).text).toContain('changed in the meantime');
  expect([bench.asked[0].preview.diff, bench.read('f')]).toEqual(['@@ -1 +1 @@\n-one\n+two', 'one, and mine\n']);
});
