import { existsSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ifPresent, listFolder, readText } from '../store/files.ts';
import type { Environment } from '../store/home.ts';
import { messageOf, UserError } from '../text/user-error.ts';

export const checkKinds = ['build', 'test', 'lint'] as const;
export type CheckKind = (typeof checkKinds)[number];

export type CheckCommand = {
  command: string;
  /** Relative to the workspace. */
  cwd: string;
  /** What the command stood for in package.json, so that an edit there cannot change the check. */
  script?: string;
};
export type Checks = Record<CheckKind, CheckCommand[]>;

type Found = Partial<Record<CheckKind, Omit<CheckCommand, 'cwd'>>>;
type Project = {
  has(name: string): boolean;
  text(name: string): string;
  list(name: string): string[];
  folder: string;
  env: Environment;
};

/** The commands that build, test and lint a project, worked out from its files. */
export function detectChecks(folder: string, env: Environment): Checks {
  const has = (name: string) => existsSync(join(folder, name));
  const text = (name: string) => ifPresent(() => readText(join(folder, name), 8 * 2 ** 20)) ?? '';
  const project: Project = { folder, env, has, text, list: (name) => listFolder(join(folder, name)) };
  const found = [node, python, rust, go].map((detect) => detect(project));
  const commands = (kind: CheckKind) => found.flatMap((each) => (each[kind] ? [{ ...each[kind], cwd: '.' }] : []));
  return { build: commands('build'), test: commands('test'), lint: commands('lint') };
}

function node({ has, text, folder }: Project): Found {
  if (!has('package.json')) return {};
  let manifest: { scripts?: Record<string, unknown>; packageManager?: unknown } | null;
  try {
    manifest = JSON.parse(text('package.json'));
  } catch (error) {
    throw new UserError(`${join(folder, 'package.json')} cannot be read: ${messageOf(error)}`);
  }
  const lockfiles = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' };
  const declared = /^(npm|pnpm|yarn|bun)@/.exec(String(manifest?.packageManager))?.[1];
  const runner = declared ?? Object.entries(lockfiles).find(([file]) => has(file))?.[1] ?? 'npm';
  const found: Found = {};
  for (const kind of checkKinds) {
    const script = manifest?.scripts?.[kind];
    if (typeof script !== 'string' || /no test specified|^\s*$/.test(script)) continue;
    // `bun test` is Bun's own runner, not the script.
    found[kind] = { command: kind === 'test' && runner !== 'bun' ? `${runner} test` : `${runner} run ${kind}`, script };
  }
  return found;
}

function python({ has, text, list, folder, env }: Project): Found {
  const isTest = (name: string) => /^(test_.*|.*_test|tests?)\.py$/.test(name);
  const testFolder = ['tests', 'test', '.'].find((name) => list(name).some(isTest));
  const packaged = ['pyproject.toml', 'setup.py', 'setup.cfg', 'pytest.ini', 'tox.ini'].some(has);
  if (!testFolder && !packaged) return {};

  const venv = ['.venv', 'venv'].find((name) => has(`${name}/bin/python`));
  const interpreter = venv ? `${venv}/bin/python` : 'python3';
  const configuration = ['pyproject.toml', 'setup.cfg', 'tox.ini'].map(text).join('\n');
  const installed = (name: string) =>
    venv ? has(`${venv}/bin/${name}`) : (env.PATH ?? '').split(delimiter).some((bin) => existsSync(join(bin, name)));
  const samples = testFolder
    ? list(testFolder)
        .filter(isTest)
        .slice(0, 20)
        .map((name) => join(testFolder, name))
    : [];
  const onlyUnittest =
    samples.length > 0 &&
    samples.every((file) => {
      const source = statSync(join(folder, file)).isFile() ? lenientText(() => text(file)) : '';
      return /\bunittest\b/.test(source) && !/\bpytest\b|^def test/m.test(source);
    });
  const wantsPytest = has('pytest.ini') || has('conftest.py') || /\bpytest\b/.test(configuration) || !onlyUnittest;
  const start = testFolder === '.' || has(`${testFolder}/__init__.py`) ? '' : ` -s ${testFolder}`;
  const test = wantsPytest || (venv && installed('pytest')) ? 'pytest' : `unittest discover${start}`;
  const usesRuff = has('ruff.toml') || has('.ruff.toml') || configuration.includes('[tool.ruff');
  return {
    test: { command: `${interpreter} -m ${test}` },
    lint: usesRuff ? { command: `${venv && installed('ruff') ? `${venv}/bin/` : ''}ruff check .` } : undefined,
  };
}

/** Python source may be in any encoding; one that cannot be read just gives no hint. */
function lenientText(read: () => string): string {
  try {
    return read();
  } catch {
    return '';
  }
}

function rust({ has, text }: Project): Found {
  if (!has('Cargo.toml')) return {};
  const scope = /^\[workspace\]/m.test(text('Cargo.toml')) ? ' --workspace' : '';
  return {
    build: { command: `cargo build${scope}` },
    // Without this, an old failure in one test program hides new ones in the next.
    test: { command: `cargo test${scope} --no-fail-fast` },
    lint: { command: `cargo clippy${scope}` },
  };
}

function go({ has }: Project): Found {
  if (!has('go.mod')) return {};
  // Only the verbose report names and counts the tests that ran.
  return {
    build: { command: 'go build ./...' },
    test: { command: 'go test -v ./...' },
    lint: { command: 'go vet ./...' },
  };
}
