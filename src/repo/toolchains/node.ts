import { basename, join } from 'node:path';
import { messageOf, UserError } from '../../text/user-error.ts';
import { isListed, nodePatterns } from './members.ts';
import { isPlaceholder, leavesOf, scriptsOf, withHooks } from './package-scripts.ts';
import { looksForeign, type Project, pathTo } from './project.ts';
import { type CheckKind, checkKinds, type Found, type Toolchain } from './toolchain.ts';

type Manifest = Partial<Record<'dependencies' | 'devDependencies', Record<string, unknown>>> &
  Partial<Record<'name' | 'packageManager', unknown>>;

const lockfiles = {
  'pnpm-lock.yaml': 'pnpm',
  'pnpm-workspace.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
  'package-lock.json': 'npm',
};
const otherRunners = /\b(pytest|unittest|tox|busted|luarocks|rspec|rake|mvnw?|gradlew?|(cargo|go|dotnet|deno) test)\b/;
const linters = /^(npx |\w+ run )?(lint|format|prettier|eslint|biome|stylelint|markdownlint|commitlint|remark|cspell)/;

export const node: Toolchain = (project, others) => {
  if (!project.has('package.json')) return undefined;
  const manifest = readManifest(project);
  const scripts = scriptsOf(project);
  const runner = [project, ...project.above].map(managerIn).find(Boolean) ?? 'npm';
  const found: Found = {};
  for (const kind of checkKinds) {
    if (checksNothing(project, kind)) continue;
    const script = withHooks(kind)
      .flatMap((name) => (scripts.has(name) ? `(${scripts.get(name)}\n)` : []))
      .join(' && ');
    // `bun test` is Bun's own runner, not the script.
    const command = kind === 'test' && runner !== 'bun' ? `${runner} test` : `${runner} run ${kind}`;
    found[kind] = { command, script, calls: calledBy(script, scripts) };
  }
  const isRoot = nodePatterns(project.text).length > 0;
  if (runner === 'bun' && !found.test && !isRoot && usesBunTest(project)) found.test = { command: 'bun test' };
  const isTooling = !isRoot && onlyTooling(scripts.get('test') ?? '', project, others);
  if (isTooling && (others.length > 0 || isInAnotherLanguage(project))) return undefined;
  // A workspace's site or benchmarks are no part of its build.
  if (!found.test && project.above.length > 0 && /^(docs?|bench(es|marks?)?)$/i.test(basename(project.cwd)))
    return undefined;

  const uses = Object.keys({ ...manifest.dependencies, ...manifest.devDependencies });
  const texts = [found.test?.script, ...Object.values(found.test?.calls ?? {})].join('\n');
  return {
    ...found,
    member: project.above.some((root) => isMember(project, root)) ? { name: manifest.name, uses } : undefined,
    covers(inner) {
      const path = pathTo(inner, project);
      if (isMember(inner, project) || goesTo(path, texts)) return true;
      // A package that is installed apart, or has tests of its own, is checked apart.
      if (managerIn(inner)) return false;
      return checksNothing(inner, 'test') || looksForeign(path) || (!isRoot && findsPackages.test(texts));
    },
  };
};

/** These find the packages below them without a list. */
const findsPackages = /\bnx (run-many|affected)\b|\bpnpm .*(-r|--recursive)\b|\brush /;
const prepares = /^(build|compile|clean|lint|format|type-?check|check-types|tsc)\b/;

/** A script may only hand on to stubs, or to scripts that no package has. Building first does not make that a test. */
function checksNothing(project: Project, kind: CheckKind): boolean {
  const leaves = leavesOf(project, kind);
  const lacksTests = kind === 'test' && leaves.some(({ task, command }) => !command && !prepares.test(task));
  return leaves.every(
    ({ task, command }) =>
      !command || (lacksTests && (prepares.test(task) || prepares.test(command) || linters.test(command))),
  );
}

/** Whether a script names a folder or its tests, other than to lint it or leave it out. */
function goesTo(folder: string, script: string): boolean {
  return script
    .split(/[;&|\n]+/)
    .filter((command) => !linters.test(command.replace(/^[\s(]+/, '')))
    .flatMap((command) =>
      command.replace(/--\S*(ignore|exclude)[^\s=]*[= ]\S+|\b(npm|pnpm|yarn|bun) run \S+/gi, '').split(/[\s='"()]+/),
    )
    .map((word) => word.replace(/^\.\/|\/$/g, ''))
    .some(
      (path) => path === folder || (path.startsWith(`${folder}/`) && /test|spec|\*/.test(path.slice(folder.length))),
    );
}

function readManifest(project: Project): Manifest {
  const { text, folder, above } = project;
  try {
    return JSON.parse(text('package.json') || '{}') ?? {};
  } catch (error) {
    // Further down, such a file is as likely a template, unless a workspace takes it in.
    if (above.length > 0 && !above.some((root) => isMember(project, root))) return {};
    throw new UserError(`${join(folder, 'package.json')} cannot be read: ${messageOf(error)}`);
  }
}

const managerIn = (project: Project): string | undefined =>
  /^(npm|pnpm|yarn|bun)@/.exec(String(readManifest(project).packageManager))?.[1] ??
  Object.entries(lockfiles).find(([file]) => project.has(file))?.[1];

const usesBunTest = ({ find, text }: Project) =>
  find('.', 4, /[._](test|spec)\.[jt]sx?$/).some((file) => text(file).includes('bun:test'));

/** Beside another language, a package.json counts only if it tests or builds JavaScript of the project's own. */
function onlyTooling(test: string, { find }: Project, others: Found[]): boolean {
  if (otherRunners.test(test) && others.some((other) => other.test) && !/\b(node|jest|vitest|mocha)\b/.test(test))
    return true;
  if (!isPlaceholder(test) && !test.split(/&&|;/).every((part) => linters.test(part.trim()))) return false;
  return !['src', 'app'].some((folder) => find(folder, 1, /\.(m?[jt]sx?|vue|svelte)$/).length > 0);
}

/** For the projects that no toolchain has found yet, such as a Lua game with no manifest, or C with a Makefile. */
function isInAnotherLanguage({ find }: Project): boolean {
  const sources = (name: RegExp) => find('.', 3, name, (path) => !/^docs?$/.test(path) && !looksForeign(path));
  const javascript = /^(?!\.|.*\.config\.).*\.([cm]?[jt]sx?|vue|svelte|astro)$/;
  return sources(javascript).length === 0 && sources(/\.(lua|py|rb|c|cc|cpp|cxx)$/).length > 0;
}

const isMember = (inner: Project, root: Project) => isListed(pathTo(inner, root), nodePatterns(root.text));

/** Any word that names a script counts as a call, as does a pattern such as `test:*`. */
function calledBy(script: string, scripts: Map<string, string>): Record<string, string> {
  const called = new Map<string, string>();
  const texts = [script];
  for (const text of texts) {
    const words = text.match(/(?<![\w./-])\w[\w:.*-]*(?![\w/])/g) ?? [];
    const names = [...scripts.keys()].filter((name) =>
      words.some((word) => word === name || (word.endsWith(':*') && name.startsWith(word.slice(0, -1)))),
    );
    for (const name of names.flatMap(withHooks)) {
      const body = scripts.get(name);
      if (body === undefined || called.has(name)) continue;
      called.set(name, body);
      texts.push(body);
    }
  }
  return Object.fromEntries([...called].sort());
}
