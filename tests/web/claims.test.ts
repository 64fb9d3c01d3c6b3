import { expect, test } from 'vitest';
import { findCitations } from '../../src/routines/sources/find-citations.ts';
import { judgeCitations } from '../../src/routines/sources/judge-citations.ts';

const url = 'https://shop.test/';
const judge = (text, page) =>
  judgeCitations(text, findCitations(text), { pages: [{ url, aliases: [], title: 'Shop', text: page }] });
const reasons = (claim, quote, page) =>
  judge(`${claim}\n\n[1] ${url} “${quote}”`, page).unsupported.map(({ reason }) => reason);

const basic = 'The Basic plan costs $12 a month';
const plans = `${basic}. The Pro plan costs $49 a month.\n\n## Team\n\n$75 a month\n\nUpdated in 2024.`;

test.each([
  ['The Basic plan costs $99 a month [1].', basic, /figure 99 /],
  ['The Basic plan costs $99 a month [1].', 'the', /figure 99 /],
  [`It is $99, since “${basic}” [1].`, basic, /figure 99 /],
  ['| Price | $99 [1] |', basic, /figure 99 /],
  ['| Price | $99. Billed monthly [1] |', basic, /figure 99 /],
  ['The Basic plan costs €12 a month [1].', basic, /figure 12 /],
  ['The Basic plan costs $49 a month [1].', basic, /quotation has 12 .* 49/],
  ['| Price | $49 [1] |', basic, /quotation has 12 .* 49/],
  ['Cheese ripens slowly in caves [1].', 'the', /few of the words/],
  ['Cheese ripens slowly in caves [1].', basic, /few of the words/],
])('%j is not borne out by the quotation %j', (claim, quote, reason) => {
  expect(reasons(claim, quote, plans)).toEqual([expect.stringMatching(reason)]);
});

test.each([
  'As of 2024, Basic is priced at $12.00 monthly [1].',
  'Basic costs $12 and Pro $49 [1].',
  'Basic costs $12 [1]. Pro costs $49 [1]. Team costs $75 [1].',
  '| Price | 12 USD/month [1] |',
])('%j is borne out by the quotation and the rest of its page', (claim) => {
  expect(reasons(claim, basic, plans)).toEqual([]);
});

test.each([
  ['3 seats', 'three seats', true],
  ['10k', '10,000', true],
  ['$1.2B', '$1,200 million', true],
  ['10.5 m', '10,5 m', true],
  ['1,500', '1.500', true],
  ['10,000', '10 000', true],
  ['5 March 2024', '2024-03-05', true],
  ['$12.5', '$12.50', true],
  ['$19.99', '$19^99', true],
  ['$19', '$19^1', true],
  ['10⁶', '10^6', true],
  ['22', 'v22', true],
  ['21', 'v21.0.0', true],
  ['2024', 'FY2024', true],
  ['25 years', 'Twenty-five years', true],
  ['50%', 'half', true],
  ['$0', 'Free', true],
  ['73%', '72.6 per cent', true],
  ['3 million', '2,981,000', true],
  ['about 2.7', '2.74', true],
  ['~280 TB', '281 terabytes', true],
  ['more than 70%', '72.6%', true],
  ['2,500+', '2,512', true],
  ['nearly $10', '$9.99', true],
  ['more than 75%', '72.6%', false],
  ['about 85%', '72.6%', false],
  ['72%', '72.6%', false],
  ['about 2,000', '2024', false],
  ['$12', '$12.40', false],
  ['3.1', '3.12', false],
  ['3.1', '3.12.1', false],
  ['21.1', 'v21.0.0', false],
  ['106', '10⁶', false],
  ['10^9', '10^6 or 9', false],
  ['1.5', '1,500', false],
  ['3.1', '3.10', false],
  ['12 million', '12 billion', false],
  ['12%', '$12', false],
])('the figure in %j is the one in %j: %s', (claimed, given, same) => {
  expect(reasons(`${claimed} [1]`, 'Here', `Here: ${given}`).length === 0).toBe(same);
});

const site = `## Plus\n\nFor small teams that work together.\n\n$10 per member\n\n## Business\n
For growing firms with many teams.\n\n$20 per member\n\nIt runs best at 5°C.^1 Backup heating starts at 30°C.
| 3.10 | 2021-10-04 | 2026-10 |\n| 3.9 | 2020-10-05 | 2025-10-31 |`;

