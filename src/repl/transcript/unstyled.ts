import type { MarkedToken, Token } from 'marked';
import { safe } from '../look/cells.ts';
import type { Theme } from '../look/theme.ts';

/** How the text inside Markdown's blocks is drawn. */
export type Styles = { inline(tokens: Token[]): string; highlight(code: string, language: string): string };

/** An address is always shown, never hidden behind its label. */
export const linkText = (
  { href, text }: { href: string; text: string },
  label: string,
  { underline }: Theme,
): string => (href === text || href === `mailto:${text}` ? underline(text) : `${label} (${underline(safe(href))})`);

/** The same characters as the styled form, so that nothing moves when the colours arrive. */
export function unstyled(theme: Theme): Styles {
  const textOf = (tokens: Token[]): string =>
    (tokens as MarkedToken[])
      .map((token) => {
        if (token.type === 'br') return '\n';
        if (token.type === 'codespan' && !theme.colour) return `\`${token.text}\``;
        const text = 'tokens' in token && token.tokens ? textOf(token.tokens) : 'text' in token ? token.text : '';
        return token.type === 'link' || token.type === 'image' ? linkText(token, text, theme) : text;
      })
      .join('');
  return { inline: (tokens) => textOf(tokens).trimEnd(), highlight: (code) => code };
}
