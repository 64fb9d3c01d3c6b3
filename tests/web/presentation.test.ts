import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inflateRawSync } from 'node:zlib';
import fc from 'fast-check';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { drawDeck } from '../../src/routines/slides/build-deck.ts';
import { deckSchema } from '../../src/routines/slides/deck.ts';
import { deckMarkdown } from '../../src/routines/slides/deck-markdown.ts';
import { heightOf, linesOf } from '../../src/routines/slides/fit-text.ts';
import { setUpRuns } from '../support/runs.ts';
import { sampleDeck } from '../support/sample-deck.ts';

/** The files in a zip, as text. */
function unzip(file) {
  const [zip, files] = [readFileSync(file), {}];
  for (let at = 0; zip.readUInt32LE(at) === 0x04034b50; ) {
    const nameEnd = at + 30 + zip.readUInt16LE(at + 26);
    const start = nameEnd + zip.readUInt16LE(at + 28);
    const bytes = zip.subarray(start, start + zip.readUInt32LE(at + 18));
    files[zip.toString('utf8', at + 30, nameEnd)] = String(zip.readUInt16LE(at + 8) ? inflateRawSync(bytes) : bytes);
    at = start + bytes.length;
  }
  return files;
}

const writing =
  (...decks) =>
  ({ prompt }) =>
    prompt.includes('Write the slides') ? JSON.stringify(decks.shift()) : 'A plan';
const present = (runs, given = {}) =>
  runs.command('run', ['presentation', 'our builds'], { permissions: 'auto', ...given });
const one = (slide) => ({ title: '../Talk', slides: [{ title: 'One', notes: 'Say it', ...slide }] });
const stem = 'faster-builds-q3-review';

test('the built program makes a deck with real titles, tables, charts and notes, and the same in Markdown', async () => {
  const runs = await setUpRuns([], { script: writing(sampleDeck) });
  const receipt = await runs.json('run', 'presentation', 'our builds', '--permissions', 'auto');
  expect(receipt).toMatchObject({ status: 'done', filesChanged: [`${stem}.md`, `${stem}.pptx`] });
  const parts = unzip(join(runs.folder, `${stem}.pptx`));
  for (const [at, { title }] of sampleDeck.slides.entries()) {
    expect(parts[`ppt/slides/slide${at + 1}.xml`]).toMatch(new RegExp(`type="title"[^]*${title}`));
    expect(parts[`ppt/notesSlides/notesSlide${at + 1}.xml`]).toContain('why it matters &amp; what');
  }
  expect(parts['ppt/slides/slide3.xml']).toContain('&lt;green&gt; checks &amp; went');
  expect(parts['ppt/slides/slide7.xml']).toMatch(/<a:tbl>.*Shared cache/s);
  expect(parts['ppt/charts/chart1.xml']).toMatch(/barChart.*<c:v>19.5</s);
  expect(runs.read(`${stem}.md`)).toContain('| Web | 31 | 8 | Shared cache |');
  expect(runs.read(`${stem}.md`)).toContain('> **Notes:** Say why');
});

test('it asks once, and saves beside a file of the same name instead of over it', async () => {
  const runs = await setUpRuns([], { files: { 'talk.md': 'mine' }, script: writing(one({ layout: 'title' })) });
  const { id, waits } = await present(runs, { permissions: 'ask' });
  expect(waits).toMatchObject([{ reason: 'Create talk-2.pptx and talk-2.md' }]);
  expect(runs.has('talk-2.pptx')).toBe(false);
  expect((await runs.command('approve', [id])).status).toBe('done');
  expect(runs.read('talk.md')).toBe('mine');
  expect(runs.has('talk-2.pptx')).toBe(true);
});

test('a rule against either file keeps both from being written', async () => {
  const runs = await setUpRuns([], { script: writing(one({ layout: 'title' })) });
  await runs.app.settings.update(({ rules }) => rules.deny.push('edit(*.md)'));
  expect((await present(runs)).status).toBe('failed');
  expect(readdirSync(runs.folder)).toEqual(['w.yaml']);
});

