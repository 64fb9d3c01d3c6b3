import { isTestFile } from '../../../repo/index/file-roles.ts';
import { makeRules, makeVariables, variablesIn } from '../../../repo/toolchains/makefile.ts';

/** How a program is built may change with a fix. Which tests are run may not. */
const tooling = /^(CC|CXX|LD|AR|SHELL|PYTHON3?|\w*(CFLAGS|CXXFLAGS|CPPFLAGS|LDFLAGS|LIBS|VERSION|DIR))$/;
const unrelated = /release|prod|dist|install|clean|lint|format|fmt/i;
const silencing =
  /(?<!-U)\bNDEBUG|-DNDEBUG|PYTHONOPTIMIZE|python3? -O|^MAKEFLAGS .*(-i\b|--ignore-errors)|^SHELL .*\btrue/gm;
const selecting = /(?<!\S)(--?(ignore|exclude|deselect|skip|grep|run|filter)\b|-k )|\|\|/g;

export const testRules = (makefile: string): string[] =>
  makeRules(makefile).flatMap(({ targets, body }) => (/test|check/.test(targets.join()) ? body : []));

const usedByTests = (makefile: string) =>
  [...variablesIn(testRules(makefile).join('\n'), makeVariables(makefile))].flatMap(([name, value]) =>
    tooling.test(name) ? [] : value,
  );

/** The variables and rules that the tests may depend on, through a prerequisite, an implicit rule or an include. */
function inEffect(makefile: string): string {
  const text = makefile.replace(/^ *if(eq|def)\b.*(release|prod)[\s\S]*?^ *(else|endif)/gim, '');
  const variables = [...makeVariables(text)].map(([name, value]) => ({ targets: [name], body: `${name} ${value}` }));
  return [...variables, ...makeRules(text)]
    .flatMap(({ targets, body }) => (unrelated.test(targets.join()) ? [] : body))
    .join('\n');
}

/** The files and names that the test rules take from variables. */
export const testInputs = (makefile: string): string =>
  usedByTests(makefile)
    .join(' ')
    .replace(/(?<!\S)(-\S+|[\d.]+(?!\S))|\$[({][\w.-]+/g, '');

export const testFilesNamed = (makefile: string): string =>
  (inEffect(makefile).match(/(?<![\w./*-])\w[\w./*-]*\.\w+/g) ?? []).filter(isTestFile).join(' ');

/** One line for each setting that turns assertions off, or leaves tests out. */
export function testSwitches(makefile: string): string {
  const text = inEffect(makefile);
  const filtered = Array.from(text.matchAll(/\$[({]filter-out ([^,]*)/g), ([, names = '']) => names.split(/\s+/));
  return [
    ...(text.match(silencing) ?? []),
    ...(usedByTests(makefile).join(' ').match(selecting) ?? []),
    ...filtered.flat().filter(isTestFile),
  ].join('\n');
}
