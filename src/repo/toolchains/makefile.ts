import { basename, dirname, normalize } from 'node:path';
import { fits } from './members.ts';
import type { Project } from './project.ts';

export type MakeRule = { targets: string[]; body: string };

const unwrapped = (makefile: string) => makefile.replace(/\r/g, '').replace(/\\\n/g, ' ');
const uncommented = (text: string) => text.replace(/(^|\s)#.*/g, '');

/** `body` is the prerequisites and the recipe. */
export function makeRules(makefile: string): MakeRule[] {
  const rules = unwrapped(makefile).matchAll(/^([^\s#:=][^#:=\n]*)::?(?![:=])(.*(?:\n(?:\t.*|#.*|$))*)/gm);
  return Array.from(rules, ([, targets = '', body = '']) => ({
    targets: targets.trim().split(/\s+/),
    body: uncommented(body),
  }));
}

/** The value of each variable, unexpanded. One that is set under conditions has all that it may be. */
export function makeVariables(makefile: string): Map<string, string> {
  const variables = new Map<string, string>();
  let depth = 0;
  for (const line of uncommented(unwrapped(makefile)).split('\n')) {
    if (/^ *ifn?(eq|def)\b/.test(line)) depth++;
    if (/^ *endif\b/.test(line)) depth--;
    const [, name, operator, value = ''] =
      /^ *(?:(?:export|override) +)*([\w.-]+)\s*(:*|[?+!])=\s*(.*)/.exec(line) ?? [];
    if (!name) continue;
    const kept = depth > 0 || operator === '+' || operator === '?' ? variables.get(name) : undefined;
    variables.set(name, `${kept ?? ''} ${value}`.trim());
  }
  return variables;
}

/** The variables that a text uses, itself or through others. */
export function variablesIn(text: string, variables: Map<string, string>): Map<string, string> {
  const used = new Map<string, string>();
  const texts = [text];
  for (const each of texts)
    for (const [, name = ''] of each.matchAll(/\$[({]([\w.-]+)/g)) {
      const value = variables.get(name);
      if (value === undefined || used.has(name)) continue;
      used.set(name, value);
      texts.push(value);
    }
  return used;
}

/** A folder's Makefile, with the files that it includes in their places. One that is not there yet adds nothing. */
export function readMakefile({ text, find }: Project): string {
  const own = text('GNUmakefile') || text('makefile') || text('Makefile');
  const texts = new Map<string, string>();
  function filesIn(names: string): string[] {
    const variables = makeVariables([own, ...texts.values()].join('\n')).set('CURDIR', '.');
    const expand = (words: string, depth = 5): string =>
      words.replace(/\$[({](\w+)[)}]/g, (all, name) =>
        depth > 0 ? expand(variables.get(name) ?? all, depth - 1) : all,
      );
    const paths =
      expand(names)
        .replace(/\$\(wildcard ([^()]*)\)/g, '$1')
        .match(/\S+/g) ?? [];
    return paths.flatMap((path) =>
      path.includes('*')
        ? find(dirname(path), 0, /./).filter((file) => fits(basename(file), basename(path)))
        : normalize(path),
    );
  }
  function read(path: string): string {
    if (texts.has(path)) return '';
    texts.set(path, text(path));
    return inline(text(path));
  }
  const inline = (makefile: string): string =>
    uncommented(unwrapped(makefile)).replace(/^ *[-s]?include +(.*)/gm, (_, names) =>
      filesIn(names).map(read).join('\n'),
    );
  return inline(own);
}
