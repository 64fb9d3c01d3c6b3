import { Chalk, supportsColor } from 'chalk';
import { type Environment, isUtf8Locale } from '../../store/home.ts';

type Paint = (text: string) => string;

/** Only the terminal's own palette is used, so that it reads on light and dark alike. */
export type Theme = {
  colour: boolean;
  unicode: boolean;
  accent: Paint;
  good: Paint;
  warn: Paint;
  bad: Paint;
  dim: Paint;
  bold: Paint;
  italic: Paint;
  underline: Paint;
  glyphs: typeof unicodeGlyphs;
};

const unicodeGlyphs = {
  pending: '○',
  running: '◐',
  waiting: '?',
  done: '✓',
  reused: '↺',
  untested: '!',
  failed: '✗',
  skipped: '–',
  stopped: '■',
  spinner: '◐◓◑◒',
  prompt: '›',
  bullet: '•',
  dot: '·',
  ellipsis: '…',
  horizontal: '─',
  vertical: '│',
  corners: '╭╮╰╯',
  joins: '├┤',
  cross: '┼',
  up: '↑',
  down: '↓',
};

const asciiGlyphs: typeof unicodeGlyphs = {
  pending: 'o',
  running: '>',
  waiting: '?',
  done: '+',
  reused: '=',
  untested: '!',
  failed: 'x',
  skipped: '-',
  stopped: '#',
  spinner: '|/-\\',
  prompt: '>',
  bullet: '*',
  dot: '-',
  ellipsis: '...',
  horizontal: '-',
  vertical: '|',
  corners: '++++',
  joins: '++',
  cross: '+',
  up: '^',
  down: 'v',
};

export function createTheme(env: Environment, isTerminal: boolean): Theme {
  const colour = !env.NO_COLOR && env.TERM !== 'dumb' && (isTerminal || Boolean(env.FORCE_COLOR && supportsColor));
  const unicode = isUtf8Locale(env);
  const chalk = new Chalk({ level: colour ? 1 : 0 });
  const { cyan: accent, green: good, yellow: warn, red: bad, dim, bold, italic, underline } = chalk;
  return {
    colour,
    unicode,
    accent,
    good,
    warn,
    bad,
    dim,
    bold,
    italic,
    underline,
    glyphs: unicode ? unicodeGlyphs : asciiGlyphs,
  };
}
