import { createTheme, type Theme } from '../repl/look/theme.ts';
import { printable } from '../text/printable.ts';
import type { Redact } from '../text/redact.ts';
import { describeFault, UserError } from '../text/user-error.ts';

export type Format = 'text' | 'json' | 'events';

/** Results go to standard output, and everything else to standard error. */
export type Output = {
  format: Format;
  theme: Theme;
  /** For standard error. */
  asideTheme: Theme;
  width: number;
  print(text: string): void;
  aside(text: string): void;
  json(value: unknown): void;
  /** Reports an error, and gives the exit code for it. */
  fail(error: unknown, redact?: Redact): number;
  drain(): Promise<unknown>;
};

export function createOutput(format: Format): Output {
  const { stdout, stderr, env } = process;
  const print = (text: string) => void stdout.write(`${text}\n`);
  const aside = (text: string) => void stderr.write(`${text}\n`);
  // JSON leaves C1 controls as they are, and some terminals obey them.
  const json = (value: unknown) =>
    print(
      JSON.stringify(value, null, format === 'json' ? 2 : undefined).replace(
        /[\x7f-\x9f]/g,
        (character) => `\\u00${character.charCodeAt(0).toString(16)}`,
      ),
    );
  return {
    format,
    theme: createTheme(env, Boolean(stdout.isTTY)),
    asideTheme: createTheme(env, Boolean(stderr.isTTY)),
    width: stdout.columns || 100,
    print,
    aside,
    json,
    fail(error, redact = (text) => text) {
      const message = redact(describeFault(error));
      aside(printable(message));
      if (format === 'json') json({ error: message });
      return error instanceof UserError ? 2 : 1;
    },
    drain: () => Promise.all([stdout, stderr].map((stream) => new Promise((resolve) => stream.write('', resolve)))),
  };
}
