import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { comparisonTable } from '../../src/routines/sources/comparison-table.ts';
import { findCitations } from '../../src/routines/sources/find-citations.ts';
import { judgeCitations } from '../../src/routines/sources/judge-citations.ts';

const [acme, bolt] = ['https://acme.test/', 'https://bolt.test/'];
const site = [
  {
    url: acme,
    title: 'Acme pricing',
    text: `## Free\nThe Free plan costs $0 and includes 5 GB of storage.
## Pro\nThe Pro plan costs $12 per month and includes 100 GB of storage. It has 3 seats.
Can I use offline mode? Acme does not support offline mode. Exports are not available. Revenue fell 12% in 2025.
Acme has 40 million users and 300 employees. There is no evidence that Acme sells customer data to advertisers.
Acme is proprietary software. It runs on Windows and macOS.\n| Feature | Pro |\n| SSO | No |\n| API | ✓ |`,
  },
  {
    url: bolt,
    title: 'Bolt',
    text: 'Bolt costs $8 per month. Try it free. Bolt is under the MIT licence. It needs no Apache server. Bolt works offline.',
  },
];
const judge = (text, pages = site) =>
  judgeCitations(text, findCitations(text), { pages: pages.map((page) => ({ ...page, aliases: [] })) });

/** Judges `claim :: quotation`, or `criterion = value :: quotation` as a cell of a comparison. */
function reasons(line, page) {
  const [claim, quote] = line.split(/ :: ?/);
  const [criterion, value] = claim.split(' = ');
  const findings = [{ name: 'It', facts: [{ criterion, value, url: page.url, quote }] }];
  const text = value
    ? comparisonTable({ criteria: [criterion], findings }).output
    : `${claim}\n\n[1] ${page.url} ${quote && `“${quote}”`}`;
  return judge(text, [page]).unsupported.map(({ reason }) => reason);
}

test.each([
  ['Price = $12 per year :: costs $12 per month', /another unit/],
  ['Price = $12/yr :: costs $12 per month', /another unit/],
  ['Storage = 100 TB :: includes 100 GB of storage', /another unit/],
  ['Offline = Yes :: Acme does not support offline mode', /opposite/],
  ['Offline mode = Supported :: offline mode', /opposite/],
  ['Exports = ✓ :: Exports are not available', /opposite/],
  ['SSO = Yes ::', /opposite/],
  ['API = No :: API | ✓', /opposite/],
  ['Licence = GPL, open source :: Acme is proprietary software', /not on the page/],
  ['Platforms = Windows, macOS, Linux :: It runs on Windows and macOS', /“Linux” is not/],
  ['HIPAA = HIPAA certified ::', /few of the words/],
  ['HIPAA = Yes ::', /few of the words/],
  ['HIPAA = Yes :: The Pro plan costs $12', /HIPAA/],
  ['It is HIPAA certified [1]. ::', /few of the words/],
  ['Acme is HIPAA compliant [1]. ::', /few of the words/],
  ['Acme sells customer data to advertisers [1]. :: Acme sells customer data to advertisers', /opposite: “There is no/],
  ['Acme profits from its users [1]. :: Acme sells customer data to advertisers', /opposite/],
  ['Acme supports offline mode [1]. :: Acme does not support offline mode', /opposite/],
  ['Acme offers an offline mode [1]. ::', /opposite/],
  ['Exports are available [1]. :: Exports are not available', /opposite/],
  ['It doesn’t run on Windows [1]. :: It runs on Windows and macOS', /opposite/],
  ['Acme has 300 million employees [1]. :: 300 employees', /another unit/],
  ['Acme has 300k employees [1]. :: 300 employees', /another unit/],
  ['Acme has 40 users [1]. :: 40 million users', /another unit/],
  ['The Free plan costs $5 [1]. :: costs $0 and includes 5 GB', /another unit/],
  ['Pro costs 12 euros [1]. :: costs $12 per month', /another unit/],
  ['Pro costs $12 annually [1]. :: costs $12 per month', /another unit/],
  ['Acme has 40% of users [1]. :: 40 million users', /another unit/],
  ['Acme has ninety million users [1]. :: 40 million users', /figure 90 is not/],
  ['Pro has seven seats [1]. :: It has 3 seats', /figure 7 is not/],
])('%j is unsupported', (line, reason) => {
  expect(reasons(line, site[0])).toEqual([expect.stringMatching(reason)]);
});

