import type { Receipt } from '../../engine/receipt.ts';
import { formatDuration, formatUsd } from '../../text/amounts.ts';
import { condenseBuild } from './build-card.ts';
import { stepRows } from './card-steps.ts';
import { doubtOf, remarkLines, verdictLines } from './card-verdict.ts';
import { cells, oneLine, pad } from './cells.ts';
import { chatReceipt } from './chat-receipt.ts';
import type { Theme } from './theme.ts';

export type CardOptions = {
  width: number;
  theme: Theme;
  /** Keys to show in the bottom edge, in place of the run's id. */
  hint?: string;
  /** Turns the spinner. */
  frame?: number;
  /** Lists every child, however many. */
  expanded?: boolean;
  /** It is shown in the chat, where commands are typed with a slash. */
  chat?: boolean;
};

const maxWidth = 100;

/** A run's card, which is also its receipt: the same receipt always gives the same lines. */
export function renderCard(given: Receipt, options: CardOptions): string[] {
  const whole = options.chat ? chatReceipt(given) : given;
  const receipt = whole.workflow === 'build' && !options.expanded ? condenseBuild(whole) : whole;
  const { theme, hint } = options;
  const { dim, bold, glyphs } = theme;
  const width = Math.min(options.width, maxWidth);
  const inner = width - 4;
  const edge = (left: string, start: string, end: string, right: string) =>
    dim(left) +
    start +
    dim(glyphs.horizontal.repeat(Math.max(0, width - 2 - cells(start) - cells(end)))) +
    end +
    dim(right);
  const boxed = (line: string) => `${dim(glyphs.vertical)} ${pad(line, inner)} ${dim(glyphs.vertical)}`;
  const [topLeft = '', topRight = '', bottomLeft = '', bottomRight = ''] = glyphs.corners;

  const totals = ` ${formatDuration(receipt.durationMs)} ${glyphs.dot} ${formatUsd(receipt.costUsd)} of ${formatUsd(receipt.budgetUsd)} `;
  const title = ` ${bold(oneLine(receipt.title, width - 5 - totals.length, theme))} `;
  const verdict = [
    ...(receipt.status === 'running' ? [] : verdictLines(receipt, inner, theme, options.chat)),
    ...remarkLines({ ...receipt, remarks: [...receipt.remarks, ...doubtOf(receipt)] }, inner, theme),
  ];
  return [
    edge(topLeft, title, totals, topRight),
    ...(receipt.matched
      ? [boxed(dim(oneLine(`Matched ${receipt.workflow} by ${receipt.matched}`, inner, theme)))]
      : []),
    ...stepRows(receipt, inner, options).map(boxed),
    ...(verdict.length > 0
      ? [edge(glyphs.joins.charAt(0), '', '', glyphs.joins.charAt(1)), ...verdict.map(boxed)]
      : []),
    edge(bottomLeft, '', dim(` ${oneLine(hint ?? receipt.id, width - 6, theme)} `), bottomRight),
  ];
}
