import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findCitations } from '../../src/routines/sources/find-citations.ts';
import { judgeCitations } from '../../src/routines/sources/judge-citations.ts';
import { comparable, standsIn } from '../../src/routines/sources/quotations.ts';

const [url, other] = ['https://sea.test/wiki/Tide_(sea)', 'https://moon.test/'];
const said = 'the tide rises twice a day';
const pageText = `Here the tide rises twice a day, by 10.5 m.[3] It doesn’t stop — see [the almanac](${other}). Down to −4 °C. 潮は一日に二回満ちる。`;
const pages = [
  { url, aliases: ['https://short.test/t'], title: 'All about tides', text: pageText },
  { url: other, aliases: [], title: 'Moon', text: 'The moon pulls on the water.' },
];
const judge = (text) => judgeCitations(text, findCitations(text), { pages });

const styles = [
  'Tides recur [1].\n\n## Sources\n\n- [1] URL “WORDS”',
  'Tides recur[1].\r\n\r\nSources:\r\n[1]: URL - "WORDS"\r\n',
  'Tides recur [1].\n\n**References**\n1. [All about tides](URL): "WORDS."',
  'Tides recur [1].\n\n1. "All about tides", URL\n   > WORDS',
  'Tides recur.[^a]\n\n[^a]: «WORDS» <URL>',
  'Tides recur【1†L2】.\n\n【1】 URL 「WORDS」',
  'Tides recur [1].\n\n### Sources\n**[1]** All about tides\n- URL: URL\n- Quote: *"WORDS"*',
  'Tides recur [1].\n\nSources\n\n| # | Page | Words |\n|---|---|---|\n| 1 | URL | "WORDS" |',
  'We know that "WORDS" [1].\n\n[1] URL',
  'We know that "WORDS." [S1]\n\n[S1] `URL`',
  'We know that "WORDS" ([the page](URL "A title")).',
  'We know that\n"WORDS"\n(source: URL).',
  'According to [the page](URL), “WORDS”. It is well known.',
  'It says ["WORDS"](URL).',
  "It says 'WORDS' [[1]](URL).",
  'See [the page][tides]: "WORDS".\n\n[tides]: URL',
  '> WORDS\n> — [The page](URL)',
  'From URL:\n\n> WORDS',
  '| Sea | Tide |\n|---|---|\n| North | "WORDS" [1] |\n\n[1] URL',
  'Tides recur.\n\nSources:\n- URL — "WORDS"',
];

test.each(styles)('the page and the words are both checked in %j', (style) => {
  const write = (address, words) => judge(style.replace(/URL(?!: URL)/g, address).replace('WORDS', words));
  expect(write(url, said)).toMatchObject({ sources: 1, unsupported: [] });
  expect(write(url, said).text).not.toMatch(/unsupported|no quotation/);
  const misquoted = write(url, 'the tide rises once a day');
  expect(misquoted.unsupported).toMatchObject([{ reason: expect.stringContaining('once a day') }]);
  expect(misquoted.text).toContain('**(unsupported)**');
  expect(write('https://unread.test/x', said).unsupported).toMatchObject([
    { reason: 'this run did not fetch that page' },
  ]);
});

test('the claim that rests on a failed source is marked, and no other', () => {
  const { text, summary } = judge(`Often [1]. Never [2]. Both [1-2].\n\n[1] ${url} "${said}"\n[2] ${other} "${said}"`);
  expect(text).toContain('Often [1]. Never [2] **(unsupported)**. Both [1-2] **(unsupported)**.');
  expect(summary).toBe('1 of 2 citations unsupported');
});

test('a quotation with two references need be on only one of their pages', () => {
  expect(judge(`"${said}" [2][1]\n\n[1] ${url}\n[2] ${other}`).unsupported).toEqual([]);
});

test('a number with no entry, and an entry with no address, are unsupported', () => {
  expect(judge('So [1, 7].\n\n[1] Smith, 2020').unsupported).toEqual([
    { source: '[1]', reason: 'it gives no address' },
    { source: '[7]', reason: 'no such source is listed' },
  ]);
});

test('code and turns of phrase are no citations, and a bare link is said to be only half checked', () => {
  const text = `Use \`rows[2]\` in [0, 1], a "neap tide" of sorts. See ${url}.\n\n\`\`\`\ncurl https://unread.test [4]\n\`\`\``;
  expect(judge(text)).toMatchObject({
    sources: 1,
    unsupported: [],
    text: expect.stringContaining('1 with no quotation'),
  });
});

test.each([
  ['Tides rise twice daily, by 10.5 metres [1].', []],
  ['Cheese is made from milk. The almanac has tides rising twice. [1] Cheese ripens slowly in caves.', []],
  [`1. According to [the page](${url}), it drops down to -4 °C.`, []],
  ['The tide rises twice a day [1], and the moon pulls 2 ways [2].', [/figure 2 /]],
  ['The tide rises twice a day, by 12 m [1].', [/figure 12 /]],
  ['The tide rises twice a day. Cheese ripens slowly in caves.[1]', [/few of the words/]],
  [`Cheese ripens slowly in caves (${url}). The tide rises twice a day.`, [/few of the words/]],
  ['| Range | 11 m [1] |', [/figure 11 /]],
])('with no quotation, the words and figures of %j are held against the page', (claim, reasons) => {
  const { unsupported } = judge(`${claim}\n\n[1] ${url}\n[2] ${other}`);
  expect(unsupported.map(({ reason }) => reason)).toEqual(reasons.map((reason) => expect.stringMatching(reason)));
});

test('a page is the same under a redirect, a fragment or a tracking tag', () => {
  for (const address of ['https://short.test/t', 'http://www.sea.test/wiki/Tide_%28sea%29/?utm_source=openai#top'])
    expect(judge(`"${said}" ${address}`).unsupported).toEqual([]);
});

test.each([
  ["by 10.5\u00a0m. It doesn't stop - see the **Almanac**", true],
  ['the tide rises … by 10.5 m', true],
  ['[The sea] rises twice', true],
  ['Down to -4 °C', true],
  ['一日に二回', true],
  ['by 105 m', false],
  ['twice a day, by 10', false],
  ['Down to 4 °C', false],
  ['It does', false],
  ['by 10.5 m … the tide rises', false],
])('the words %j stand on the page: %s', (words, stands) => {
  expect(standsIn(comparable(pageText), words)).toBe(stands);
});

test('marking adds to a text and takes nothing from it', () => {
  const piece = fc.constantFrom(
    ...`[1] [2] [^a] ${url} "${said}" " ( ) [ ]( > | 1. Sources: \` word`.split(' '),
    ' ',
    '\n',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40, size: 'max' }), (pieces) => {
      const text = pieces.join('');
      expect(judge(text).text.replaceAll(' **(unsupported)**', '').startsWith(text.trimEnd())).toBe(true);
    }),
    { seed: 6, numRuns: 300 },
  );
});
