import { type Environment, userHomeOf } from '../store/home.ts';
import { UserError } from '../text/user-error.ts';
import { foldersAbove } from './folders-above.ts';
import { contains } from './paths.ts';
import { dotnet, go, jvm, rust } from './toolchains/compiled.ts';
import { native } from './toolchains/native.ts';
import { node } from './toolchains/node.ts';
import { readOverride } from './toolchains/override.ts';
import { openProject, type Project, partsOf, searchedDepth } from './toolchains/project.ts';
import { python } from './toolchains/python.ts';
import { deno, lua, ruby } from './toolchains/scripted.ts';
import { type CheckCommand, type CheckKind, checkKinds, type Found, type Toolchain } from './toolchains/toolchain.ts';

export { type CheckCommand, type CheckKind, checkKinds } from './toolchains/toolchain.ts';

export type Checks = Record<CheckKind, CheckCommand[]>;

/** The last two are often only there to serve one of the others. */
const toolchains = [python, rust, go, jvm, dotnet, ruby, lua, deno, node, native];
/** A home folder or a disk's root is no project, and must not be searched to its end. */
const maxFolders = 2000;

type Part = { project: Project; toolchain: Toolchain; found: Found };

/** The commands that build, test and lint a project and its parts, worked out from its files. */
export function detectChecks(folder: string, env: Environment): Checks {
  const override = readOverride(folder);
  const parts = checkKinds.every((kind) => override[kind]) ? [] : inBuildOrder(findParts(openProject(folder, env)));
  const commands = (kind: CheckKind) =>
    override[kind] ?? parts.flatMap(({ found, project: { cwd } }) => (found[kind] ? [{ ...found[kind], cwd }] : []));
  return { build: commands('build'), test: commands('test'), lint: commands('lint') };
}

/** The same, for a run: a manifest that cannot be read is a fault to be fixed, so it is given back and not thrown. */
export function checksOrProblem(
  folder: string,
  env: Environment,
): { checks: Checks } | { checks?: undefined; problem: string } {
  try {
    return { checks: detectChecks(folder, env) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { problem: error.message };
  }
}

/** The nearest folder above this one that has a test command of its own. A home folder is no project. */
export function testedFolderAbove(folder: string, env: Environment): string | undefined {
  return foldersAbove(folder).find((above) => {
    if (contains(above, userHomeOf(env))) return false;
    try {
      const project = openProject(above, env);
      return readOverride(above).test?.length ?? toolchains.some((toolchain) => toolchain(project, [])?.test);
    } catch (error) {
      if (error instanceof UserError) return false;
      throw error;
    }
  });
}

/** A command with the folder that it runs in, for people. */
export const labelOf = ({ command, cwd = '.' }: { command: string; cwd?: string }): string =>
  cwd === '.' ? command : `${command} (in ${cwd})`;

function findParts(root: Project): Part[] {
  const parts: Part[] = [];
  const queue = [{ project: root, outer: [] as Part[] }];
  for (const { project, outer } of queue) {
    const seen: Part[] = [];
    for (const toolchain of toolchains) {
      const others = seen.map(({ found }) => found);
      const found = toolchain(project, others);
      if (found) seen.push({ project, toolchain, found });
    }
    const kept = seen.flatMap((part) => uncovered(part, outer));
    parts.push(...kept);
    if (project.above.length === searchedDepth || kept.some(({ found }) => found.wraps)) continue;
    if (queue.length < maxFolders)
      queue.push(...partsOf(project).map((inner) => ({ project: inner, outer: [...outer, ...kept] })));
  }
  return parts;
}

/** What is left of an inner project once the commands of those around it have been counted. */
function uncovered(part: Part, outer: Part[]): Part[] {
  const { project, toolchain } = part;
  const found = { ...part.found, ...(part.found.withoutTests && { test: undefined }) };
  const covering = outer.filter((each) => each.toolchain === toolchain && (each.found.covers?.(project) ?? true));
  for (const kind of checkKinds) if (covering.some((each) => each.found[kind])) found[kind] = undefined;
  // One with no tests, inside a project that has commands, is a site or a tool that the project does without.
  const isAside = outer.some((each) => each.found.test || each.found.build) && !found.test && !found.member;
  return isAside ? [] : [{ ...part, found }];
}

/** A workspace's packages come after those that they use. */
function inBuildOrder(parts: Part[]): Part[] {
  const byName = new Map(parts.map((part) => [part.found.member?.name, part]));
  const visited = new Set<Part | undefined>();
  const place = (part: Part | undefined): Part[] => {
    if (!part || visited.has(part)) return [];
    visited.add(part);
    return [...(part.found.member?.uses ?? []).flatMap((name) => place(byName.get(name))), part];
  };
  return parts.flatMap(place);
}
