import { fits, jsonAt, nodePatterns } from './members.ts';
import { foldersListed, type Project, pathTo } from './project.ts';

/** One command that a script comes to. `task` is the script that holds it; `command` is empty where that is a stub. */
export type Leaf = { project: Project; task: string; command: string };

export const scriptsOf = ({ text }: Project): Map<string, string> =>
  new Map(Object.entries(jsonAt(text('package.json'), 'scripts') ?? {}).filter(([, body]) => typeof body === 'string'));

export const withHooks = (name: string) => [`pre${name}`, name, `post${name}`];

const inlineProgram = /\b(?:node|bun|python3?|ruby|lua) +(?:-[ec]|--eval) +("(?:\\.|[^"\\$`])*"|'[^']*')/g;
const printing = /^(\s*(console\.\w+|print|puts|process\.std\w+\.write|(process\.|sys\.|os\.)?exit)[( ]*\d*\)?\s*;?)+$/;

/** One that only exits with an error is left to fail. */
function onlyPrints(quoted: string): boolean {
  const code = quoted
    .slice(1, -1)
    .replace(/\\(?=")/g, '')
    .replace(/'[^']*'|"[^"]*"/g, '');
  return printing.test(code) && !/^\S*exit\([1-9]/.test(code);
}

/** A script that only prints and exits checks nothing, whichever way it exits. */
export function isPlaceholder(script: string): boolean {
  const commands = script
    .replace(inlineProgram, (text, code) => (onlyPrints(code) ? 'echo' : text))
    .replace(/"[^"$`]*"|'[^']*'/g, '')
    .split(/[;&|\n]+/);
  return commands.every((command) => /^((echo|printf)\b[^$`]*|exit( \d+)?|true|:|)$/.test(command.trim()));
}

/** What a script runs in the end, through the scripts that it calls in its own package and in the workspace's. */
export function leavesOf(project: Project, task: string, visited = new Set<string>()): Leaf[] {
  const key = `${project.cwd} ${task}`;
  if (visited.has(key)) return [];
  visited.add(key);
  const script = scriptsOf(project).get(task) ?? '';
  if (isPlaceholder(script)) return [{ project, task, command: '' }];
  return (script.match(/(?:"[^"]*"|'[^']*'|>&|&>|[^;&|\n])+/g) ?? [])
    .filter((command) => !isPlaceholder(command))
    .flatMap((command) => {
      const call = callIn(command, project);
      if (!call) return { project, task, command: command.trim() };
      return call.tasks.flatMap((name) =>
        call.packages.length > 0
          ? call.packages.flatMap((each) => leavesOf(each, name, visited))
          : { project, task: name, command: '' },
      );
    });
}

const launcher = /^[\s(]*(\w+=\S*\s+|(cross-env|npx|bunx)\s+|(pnpm|yarn)\s+(exec\s+)?(?=(turbo|lerna|nx)\s))*/;
/** For each program that runs scripts: what sends it to the workspace's packages, and whether it takes several. */
const callers = new Map<string, { spreads?: RegExp; many?: boolean }>([
  ['npm', { spreads: / (--workspaces?|--?ws|-w)\b/ }],
  ['pnpm', { spreads: / (-r|(--)?recursive|--filter|-F)\b/ }],
  ['yarn', { spreads: / workspaces? / }],
  ['bun', { spreads: / (--workspaces|--filter|-F)\b/ }],
  ['lerna', { spreads: / run / }],
  ['wsrun', { spreads: /^/ }],
  ['turbo', { spreads: /^/, many: true }],
  ['lage', { spreads: /^/, many: true }],
  ['nx', { spreads: / (run-many|affected) /, many: true }],
  ...['npm-run-all', 'run-s', 'run-p'].map((name) => [name, { many: true }] as const),
]);
const selector = / (?:--workspace|-w|--filter|-F|--scope|workspace)[ =](\S+)/g;
const otherOption = / (--(exclude|include|ignore|from|reporter|loglevel|output-logs|base|head) \S+|-\S+( \d+\b)?)/g;

/** Nothing where the command is not known to do no more than run scripts. */
function callIn(command: string, project: Project): { packages: Project[]; tasks: string[] } | undefined {
  const line = command.replace(launcher, '').replace(/['"]|\)\s*$| -- .*/g, '');
  const [program = ''] = line.split(' ');
  const caller = callers.get(program);
  // These lead to another folder, or to Bun's own runner.
  if (!caller || / (--prefix|--cwd|--dir|-C)\b|^bun test\b/.test(line)) return undefined;
  const spreads = caller.spreads?.test(line);
  const packages = spreads ? packagesFor(line, project) : [project];
  if (!packages || (program === 'nx' && infersTargets(project, packages))) return undefined;
  const words = line
    .replace(selector, '')
    .replace(/ (--targets?|-t)=/, ' ')
    .replace(otherOption, '')
    .split(/[\s,]+/)
    .slice(1)
    .filter((word) => !/^(run(-script|-many)?|workspaces|foreach|recursive|affected|)$/.test(word));
  const named = caller.many ? words : words.slice(0, 1).map((word) => (word === 't' ? 'test' : word));
  const scripts = [...new Set(packages.flatMap((each) => [...scriptsOf(each).keys()]))];
  // Yarn and pnpm take a word that names no script for a program.
  const mayLack = (name: string) => (spreads || line.includes('--if-present')) && /^(test|build|lint)\b/.test(name);
  const tasks = named.flatMap((name) => (mayLack(name) ? name : scripts.filter((script) => fits(script, name))));
  if (tasks.length === 0) return undefined;
  if (program !== 'turbo') return { packages, tasks };
  const pipeline = project.text('turbo.json');
  return { packages: pipeline.includes('"//#') ? [project, ...packages] : packages, tasks: withNeeds(tasks, pipeline) };
}

/** The members that a command picks by name or folder, or else all of them. Nothing where none are declared. */
function packagesFor(line: string, root: Project): Project[] | undefined {
  const patterns = nodePatterns(root.text);
  if (patterns.length === 0) return undefined;
  const members = foldersListed(root, patterns)
    .map(root.below)
    .filter(({ has }) => has('package.json'));
  const picked = Array.from(line.matchAll(selector), ([, pattern = '']) =>
    members.filter((member) =>
      [pathTo(member, root), String(jsonAt(member.text('package.json'), 'name'))].some(
        (name) => !pattern.startsWith('!') && fits(name, pattern.replace(/\*+/g, '**')),
      ),
    ),
  );
  return picked.length > 0 && picked.every((some) => some.length > 0) ? picked.flat() : members;
}

/** Nx also takes targets from its plugins and its own files. */
const infersTargets = (root: Project, packages: Project[]) =>
  root.text('nx.json').includes('"plugins"') ||
  root.find('.', 4, /^project\.json$/).length > 0 ||
  packages.some(({ text }) => jsonAt(text('package.json'), 'nx'));

/** Turbo runs what a task depends on though no package has the task itself. Its file may have comments. */
function withNeeds(tasks: string[], pipeline: string): string[] {
  const all = new Set(tasks);
  const rules = [...pipeline.matchAll(/([^"#]+)"\s*:\s*\{[^{}]*?"dependsOn"\s*:\s*\[([^\]]*)/g)];
  for (const task of all)
    for (const [, name, needs = ''] of rules)
      if (name === task) for (const need of needs.match(/[\w:.-]+(?=")/g) ?? []) all.add(need);
  return [...all];
}
