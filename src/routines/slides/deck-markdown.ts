import { bullets, markdownTable, paragraphs } from '../../text/markdown.ts';
import type { Deck, Slide } from './deck.ts';

/** Stars and underscores that Markdown could take for emphasis. Between backticks it takes none. */
const marks = /(`[^`\n]*`)|\*+|(?<![\p{L}\p{N}_])_+|_+(?![\p{L}\p{N}_])/gu;
const escaped = (_: string, value: unknown) =>
  typeof value === 'string' ? value.replace(marks, (run, code) => code ?? run.replace(/./g, '\\$&')) : value;

/** The same slides, divided by rules, with the notes under each. */
export function deckMarkdown(deck: Deck): string {
  const { slides }: Deck = JSON.parse(JSON.stringify(deck), escaped);
  const sections = slides.map((slide) => {
    const { layout, title, subtitle, source, notes } = slide;
    const heading = `${layout === 'title' || layout === 'section' ? '#' : '##'} ${title}`;
    const spoken = notes && `**Notes:** ${notes}`.replace(/^/gm, '> ');
    return paragraphs(heading, subtitle, bodyOf(slide), source && `_${source}_`, spoken);
  });
  return `${sections.join('\n\n---\n\n').replace(/<(?=[a-z/!])/gi, '\\<')}\n`;
}

function bodyOf(slide: Slide): string | undefined {
  switch (slide.layout) {
    case 'bullets':
      return bullets(slide.bullets);
    case 'columns':
      return slide.columns.map((column) => `### ${column.heading}\n\n${bullets(column.bullets)}`).join('\n\n');
    case 'steps':
      return slide.steps
        .map(({ heading, text }, at) => `${at + 1}. **${heading}**${text ? `: ${text}` : ''}`)
        .join('\n');
    case 'table':
      return markdownTable(slide.header, slide.rows);
    case 'chart':
      return markdownTable(
        ['', ...slide.series.map(({ name }) => name)],
        slide.labels.map((label, at) => [label, ...slide.series.map(({ values }) => String(values[at]))]),
      );
    case 'numbers':
      return bullets(slide.numbers.map(({ value, label }) => `**${value}** ${label}`));
    case 'quote':
      return `“${slide.quote}”${slide.by ? ` — ${slide.by}` : ''}`;
    default:
      return undefined;
  }
}
