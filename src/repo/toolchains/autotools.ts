import type { Project } from './project.ts';
import { type Found, word } from './toolchain.ts';

const declaresTests = /^[ \t]*((TESTS|DEJATOOL)[ \t]*\+?=|check-local[ \t]*:)/m;

/** `ownTest` gives the target that a Makefile's text has for its tests. */
export function autotools(project: Project, ownTest: (makefile: string) => string | undefined): Found | undefined {
  const { has, text, find } = project;
  const automake = text('Makefile.am');
  if (!/^\s*AC_INIT\b/m.test(text('configure.ac') || text('configure.in'))) return undefined;
  // Without Automake, a Makefile that is there says best what can be run.
  if (!automake && (has('Makefile') || !has('Makefile.in'))) return undefined;
  const make = [...configuring(project), 'make'].join(' && ');
  // Automake's `check` is in every project, and passes where there is nothing to run.
  const checks = automake && find('.', 3, /\.(am|mk)$/).some((file) => declaresTests.test(text(file)));
  const target = checks ? 'check' : ownTest(automake || text('Makefile.in'));
  // Only `check` is sure to build what it tests.
  const test = target && (checks ? `${make} check` : `${make} && make ${target}`);
  return { build: { command: make }, test: test ? { command: test } : undefined };
}

/**
 * The steps up to `make`. Each passes over what is there already, which holds the user's options, and the same
 * command still works in a worktree or a copy, which lack the files that git ignores.
 */
function configuring({ has, entries }: Project): string[] {
  const script = ['autogen.sh', 'bootstrap.sh', 'bootstrap'].find((name) =>
    entries.some((entry) => entry.name === name && !entry.isDirectory()),
  );
  const isRelease = has('configure') && !has('autom4te.cache');
  const generate = isRelease ? [] : [`(test -f configure || ${script ? `./${script}` : 'autoreconf -i'})`];
  const isBuildFolder = (name: string) => has(`${name}/config.status`) && !has(`${name}/configure`);
  const apart = !has('config.status') && entries.find((entry) => entry.isDirectory() && isBuildFolder(entry.name));
  const enter = apart ? [`mkdir -p ${word(apart.name)}`, `cd ${word(apart.name)}`] : [];
  return [...generate, ...enter, `(test -f Makefile || ${apart ? '..' : '.'}/configure)`];
}
