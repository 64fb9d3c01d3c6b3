import { isAbsolute, normalize } from 'node:path';
import { domainToASCII } from 'node:url';
import { contains, realPath } from '../repo/paths.ts';
import { expandHome, startsAtHome } from '../store/home.ts';
import type { RuleKind, Rules } from '../store/rules.ts';

/** A rule made ready to match. `root` is the one file or folder that a path rule stands for, where it is that simple. */
export type Rule = {
  text: string;
  kind: RuleKind;
  subject: Subject;
  pattern: string;
  root?: string;
  matches(text: string): boolean;
};
export type Subject = 'shell' | 'read' | 'edit' | 'fetch' | 'tool';

export function compileRules(rules: Rules, workspace: string, userHome: () => string): Rule[] {
  const compile = (kind: RuleKind) =>
    rules[kind].map((text): Rule => {
      const [, name, pattern = name === 'shell' || name === 'fetch' ? '*' : './**'] =
        /^(shell|read|edit|fetch)(?:\((.+)\))?$/s.exec(text) ?? [];
      if (name === 'fetch') return { text, kind, subject: name, pattern, matches: siteMatcher(pattern) };
      if (name === 'read' || name === 'edit') {
        return { text, kind, subject: name, pattern, ...pathMatcher(pattern, workspace, userHome) };
      }
      // A server's name alone stands for all of its tools.
      const source = name
        ? wildcards(pattern.replace(/ \*$/, '')) + (pattern.endsWith(' *') ? '( .*)?' : '')
        : `${wildcards(text)}(__.+)?`;
      const exact = new RegExp(`^${source}$`, 's');
      return { text, kind, subject: name ? 'shell' : 'tool', pattern, matches: (given) => exact.test(given) };
    });
  return [...compile('deny'), ...compile('ask'), ...compile('allow')];
}

/** From a worktree, the user's own folder is in sight too. */
export const foldersInSight = ({
  workspace,
  project = workspace,
}: {
  workspace: string;
  project?: string;
}): string[] => [...new Set([workspace, project])];

export function findRule(rules: Rule[], kind: RuleKind, subject: Subject, text: string): Rule | undefined {
  return rules.find((rule) => rule.kind === kind && rule.subject === subject && rule.matches(text));
}

const escaped = (text: string) => text.replace(/[^\w*?/]/g, '\\$&');
const wildcards = (pattern: string) => escaped(pattern).replaceAll('?', '\\?').replace(/\*+/g, '.*');

/** Held against `host:port`. A pattern with no port holds for any, and one pasted as a URL stands for its site. */
function siteMatcher(pattern: string): Rule['matches'] {
  const [, host = '', port = '*'] = /^(?:\w+:\/\/)?(\[.*\]|[^:/]*)(?::([\d*]+))?/.exec(pattern.trim()) ?? [];
  // In 192.168.1.* the star is a number, or it would match a name that anyone can register.
  const numeric = /^\d[\d.*]*$/.test(host);
  const source = numeric ? escaped(host).replace(/\*+/g, '[\\d.]+') : wildcards(domainToASCII(host) || host);
  const exact = new RegExp(`^${source}:${wildcards(port)}$`, 'i');
  return (site) => exact.test(site);
}

/** Matches a path that the glob names, and all below it. With `anywhere`, the glob may start in any folder. */
export function globExpression(glob: string, anywhere: boolean): RegExp {
  const pieces: Record<string, string> = { '**/': '(.*/)?', '/**': '', '**': '.*', '*': '[^/]*', '?': '[^/]' };
  const source = escaped(glob.replace(/\/$/, '')).replace(/\*\*\/|\/\*\*$|\*\*|\*|\?/g, (piece) => pieces[piece] ?? '');
  // Some file systems ignore case.
  return new RegExp(`${anywhere ? '(^|/)' : '^'}${source}(/|$)`, 'is');
}

/** As in .gitignore, a pattern with no slash inside it holds at any depth of the workspace. */
function pathMatcher(pattern: string, workspace: string, userHome: () => string): Pick<Rule, 'root' | 'matches'> {
  if (!/\/./.test(pattern) && !pattern.startsWith('~')) {
    const name = globExpression(pattern, true);
    return { matches: (path) => contains(workspace, path) && name.test(path.slice(workspace.length)) };
  }
  const whole = startsAtHome(pattern) ? normalize(expandHome(pattern, userHome())) : pattern;
  const [, start = '', rest = ''] = /^((?:[^*?/]*(?:\/|$))*)(.*)$/s.exec(whole) ?? [];
  const root = realPath(isAbsolute(start) ? '/' : workspace, start);
  if (rest === '' || rest === '**') return { root, matches: (path) => contains(root, path) };
  const below = globExpression(rest, false);
  return { matches: (path) => contains(root, path) && below.test(path.slice(root.length).replace(/^\//, '')) };
}
