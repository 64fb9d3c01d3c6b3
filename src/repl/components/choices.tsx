import { Box, Text } from 'ink';
import { cells, oneLine, pad } from '../look/cells.ts';
import type { Theme } from '../look/theme.ts';
import type { Choice } from '../panels/panel.ts';

export type ChoiceRow = { heading: string } | (Choice & { selected: boolean });

/** The rows of a list that fit in `height`, with the selected one among them. */
export function choiceRows(choices: Choice[], selected: number | undefined, height: number): ChoiceRow[] {
  const from = Math.max(0, (selected ?? 0) - height);
  const rows = choices.slice(from, from + 3 * height).flatMap(({ label, summary, key, group }, offset): ChoiceRow[] => {
    const row = { label, summary, key, selected: from + offset === selected };
    return group && group !== choices[from + offset - 1]?.group ? [{ heading: group }, row] : [row];
  });
  const at = rows.findIndex((row) => 'selected' in row && row.selected);
  const first = Math.max(0, Math.min(at - Math.floor(height / 2), rows.length - height));
  return rows.slice(first, first + height);
}

export function Choices({ rows, width, theme }: { rows: ChoiceRow[]; width: number; theme: Theme }) {
  const described = rows.flatMap((row) => ('label' in row && row.summary ? oneLine(row.label, width, theme) : []));
  const labelWidth = Math.min(Math.max(0, ...described.map(cells)), Math.floor(width * 0.6));
  const lines = rows.map((row) => {
    if ('heading' in row) return theme.dim(row.heading);
    const key = row.key ? ` (${row.key})` : '';
    const label = row.summary
      ? pad(oneLine(row.label, labelWidth, theme), labelWidth)
      : oneLine(row.label, width - 2 - key.length, theme) + key;
    const summary = row.summary ? `  ${theme.dim(oneLine(row.summary, width - labelWidth - 4, theme))}` : '';
    return (row.selected ? theme.accent(`${theme.glyphs.prompt} ${theme.bold(label)}`) : `  ${label}`) + summary;
  });
  return (
    <Box>
      <Text>{lines.join('\n')}</Text>
    </Box>
  );
}