test('text that cannot fit, and data that does not add up, go back to the writer', async () => {
  const chart = { layout: 'chart', chart: 'bar', labels: ['a', 'b'], series: [{ name: 'n', values: [1] }] };
  const decks = [
    one({ layout: 'quote', quote: 'Wide words '.repeat(180) }),
    one(chart),
    one({ layout: 'quote', quote: 'Bell\x07' }),
  ];
  const runs = await setUpRuns([], { script: writing(...decks) });
  expect((await present(runs, { input: 'file=out/deck.pptx' })).filesChanged).toEqual(['out/deck.md', 'out/deck.pptx']);
  expect(runs.asked().slice(2)).toEqual([
    expect.stringContaining('Slide 1: shorten the quote'),
    expect.stringContaining('Slide 1: each series needs one value for each label'),
  ]);
  expect(unzip(join(runs.folder, 'out/deck.pptx'))['ppt/slides/slide1.xml']).toContain('>Bell<');
});

test('text that a layout has no place for goes back to the writer, and an empty key does not', async () => {
  const columns = ['a', 'b'].map((heading) => ({ heading, bullets: ['x'], text: 'Lost' }));
  const decks = [
    one({ layout: 'section', bullets: ['Approve the budget'] }),
    one({ layout: 'columns', columns }),
    one({ layout: 'section', source: 'Source: logs', bullets: [], quote: '', by: null, id: 1 }),
  ];
  const runs = await setUpRuns([], { script: writing(...decks) });
  expect((await present(runs)).status).toBe('done');
  expect(runs.asked().slice(2)).toEqual([
    expect.stringContaining('Slide 1: the section layout has no place for "bullets"'),
    expect.stringContaining('Slide 1: the columns layout has no place for "text"'),
  ]);
  expect(unzip(join(runs.folder, 'talk.pptx'))['ppt/slides/slide1.xml']).toContain('Source: logs');
});

test.each([
  [125, 3, true],
  [1_250_000, 1, true],
  [1_250_000, 3, false],
])('bars of %i in groups of %i have labels in place of an axis: %s', async (value, length, labelled) => {
  const series = Array.from({ length }, () => ({ name: 'n', values: Array(5).fill(value) }));
  const deck = one({ layout: 'chart', chart: 'bar', labels: [...'abcde'], series });
  const runs = await setUpRuns([{ id: 'build', tool: 'build_slides', with: { deck } }]);
  await runs.run();
  const [, chart] = Object.entries(unzip(join(runs.folder, 'talk.pptx'))).find(([name]) => /charts\/chart/.test(name));
  expect([/showVal val="1"/.test(chart), /<c:valAx>.*delete val="1"/s.test(chart)]).toEqual([labelled, labelled]);
});

test('a figure is never broken over two lines', () => {
  const draw = (slide) => drawDeck(deckSchema.parse(one(slide)));
  const numbers = (...values) => draw({ layout: 'numbers', numbers: values.map((value) => ({ value, label: 'n' })) });
  const { shapes } = numbers('$1,234,567,890', '4', '99.99%', 'three weeks → two days').drawings[0];
  const { box, size } = shapes.find(({ paragraphs }) => paragraphs?.[0].startsWith('$'));
  expect(linesOf('$1,234,567,890', box.w, size, true)).toBe(1);
  expect(numbers('1 234 567 890 123 456', '1', '2', '3').problems).toEqual([
    expect.stringContaining('shorten the value'),
  ]);
  const table = (cell) => draw({ layout: 'table', header: [...'abcdefgh'], rows: [Array(8).fill(cell)] }).problems;
  expect([table('$1,234,567'), table('$1,234,567,890')]).toEqual([
    [],
    [expect.stringContaining('shorten the figures')],
  ]);
});

