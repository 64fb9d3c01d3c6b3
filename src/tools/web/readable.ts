import { isProbablyReaderable, Readability } from '@mozilla/readability';
import { decodeBuffer } from 'encoding-sniffer';
import { parseHTML } from 'linkedom';
import { printable } from '../../text/printable.ts';
import { UserError } from '../../text/user-error.ts';
import type { Download } from './download.ts';
import { apart, labelOf, marksAround, type Node, names } from './element-marks.ts';
import type { Page } from './trail.ts';

const maxTextLength = 400_000;
/** For tags that are never closed, the time to parse grows as their square. */
const maxTags = 80_000;
/** Readability's time grows faster than the page, above all with depth. */
const readabilityLimits = { nodes: 15_000, depth: 40 };

const unseen = names(
  'head title script style noscript template svg iframe object canvas nav select dialog annotation annotation-xml',
);
/** Space is wanted there unless there is some already, or a bracket or a stop. */
const touching = new RegExp(`(?<=[^\\s([${apart}])${apart}+(?=[^\\s.,;:!?)\\]${apart}])`, 'g');

/** The text that a reader would see, as light Markdown with its links. */
export function readablePage({ url, aliases, contentType, bytes }: Download): Page {
  const type = contentType.split(';')[0]?.trim().toLowerCase() ?? '';
  const source = /^(text\/|$)|[/+](json|xml|yaml|javascript)$/.test(type)
    ? decode(bytes, type, contentType)
    : undefined;
  if (source === undefined || source.includes('\0'))
    throw new UserError(`${url} is ${source ? 'binary' : type}, and only pages and text can be read.`);
  const isHtml = type ? type.includes('html') : /^\s*</.test(source);
  const markup = isHtml ? source.split('<', maxTags).join('<') : source;
  const read = isHtml ? readHtml(markup, url) : { title: '', text: source };
  const text = printable(read.text).trim();
  if (!text) throw new UserError(`${url} has no text. It may need a browser that runs scripts.`);
  const cut =
    text.length > maxTextLength || markup.length < source.length ? '\n[The rest of the page is left out.]' : '';
  const title = printable(read.title).replace(/\s+/g, ' ').trim().slice(0, 200);
  return { url, aliases, title, text: text.slice(0, maxTextLength).replace(/[\uD800-\uDBFF]$/, '') + cut };
}

function decode(bytes: Buffer, type: string, contentType: string): string {
  return decodeBuffer(bytes, {
    transportLayerEncodingLabel: /charset=["']?([\w:.-]+)/i.exec(contentType)?.[1],
    // A browser heeds a <meta> however late it comes. XML has only its prolog, and other text its byte-order mark.
    maxBytes: /html|^$/.test(type) ? bytes.length : type.endsWith('xml') ? 100 : 3,
    defaultEncoding: 'utf-8',
  });
}

function readHtml(html: string, url: string): { title: string; text: string } {
  const { document } = parseHTML(html) as unknown as { document: Node };
  const title = document.querySelector('title')?.textContent ?? '';
  const href = document.querySelector('base[href]')?.getAttribute('href') ?? '';
  const base = URL.canParse(href, url) ? new URL(href, url).href : url;
  const whole = textOf(document, base);
  const main = document.querySelector('main, [role=main]');
  const small = whole.nodes <= readabilityLimits.nodes && whole.depth <= readabilityLimits.depth;
  const content = main ?? (small && document.querySelector('html > body') ? articleIn(document) : undefined);
  const text = content ? textOf(content, base).text : '';
  // What looks like clutter on a page that is no article, such as a table of prices, is its content.
  return { title, text: text.length * (main ? 5 : 2) > whole.text.length ? text : whole.text };
}

function articleIn(document: Node): Node | undefined {
  const page = document as never;
  // Readability drops styles and inputs, and with them which price is struck out and which box is ticked.
  if (document.querySelector('[style*=line-through], td input[type=checkbox]')) return undefined;
  if (!isProbablyReaderable(page)) return undefined;
  return new Readability(page, { serializer: (node) => node as unknown as Node }).parse()?.content ?? undefined;
}

const isHidden = (node: Node) =>
  node.getAttribute('hidden') !== null ||
  /display:\s*none|visibility:\s*hidden/i.test(node.getAttribute('style') ?? '');

/** It keeps its own stack, since a page can nest deeper than calls can. */
function textOf(root: Node, base: string): { text: string; nodes: number; depth: number } {
  const parts: string[] = [];
  const stack: (string | { node: Node; depth: number; within?: 'pre' | 'cell' | 'math' })[] = [
    { node: root, depth: 0 },
  ];
  let [nodes, deepest] = [0, 0];
  for (let next = stack.pop(); next !== undefined; next = stack.pop()) {
    if (typeof next === 'string') {
      parts.push(next);
      continue;
    }
    const { node, depth, within } = next;
    const name = node.localName ?? '';
    nodes++;
    deepest = Math.max(deepest, depth);
    if (node.nodeType === 3) {
      const text = node.textContent ?? '';
      // Spaces in code are set aside, to come through the tidying below.
      if (within === 'pre') parts.push(text.replaceAll(' ', '\0'));
      else if (within !== 'math' || text.trim()) parts.push(text.replace(/\s+/g, ' '));
    }
    if (node.nodeType === 1 ? isHidden(node) : node !== root) continue;
    const label = labelOf(node, within === 'cell');
    if (label) parts.push(apart, label.replace(/\s+/g, ' '), apart);
    if (unseen.has(name)) continue;
    const [before, after] = marksAround(node, base).map((mark) =>
      within === 'cell' ? mark.replace(/\n+/, ' ') : mark,
    );
    parts.push(before ?? '');
    stack.push(after ?? '');
    const inner = name === 'pre' || name === 'math' ? name : name === 'td' || name === 'th' ? 'cell' : within;
    for (const child of [...node.childNodes].reverse()) stack.push({ node: child, depth: depth + 1, within: inner });
  }
  const text = parts
    .join('')
    .replace(touching, ' ')
    .replaceAll(apart, '')
    .replace(/ +/g, ' ')
    .replace(/ ?\n ?/g, '\n')
    .replace(/\[\s{0,4}\]\([^\s)]{1,2000}\)/g, '')
    .replace(/\n{3,}/g, '\n\n')
    .replaceAll('\0', ' ');
  return { text, nodes, depth: deepest };
}
