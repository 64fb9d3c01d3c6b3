import type { Slide, SlideOf } from './deck.ts';
import {
  colours,
  type Drawing,
  isRightToLeft,
  masters,
  page,
  type Shape,
  set,
  setAlike,
  TooLong,
  width,
} from './drawing.ts';
import { type Box, fittingSize, heightOf, piecesOf, widthOf } from './fit-text.ts';
import { tablePages } from './table-layout.ts';

const { ink, accent, muted, tint, warm, white, pale, rule } = colours;
const gap = 24;

/** A slide's shapes. Bullets or rows that would be too small on one slide go on over several. */
export function layOut(slide: Slide): Drawing[] {
  const { notes, subtitle, source } = slide;
  if (slide.layout === 'title' || slide.layout === 'section') return [opening(slide)];
  const top = subtitle ? 156 : 126;
  const body = { x: page.margin, y: top, w: width, h: 486 - top };
  const pages = bodiesOf(slide, body);
  return pages.map((shapes, index) => {
    const title = pages.length > 1 ? `${slide.title} (${index + 1}/${pages.length})` : slide.title;
    const frame = [
      ...titled(masters.content, title, [16, 32]),
      ...set('the subtitle', { ...body, y: 104, h: 40 }, subtitle, [13, 18], { colour: muted }),
      ...sourced(source, body.x, muted),
    ];
    const ordered = isRightToLeft(slide.title) ? shapes.map(mirrored) : shapes;
    return { master: 'content', shapes: [...frame, ...ordered], notes };
  });
}

const mirrored = (shape: Shape): Shape => ({ ...shape, box: { ...shape.box, x: page.w - shape.box.x - shape.box.w } });

function titled({ title: box, colour }: typeof masters.content, title: string, range: [number, number]): Shape[] {
  return set('the title', box, title, range, { bold: true, colour, valign: 'bottom' }).map((shape) => ({
    ...shape,
    isTitle: true,
  }));
}

const sourced = (source: Slide['source'], x: number, colour: string) =>
  set('the source', { x, y: 496, w: width - 60, h: 28 }, source, [9, 11], { colour, valign: 'middle' });

function opening({ layout, title, subtitle, source, notes }: Slide): Drawing {
  const master = layout === 'title' ? 'cover' : 'section';
  const { x, y, w, h } = masters[master].title;
  const bar: Shape = { kind: 'rect', box: { x, y: y + h + 18, w: 84, h: 5 }, colour: warm };
  const colour = master === 'cover' ? pale : white;
  const shapes = [
    ...titled(masters[master], title, [24, master === 'cover' ? 50 : 42]),
    isRightToLeft(title) ? mirrored(bar) : bar,
    ...set('the subtitle', { x, y: y + h + 42, w, h: 110 }, subtitle, [14, 22], { colour }),
    ...sourced(source, x, colour),
  ];
  return { master, shapes, notes };
}

function bodiesOf(slide: Exclude<Slide, { layout: 'title' | 'section' }>, body: Box): Shape[][] {
  switch (slide.layout) {
    case 'bullets':
      return bulletPages(slide.bullets, { ...body, y: body.y + 10, h: body.h - 10 });
    case 'table':
      return tablePages(slide, body).map((table) => [table]);
    case 'chart':
      if (slide.labels.concat(slide.series.map(({ name }) => name)).some((label) => label.length > 48))
        throw new TooLong('shorten the labels to 48 characters');
      return [[{ kind: 'chart', box: body, slide }]];
    case 'columns':
      return [columns(slide, body)];
    case 'steps':
      return [steps(slide, body)];
    case 'numbers':
      return [numbers(slide, body)];
    case 'quote':
      return [quote(slide, body)];
  }
}

/** As few slides as will do, filled evenly. */
function bulletPages(bullets: string[], box: Box): Shape[][] {
  const style = { bullets: true };
  for (let parts = 1; parts <= bullets.length; parts++) {
    const cut = (index: number) => Math.ceil((index * bullets.length) / parts);
    const pages = Array.from({ length: parts }, (_, index) => bullets.slice(cut(index), cut(index + 1)));
    const size = fittingSize(pages, box, [18, 26], style);
    if (!size) continue;
    return pages.map((paragraphs) => {
      // A short list is spread out, so that it does not huddle under the title.
      const air = Math.min(size * 0.7, (box.h - heightOf(paragraphs, box.w, size, style)) / (paragraphs.length + 1));
      return [{ kind: 'text', box: { ...box, y: box.y + air, h: box.h - air }, paragraphs, size, air, ...style }];
    });
  }
  throw new TooLong('shorten the longest bullet to fit');
}

/** Each item with its share of a box. */
function across<Item>(items: Item[], box: Box): (Item & Box)[] {
  const w = (box.w - gap * (items.length - 1)) / items.length;
  return items.map((item, index) => ({ ...item, ...box, x: box.x + index * (w + gap), w }));
}

