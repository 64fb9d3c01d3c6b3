import { basename, dirname, join, relative } from 'node:path';
import { parse } from 'smol-toml';
import { contains } from '../paths.ts';
import { findProgram } from '../programs.ts';
import { fits, stepsOfPattern } from './members.ts';
import { looksForeign, type Project, pathTo } from './project.ts';
import { type Found, type Toolchain, word } from './toolchain.ts';

const packaging = ['pyproject.toml', 'setup.py', 'setup.cfg'];
const manifests = [...packaging, 'pytest.ini', 'tox.ini', 'requirements.txt', 'manage.py'];
const testFolders = ['tests', 'test'];
const testFile = /^(test_.*|.*_test|tests?)\.py$/;
const maxDepth = 4;

export const python: Toolchain = (project) => {
  const found = pythonChecks(project);
  const isPackage =
    project.has('setup.py') || /^\[(project|build-system|tool\.poetry)\]/m.test(project.text('pyproject.toml'));
  return found && { ...found, loose: !isPackage };
};

function pythonChecks(project: Project): Found | undefined {
  const { has, text, find, env, above } = project;
  const packaged = manifests.some(has);
  if (!packaged && above.length > 0) return undefined;
  const isOwn = (path: string) => testFolders.includes(path) || !packaging.some((name) => has(`${path}/${name}`));
  const hasNoLicence = (path: string) => find(path, 0, /^(LICEN[CS]E|COPYING)/).length === 0;
  // A copy of another project, such as GoogleTest, brings its licence and its own tests.
  const tests = packaged
    ? find('.', maxDepth, testFile, isOwn)
    : [...find('.', 0, testFile), ...testFolders.flatMap((name) => find(name, maxDepth, testFile, hasNoLicence))];
  const configuration = manifests.map(text).join('\n');
  const configuresPytest = has('pytest.ini') || /^\[(tool[.:])?pytest/m.test(configuration);
  const usesRuff = has('ruff.toml') || has('.ruff.toml') || configuration.includes('[tool.ruff');
  const lint = usesRuff ? { command: `${launcher(project, 'ruff')}ruff check .` } : undefined;
  const toxCommands = /^\[testenv\](?:\r?\n(?!\[).*)*?\r?\ncommands\s*=(.*(?:\r?\n[ \t].*)*)/m.exec(
    text('tox.ini'),
  )?.[1];
  const covering = (runs: (path: string) => boolean) => (inner: Project) =>
    runs(pathTo(inner, project)) || looksForeign(pathTo(inner, project)) || !definesTests(inner);
  const holdsOwnTests = covering((path) => tests.some((file) => contains(path, file)));
  const tox = { test: { command: 'tox -e py' }, lint, covers: holdsOwnTests };
  if (toxCommands && !/pytest|py\.test|unittest/.test(toxCommands) && tests.length === 0) return tox;
  // Projects in other languages keep a pyproject.toml for their tools.
  if (tests.length === 0 && !(configuresPytest && above.length === 0))
    return lint || find('.', packaged ? 2 : 0, /\.py$/, isOwn).length > 0 ? { lint } : undefined;

  const wantsPytest =
    /\bpytest\b/.test(configuration) ||
    configuresPytest ||
    venvWith(project, 'pytest') ||
    ['.', ...testFolders].some((name) => has(`${name}/conftest.py`));
  const plain = djangoCommand(project) ?? unittestCommand(tests, project);
  // Without the flag, one file that cannot be imported keeps every other test from running.
  const runner = (!wantsPytest && plain) || '-m pytest --continue-on-collection-errors';
  const needed = runner.includes('pytest') ? 'pytest' : 'python';
  const venv = venvWith(project, 'python');
  const start = launcher(project, needed) || (venv ? `${venv}/bin/` : '');
  const onPath = (name: string) => findProgram(name, env.PATH);
  // tox installs everything afresh, which needs the network, so it is for where pytest cannot be run directly.
  if (toxCommands && !start && onPath('tox') && !onPath(needed)) return tox;
  // Otherwise the tests would import an installed copy of the package, or none.
  const srcLayout = !has('src/__init__.py') && find('src', 2, /\.py$/).length > 0;
  const path = srcLayout ? `PYTHONPATH=src${env.PYTHONPATH ? ':"$PYTHONPATH"' : ''} ` : '';
  const covers = needed === 'pytest' ? covering((inner) => pytestEnters(inner, configuration)) : holdsOwnTests;
  return { test: { command: `${path}${start ? `${start}python` : 'python3'} ${runner}` }, lint, covers };
}

/** A library's own module may be named `test.py`. */
const definesTests = ({ find, text }: Project) =>
  find('.', maxDepth, testFile).some((file) => /\bdef test|TestCase\)/.test(text(file)));

/** Whether pytest, started at the top, collects the tests of a folder below. */
function pytestEnters(path: string, configuration: string): boolean {
  const setting = (name: string) =>
    new RegExp(`^${name}\\s*=[ \\t]*(\\[[^\\]]*|.*(?:\\r?\\n[ \\t].*)*)`, 'm')
      .exec(configuration.replace(/#.*/g, ''))?.[1]
      ?.match(/[^\s'",[]+/g);
  const names = path.split('/');
  const leadsThere = (pattern: string) =>
    stepsOfPattern(pattern).every((step, depth) => depth >= names.length || fits(names[depth] ?? '', step));
  const ignored =
    setting('addopts')
      ?.join(' ')
      .match(/(?<=--ignore(?:-glob)?[= ])\S+/g) ?? [];
  const closed = setting('norecursedirs') ?? ['build', 'dist'];
  if (ignored.some((pattern) => stepsOfPattern(pattern).length <= names.length + 1 && leadsThere(pattern)))
    return false;
  if (closed.some((pattern) => fits(path, pattern) || names.some((name) => fits(name, pattern)))) return false;
  return setting('testpaths')?.some(leadsThere) ?? true;
}

/** The project's environment, or that of the workspace which it is part of, where it has this program. */
function venvWith(project: Project, program: string): string | undefined {
  const places = [project, ...project.above].flatMap(({ folder }) =>
    ['.venv', 'venv', 'env'].map((name) => relative(project.folder, join(folder, name))),
  );
  const venv = places.find((path) => project.has(`${path}/bin/python`));
  return venv && project.has(`${venv}/bin/${program}`) ? venv : undefined;
}

/** What goes before a program's name. An environment that is ready comes first, since it needs no network. */
function launcher(project: Project, program: string): string {
  const venv = venvWith(project, program);
  if (venv) return `${venv}/bin/`;
  const { has, text, above } = project;
  const manifest = text('pyproject.toml');
  const inUvWorkspace = above.some((root) => root.text('pyproject.toml').includes('[tool.uv.workspace]'));
  if (has('poetry.lock') && !has('uv.lock')) return 'poetry run ';
  if (has('uv.lock') || inUvWorkspace || /^\[tool\.uv[\].]/m.test(manifest))
    return `uv run ${groupOf(program, manifest)}`;
  return /^\[tool\.poetry[\].]/m.test(manifest) ? 'poetry run ' : '';
}

/** uv installs only the `dev` group unasked. */
function groupOf(program: string, manifest: string): string {
  type Groups = Record<string, unknown> | undefined;
  let parsed: { 'dependency-groups'?: Groups; project?: { 'optional-dependencies'?: Groups } };
  try {
    parsed = parse(manifest);
  } catch {
    // uv will say what is wrong with the file, as a failed check.
    return '';
  }
  const holding = (groups: Groups) =>
    Object.keys(groups ?? {})
      .filter((name) => JSON.stringify(groups?.[name]).includes(`"${program}`))
      .sort((one, other) => Number(other.startsWith('test')) - Number(one.startsWith('test')));
  const groups = holding(parsed['dependency-groups']);
  const [extra] = holding(parsed.project?.['optional-dependencies']);
  if (groups.includes('dev')) return '';
  if (groups[0]) return `--group ${word(groups[0])} `;
  return extra ? `--extra ${word(extra)} ` : '';
}

/** Django's tests need settings. An app that is a library has no manage.py, and gives them to tox or a script. */
function djangoCommand({ has, text }: Project): string | undefined {
  if (has('manage.py')) return 'manage.py test';
  if (/\bdjango\b/.test(text('runtests.py'))) return 'runtests.py';
  const settings = /(?:--settings|DJANGO_SETTINGS_MODULE) *[= ] *([\w.]+)/.exec(text('tox.ini'))?.[1];
  return settings && `-m django test --settings=${settings}`;
}

/** Nothing unless unittest would find every one of the tests, since it passes over the others in silence. */
function unittestCommand(tests: string[], { has, text }: Project): string | undefined {
  const onlyTestCases = tests.every((file) => {
    const source = text(file);
    const pytestStyle = /\bpytest\b|^(async )?def test|^class Test\w*(\((object)?\))?:/m;
    return basename(file).startsWith('test') && /\bunittest\b/.test(source) && !pytestStyle.test(source);
  });
  if (tests.length === 0 || !onlyTestCases) return undefined;
  const reaches = (start: string, path: string): boolean =>
    path === start || (path !== '.' && has(`${path}/__init__.py`) && reaches(start, dirname(path)));
  const start = ['.', ...testFolders].find((name) => tests.every((file) => reaches(name, dirname(file))));
  return start && `-m unittest discover${start === '.' ? '' : ` -s ${start}`}`;
}
