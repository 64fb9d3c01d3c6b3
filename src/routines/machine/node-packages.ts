import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { CheckCommand, CheckKind } from '../../repo/detect.ts';
import { findProgram } from '../../repo/programs.ts';
import { isListed, jsonAt, nodePatterns } from '../../repo/toolchains/members.ts';
import { leavesOf, scriptsOf, withHooks } from '../../repo/toolchains/package-scripts.ts';
import { openProject, type Project } from '../../repo/toolchains/project.ts';
import type { Environment } from '../../store/home.ts';
import { few } from '../../text/amounts.ts';
import type { Finding } from './finding.ts';
import { startedBy } from './started-by.ts';

/** Node and the package managers look in every folder above. */
const isAtOrAbove = (folder: string, path: string): boolean =>
  existsSync(join(folder, path)) || (dirname(folder) !== folder && isAtOrAbove(dirname(folder), path));

const declaredIn = ({ text }: Project) =>
  ['dependencies', 'devDependencies']
    .flatMap((key) => Object.keys(jsonAt(text('package.json'), key) ?? {}))
    .filter((name) => !jsonAt(text('package.json'), 'optionalDependencies', name));

/**
 * Whether the packages that a script needs are installed, in its own package and in those that it hands on to. Once
 * they are, `lacking` has the programs that it starts and that neither they nor this machine have.
 */
export function nodePackages(
  kind: CheckKind,
  { command, cwd, script }: CheckCommand,
  workspace: string,
  env: Environment,
): { finding?: Finding; lacking: string[] } {
  if (script === undefined) return { lacking: [] };
  const top = openProject(workspace, env);
  const project = cwd === '.' ? top : top.below(cwd);
  const leaves = withHooks(kind)
    .flatMap((task) => leavesOf(project, task))
    .filter((leaf) => leaf.command);
  const packages = [project, ...leaves.map((leaf) => leaf.project)];
  // Yarn's Plug'n'Play keeps its packages in archives.
  const isArchived = isAtOrAbove(project.folder, '.pnp.cjs');
  const absent = (each: Project) =>
    declaredIn(each).filter((name) => !isAtOrAbove(each.folder, join('node_modules', name, 'package.json')));
  const missing = isArchived ? [] : [...new Set([...new Set(packages)].flatMap(absent))];

  const folder = isListed(cwd, nodePatterns(top.text)) ? '.' : cwd;
  const finding = {
    name: join(folder, 'node_modules'),
    needed: true,
    ok: missing.length === 0,
    detail: missing.length === 0 ? 'present' : `not installed: ${few(missing)}`,
    fix: `\`${command.split(' ')[0]} install\`${folder === '.' ? '' : ` in ${folder}`}`,
  };
  if (isArchived || !finding.ok) return { finding, lacking: [] };
  const lacking = leaves
    // A script that branches may do without a program, and one that changes folder or path may find it there.
    .filter(({ project, task }) => !/\|\||\b(if|case|cd|source)\b|PATH=|\$\(/.test(scriptsOf(project).get(task) ?? ''))
    .flatMap((leaf) =>
      startedBy(leaf.command).filter(
        (name) =>
          !/[/ ]/.test(name) &&
          !isAtOrAbove(leaf.project.folder, join('node_modules/.bin', name)) &&
          !findProgram(name, env.PATH),
      ),
    );
  return { finding: packages.some((each) => declaredIn(each).length > 0) ? finding : undefined, lacking };
}