const inside = ({ x, y, w }: Box, down: number, h: number, pad = 20): Box => ({
  x: x + pad,
  y: y + down,
  w: w - 2 * pad,
  h,
});

function columns(slide: SlideOf<'columns'>, body: Box): Shape[] {
  const cards = across(slide.columns, body);
  const lists = setAlike(
    'the bullets',
    cards.map((card) => [inside(card, 76, body.h - 92), card.bullets]),
    [13, 24],
    { bullets: true },
  );
  const tallest = Math.max(
    180,
    ...lists.map(({ paragraphs, box, size }) => heightOf(paragraphs, box.w, size, { bullets: true })),
  );
  const h = Math.min(body.h, tallest + 104);
  return [
    ...cards.flatMap((card, index): Shape[] => [
      { kind: 'rect', box: inside(card, 0, h, 0), colour: tint },
      { kind: 'rect', box: inside(card, 0, 56, 0), colour: index % 2 ? accent : ink },
    ]),
    ...setAlike(
      'the headings',
      cards.map((card) => [inside(card, 4, 48), [card.heading]]),
      [14, 22],
      { bold: true, colour: white, valign: 'middle' },
    ),
    ...lists.map((list) => ({ ...list, box: { ...list.box, h: h - 88 } })),
  ];
}

function steps(slide: SlideOf<'steps'>, body: Box): Shape[] {
  const stages = across(slide.steps, { ...body, y: body.y + 36 });
  const disc = ({ x, y, w }: Box) => ({ x: x + w / 2 - 30, y, w: 60, h: 60 });
  const reach = (stages[0]?.w ?? 0) / 2;
  const centred = { align: 'center', bold: true, valign: 'middle' } as const;
  return [
    { kind: 'rect', box: inside(body, 65, 2, reach), colour: rule },
    ...stages.map((stage): Shape => ({ kind: 'ellipse', box: disc(stage), colour: accent })),
    ...setAlike(
      'the numbers',
      stages.map((stage, index) => [disc(stage), [`${index + 1}`]]),
      [24, 24],
      { ...centred, colour: white },
    ),
    ...setAlike(
      'the headings',
      stages.map((stage) => [inside(stage, 72, 58, 0), [stage.heading]]),
      [14, 22],
      { ...centred, colour: ink },
    ),
    ...setAlike(
      "the steps' text",
      stages.map((stage) => [inside(stage, 134, body.h - 170, 0), [stage.text ?? '']]),
      [12, 18],
      { align: 'center' },
    ),
  ];
}

function numbers(slide: SlideOf<'numbers'>, body: Box): Shape[] {
  const cards = across(slide.numbers, { ...body, y: body.y + (body.h - 300) / 2 });
  const alone = cards.length === 1;
  const smallest = 20;
  // A value stays on one line if it can. Otherwise it breaks between words, and never within a figure.
  const values = cards.map(({ value, ...card }) => {
    const fits = (text: string) => widthOf(text.trimEnd(), smallest, true) <= inside(card, 0, 0, 12).w;
    const tied = value.replace(fits(value) ? / /g : /(?<=\d) (?=\d)/g, '\u00a0');
    if (!piecesOf(tied).every(fits)) throw new TooLong(`shorten the value "${value}" to fit, or show fewer numbers`);
    return tied;
  });
  return [
    ...cards.map((card): Shape => ({ kind: 'rect', box: inside(card, 0, 280, 0), colour: tint })),
    ...setAlike(
      'the values',
      cards.map((card, index) => [inside(card, 16, alone ? 160 : 124, 12), [values[index] ?? '']]),
      [smallest, alone ? 124 : 68],
      { bold: true, colour: accent, align: 'center', valign: 'bottom' },
    ),
    ...setAlike(
      'the labels',
      cards.map((card) => [inside(card, alone ? 184 : 152, alone ? 84 : 116), [card.label]]),
      [12, alone ? 26 : 20],
      { align: 'center' },
    ),
  ];
}

function quote(slide: SlideOf<'quote'>, body: Box): Shape[] {
  const room = inside(body, 0, body.h - 80, 72);
  const words = set('the quote', room, slide.quote, [16, 34], {
    colour: ink,
    italic: /^[^\u0530-\u1dff\u2e80-\uffff]*$/.test(slide.quote),
    valign: 'middle',
  });
  const h = heightOf([slide.quote], room.w, words[0]?.size ?? 0);
  const box = { ...room, y: room.y + (room.h - h) / 2 + 10, h };
  return [
    { kind: 'rect', box: { ...box, x: box.x - 32, w: 6 }, colour: warm },
    ...words.map((shape) => ({ ...shape, box })),
    ...set('the name under the quote', { ...box, y: box.y + h + 20, h: 46 }, slide.by && `— ${slide.by}`, [12, 18], {
      colour: muted,
    }),
  ];
}
