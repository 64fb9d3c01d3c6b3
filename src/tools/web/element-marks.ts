/** As much of the DOM as is used here. */
export type Node = {
  nodeType: number;
  localName?: string;
  textContent: string | null;
  childNodes: Node[];
  parentNode: Node | null;
  previousSibling: Node | null;
  nextSibling: Node | null;
  getAttribute(name: string): string | null;
  querySelector(selector: string): Node | null;
  closest(selector: string): Node | null;
};

type Marks = [before: string, after: string];

/** Stands where two pieces of text must not run together. */
export const apart = '\uFFFF';

export const names = (list: string) => new Set(list.split(' '));
const paragraphs = names('p h1 h2 h3 h4 h5 h6 pre blockquote table ul ol dl figure section article header footer');
const lines = names(
  'div hr dt dd caption figcaption summary details aside address main form fieldset legend center hgroup',
);
const boxes = names('button label textarea mtr mtd mfrac');
const struck = names('del s strike');
/** What stands before each later part of a formula. */
const operators: Record<string, string[]> = { msup: ['^'], msub: ['_'], msubsup: ['_', '^'], mfrac: ['/'] };

const textIn = (node: Node | null) => node?.textContent?.trim() ?? '';

const isRaised = (node: Node) => node.closest('sup') !== null || textIn(node.querySelector('sup')) === textIn(node);
const isLinked = (node: Node) => node.querySelector('a') !== null || textIn(node.closest('a')) === textIn(node);

/** The words that stand for a picture. Icons count only in a table, since elsewhere they are mostly ornament. */
export function labelOf(node: Node, inCell: boolean): string | undefined {
  const name = node.localName;
  if (name === 'img') return node.getAttribute('alt') || undefined;
  if (!inCell) return undefined;
  if (name === 'input' && node.getAttribute('type') === 'checkbox')
    return node.getAttribute('checked') === null ? '[ ]' : '[x]';
  if (name !== 'svg' && (!['i', 'span'].includes(name ?? '') || node.childNodes.length > 0)) return undefined;
  return node.getAttribute('aria-label') || node.getAttribute('title') || textIn(node.querySelector('title'));
}

/** What is written around an element's text, to say in Markdown what its look said on the page. */
export function marksAround(node: Node, base: string): Marks {
  const [[before, after], [opening, closing]] = [layoutOf(node, base), meaningOf(node)];
  return [before + opening, closing + after];
}

function layoutOf(node: Node, base: string): Marks {
  const name = node.localName ?? '';
  if (name === 'a') {
    const href = node.getAttribute('href') ?? '#';
    const target = !href.startsWith('#') && URL.canParse(href, base) ? new URL(href, base).href : '';
    return /^https?:/.test(target) ? ['[', `](${target.replaceAll('(', '%28').replaceAll(')', '%29')})`] : ['', ''];
  }
  if (/^h[1-6]$/.test(name)) return [`\n\n${'#'.repeat(Number(name[1]))} `, '\n\n'];
  if (name === 'pre') return ['\n\n```\n', '\n```\n\n'];
  if (name === 'li') return ['\n- ', ''];
  if (name === 'tr') return ['\n| ', ''];
  if (name === 'td' || name === 'th') return ['', ' | '];
  if (name === 'br') return ['\n', ''];
  if (boxes.has(name)) return [apart, apart];
  return paragraphs.has(name) ? ['\n\n', '\n\n'] : lines.has(name) ? ['\n', '\n'] : ['', ''];
}

/** Text that is raised, lowered or struck out would otherwise join its neighbours, and make another figure. */
function meaningOf(node: Node): Marks {
  const name = node.localName ?? '';
  if (node.nodeType !== 1) return ['', ''];
  if (struck.has(name) || /line-through/i.test(node.getAttribute('style') ?? ''))
    return textIn(node) ? [`${apart}~~`, `~~${apart}`] : ['', ''];
  // A raised number that is a link is a footnote, and no power of the figure before it.
  if (name === 'a' && /^\d{1,3}$/.test(textIn(node)) && isRaised(node)) return ['[', ']'];
  if (name === 'sup' && /^\d/.test(textIn(node)) && isLinked(node)) return ['', ''];
  if (name === 'sup' || name === 'sub') return scriptMarks(node);
  if (name === 'msqrt') return ['√(', ')'];
  const formula = node.parentNode;
  const between = formula?.localName?.startsWith('m') && operators[formula.localName];
  if (!formula || !between) return ['', ''];
  const place = formula.childNodes.filter(({ nodeType }) => nodeType === 1).indexOf(node);
  const operator = between[place - 1] ?? '';
  return formula.localName === 'mfrac' || name === 'mrow' ? [`${operator}(`, ')'] : [operator, operator && apart];
}

function scriptMarks(node: Node): Marks {
  const text = textIn(node);
  // Signs, cents after their point, bracketed notes and the ends of ordinals read as well on the line.
  if (!/^[-−+(]?[\p{L}\p{N}]/u.test(text) || /^(st|nd|rd|th|tm)$/i.test(text)) return ['', ''];
  const after = /^\d/.test(node.nextSibling?.textContent ?? '') ? apart : '';
  if (node.localName === 'sub') return [/\d$/.test(node.previousSibling?.textContent ?? '') ? '_' : '', after];
  return /^[-−+]?[\p{L}\p{N}.]+$/u.test(text) ? ['^', apart] : ['^(', ')'];
}
