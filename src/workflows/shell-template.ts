import { UserError } from '../text/user-error.ts';
import { type Placeholder, parseTemplate } from './template.ts';

/** Stands for a placeholder while the script is scanned. No script can hold it. */
const hole = '\0';

type Frame = { kind: 'code' | 'single' | 'ansi' | 'double' | 'arithmetic' | 'document'; closer?: string };
type HereDocument = { delimiter: string; literal: boolean; indented: boolean };

const openers: [string, Frame][] = [
  ['$((', { kind: 'arithmetic', closer: '))' }],
  ['$[', { kind: 'arithmetic', closer: ']' }],
  ['$(', { kind: 'code', closer: ')' }],
  ['`', { kind: 'code', closer: '`' }],
];
const codeOpeners: [string, Frame][] = [
  ...openers,
  ['((', { kind: 'arithmetic', closer: '))' }],
  ['(', { kind: 'code', closer: ')' }],
  ["$'", { kind: 'ansi', closer: "'" }],
  ["'", { kind: 'single', closer: "'" }],
  ['"', { kind: 'double', closer: '"' }],
];

/** `numeric` holds the placeholders that bash would evaluate as expressions, which must be numbers. */
export type ShellTemplate = { script: string; placeholders: Placeholder[]; numeric: Set<Placeholder> };

/**
 * Turns each placeholder into a reference to the shell variable `weft_N`, quoted to suit its surroundings. The value
 * itself is never part of the script, so bash never reads it as syntax.
 */
export function compileShell(text: string): ShellTemplate {
  if (text.includes(hole)) throw new UserError('A command cannot hold a NUL character.');
  const segments = parseTemplate(text);
  const placeholders = segments.filter((segment) => typeof segment !== 'string');
  const source = segments.map((segment) => (typeof segment === 'string' ? segment : hole)).join('');
  const numeric = new Set<Placeholder>();
  let holes = 0;

  function reference(kind: Frame['kind'], compared: boolean): string {
    const placeholder = placeholders[holes++];
    if (placeholder && (kind === 'arithmetic' || compared)) numeric.add(placeholder);
    const variable = `\${weft_${holes}}`;
    if (kind === 'code') return `"${variable}"`;
    if (kind === 'single') return `'"${variable}"'`;
    return kind === 'ansi' ? `'"${variable}"$'` : variable;
  }

  function scan(input: string, outermost: Frame): string {
    const frames = [outermost];
    const documents: HereDocument[] = [];
    let script = '';
    let at = 0;
    const take = (length: number) => {
      script += input.slice(at, at + length);
      at += length;
    };
    const ahead = (pattern: RegExp) => {
      pattern.lastIndex = at;
      return pattern.exec(input);
    };

    function takeDocument({ delimiter, literal, indented }: HereDocument): void {
      let body = '';
      for (let line = ahead(/.*\n?/y)?.[0]; line; line = ahead(/.*\n?/y)?.[0]) {
        if ((indented ? line.replace(/^\t+/, '') : line).replace(/\n$/, '') === delimiter) break;
        body += line;
        at += line.length;
      }
      script += scan(literal ? body.replace(/[\\$`]/g, '\\$&') : body, { kind: 'document' });
      take(ahead(/.*\n?/y)?.[0].length ?? 0);
    }

    while (at < input.length) {
      const { kind, closer } = frames.at(-1) ?? outermost;
      const character = input[at];
      const opener =
        kind === 'single' || kind === 'ansi'
          ? undefined
          : (kind === 'code' ? codeOpeners : openers).find(([start]) => input.startsWith(start, at));
      const document = kind === 'code' && character === '<' && ahead(/<<(-?)[ \t]*(?:'(\w+)'|"(\w+)"|\\(\w+)|(\w+))/y);
      if (character === hole) {
        const comparison = / -(?:eq|ne|lt|le|gt|ge) /.source;
        const compared =
          new RegExp(`${comparison}+"?$`).test(input.slice(Math.max(0, at - 12), at)) ||
          ahead(new RegExp(`\\0"? *${comparison}`, 'y'));
        // A dollar sign straight before the reference would change its meaning.
        if (script.endsWith('$') && !script.endsWith('\\$') && kind !== 'single' && kind !== 'ansi')
          script = `${script.slice(0, -1)}\\$`;
        script += reference(kind, Boolean(compared));
        at++;
      } else if (character === '\\' && kind !== 'single') {
        if (input[at + 1] === hole) script += '\\';
        take(input[at + 1] === hole ? 1 : 2);
      } else if (closer && input.startsWith(closer, at)) {
        frames.pop();
        take(closer.length);
      } else if (opener) {
        frames.push(opener[1]);
        take(opener[0].length);
      } else if (kind === 'arithmetic' && character === '(') {
        frames.push({ kind, closer: ')' });
        take(1);
      } else if (kind === 'code' && character === '#' && /^[\s;&|(]?$/.test(input[at - 1] ?? '')) {
        const comment = ahead(/.*/y)?.[0] ?? '';
        holes += comment.split(hole).length - 1;
        at += comment.length;
      } else if (kind === 'code' && input.startsWith('<<<', at)) take(3);
      else if (document) {
        // A quoted here-document expands nothing, so it is rewritten as an unquoted one with its text escaped.
        const delimiter = document.slice(2).find(Boolean) ?? '';
        documents.push({ delimiter, literal: !document[5], indented: document[1] === '-' });
        script += `<<${document[1]}${delimiter}`;
        at += document[0].length;
      } else {
        take(1);
        if (character === '\n' && kind === 'code') for (const each of documents.splice(0)) takeDocument(each);
      }
    }
    return script;
  }

  return { script: placeholders.length === 0 ? source : scan(source, { kind: 'code' }), placeholders, numeric };
}
