import { type Dirent, existsSync, readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Environment } from '../../store/home.ts';
import { sourceText } from '../source-text.ts';
import { declaredPatterns, fits, isListed, stepsOfPattern } from './members.ts';

/** One folder, as the toolchains look at it. */
export type Project = {
  folder: string;
  /** Relative to the workspace. */
  cwd: string;
  env: Environment;
  /** The folders that it was reached through, as far as the workspace, nearest first. */
  above: Project[];
  entries: Dirent[];
  has(path: string): boolean;
  /** Empty where there is no such file. */
  text(path: string): string;
  /** Files by name, at most `depth` folders below `start`. `enters` can keep the search out of a folder. */
  find(start: string, depth: number, name: RegExp, enters?: (path: string) => boolean): string[];
  below(path: string): Project;
  /** The folders of the whole workspace that have been taken as parts, so that none is taken twice. */
  taken: Set<string>;
};

const generated = /^(\.|(node_modules|build|builddir|dist|target|venv|vendor|obj|lua_modules)$)/;

export function openProject(workspace: string, env: Environment): Project {
  const listings = new Map<string, Dirent[]>();
  const taken = new Set<string>();
  function list(folder: string): Dirent[] {
    const entries = listings.get(folder) ?? entriesOf(folder);
    listings.set(folder, entries);
    return entries;
  }

  function open(cwd: string, above: Project[]): Project {
    const folder = join(workspace, cwd);
    const entries = list(folder);
    const find: Project['find'] = (start, depth, name, enters = () => true) =>
      list(join(folder, start)).flatMap((entry) => {
        if (!entry.isDirectory()) return name.test(entry.name) ? join(start, entry.name) : [];
        const path = join(start, entry.name);
        return depth > 0 && !generated.test(entry.name) && enters(path) ? find(path, depth - 1, name, enters) : [];
      });
    const has = (path: string) => existsSync(join(folder, path));
    const project: Project = {
      ...{ folder, cwd, env, above, entries, find, has, taken },
      text: (path) => (has(path) && sourceText(folder, path)) || '',
      below: (path) => open(join(cwd, path), [project, ...above]),
    };
    return project;
  }
  return open('.', []);
}

export const pathTo = (inner: Project, outer: Project): string => relative(outer.folder, inner.folder);

/** Folders that hold what a project borrowed or shows, even where its workspace lists them. */
const foreign =
  /(^|\/)((third[-_]?party|3rdparty|vendor|examples?|samples?|demos?|playgrounds?|_*fixtures?_*|test-?data)(\/|$)|(templates?|extern(al)?|deps|subprojects)\/)/i;
/** Names that are seldom those of a part, though a package may have one. */
const unlikely =
  /^(_.*|extern(al)?|deps|subprojects|docs?|templates?|tests?|specs?|e2e|bench(es|marks?)?|fuzz(ing)?|tmp|out|coverage|(cmake-)?build-.*)$/i;
const isPlain = (name: string) => ![generated, foreign, unlikely].some((names) => names.test(name));

/** Whether a path has a word such as `example` in it. Such a folder is left to the commands of the one around it. */
export const looksForeign = (path: string): boolean =>
  /(^|[\W_])(vendor(ed)?|(example|sample|demo|fixture|template|starter|boilerplate|blueprint)s?)($|[\W_])/i.test(
    path,
  ) && !/(^|\/)templates?$/i.test(path);

const manifests = ['package.json', 'pyproject.toml', 'setup.py', 'Cargo.toml', 'go.mod', 'pom.xml', 'Gemfile'];
/** Where a repository keeps its packages, though it declares no workspace. */
const customary = ['{packages,libs,apps,services,crates,modules}/*'];
/** How far detection goes by itself, one folder at a time. */
export const searchedDepth = 3;

/** The folders that may hold a project's own parts: not what it made, borrowed, or keeps as an example. */
export function partsOf(project: Project): Project[] {
  const { entries, below, taken } = project;
  const plain = entries.filter((entry) => entry.isDirectory() && isPlain(entry.name)).map(({ name }) => name);
  return [...plain, ...hiddenMembers(project)]
    .map(below)
    .filter((part) => !part.entries.some(({ name }) => name === '.git' || name === 'CMakeCache.txt'))
    .filter(({ cwd }) => !taken.has(cwd) && taken.add(cwd));
}

/** The packages that a search of plain folders would miss, for their names or their depth. */
function hiddenMembers(root: Project): string[] {
  const isPackage = (path: string) => manifests.some((name) => root.has(join(path, name)));
  const declared = declaredPatterns(root.text);
  const refused = declared.flat().filter((pattern) => pattern.startsWith('!'));
  return [...declared, [...customary, ...refused]]
    .flatMap((patterns) => foldersListed(root, patterns))
    .filter((path) => {
      const names = path.split('/');
      if (foreign.test(path) || !isPackage(path)) return false;
      if (names.every(isPlain)) return root.above.length + names.length > searchedDepth;
      // Inside another package, `dist` and `test` mean what they say.
      return !names.some((_, depth) => depth > 0 && isPackage(names.slice(0, depth).join('/')));
    });
}

/** The folders that a workspace's patterns take in. */
export function foldersListed(root: Project, patterns: string[]): string[] {
  function expand(path: string, [step, ...rest]: string[]): string[] {
    if (step === undefined) return [path];
    const names = root
      .below(path)
      .entries.filter((entry) => entry.isDirectory() && entry.name !== 'node_modules')
      .map(({ name }) => name)
      .filter((name) => name === step || !name.startsWith('.'));
    const into = (some: string[], steps: string[]) => some.flatMap((name) => expand(join(path, name), steps));
    if (step !== '**')
      return into(
        names.filter((name) => fits(name, step)),
        rest,
      );
    const sources = names.filter((name) => !generated.test(name));
    return [...expand(path, rest.length > 0 ? rest : ['*']), ...into(sources, [step, ...rest])];
  }
  const found = patterns.flatMap((pattern) => (pattern.startsWith('!') ? [] : expand('.', stepsOfPattern(pattern))));
  return [...new Set(found)].filter((path) => path !== '.' && isListed(path, patterns));
}

function entriesOf(folder: string): Dirent[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    // A Python environment, under whatever name, holds other people's tests.
    return entries.some(({ name }) => name === 'pyvenv.cfg') ? [] : entries;
  } catch {
    // A folder that cannot be listed has nothing that could be run.
    return [];
  }
}
