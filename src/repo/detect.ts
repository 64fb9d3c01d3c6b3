import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../store/home.ts';
import { UserError } from '../text/user-error.ts';
import { sourceText } from './source-text.ts';
import { node } from './toolchains/node.ts';
import { python } from './toolchains/python.ts';
import type { CheckCommand, CheckKind, Project, Toolchain } from './toolchains/toolchain.ts';

export { type CheckCommand, type CheckKind, checkKinds } from './toolchains/toolchain.ts';

export type Checks = Record<CheckKind, CheckCommand[]>;

/** The commands that build, test and lint a project, worked out from its files. */
export function detectChecks(folder: string, env: Environment): Checks {
  const has = (name: string) => existsSync(join(folder, name));
  const project: Project = { folder, env, has, text: (name) => sourceText(folder, name) ?? '' };
  const found = [node, python, rust, go].map((detect) => detect(project));
  const commands = (kind: CheckKind) => found.flatMap((each) => (each[kind] ? [{ ...each[kind], cwd: '.' }] : []));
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

const rust: Toolchain = ({ has, text }) => {
  if (!has('Cargo.toml')) return {};
  const scope = /^\[workspace[\].]/m.test(text('Cargo.toml')) ? ' --workspace' : '';
  return {
    build: { command: `cargo build${scope}` },
    // Without this, an old failure in one test program hides new ones in the next.
    test: { command: `cargo test${scope} --no-fail-fast` },
    lint: { command: `cargo clippy${scope}` },
  };
};

const go: Toolchain = ({ has }) => {
  if (!has('go.mod')) return {};
  return {
    // A module with one main package would otherwise leave its program in the project.
    build: { command: 'go build -o /dev/null ./...' },
    // Only the verbose report names and counts the tests that ran.
    test: { command: 'go test -v ./...' },
    lint: { command: 'go vet ./...' },
  };
};
