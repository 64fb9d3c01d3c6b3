import { existsSync, realpathSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { checkKinds, checksOrProblem, labelOf } from '../../repo/detect.ts';
import { contains } from '../../repo/paths.ts';
import { askProgram, findProgram } from '../../repo/programs.ts';
import { listFolder } from '../../store/files.ts';
import { headline } from '../../text/clip.ts';
import type { Actor } from '../../tools/act.ts';
import type { Finding } from './finding.ts';
import { installLine, type KnownProgram } from './installing.ts';
import { isOlder, leastVersion } from './least-version.ts';
import { nodePackages } from './node-packages.ts';
import { startedBy } from './started-by.ts';

export type Machine = Pick<Actor, 'workspace' | 'env' | 'signal'> & { known: Map<string, KnownProgram> };

const patienceMs = 5000;

/**
 * Nobody approves this, so it starts only programs that Weft knows, from outside the project and in another folder,
 * where the project's configuration cannot name code for them to load or a version to download.
 */
async function ask(file: string, args: string[], { workspace, env, signal }: Machine) {
  if ([file, realpathSync(file)].some((path) => contains(workspace, path))) return undefined;
  const { all, failed, timedOut } = await askProgram(file, args, {
    env: { ...env, COREPACK_ENABLE_NETWORK: '0', RUSTUP_AUTO_INSTALL: '0', GOPROXY: 'off' },
    timeoutMs: patienceMs,
    signal,
  });
  return timedOut ? undefined : { failed, text: all };
}

/** `name` may be two words, for a part of a program that is installed apart. */
export async function lookFor(name: string, purpose: string, needed: boolean, machine: Machine): Promise<Finding> {
  const { known, env } = machine;
  const program = known.get(name);
  const fix = installLine(name, program, env.PATH);
  const [start = name, ...rest] = name.split(' ');
  const file = findProgram(start, env.PATH);
  if (!file) return { name, needed, ok: false, detail: `not found; for ${purpose}`, fix };
  const args = program && program.version !== null && [...rest, ...(program.version ?? ['--version'])];
  const answer = args ? await ask(file, args, machine) : undefined;
  if (answer?.failed) {
    const cause = headline(answer.text.replace(/^\/\S+: /, ''), 80) || 'it fails';
    return { name, needed, ok: false, detail: `does not start (${cause}); for ${purpose}`, fix };
  }
  return { name, needed, ok: true, detail: /\d+\.\d+(\.\d+)?/.exec(answer?.text ?? '')?.[0] ?? 'installed' };
}

/** Holds a program that was found to the version that these folders of the project ask for. */
async function heldToVersion(found: Finding, folders: string[], machine: Machine): Promise<Finding> {
  const { name, needed, ok, detail: installed } = found;
  const least = ok && /^\d/.test(installed) && leastVersion(name, machine.workspace, folders);
  if (!least || !isOlder(installed, least.version)) return found;
  const { version, file, binding } = least;
  if (name === 'go' && (await goSwitchesTo(version, machine))) return { ...found, detail: version };
  const detail = `${installed} is installed, and ${file} asks for ${version}`;
  return { name, needed: needed && binding, ok: false, detail, fix: `install ${name} ${version} or later` };
}

/** Go changes to the version that a module asks for. It cannot download that in the sandbox, so it must be here. */
async function goSwitchesTo(version: string, machine: Machine): Promise<boolean> {
  const { PATH } = machine.env;
  const go = findProgram('go', PATH);
  const answer = go ? await ask(go, ['env', 'GOTOOLCHAIN', 'GOMODCACHE'], machine) : undefined;
  const [mode = '', cache = ''] = answer?.text.split('\n') ?? [];
  if (!/(auto|path)$/.test(mode)) return false;
  const release = `go${version}${version.split('.').length === 2 ? '.0' : ''}`;
  const kept = mode.endsWith('auto') ? listFolder(join(cache, 'golang.org')) : [];
  return findProgram(release, PATH) !== undefined || kept.some((name) => name.includes(`-${release}.`));
}

/** What the project's own commands start. A linter is optional, since building and testing go on without it. */
export async function projectNeeds(machine: Machine): Promise<Finding[]> {
  const { workspace, env, known } = machine;
  const found = checksOrProblem(workspace, env);
  if (!found.checks)
    return [{ name: 'commands', needed: true, ok: false, detail: found.problem, fix: 'mend that file' }];
  const wanted = new Map<string, Promise<Finding> | Finding>();
  const starters = new Map<string, string[]>();
  const installs = new Map<string, Finding>();
  for (const kind of new Set(['test', ...checkKinds] as const)) {
    const needed = kind !== 'lint';
    for (const check of found.checks[kind]) {
      const purpose = `\`${headline(labelOf(check), 60)}\``;
      const packages = needed ? nodePackages(kind, check, workspace, env) : undefined;
      const started = [...startedBy(check.command), ...(packages?.lacking ?? [])];
      for (const name of started.flatMap((name) => [...(known.get(basename(name))?.uses ?? []), name])) {
        starters.set(name, [...(starters.get(name) ?? []), check.cwd]);
        const key = name.includes('/') ? join(check.cwd, name) : name;
        if (wanted.has(key)) continue;
        const ok = existsSync(resolve(workspace, check.cwd, name));
        const own = {
          name: key,
          needed,
          ok,
          detail: ok ? 'in the project' : `not found; for ${purpose}`,
          fix: 'restore it',
        };
        wanted.set(key, name.includes('/') ? own : lookFor(name, purpose, needed, machine));
      }
      const finding = packages?.finding;
      if (finding && installs.get(finding.name)?.ok !== false) installs.set(finding.name, finding);
    }
  }
  const tested = found.checks.test.length > 0;
  const detail = 'none found; without one, work here ends as untested';
  const none = { name: 'test command', needed: false, ok: false, detail, fix: 'name one in `.weft/checks.json`' };
  const programs = [...wanted].map(async ([name, each]) =>
    heldToVersion(await each, starters.get(name) ?? [], machine),
  );
  return [...(await Promise.all(programs)), ...installs.values(), ...(tested ? [] : [none])];
}
