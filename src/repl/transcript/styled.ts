import chalk from 'chalk';
import { Parser } from 'marked';
import TerminalRenderer from 'marked-terminal';
import type { Theme } from '../look/theme.ts';
import { linkText, type Styles } from './unstyled.ts';

/** marked-terminal styles the text and highlights the code. */
export function styled(theme: Theme): Styles {
  const { accent, bold, dim, italic } = theme;
  // The library colours only when chalk does, and chalk guesses from variables such as CI.
  chalk.level = 1;
  const plain = (text: string) => text;
  const syntax: Record<string, (text: string) => string> = {
    keyword: chalk.magenta,
    literal: accent,
    built_in: accent,
    type: accent,
    number: accent,
    string: theme.good,
    regexp: theme.good,
    comment: dim,
    meta: dim,
    title: bold,
    name: bold,
    addition: theme.good,
    deletion: theme.bad,
  };
  const styles = {
    code: plain,
    html: plain,
    paragraph: plain,
    strong: bold,
    em: italic,
    del: dim,
    codespan: accent,
    emoji: false,
    unescape: false,
    tab: 0,
  };
  const renderer = new TerminalRenderer(styles, {
    ignoreIllegals: true,
    theme: new Proxy(syntax, { get: (known, token: string) => known[token] ?? plain }),
  });
  const parser = new Parser({ renderer });
  renderer.link = (link) => linkText(link, parser.parseInline(link.tokens), theme);
  renderer.image = ({ href, text }) => linkText({ href, text }, text, theme);
  return {
    inline: (tokens) => renderer.paragraph({ type: 'paragraph', raw: '', text: '', tokens }).trimEnd(),
    highlight: (text, lang) => renderer.code({ type: 'code', raw: '', text, lang }),
  };
}
