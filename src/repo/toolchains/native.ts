import { autotools } from './autotools.ts';
import { type MakeRule, makeRules, readMakefile } from './makefile.ts';
import { isPlaceholder } from './package-scripts.ts';
import type { Project } from './project.ts';
import type { Found, Toolchain } from './toolchain.ts';

/** Other languages keep these files for an extension or as shortcuts, so they count only where they add something. */
export const native: Toolchain = (project, others) => {
  const lacks = (kind: 'build' | 'test' | 'lint') => !others.some((other) => other[kind]);
  const generated = cmake(project) ?? meson(project);
  if (generated?.test) return generated;
  const made = autotools(project, (text) => targetIn(makeRules(text), testTargets)) ?? make(project);
  if (!generated && !made) return undefined;
  const test = lacks('test') ? made?.test : undefined;
  const compiles = generated || project.find('.', 2, /\.(c|cc|cpp|cxx)$/).length > 0;
  return {
    build: others.every((other) => other.loose && compiles) ? (generated ?? made)?.build : undefined,
    test,
    lint: lacks('lint') && lacks('test') ? made?.lint : undefined,
    wraps: test !== undefined,
  };
};

/** The user's own build folder where there is one, since it holds their options. */
function buildFolder({ has }: Project, names: [string, ...string[]], mark: string): string {
  return names.find((name) => has(`${name}/${mark}`)) ?? names.find((name) => !has(name)) ?? names[0];
}

function cmake(project: Project): Found | undefined {
  const { text, find } = project;
  if (!/^\s*project\s*\(/im.test(text('CMakeLists.txt'))) return undefined;
  const makes = buildFolder(project, ['build', 'cmake-build-debug'], 'CMakeCache.txt');
  const command = `cmake -S . -B ${makes} && cmake --build ${makes}`;
  const tested = find('.', 2, /^CMakeLists\.txt$/).some((file) =>
    /^\s*(enable_testing\s*\(|include\s*\(\s*CTest\b)/im.test(text(file)),
  );
  const option = testsOffBy(text('CMakeLists.txt'));
  const isOn = !option || new RegExp(`^${option}:\\w+=(ON|TRUE|YES|1)\\b`, 'im').test(text(`${makes}/CMakeCache.txt`));
  // An option stays in a build folder's cache, where tests that lack a library would break the user's own build.
  const [folder, flag] = isOn ? [makes, ''] : ['build-tests', ` -D${option}=ON`];
  const test = {
    command: `cmake -S . -B ${folder}${flag} && cmake --build ${folder} && ctest --test-dir ${folder} --output-on-failure`,
    makes: folder,
  };
  return { build: { command, makes }, test: tested ? test : undefined };
}

/** The names of the switch for a project's tests, unlike those for a part of them, such as `ENABLE_SSL_TESTS`. */
const testSwitch =
  /^(?!(.*_)?(NO|DISABLE|SKIP|WITHOUT|INSTALL)_)((\w+_)?(BUILD|ENABLE|WITH)_?|[^_]+_)?(UNIT_?)?TEST(S|ING)?$/i;

/** The option that has to be switched on before any test is built. */
function testsOffBy(lists: string): string | undefined {
  const options = lists.matchAll(/^\s*(?:cmake_dependent_)?option\s*\(\s*(\w+)\s+"[^"]*"\s*([^\s)]*)/gim);
  const own = new RegExp(`_${/^\s*project\s*\(\s*(\w+)/im.exec(lists)?.[1]}_`, 'i');
  const [, name, initially = ''] = [...options].find(([, each = '']) => testSwitch.test(each.replace(own, '_'))) ?? [];
  return /^(OFF|FALSE|NO|0|)$/i.test(initially) ? name : undefined;
}

function meson(project: Project): Found | undefined {
  const { text, find } = project;
  if (!/^\s*project\s*\(/m.test(text('meson.build'))) return undefined;
  const folder = buildFolder(project, ['builddir', 'build', '_build'], 'meson-private');
  const tested = find('.', 3, /^meson\.build$/).some((file) => /^\s*test\s*\(/m.test(text(file)));
  const test = { command: `meson setup ${folder} && meson test -C ${folder} --print-errorlogs` };
  return { build: { command: `meson setup ${folder} && meson compile -C ${folder}` }, test: tested ? test : undefined };
}

const testTargets = ['test', 'check', 'tests'];
const acts = ({ body }: MakeRule) =>
  !isPlaceholder(body.replace(/^\t[@-]+/gm, '')) &&
  body.split(/[\n;]/).some((line) => !/^\s*@?(echo\b|true|exit|:|$)/.test(line));
/** The first of these targets that does something. */
const targetIn = (rules: MakeRule[], names: string[]) =>
  names.find((name) => rules.some((rule) => rule.targets.includes(name) && acts(rule)));

function make(project: Project): Found | undefined {
  const makefile = readMakefile(project);
  const rules = makeRules(makefile);
  if (rules.length === 0) return undefined;
  const target = (...names: string[]) => {
    const name = targetIn(rules, names);
    return name ? { command: `make ${name}` } : undefined;
  };
  const first = rules.find(({ targets: [name = ''] }) => !/^\.|%/.test(name));
  // The default goal may as well deploy or install, so it is run only where it is seen to build.
  const builds = first && (first.targets[0] === 'all' || /\$[({]\w*(CC|CXX|OBJ)|\.(o|c|cc|cpp)\b/.test(first.body));
  const checksOnly = /^(tests?|check|install|clean|run)$/.test(first?.targets[0] ?? '');
  const isDefault = builds && !checksOnly && !/^\.DEFAULT_GOAL/m.test(makefile);
  return {
    build: isDefault ? { command: 'make' } : target('build', 'all'),
    test: target(...testTargets),
    lint: target('lint'),
  };
}
