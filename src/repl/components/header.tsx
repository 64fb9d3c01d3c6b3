import { Box, Text } from 'ink';
import { memo } from 'react';
import { cells, oneLine } from '../look/cells.ts';
import type { Theme } from '../look/theme.ts';

export type HeaderProps = { title: string; world: string; running: number; needsYou: number };

export const Header = memo(function Header({
  title,
  world,
  running,
  needsYou,
  width,
  theme,
}: HeaderProps & { width: number; theme: Theme }) {
  const { dim, glyphs } = theme;
  const counts = [
    running > 0 && theme.accent(`${running} running`),
    needsYou > 0 && theme.warn(theme.bold(`${needsYou} ${needsYou === 1 ? 'needs' : 'need'} you`)),
  ].filter(Boolean);
  const badge = counts.length > 0 ? `${dim('Activity')} ${counts.join(dim(', '))}` : dim('Activity 0');
  const room = width - cells(badge) - 7;
  const place = room > 36 ? ` ${glyphs.dot} world ${oneLine(world, 16, theme)}` : '';
  return (
    <Box justifyContent="space-between">
      <Text wrap="truncate">
        {theme.accent(theme.bold('Weft'))} {oneLine(title, room - cells(place), theme)}
        {dim(place)}
      </Text>
      <Text wrap="truncate">{badge}</Text>
    </Box>
  );
});
