import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { environmentInCopy, withProjectCopy } from '../../src/repo/project-copy.ts';
import { writeFiles } from '../support/project.ts';
import { needs, setUp } from '../support/setup.ts';

async function projectWith(files, ignored = {}, links = {}) {
  const project = await setUp({ files: { ...files, ...ignored }, protocol: 'none' });
  const { folder, env } = project;
  for (const [path, target] of Object.entries(links)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    symlinkSync(target.replace('$PWD', folder), join(folder, path));
  }
  const run = (script, cwd = folder) => execFileSync('sh', ['-ec', script], { cwd, env, encoding: 'utf8' }).trim();
  const tryInCopy = (script, replaced) =>
    withProjectCopy(folder, Object.keys(files), async (copy) => run(script, copy), replaced);
  return { ...project, run, tryInCopy };
}

const core = { 'packages/core/index.js': 'module.exports = "old"', 'packages/app/package.json': {} };

test.each([
  ['npm', 'node_modules/@my/core', '../../packages/core'],
  ['pnpm', 'packages/app/node_modules/@my/core', '../../../core'],
  ['a full path', 'node_modules/@my/core', '$PWD/packages/core'],
])("a workspace package linked by %s is the copy's, to read and to write", async (_, link, target) => {
  const store = { 'node_modules/.pnpm/b/node_modules/b/index.js': 'module.exports = "lent"' };
  const project = await projectWith(core, store, { [link]: target, 'node_modules/b': '.pnpm/b/node_modules/b' });
  const script = `echo 'module.exports = "new"' > ${link}/index.js; cat packages/core/index.js
    cd packages/app; node -p 'require("@my/core") + require("b")'`;
  expect(await project.tryInCopy(script)).toBe('module.exports = "new"\nnewlent');
  expect(project.read('packages/core/index.js')).toBe(core['packages/core/index.js']);
});

test.each([
  ['node_modules/.bin/b', '"$basedir/../.pnpm/b/node_modules/b/bin.js"', 'lent'],
  ['node_modules/.bin/b', `"$basedir_abs"/'../.pnpm/b/node_modules/b/bin.js'`, 'lent'],
  ['node_modules/.bin/b', '"$basedir/../b/bin.js"', 'lent'],
  ['packages/app/node_modules/.bin/b', '"$basedir/../../../../node_modules/.pnpm/b/node_modules/b/bin.js"', 'lent'],
  ['node_modules/.bin/b', '"$basedir/../../packages/core/index.js"', 'new'],
])('a program that pnpm installed starts in the copy: %s %s', async (program, target, printed) => {
  const store = {
    'node_modules/.pnpm/b/node_modules/b/bin.js': 'console.log(require("hoisted"))',
    'node_modules/.pnpm/other/node_modules/hoisted/index.js': 'module.exports = "lent"',
  };
  const project = await projectWith(core, store, { 'node_modules/b': '.pnpm/b/node_modules/b' });
  project.write({
    [program]: `basedir=$(dirname "$0"); basedir_abs=$basedir
      NODE_PATH="${project.folder}/node_modules/.pnpm/other/node_modules" exec node ${target}`,
  });
  expect(await project.tryInCopy(`echo 'console.log("new")' > packages/core/index.js; sh ${program}`)).toBe(printed);
});

test('pnpm and uv are told to use the packages that were lent', async () => {
  const environment = async (ignored) => {
    const { folder, env } = await projectWith({ 'a.py': '' }, ignored);
    return withProjectCopy(folder, ['a.py'], async (copy) => environmentInCopy(folder, copy, env));
  };
  const lent = await environment({ '.venv/pyvenv.cfg': '' });
  expect(lent).toMatchObject({ pnpm_config_verify_deps_before_run: 'false', UV_NO_SYNC: '1' });
  expect(await environment({})).not.toHaveProperty('UV_NO_SYNC');
});

test("a package's built entry points and programs are copied, and no other ignored file", async () => {
  const project = await projectWith(
    { 'a/package.json': { exports: { '.': { default: './dist/a.js' }, './new': './new/a.js' } } },
    { 'a/dist/a.js': 'console.log(__dirname)', 'a/.env': '', 'a/new/a.js': '', 'made/index.js': '' },
    {
      'node_modules/a': '../a',
      'node_modules/.bin/a': '../a/dist/a.js',
      'node_modules/made': '../made',
      'node_modules/.bin/direct': '../../a/dist/a.js',
      'node_modules/loop': 'loop',
      'node_modules/gone': '../gone',
    },
  );
  const script =
    'for a in a direct; do test "$(node node_modules/.bin/$a)" = "$PWD/a/dist"; done; node -e \'require("made")\'; find a -type f | sort';
  expect(await project.tryInCopy(script, new Map([['a/new/a.js', undefined]]))).toBe('a/dist/a.js\na/package.json');
});

test("what a tool caches or adds in the copy's node_modules stays there", async () => {
  const project = await projectWith({ 'a.js': '' }, { 'node_modules/.cache/old': '' });
  await project.tryInCopy('mkdir -p node_modules/.cache/new node_modules/b');
  expect(['.cache/new', 'b'].filter((path) => existsSync(join(project.folder, 'node_modules', path)))).toEqual([]);
});

test("a package manager's records are the copy's own", async () => {
  const records = { 'node_modules/.package-lock.json': 'old', 'node_modules/.pnpm/lock.yaml': 'old' };
  const project = await projectWith({ 'a.js': '' }, records);
  const script = 'cd node_modules; cat .package-lock.json; mkdir -p .pnpm; : >.package-lock.json; : >.pnpm/lock.yaml';
  expect(await project.tryInCopy(script)).toBe('old');
  expect(Object.keys(records).map(project.read)).toEqual(['old', 'old']);
});

test.for([
  ['a path', '.venv', (src) => ({ '__editable__.a.pth': `${src}\n` })],
  [
    'a finder',
    'env',
    (src) => ({ 'a.pth': 'import __editable___a\n', '__editable___a.py': `import sys; sys.path.append('${src}')` }),
  ],
])("a Python package installed as editable by %s is the copy's", async ([, venv, pointers], context) => {
  needs(context, 'python3', ['-m', 'venv', '--help']);
  const files = { 'src/a/__init__.py': 'from . import _version\nage = "old"\n' };
  const project = await projectWith(files, { 'src/a/_version.py': '' });
  project.run(`python3 -m venv --without-pip ${venv}`);
  const home = join(project.folder, venv);
  const packages = join(home, 'lib', readdirSync(join(home, 'lib'))[0], 'site-packages');
  writeFiles(packages, { ...pointers(join(project.folder, 'src')), 'b/__init__.py': '' });
  writeFiles(home, { 'bin/show': `#!${home}/bin/python\nimport a, b; print(a.age)` });
  chmodSync(join(home, 'bin/show'), 0o755);
  const show = `${venv}/bin/show; ${venv}/bin/python ${venv}/bin/show; . ${venv}/bin/activate; show`;
  expect(await project.tryInCopy(`echo 'age = "new"' >> src/a/__init__.py; ${show}`)).toBe('new\nnew\nnew');
  expect(project.run(show)).toBe('old\nold\nold');
});

test("a copy has none of CMake's build folders, which lead back to the project", async () => {
  const project = await projectWith({ 'CMakeLists.txt': '', 'out/CMakeCache.txt': '', 'out/a.o': '', 'outer.c': '' });
  expect((await project.tryInCopy('ls')).split('\n').sort()).toEqual(['CMakeLists.txt', 'outer.c']);
});
