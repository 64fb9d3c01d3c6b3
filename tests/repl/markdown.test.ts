import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cells, uncoloured } from '../../src/repl/look/cells.ts';
import { createTheme } from '../../src/repl/look/theme.ts';
import { createMarkdown } from '../../src/repl/transcript/markdown.ts';
import { styled } from '../../src/repl/transcript/styled.ts';
import { unstyled } from '../../src/repl/transcript/unstyled.ts';

const theme = createTheme({ LANG: 'C.UTF-8' }, true);
const markdown = createMarkdown(theme, styled(theme));
const plain = (text, width = 40) => markdown.render(text, width).map(uncoloured);

const blocks = [
  '# A heading',
  'Some **bold** text with `a: b` and 日本語の長い文章がここに続きます, long enough to wrap.',
  '- one\n- two is long enough that it has to wrap\n  - nested',
  '3. third\n4. fourth',
  '```js\nconst answer = 42;\n\nlet a_very_long_name_that_goes_past_the_edge = "x";\n```',
  '| name | note |\n|---|---|\n| a | a cell that is rather wide for this |',
  '> quoted words',
];

test('it never passes the width, and a streamed text ends up as the whole one does', () => {
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom(...blocks), { minLength: 1, maxLength: 6 }),
      fc.integer({ min: 20, max: 70 }),
      (parts, width) => {
        const text = parts.join('\n\n');
        const stream = markdown.stream();
        for (let end = 1; end < text.length; end += 17)
          expect(stream(text.slice(0, end), width).filter((line) => cells(line) > width)).toEqual([]);
        expect(stream(text, width)).toEqual(markdown.render(text, width));
      },
    ),
    { seed: 5, numRuns: 40 },
  );
});

test('code is highlighted and otherwise left exactly as written', () => {
  const [line] = markdown.render('```ts\nconst tag = "<b>&amp;</b>";\n```', 40);
  expect([line.includes('\x1b[35mconst'), uncoloured(line)]).toEqual([true, '  const tag = "<b>&amp;</b>";']);
  expect(plain('Use `a &lt; b` for Array<string> :smile:')).toEqual(['Use a &lt; b for Array<string> :smile:']);
  expect(plain('```\n  indented\nnot\n```')).toEqual(['    indented', '  not']);
});

test('lists keep their numbers and hang, and a link shows its address', () => {
  expect(plain('9. nine words that go past the edge\n10. ten', 24)).toEqual([
    '9. nine words that go',
    '   past the edge',
    '10. ten',
  ]);
  expect(plain('[your bank](https://other.example)')).toEqual(['your bank (https://other.example)']);
});

test('a table is lined up, and becomes a list where its columns cannot fit', () => {
  const table = '| first column | second column | third column |\n|---|--:|---|\n| a | 1 | b |';
  expect(plain(table, 60).at(-1)).toBe('a            │             1 │ b');
  expect(plain(table, 24)).toEqual(['first column: a', 'second column: 1', 'third column: b']);
});

test('no character moves when the colours arrive', () => {
  const early = createMarkdown(theme, unstyled(theme));
  const inline = [
    '*a **b** ~~c~~* \\* <b>d</b> &amp; "e" `f &lt;`',
    'one  \ntwo\nthree',
    '[**label**](https://a.example) https://b.example me@c.example ![picture](d.png)',
    '- [x] a `ticked` item',
  ];
  for (const text of [...blocks, ...inline]) expect(early.render(text, 40).map(uncoloured)).toEqual(plain(text));
});

test('a paragraph with very many marks is read line by line, and such a line is left as written', () => {
  expect(plain('**key**: value\n'.repeat(2000))).toEqual(Array(2000).fill('key: value'));
  for (const odd of ['*a ', '[a](', '_a *b ']) expect(plain(`**x** ${odd.repeat(3000)}`)[0]).toContain('**x**');
});
