import type { Theme } from '../look/theme.ts';
import type { Markdown } from './markdown.ts';
import { unstyled } from './unstyled.ts';

/**
 * Resolves once text can be laid out, and calls `use` again when it can be coloured too. Loading the highlighter
 * holds the process for over 100 ms, so that waits for `pause`.
 */
export async function loadMarkdown(
  theme: Theme,
  use: (markdown: Markdown) => void,
  pause: () => Promise<void>,
  failed: (error: unknown) => void,
): Promise<void> {
  const { createMarkdown } = await import('./markdown.ts');
  use(createMarkdown(theme, unstyled(theme)));
  if (!theme.colour) return;
  pause()
    .then(() => import('./styled.ts'))
    .then(({ styled }) => use(createMarkdown(theme, styled(theme))), failed);
}
