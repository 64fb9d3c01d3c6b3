import { type Dirent, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Project, Toolchain } from './toolchain.ts';

const manifests = ['pyproject.toml', 'setup.py', 'setup.cfg', 'pytest.ini', 'tox.ini'];
const otherManifests = ['package.json', 'Cargo.toml', 'go.mod'];
const testFolders = ['tests', 'test'];
const maxDepth = 4;

export const python: Toolchain = (project) => {
  const { has, text, folder, env } = project;
  const packaged = manifests.some(has);
  const tests = packaged
    ? findTests(folder, '.', maxDepth)
    : [...findTests(folder, '.', 0), ...testFolders.flatMap((name) => findTests(folder, name, maxDepth))];
  const venv = ['.venv', 'venv'].find((name) => has(`${name}/bin/python`));
  const inVenv = (name: string) => venv !== undefined && has(`${venv}/bin/${name}`);
  const configuration = manifests.map(text).join('\n');
  const usesRuff = has('ruff.toml') || has('.ruff.toml') || configuration.includes('[tool.ruff');
  const lint = usesRuff ? { command: `${inVenv('ruff') ? `${venv}/bin/` : ''}ruff check .` } : undefined;
  const configuresPytest = has('pytest.ini') || /\bpytest\b/.test(configuration);
  // Projects in other languages keep a pyproject.toml for their tools.
  if (tests.length === 0 && !configuresPytest && (!packaged || otherManifests.some(has))) return { lint };

  const wantsPytest =
    configuresPytest || inVenv('pytest') || ['.', ...testFolders].some((name) => has(`${name}/conftest.py`));
  // Without the flag, one file that cannot be imported keeps every other test from running.
  const runner = (!wantsPytest && unittestCommand(tests, project)) || 'pytest --continue-on-collection-errors';
  // Otherwise the tests would import an installed copy of the package, or none.
  const srcLayout = !has('src/__init__.py') && findFiles(folder, 'src', 2, /\.py$/).length > 0;
  const path = srcLayout ? `PYTHONPATH=src${env.PYTHONPATH ? ':"$PYTHONPATH"' : ''} ` : '';
  return { test: { command: `${path}${venv ? `${venv}/bin/python` : 'python3'} -m ${runner}` }, lint };
};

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
  return start && `unittest discover${start === '.' ? '' : ` -s ${start}`}`;
}

const findTests = (root: string, folder: string, depth: number) =>
  findFiles(root, folder, depth, /^(test_.*|.*_test|tests?)\.py$/);

function findFiles(root: string, folder: string, depth: number, pattern: RegExp): string[] {
  const entries = entriesOf(join(root, folder));
  if (entries.some(({ name }) => name === 'pyvenv.cfg')) return [];
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) return pattern.test(entry.name) ? path : [];
    const passedOver = depth === 0 || /^(\.|(node_modules|build|dist|target|venv)$)/.test(entry.name);
    return passedOver ? [] : findFiles(root, path, depth - 1, pattern);
  });
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // A folder that cannot be listed has no tests that could be run.
    return [];
  }
}
