import { UserError } from '../text/user-error.ts';
import { type Placeholder, parseTemplate } from './template.ts';

/** Stands for a placeholder while the script is scanned. No script can hold it. */
const hole = '\0';

type Kind = 'code' | 'single' | 'ansi' | 'double' | 'parameter' | 'arithmetic' | 'document';
/** One level of nesting. The patterns are sticky. */
type Frame = { kind: Kind; opener?: RegExp; closer?: RegExp };
type HereDocument = { delimiter: string; name: string; literal: boolean; indented: boolean };

const expansions: Frame[] = [
  { kind: 'arithmetic', opener: /\$\(\(/y, closer: /\)\)/y },
  { kind: 'arithmetic', opener: /\$\[/y, closer: /]/y },
  { kind: 'code', opener: /\$\(/y, closer: /\)/y },
  // An offset and a subscript are expressions too.
  { kind: 'arithmetic', opener: /\$\{[\w@*]+(?:\[[@*]])?:(?![-=?+])/y, closer: /}/y },
  { kind: 'parameter', opener: /\$\{[#!]?\w*/y, closer: /}/y },
];
const subscript: Frame = { kind: 'arithmetic', opener: /(?<=\$\{[#!]?\w+)\[/y, closer: /]/y };
const double: Frame = { kind: 'double', opener: /"/y, closer: /"/y };
const quotes: Frame[] = [
  { kind: 'ansi', opener: /\$'/y, closer: /'/y },
  { kind: 'single', opener: /'/y, closer: /'/y },
  double,
];
const condition: Frame = { kind: 'code', opener: /\[\[(?=\s)/y, closer: /(?<=\s)]]/y };
const compounds: Frame[] = [
  condition,
  { kind: 'arithmetic', opener: /\(\(/y, closer: /\)\)/y },
  { kind: 'code', opener: /\(/y, closer: /\)/y },
  // The brackets that end its patterns close nothing.
  {
    kind: 'code',
    opener: /case(?<=(?:^|[\n;&|(){]|\b(?:then|do|else))\s*case)\s/y,
    closer: /esac(?<=[\n;&]\s*esac)\b/y,
  },
];
const framesWithin: Record<Kind, Frame[]> = {
  code: [...expansions, ...quotes, ...compounds],
  single: [],
  ansi: [],
  double: expansions,
  document: expansions,
  parameter: [subscript, ...expansions, ...quotes],
  arithmetic: [...expansions, { kind: 'arithmetic', opener: /\(/y, closer: /\)/y }],
};

const compared = /(?<=\s-(?:eq|ne|lt|le|gt|ge)\s+\S*)\0|\0\S*\s+-(?:eq|ne|lt|le|gt|ge)\s/y;
const documentStart = /<<(-?)[ \t]*((?:'[^'\0]*'|"[^"\0]*"|\\[^\0]|[^\s;&|<>()'"\\\0])+)/y;
const escaped = (text: string) => text.replace(/[\\$`]/g, '\\$&');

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

  function reference(kind: Kind, evaluated: boolean): string {
    const placeholder = placeholders[holes++];
    if (placeholder && evaluated) numeric.add(placeholder);
    const variable = `\${weft_${holes}}`;
    if (kind === 'code' || kind === 'parameter') return `"${variable}"`;
    if (kind === 'single') return `'"${variable}"'`;
    return kind === 'ansi' ? `'"${variable}"$'` : variable;
  }

  function scan(input: string, outermost: Frame): string {
    const frames = [outermost];
    const documents: HereDocument[] = [];
    let script = '';
    let at = 0;
    /** Where a `#` would be in the middle of a word, whatever stands before it. */
    let withinWord = -1;
    const put = (replacement: string, length: number) => {
      script += replacement;
      at += length;
    };
    const take = (length: number) => put(input.slice(at, at + length), length);
    const ahead = (pattern?: RegExp) => {
      if (pattern) pattern.lastIndex = at;
      return pattern?.exec(input)?.[0] ?? '';
    };

    /** A quoted here-document expands nothing, so it is rewritten as an unquoted one with its text escaped. */
    function openDocument(start: string): void {
      const [, dash = '', word = ''] = /^<<(-?)\s*(.*)/s.exec(start) ?? [];
      const delimiter = word.replace(/'([^']*)'|"([^"]*)"|\\(.)/gs, '$1$2$3');
      const name = /^\w+$/.test(delimiter) ? delimiter : `weft_end_${at}`;
      documents.push({ delimiter, name, literal: delimiter !== word, indented: dash === '-' });
      put(`<<${dash}${name}`, start.length);
    }

    function takeDocument({ delimiter, name, literal, indented }: HereDocument): void {
      const nextLine = () => ahead(/[^\n]*\n?/y);
      let body = '';
      for (let line = nextLine(); line; line = nextLine()) {
        if ((indented ? line.replace(/^\t+/, '') : line).replace(/\n$/, '') === delimiter) break;
        body += line;
        at += line.length;
      }
      const end = nextLine();
      put(scan(literal ? escaped(body) : body, { kind: 'document' }) + (end && `${name}\n`), end.length);
    }

    /** Bash takes one layer of backslashes off the text between backticks before it reads it. */
    function takeBackticks(whole: string, kind: Kind): void {
      const inner = whole.slice(1, -1).replace(kind === 'double' ? /\\([\\$`"])/g : /\\([\\$`])/g, '$1');
      put(`\`${escaped(scan(inner, { kind: 'code' }))}\``, whole.length);
    }

    function frameOpening(kind: Kind): Frame | undefined {
      const frame = framesWithin[kind].find(({ opener }) => ahead(opener));
      if (kind !== 'parameter' || frame?.kind !== 'single') return frame;
      // In "${name:-it's}" the apostrophe is only a character.
      const quoted = frames.findLast((each) => each.kind !== 'parameter')?.kind !== 'code';
      return quoted ? undefined : frame;
    }

    while (at < input.length) {
      const { kind, opener, closer } = frames.at(-1) ?? outermost;
      const character = input[at];
      const expands = kind !== 'single' && kind !== 'ansi';
      const frame = frameOpening(kind);
      const backticks = expands && ahead(/`(?:\\.|[^\\`])*`/sy);
      const document = kind === 'code' && ahead(documentStart);
      if (character === hole) {
        const inCondition = frames.findLast((each) => each.kind === 'code') === condition;
        put(reference(kind, kind === 'arithmetic' || (inCondition && ahead(compared) !== '')), 1);
      } else if ((character === '\\' && kind !== 'single') || (expands && ahead(/\$\$/y))) {
        take(2);
        withinWord = at;
      } else if (expands && ahead(/\$\0/y)) put('\\$', 1);
      else if (ahead(closer)) {
        frames.pop();
        take(ahead(closer).length);
        if (opener?.source.startsWith('\\$')) withinWord = at;
      } else if (frame) {
        frames.push(frame);
        take(ahead(frame.opener).length);
      } else if (backticks) takeBackticks(backticks, kind);
      else if (kind === 'code' && at !== withinWord && ahead(/(?<![^\s;&|()])#/y)) {
        const comment = ahead(/[^\n]*/y);
        holes += comment.split(hole).length - 1;
        at += comment.length;
      } else if (kind === 'code' && input.startsWith('<<<', at)) take(3);
      else if (document) openDocument(document);
      else {
        take(1);
        if (character === '\n' && kind === 'code') for (const each of documents.splice(0)) takeDocument(each);
      }
    }
    return script;
  }

  return { script: placeholders.length === 0 ? source : scan(source, { kind: 'code' }), placeholders, numeric };
}