test.each([
  ['2**10 and 3**4'],
  ['(a+b)**2 + (c)**(3)'],
  ['pass **kwargs and **options'],
  ['f(**a,**b) or g(**c) and h(**d)'],
  ['**/dist/** and src/**/a/**'],
  ['2*3*4 in __init__ of a_b'],
  ['**Fast**: (**40%**) less, **really.**', 'Fast: (40%) less, really.'],
  ['**Use** **kwargs', 'Use **kwargs'],
  ['これは**重要**です', 'これは重要です'],
])('a slide and its Markdown lose only the marks of bold text from %s', (text, shown = text) => {
  const deck = deckSchema.parse(one({ layout: 'bullets', bullets: [text] }));
  expect(deck.slides[0].bullets).toEqual([shown]);
  expect(marked(deckMarkdown(deck))).toContain(`<li>${shown}</li>`);
});

test.each([
  [[1200, 35], '#,##0', '#,##0'],
  [[1, 2], '#,##0', 'General'],
  [[19.5, 1 / 3], '#,##0.0000', '#,##0'],
  [[0.0004, 0.0002], '#,##0.0000', 'General'],
  [[0.00004, -0.000125], '#,##0.000000', 'General'],
  [[1e-7, 0], '#,##0.0000000', 'General'],
  [[1.5e-12, 2], '0.00E+00', 'General'],
])('a chart of %j is labelled as %s, and its axis as %s', async (values, labels, axis) => {
  const slide = { layout: 'chart', chart: 'line', labels: ['a', 'b'], series: [{ name: 'n', values }] };
  const runs = await setUpRuns([{ id: 'build', tool: 'build_slides', with: { deck: one(slide) } }]);
  await runs.run();
  const [, chart] = Object.entries(unzip(join(runs.folder, 'talk.pptx'))).find(([name]) => /charts\/chart/.test(name));
  expect(/<c:dLbls>.*?formatCode="(.*?)".*<c:valAx>.*?formatCode="(.*?)"/s.exec(chart).slice(1)).toEqual([
    labels,
    axis,
  ]);
});

test.each([
  ['~/deck.pptx', 'deck.pptx'],
  ['~', 'talk.pptx'],
  ['~/talks/', 'talks/talk.pptx'],
])('the file %s is saved in the home folder as %s', async (file, name) => {
  const runs = await setUpRuns([{ id: 'build', tool: 'build_slides', with: { deck: one({ layout: 'title' }), file } }]);
  await runs.run();
  expect([existsSync(join(runs.env.HOME, name)), runs.has('~')]).toEqual([true, false]);
});

test('Japanese takes a full em for each character, and breaks between them', () => {
  expect(linesOf('あ'.repeat(25), 210, 20)).toBe(3);
  expect(linesOf('a'.repeat(15), 210, 20)).toBe(1);
});

test('long lists and tables go on over more slides, with nothing lost, too small or off the slide', () => {
  const words = fc.array(fc.constantFrom('a', 'Wide', 'unremarkable', '日本語', 'Широко'), {
    minLength: 1,
    maxLength: 25,
    size: 'max',
  });
  const texts = fc.array(
    words.map((each) => each.join(' ')),
    { minLength: 1, maxLength: 24, size: 'max' },
  );
  fc.assert(
    fc.property(texts, (bullets) => {
      const rows = bullets.map((text) => ['x', text]);
      const slides = [
        { layout: 'bullets', title: 'T', bullets },
        { layout: 'table', title: 'T', header: ['A', 'B'], rows },
      ];
      const shapes = drawDeck({ slides }).drawings.flatMap((drawing) => drawing.shapes);
      const lists = shapes.filter((shape) => shape.bullets);
      expect(lists.flatMap(({ paragraphs }) => paragraphs)).toEqual(bullets);
      expect(shapes.flatMap((shape) => shape.rows?.slice(1) ?? [])).toEqual(rows);
      for (const { box, size } of shapes) expect(box.y + box.h <= 490 && size >= 14).toBe(true);
      for (const list of lists)
        expect(heightOf(list.paragraphs, list.box.w, list.size, list)).toBeLessThanOrEqual(list.box.h + 0.01);
    }),
    { seed: 6, numRuns: 20 },
  );
});
