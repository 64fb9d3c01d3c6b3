import { prefixIn } from '../../commands/command.ts';
import type { Receipt } from '../../engine/receipt.ts';
import { modelsUsed } from '../../engine/receipt.ts';
import { atMost, count, formatUsd } from '../../text/amounts.ts';
import { unmarked } from './card-steps.ts';
import { hanging, oneLine, safe, wrap } from './cells.ts';
import { markOf, statusWords } from './marks.ts';
import type { Theme } from './theme.ts';

const maxRemarks = 6;
const maxOpenLines = 12;

export function doubtOf({ costUsd, atMostUsd = costUsd }: Receipt): string[] {
  return atMostUsd - costUsd >= 0.01
    ? [`Calls broke off, so up to ${formatUsd(atMostUsd)} counts against the caps`]
    : [];
}

export function remarkLines({ remarks, skills }: Receipt, width: number, theme: Theme): string[] {
  const shown = remarks.length > maxRemarks ? atMost(remarks, maxRemarks - 1) : remarks;
  const remarked = shown.flatMap((text) => hanging(`${markOf('untested', theme)} `, safe(text), width));
  const used = skills ? wrap(safe(`${skills.length > 1 ? 'Skills' : 'Skill'}: ${skills.join(', ')}`), width) : [];
  return [...remarked, ...used.map((line) => theme.dim(line))];
}

export function verdictLines(receipt: Receipt, width: number, theme: Theme, chat = false): string[] {
  const { status, steps, checks, filesChanged } = receipt;
  const byModel = steps.some((step) => step.status === 'failed' && step.model);
  const summary = status === 'failed' && byModel ? unmarked(receipt.summary) : receipt.summary;
  const paint = status === 'done' ? theme.good : status === 'failed' ? theme.bad : theme.warn;

  const after = (lead: string, text: string) => hanging(lead, text, width);
  const files =
    filesChanged.slice(0, 8).join(', ') +
    (filesChanged.length > 8 ? ` and ${count(filesChanged.length - 8, 'other')}` : '');
  const models = receipt.flow && modelsUsed(steps).join(', ');
  const outcomes = { passed: 'done', failed: 'failed', unable: 'untested' } as const;
  return [
    ...after(
      `${markOf(status, theme)} `,
      paint(theme.bold(status === 'waiting' && receipt.waits[0]?.kind === 'batch' ? 'Waiting' : statusWords[status])) +
        (summary ? `: ${oneLine(summary, 600, theme)}` : ''),
    ),
    ...checks.flatMap((check, index) =>
      after(
        `${theme.dim(index === 0 ? '  Checks ' : '         ')} ${markOf(outcomes[check.outcome], theme)} `,
        safe(check.summary),
      ),
    ),
    ...openFindings(receipt, width - 10, theme).map(
      (line, index) => `${theme.dim(index === 0 ? '  Open   ' : '         ')} ${line}`,
    ),
    ...(models ? after(`${theme.dim('  Models ')} `, safe(models)) : []),
    ...(receipt.branch ? after(`${theme.dim('  Branch ')} `, safe(receipt.branch)) : []),
    ...(files ? after(`${theme.dim('  Changed')} `, oneLine(files, 1000, theme)) : []),
    ...(receipt.vault?.mention
      ? after(`${theme.dim('  Saved  ')} `, `${prefixIn({ chat })}vault open ${receipt.id}`)
      : []),
  ];
}

function openFindings({ open = '', id }: Receipt, width: number, theme: Theme): string[] {
  const lines = wrap(safe(open.slice(0, 8000)), width).filter((line) => line.trim());
  if (lines.length <= maxOpenLines) return lines;
  return [...lines.slice(0, maxOpenLines - 1), ...wrap(theme.dim(`All of it: weft show ${id} --json`), width)];
}