test.each([
  ['Business costs $20 per member [1].', '$10 per member', true],
  ['Plus costs $20 per member [1].', '$10 per member', false],
  ['A second heater kicks in near 30 °C [1].', 'It runs best at 5°C', true],
  ['It runs best at 30°C [1].', 'It runs best at 5°C', false],
  ['3.10 ends in 2026 [1].', '3.9 | 2020-10-05 | 2025-10-31', true],
  ['3.9 ends in 2026 [1].', '3.9 | 2020-10-05 | 2025-10-31', false],
])('%j may cite the page of %j for another of its figures: %s', (claim, quote, stands) => {
  expect(reasons(claim, quote, site).length === 0).toBe(stands);
});

test('a free paraphrase stands on its quotation, and is said to', () => {
  const claim = `Anyone who wants something simple and cheap should pick Basic [1].\n\n[1] ${url}`;
  expect(judge(`${claim} “${basic}”`, plans)).toMatchObject({
    unsupported: [],
    text: expect.stringContaining('For 1 put in other words'),
  });
  expect(judge(claim, plans).unsupported).toHaveLength(1);
});

test('an answer in another language than its page is checked for its quotation and figures, and says so', () => {
  const quote = 'Der einfache Tarif kostet monatlich 12 Euro';
  const page = `${quote}. ${'Wir beraten unsere Kunden gern und jederzeit am Telefon. '.repeat(12)}`;
  const answer = (price) =>
    `The cheapest plan will set you back ${price} euros each month [1]. That is what the seller says, and there is no
    reason to doubt it, though prices do change.\n\n[1] ${url} “${quote}”`;
  expect(judge(answer(12), page)).toMatchObject({ unsupported: [], text: expect.stringMatching(/another language/) });
  expect(judge(answer(99), page).unsupported).toHaveLength(1);
});

const label = `The drug is not safe for children. It doesn't cure colds. Basic costs $12 a month and Pro costs $49.
Latency is < 5 ms, or ≤ 9 ms. Sales increased last year. Nobody knows why. We think it works well, in the end, for 10⁶ users.
SSO ✗\n✓ Audit\n✓ Backup\nIt runs C++ code at .5% load. Das Mittel ist nicht sicher.\n> Tides rise\n> twice daily.`;

test.each([
  ['The drug is … safe for children', false],
  ['The drug is [...] safe', false],
  ['The drug is [very] safe', false],
  ['… safe for children', false],
  ['[It is] safe for children', false],
  ['It ... cure colds', false],
  ['Das Mittel ist … sicher', false],
  ['Das Mittel ist …', false],
  ['Das Mittel ist nicht …', true],
  ['Basic costs [$99] a month', false],
  ['Basic costs $[99] a month', false],
  ['Basic costs [99] a month', false],
  ['Basic costs [ninety dollars] a month', false],
  ['Basic costs [$99]', false],
  ['[99] users', false],
  ['Basic costs … $49', false],
  ['Sales … works well', false],
  ['Sales [fell] last year', false],
  ['Sales [fell]', false],
  ['it [never] works well', false],
  ['it works [un]well', false],
  ['Latency is > 5 ms', false],
  ['> 5 ms', false],
  ['Latency is 5 ms', false],
  ['or ≥ 9 ms', false],
  ['for 106 users', false],
  ['SSO ✓', false],
  ['It runs C# code', false],
  ['5% load', false],
  ['Latency is <5 ms, or <= 9 ms', true],
  ['The drug is not safe … for children', true],
  ['Sales increased last year. … We think it works', true],
  ['… it works well … for 10^6 users …', true],
  ['Basic costs $12 a month … Pro costs $49', true],
  ['Basic costs [$12] a month', true],
  ['We think [the drug] works well', true],
  ['[s]ales increase[d] last year [sic]', true],
  ['Sales [increase] last year [in Europe]', true],
  ['Tides … daily', true],
  ['Audit, Backup', true],
  ['Tides rise twice daily', true],
])('the quotation %j is true to its page: %s', (quote, stands) => {
  expect(reasons('So [1].', quote, label).length === 0).toBe(stands);
});

test('the marks of a block quote are not signs, and a sign that was altered is shown', () => {
  expect(judge(`> Latency is <\n> 5 ms\n> — ${url}`, label).unsupported).toEqual([]);
  expect(judge(`[1] ${url}\n  > Latency is\n  > < 5 ms`, label).unsupported).toEqual([]);
  expect(reasons('So [1].', 'Latency is > 5 ms', label)).toEqual([expect.stringContaining('is > 5')]);
});
