import fc from 'fast-check';
import { expect, test } from 'vitest';
import { draftOf, layOut, moveByRow } from '../../src/repl/composer/editor.ts';
import { createLineEditor } from '../../src/repl/composer/line-editor.ts';
import { cells } from '../../src/repl/look/cells.ts';

function after(text, ...names) {
  const editor = createLineEditor();
  editor.set(draftOf(text));
  for (const name of names) editor.handle({ type: 'key', name });
  const { text: result, caret } = editor.draft;
  return `${result.slice(0, caret)}|${result.slice(caret)}`;
}

test.each([
  ['git log src/a.ts', ['ctrl+w'], 'git log |'],
  ['git log src/a.ts', ['alt+backspace'], 'git log src/a.|'],
  ['one two', ['alt+b', 'ctrl+k'], 'one |'],
  ['one two', ['ctrl+a', 'alt+f'], 'one| two'],
  ['one two', ['home', 'alt+d'], '| two'],
  ['one\ntwo', ['ctrl+u'], 'one\n|'],
  ['one\ntwo', ['ctrl+u', 'ctrl+u'], 'one|'],
  ['one two', ['ctrl+w', 'ctrl+a', 'ctrl+y'], 'two|one '],
  ['one two', ['ctrl+u', 'ctrl+_'], 'one two|'],
  ['ab', ['left', 'left', 'delete'], '|b'],
  ['a🇯🇵🇫🇷', ['backspace'], 'a🇯🇵|'],
  ['see [Pasted #1, 20 lines]', ['backspace'], 'see |'],
])('%j after %j is %j', (text, names, expected) => {
  expect(after(text, ...names)).toBe(expected);
});

test('rows hold all the text, fit the width, and the caret moves between them on grapheme boundaries', () => {
  const parts = fc.array(fc.constantFrom('a', 'word', ' ', '\n', '語', '👩‍👩‍👧', 'e\u0301'), { maxLength: 60 });
  fc.assert(
    fc.property(parts, fc.integer({ min: 4, max: 20 }), (pieces, width) => {
      const text = pieces.join('');
      const { rows } = layOut(draftOf(text), width);
      expect(rows.map((row) => row.text).join('')).toBe(text.replaceAll('\n', ''));
      expect(rows.filter((row) => cells(row.text) > width || !text.startsWith(row.text, row.start))).toEqual([]);
      const boundaries = [...new Intl.Segmenter().segment(text)].map(({ index }) => index);
      let draft = draftOf(text);
      for (let row = rows.length - 2; row >= 0; row--) {
        draft = moveByRow(draft, width, -1);
        expect([layOut(draft, width).row, boundaries.includes(draft.caret)]).toEqual([row, true]);
      }
    }),
    { seed: 3, numRuns: 200 },
  );
});
