import { expect, test } from 'vitest';
import { download } from '../../src/tools/web/download.ts';
import { readablePage } from '../../src/tools/web/readable.ts';
import { redirectTo, startSite } from '../support/site.ts';

const read = (contentType, bytes) => readablePage({ url: 'https://shop.test/', aliases: [], contentType, bytes }).text;
const row = (...cells) => `<table><tr>${cells.map((cell) => `<td>${cell}</td>`).join('')}</tr></table>`;

test.each([
  ['10<sup>6</sup> or 10<sup>−3</sup> or 2<sup>n + 1</sup>', '10^6 or 10^−3 or 2^(n + 1)'],
  ['<sup>$</sup>19<sup><b>99</b></sup> or $19<sup>.99</sup>', '$19^99 or $19.99'],
  ['<sup>1</sup>2020 only', '^1 2020 only'],
  ['101<sub>2</sub> and H<sub>2</sub>O', '101_2 and H2O'],
  ['The 1<sup>st</sup> Acme<sup>®</sup><sup><a href="#n">[3]</a></sup>', 'The 1st Acme®[3]'],
  ['In 2022<sup><a href="#a">3</a>,<a href="#b">4</a></sup> 5<a href="#c"><sup>6</sup></a>', 'In 2022[3],[4] 5[6]'],
  ['<a href="#c">10<sup>6</sup></a>', '10^6'],
  ['<del>$20</del><ins>$15</ins>', '~~$20~~ $15'],
  ['Now<s>20</s>15, <span style="text-decoration: line-through">9</span>8<del></del>', 'Now ~~20~~ 15, ~~9~~ 8'],
  ['<button>10</button><button>20</button><center>30</center>40', '10 20\n30\n40'],
  ['<b>1</b>0 <span>1</span>,<span>000</span>', '10 1,000'],
  ['<math><msup><mn>10</mn> <mn>6</mn></msup><annotation>10^6</annotation></math>', '10^6'],
  ['<math><mn>3</mn><mfrac><mn>1</mn><mn>2</mn></mfrac><msqrt><mn>5</mn></msqrt></math>', '3 (1)/(2) √(5)'],
  [row('SSO', '<img alt="Yes">', '<img alt="" src="x.png">', '<img alt="No" hidden>'), '| SSO | Yes | | |'],
  [row('<svg><title>Yes</title></svg>', '<svg aria-label="No"/>', '<i title="Soon"></i>'), '| Yes | No | Soon |'],
  [row('<input type="checkbox" checked>', '<input type="checkbox">', '<b title="Tip">5</b>'), '| [x] | [ ] | 5 |'],
])('%s keeps its meaning as text', (html, text) => {
  expect(read('text/html; charset=utf-8', Buffer.from(html))).toBe(text);
});

test('a price that is struck out stays so in an article', () => {
  const prose = `<p>${'The river floods each spring, and the farmers wait for it. '.repeat(12)}</p>`.repeat(3);
  const html = `<html><body><div>${prose}<p><b style="text-decoration:line-through">$20</b>$15</p></div></body></html>`;
  expect(read('text/html', Buffer.from(html))).toContain('~~$20~~ $15');
});

const price = '\xD6\xE5\xED\xE0';
const utf8 = (text) => Buffer.from(text).toString('latin1');

test.each([
  ['an XML prolog', 'application/xhtml+xml', `<?xml version="1.0" encoding="windows-1251"?><p>${price}</p>`],
  ['the prolog of a feed', 'application/rss+xml', `<?xml version="1.0" encoding="windows-1251"?><a>${price}</a>`],
  ['the prolog of HTML', 'text/html', `<?xml version="1.0" encoding="windows-1251"?><p>${price}`],
  ['a late meta', 'text/html', `<style>${' '.repeat(9000)}</style><meta charset="windows-1251"><p>${price}`],
  ['a meta after one in a comment', 'text/html', `<!-- <meta charset="koi8-r"> --><meta charset="cp1251">${price}`],
  ['the header, over a meta', 'text/html; charset="windows-1251"', `<meta charset="utf-8">${price}`],
  ['a mark, over the header', 'text/html; charset=windows-1251', utf8('\uFEFFЦена')],
  ['a meta, where the header names none that exists', 'text/html; charset=none', `<meta charset="cp1251">${price}`],
  ['the default for JSON', 'application/json', utf8('"Цена"')],
  ['the default for text that only mentions a meta', 'text/markdown', utf8('<meta charset="koi8-r"> Цена')],
])('the encoding is taken from %s', (_case, type, bytes) => {
  expect(read(type, Buffer.from(bytes, 'latin1'))).toContain('Цена');
});

test('HTML that declares no encoding is UTF-8', () => {
  expect(read('text/html', Buffer.from('<p>“café” €5'))).toBe('“café” €5');
});

test.each([
  [utf8('/café?q=é'), '/caf%C3%A9?q=%C3%A9'],
  ['/caf%C3%A9', '/caf%C3%A9'],
  ['/caf\xe9', '/caf%E9'],
])('a redirect to %j asks for the bytes that were named', async (location, path) => {
  const site = await startSite({ '/': redirectTo(location), [path]: 'here', [path.split('?')[0]]: 'here' });
  const { url } = await download(new URL(site.url), { env: {}, signal: new AbortController().signal, admit() {} });
  expect(url).toBe(site.url + path);
});