test.each([
  ['Price = Free :: Bolt costs $8 per month', /quotation has no word/],
  ['Licence = Apache :: under the MIT licence', /quotation has no word/],
  ['Licence = Apache License :: under the MIT licence', /quotation has no word/],
  ['Offline = No :: Bolt works offline', /opposite/],
])('the cell %j is held against its own quotation, whatever else the page has', (line, reason) => {
  expect(reasons(line, site[1])).toEqual([expect.stringMatching(reason)]);
});

const sources = `\n\n## Sources\n\n- [1] ${acme} “The Pro plan costs $12 per month”\n- [2] ${bolt} “Bolt costs $8 per month”`;

test.each([
  'Acme Pro costs PRICE per month [1] and Bolt costs $8 per month [2].',
  '| Plan | Price | Source |\n|---|---|---|\n| Pro | PRICE per month | [1] |\n| Bolt | $8 | [2] |',
  `| Plan | Price | Source |\n|---|---|---|\n| Pro | PRICE | [Acme](${acme}) |`,
  '| Plan | Price | Seats | Source |\n|---|---|---|---|\n| Pro | PRICE | Unknown | Price list [1] |',
  '| Plan | Price |\n|---|---|\n| Pro [1] | PRICE |',
  'Acme has these plans [1]:\n\n- Free: $0\n- Pro: PRICE per month\n\nOthers ask:\n\n- $77',
  'Acme has these plans: [1]\n\n| Plan | Price |\n|---|---|\n| Pro | PRICE |',
  'Acme Pro costs PRICE per month in the U.S. Business edition [1].',
  'Acme Pro costs PRICE per month (1).',
  'Acme Pro costs PRICE per month.¹',
  'Acme Pro costs PRICE per month<sup>1</sup>.',
  `Acme Pro costs PRICE per month. Source: ${acme}`,
])('the price in %j is held against the page cited for it', (style) => {
  const write = (price) => judge(style.replace('PRICE', () => price) + sources);
  expect(write('$12')).toMatchObject({ holds: true, unsupported: [] });
  expect(write('$8').unsupported).toEqual([
    { source: expect.stringContaining(acme), reason: expect.stringMatching(/figure 8 /) },
  ]);
  expect(write('$8').text.match(/\(unsupported\)/g)).toHaveLength(1);
});

test.each([
  'Acme Pro [1] costs $12 and Bolt [2] costs $8.',
  'Pro costs $12 [1]. Weigh (1) your 70 staff and (2) your 90 m² office, or 10² desks.',
])('%j is not misread', (text) => {
  expect(judge(text + sources).unsupported).toEqual([]);
});

test('a text whose sources are only listed does not hold', () => {
  expect(judge(`Pro costs $99 {1}.${sources}`)).toMatchObject({
    holds: false,
    summary: expect.stringMatching(/no sentence cites/),
  });
});

test('true claims in other words are seldom marked', () => {
  const [, ...parts] = readFileSync(new URL('honest-claims.txt', import.meta.url), 'utf8').split(/^=== /m);
  const marked = parts.flatMap((part) => {
    const [text, lines] = part.trim().split('\n---\n');
    const page = { url: acme, title: text.split('\n', 1)[0], text };
    return lines.split('\n').filter((line) => reasons(line, page).length > 0);
  });
  // Code cannot tell a value with no word of its quotation from a wrong one.
  expect(marked.map((line) => line.split(' :: ')[0])).toEqual([
    'Licence = Closed source',
    'API = Paid plans only',
    'Hosting = Cloud only',
  ]);
});
