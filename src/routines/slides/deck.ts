import * as z from 'zod/mini';
import { printable } from '../../text/printable.ts';

/** Chinese, Japanese and Thai set no space beside a word. */
const unspaced = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}，：`;
/** Stars around whole words. Those of `2**10`, `f(**a, **b)` and a glob are text, as is all between backticks. */
const bold = new RegExp(
  String.raw`(\x60[^\x60\n]*\x60)|(?<=^|[\s"'\p{Ps}\p{Pi}\p{Pd}${unspaced}])\*\*(?![\s/])([^*\n]*[^\s*/\p{Ps}])\*\*(?=$|[${unspaced}]|[^\p{L}\p{N}_*(])`,
  'gu',
);

/** XML has no way to write most control characters, and a slide shows Markdown's marks as they are. */
const tidy = (text: string) =>
  printable(text)
    .replace(/[\p{Cs}\uFFFE\uFFFF]/gu, '')
    .replace(bold, '$1$2')
    .trim();

const prose = z.pipe(z.string().check(z.maxLength(10_000)), z.transform(tidy));
const line = z.pipe(
  z.union([z.string().check(z.maxLength(2000)), z.number()], 'must be text of up to 2,000 characters'),
  z.transform((value) => tidy(String(value)).replace(/\s+/g, ' ')),
);
const list = <T extends z.ZodMiniType>(item: T, fewest: number, most: number) =>
  z.array(item).check(z.minLength(fewest), z.maxLength(most));

const common = { title: line, notes: z.nullish(prose), subtitle: z.nullish(line), source: z.nullish(line) };
const layout = <Name extends string, Shape extends z.core.$ZodLooseShape>(name: Name, shape: Shape) =>
  z.object({ layout: z.literal(name), ...common, ...shape });

const slideSchema = z.discriminatedUnion('layout', [
  layout('title', {}),
  layout('section', {}),
  layout('bullets', { bullets: list(line, 1, 40) }),
  layout('columns', { columns: list(z.object({ heading: line, bullets: list(line, 1, 12) }), 2, 3) }),
  layout('steps', { steps: list(z.object({ heading: line, text: z.nullish(line) }), 2, 5) }),
  layout('table', { header: list(line, 1, 8), rows: list(list(line, 1, 8), 1, 100) }),
  layout('chart', {
    chart: z.enum(['bar', 'line', 'pie']),
    labels: list(line, 1, 24),
    series: list(z.object({ name: line, values: list(z.number(), 1, 24) }), 1, 6),
  }),
  layout('numbers', { numbers: list(z.object({ value: line, label: line }), 1, 4) }),
  layout('quote', { quote: line, by: z.nullish(line) }),
]);

export const deckSchema = z.object({ title: line, slides: list(slideSchema, 1, 100) });
export type Deck = z.infer<typeof deckSchema>;
export type Slide = Deck['slides'][number];
export type SlideOf<Layout> = Extract<Slide, { layout: Layout }>;

/** The keys of a slide as it was written that hold text, and that its layout has no place for. */
export function unshownIn(written: unknown, kept: unknown): string[] {
  if (typeof written !== 'object' || !written || typeof kept !== 'object' || !kept) return [];
  const keys = Object.entries(written).flatMap(([key, value]) =>
    Object.hasOwn(kept, key) ? unshownIn(value, Reflect.get(kept, key)) : holdsText(value) ? key : [],
  );
  return [...new Set(keys)];
}

const holdsText = (value: unknown): boolean =>
  typeof value === 'string'
    ? value.trim() !== ''
    : typeof value === 'object' && Object.values(value ?? {}).some(holdsText);

/** What is wrong with a slide's data, where drawing it would mislead. */
export function flawIn(slide: Slide): string | undefined {
  if (slide.layout === 'table' && slide.rows.some((row) => row.length !== slide.header.length))
    return 'each row needs one cell for each heading';
  if (slide.layout !== 'chart') return undefined;
  if (slide.series.some(({ values }) => values.length !== slide.labels.length))
    return 'each series needs one value for each label';
  const unfit =
    slide.series.length > 1 ||
    slide.labels.length > 8 ||
    slide.series.some(({ values }) => values.some((value) => value < 0));
  return slide.chart === 'pie' && unfit ? 'a pie takes one series of up to 8 values, none negative' : undefined;
}
