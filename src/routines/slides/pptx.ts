import Pptx from 'pptxgenjs';
import { colours, type Drawing, isRightToLeft, masters, page, type Shape } from './drawing.ts';
import { type Box, indent, itemGap, lineHeight, widthOf } from './fit-text.ts';
import { formatted, numberFormat } from './number-format.ts';
import { cellPadding } from './table-layout.ts';

type Of<Kind> = Extract<Shape, { kind: Kind }>;

/** Every system has it, or a font with the same widths, so text breaks where it was measured to. */
const fontFace = 'Arial';
const seriesColours = [colours.accent, colours.warm, colours.ink, 'D1604D', '7FB7BE', '8E7DBE', '6A994E', '9AA5B1'];
/** Between groups of bars, in bars' widths. */
const barGap = 0.6;

const inches = (points: number) => points / 72;
const placed = ({ x, y, w, h }: Box) => ({ x: inches(x), y: inches(y), w: inches(w), h: inches(h) });

/** Titles, tables and charts are PowerPoint's own, so all of it can be edited there. */
export async function pptxOf(title: string, drawings: Drawing[]): Promise<Buffer> {
  const pptx = new Pptx();
  Object.assign(pptx, { layout: 'LAYOUT_WIDE', title, author: '', company: '', subject: '' });
  pptx.theme = { headFontFace: fontFace, bodyFontFace: fontFace };
  for (const [name, { background, colour, title: box }] of Object.entries(masters)) {
    const options = {
      name: 'title',
      type: 'title',
      ...placed(box),
      color: colour,
      margin: 0,
      align: 'left',
      valign: 'bottom',
    } as const;
    const band = { rect: { ...placed({ x: 0, y: 0, w: page.w, h: 8 }), fill: { color: colours.accent } } };
    const number = {
      ...placed({ x: 864, y: 498, w: 48, h: 24 }),
      fontSize: 11,
      color: colours.muted,
      align: 'right',
    } as const;
    pptx.defineSlideMaster({
      title: name,
      background: { color: background },
      objects: [...(name === 'content' ? [band] : []), { placeholder: { options, text: '' } }],
      ...(name === 'content' && { slideNumber: number }),
    });
  }
  for (const { master, shapes, notes } of drawings) {
    const slide = pptx.addSlide({ masterName: master });
    for (const shape of shapes) {
      if (shape.kind === 'text') addText(slide, shape);
      else if (shape.kind === 'table') addTable(slide, shape);
      else if (shape.kind === 'chart') addChart(slide, shape);
      else slide.addShape(shape.kind, { ...placed(shape.box), fill: { color: shape.colour } });
    }
    if (notes) slide.addNotes(notes);
  }
  return (await pptx.write({ outputType: 'nodebuffer', compression: true })) as Buffer;
}

function setting(text: string, size: number, align?: 'center' | 'right'): Pptx.TextPropsOptions {
  const rtlMode = isRightToLeft(text);
  // Exact spacing keeps a taller fallback font from pushing lines out of their box.
  return { fontSize: size, lineSpacing: size * lineHeight, rtlMode, align: align ?? (rtlMode ? 'right' : 'left') };
}

function addText(slide: Pptx.Slide, shape: Of<'text'>): void {
  const { box, paragraphs, size, bold, italic, bullets, align, valign = 'top', colour = colours.text } = shape;
  const runs = paragraphs.map((text) => ({
    text,
    options: {
      ...setting(text, size, align),
      ...(bullets && { bullet: { indent: size * indent }, paraSpaceAfter: size * itemGap + (shape.air ?? 0) }),
      color: colour,
      bold,
      italic,
      breakLine: true,
    },
  }));
  slide.addText(runs, { ...placed(box), margin: 0, valign, ...(shape.isTitle && { placeholder: 'title' }) });
}

