import { basename, join, normalize } from 'node:path';
import { contains } from '../paths.ts';
import { isProgram } from '../programs.ts';
import { tomlList } from './members.ts';
import { looksForeign, type Project, pathTo } from './project.ts';
import { type Toolchain, word } from './toolchain.ts';

const isCargoWorkspace = ({ text }: Project) => /^\[workspace[\].]/m.test(text('Cargo.toml'));

/** A crate is left out by `exclude`, unless `members` spells its path, and by a workspace of its own. */
function isInWorkspace(inner: Project, root: Project): boolean {
  const isUnder = (key: string) =>
    tomlList(root.text('Cargo.toml'), 'workspace', key).some((path) =>
      contains(normalize(path), `${pathTo(inner, root)}/`),
    );
  return [inner, ...inner.above].find(isCargoWorkspace) === root && (!isUnder('exclude') || isUnder('members'));
}

export const rust: Toolchain = (project) => {
  const { has, text, find, above } = project;
  if (!has('Cargo.toml')) return undefined;
  const isWorkspace = isCargoWorkspace(project);
  const scope = isWorkspace ? ' --workspace' : '';
  return {
    build: { command: `cargo build${scope}` },
    // Without this, an old failure in one test program hides new ones in the next.
    test: { command: `cargo test${scope} --no-fail-fast` },
    lint: { command: `cargo clippy${scope}` },
    covers: (inner) => isWorkspace && (isInWorkspace(inner, project) || looksForeign(pathTo(inner, project))),
    withoutTests: above.length > 0 && !find('.', 5, /\.rs$/).some((file) => /#\[(\w+::)?test\b/.test(text(file))),
  };
};

export const go: Toolchain = ({ has, find, above }) => {
  if (!has('go.mod')) return undefined;
  const inModule = (name: RegExp) => find('.', 8, name, (path) => !has(`${path}/go.mod`)).length > 0;
  // A module that only gathers others has no package for `./...` to match.
  if (!inModule(/\.go$/) && find('.', 3, /^go\.mod$/).length > 1) return {};
  return {
    // A module with one main package would otherwise leave its program in the project.
    build: { command: 'go build -o /dev/null ./...' },
    // Only the verbose report names and counts the tests that ran.
    test: { command: 'go test -v ./...' },
    lint: { command: 'go vet ./...' },
    covers: () => false,
    withoutTests: above.length > 0 && !inModule(/_test\.go$/),
  };
};

/** The project's wrapper pins the tool's version. An archive may have lost its mode. */
function wrapped({ has, folder }: Project, wrapper: string, program: string): string {
  if (!has(wrapper)) return program;
  return isProgram(join(folder, wrapper)) ? `./${wrapper}` : `sh ${wrapper}`;
}

const hasGradle = ({ has }: Project, name: string) => has(`${name}.gradle`) || has(`${name}.gradle.kts`);

/** Maven lists its modules. Gradle may work its own out in code, so only settings of its own set a build apart. */
function isModule(inner: Project, root: Project): boolean {
  const path = pathTo(inner, root);
  // Plugins keep whole projects among their sources, to be tested on.
  if (looksForeign(path) || /(^|\/)(src|buildSrc)(\/|$)/.test(path)) return true;
  if (!root.has('pom.xml')) return hasGradle(inner, 'build') && !hasGradle(inner, 'settings');
  return inner.above.some((parent) =>
    (
      parent
        .text('pom.xml')
        .replace(/<!--.*?-->/gs, '')
        .match(/(?<=<(?:module|subproject)>\s*)[^<\s]+/g) ?? []
    ).some((name) => join(parent.folder, name).replace(/\/([^/]*\.xml)?$/, '') === inner.folder),
  );
}

export const jvm: Toolchain = (project) => {
  const { has, find, above } = project;
  const isGradle = ['build', 'settings'].some((name) => hasGradle(project, name));
  if (!isGradle && !has('pom.xml')) return undefined;
  const withoutTests = above.length > 0 && find('.', 10, /(Tests?|Spec)\.(java|kt|groovy|scala)$/).length === 0;
  const scope = { withoutTests, covers: (inner: Project) => isModule(inner, project) };
  if (has('pom.xml')) {
    const maven = `${wrapped(project, 'mvnw', 'mvn')} -B`;
    return { build: { command: `${maven} compile` }, test: { command: `${maven} test --fail-at-end` }, ...scope };
  }
  const gradle = wrapped(project, 'gradlew', 'gradle');
  // A daemon would be ended with the command that started it.
  const flags = '--no-daemon --console=plain';
  return {
    build: { command: `${gradle} assemble ${flags}` },
    test: { command: `${gradle} test --continue ${flags}` },
    ...scope,
  };
};

export const dotnet: Toolchain = ({ find, text, above }) => {
  const projectFile = /\.(cs|fs|vb)proj$/;
  const solutions = find('.', 0, /\.slnx?$/).filter((file) => /\.(cs|fs|vb)proj\b/.test(text(file)));
  // The shortest name is the whole solution, beside those for a part of it.
  const [target] = [...solutions.sort((one, other) => one.length - other.length), ...find('.', 0, projectFile)];
  if (!target) return undefined;
  const named = find('.', 0, /\.(slnx?|\w*proj)$/).length > 1 ? ` ${word(target)}` : '';
  return {
    build: { command: `dotnet build${named}` },
    test: { command: `dotnet test${named}`, counts: true },
    covers: (inner) =>
      solutions.length > 0 &&
      (looksForeign(inner.cwd) ||
        inner.find('.', 3, projectFile).every((file) => text(target).includes(basename(file)))),
    withoutTests:
      above.length > 0 &&
      !find('.', 3, projectFile).some((file) => /Test\.Sdk|IsTestProject|xunit|[nt]unit|mstest/i.test(text(file))),
  };
};