function addTable(slide: Pptx.Slide, { box, rows, widths, heights, size }: Of<'table'>): void {
  const isFigure = (text = '') => /^[^\p{L}\d]*\d[^\p{L}]*\p{L}{0,3}$|^[-–—]?$/u.test(text);
  const figures = widths.map((_, at) => at > 0 && rows.slice(1).every((row) => isFigure(row[at])));
  const { across, down } = cellPadding;
  // Figures line up on the right, as a block in the middle of their column.
  const insets = widths.map((width, at) => {
    const widest = Math.max(...rows.map((row) => widthOf(row[at] ?? '', size, true)));
    return figures[at] ? Math.max(across, (width - widest) / 2) : across;
  });
  const none = { type: 'none' } as const;
  const cells = rows.map((row, index) =>
    row.map(
      (text, at): Pptx.TableCell => ({
        text,
        options: {
          ...setting(text, size, figures[at] ? 'right' : undefined),
          bold: index === 0 || at === 0,
          color: index === 0 ? colours.white : colours.text,
          fill: { color: index === 0 ? colours.ink : index % 2 ? colours.white : colours.tint },
          border: [none, none, { pt: 0.75, color: colours.rule }, none],
          margin: [inches(down), inches(insets[at] ?? across), inches(down), inches(across)],
          valign: 'middle',
        },
      }),
    ),
  );
  slide.addTable(cells, { ...placed(box), colW: widths.map(inches), rowH: heights.map(inches) });
}

function addChart(slide: Pptx.Slide, { box, slide: { chart, labels, series } }: Of<'chart'>): void {
  const values = series.flatMap((each) => each.values);
  const format = numberFormat(values);
  const isPie = chart === 'pie';
  // Labels too long to stand side by side are given a row each.
  const sideways = chart === 'bar' && Math.max(...labels.map(({ length }) => length)) * labels.length > 100;
  // The axis and the legend take the rest. A group of bars leaves a gap, which only a lone bar's label can reach into.
  const slots = labels.length * (series.length > 1 ? series.length + barGap : 1);
  const room = (sideways ? box.h - 50 : box.w - (chart === 'line' ? 120 : 40)) / slots;
  const ems = sideways ? 1 : Math.max(...values.map((value) => widthOf(`${formatted(value, format)} `, 1)));
  const labelSize = isPie ? 14 : Math.min(14, Math.floor(room / ems));
  const labelled = values.length <= 16 && labelSize >= 11 && !(chart === 'line' && series.length > 1);
  const data = series.map((each) => ({ ...each, labels }));
  slide.addChart(chart, data, {
    ...placed(box),
    chartColors: isPie ? seriesColours : seriesColours.slice(0, series.length),
    barDir: sideways ? 'bar' : 'col',
    barGapWidthPct: barGap * 100,
    lineSize: 3,
    ...(sideways && { catAxisOrientation: 'maxMin' as 'minMax' }),
    // A bar's length says nothing unless it starts at zero.
    ...(chart === 'bar' && values.every((value) => value >= 0) && { valAxisMinVal: 0 }),
    showLegend: isPie || series.length > 1,
    legendPos: isPie ? 'r' : 'b',
    legendFontSize: 14,
    showTitle: series.length === 1,
    title: series[0]?.name,
    titleFontSize: 14,
    titleColor: colours.muted,
    showValue: isPie || labelled,
    showPercent: false,
    dataLabelPosition: chart === 'line' ? 't' : 'outEnd',
    dataLabelFontSize: labelled ? labelSize : 14,
    dataLabelFormatCode: format,
    dataLabelColor: colours.text,
    catAxisLabelPos: 'low',
    catAxisLabelFontSize: labels.length > 12 ? 11 : 14,
    catAxisLabelColor: colours.text,
    valAxisHidden: labelled && chart === 'bar',
    valAxisLineShow: false,
    valAxisLabelFontSize: 12,
    valAxisLabelColor: colours.muted,
    // The ticks of a short axis fall between the values, and need more decimals than those have.
    valAxisLabelFormatCode: Math.max(...values) - Math.min(...values) < 10 ? 'General' : '#,##0',
    valGridLine: labelled && chart === 'bar' ? { style: 'none' } : { color: colours.rule, size: 0.75 },
  });
}
