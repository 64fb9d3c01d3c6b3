import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, relative } from 'node:path';
import { type CheckCommand, type CheckKind, labelOf } from '../../repo/detect.ts';
import { sourceText } from '../../repo/source-text.ts';
import { readTestReport, type TestReport } from '../../repo/test-report.ts';
import { listFolder } from '../../store/files.ts';
import { few } from '../../text/amounts.ts';
import { headline } from '../../text/clip.ts';
import { printable } from '../../text/printable.ts';
import type { Actor } from '../../tools/act.ts';
import { type CommandResult, describeEnding } from '../../tools/command.ts';
import type { CommandPlan } from '../../tools/plan-command.ts';
import type { CheckResult } from '../events.ts';
import { type Block, findBlock, splitCounters, withCounters } from './blocked.ts';
import { digestFailure, errorLines } from './failure-digest.ts';
import { missingLibraries } from './missing-library.ts';
import { pytestOptions, withoutPasses, withVerdictsApart } from './passed-tests.ts';

/**
 * `digest` is what an agent needs to act on a failure, and `printed` is the whole output. `edited` says that the
 * command's script has been changed.
 */
export type CheckRun = {
  result: CheckResult;
  digest: string;
  printed?: string;
  edited: boolean;
  block?: Block;
  lacks?: string[];
};

/** Bounds the work that any pattern can do on a line, such as a minified bundle in a stack trace. */
const maxLineLength = 1000;
/** How a program says that another, which it needs, is not installed. */
const missingTools = [
  /^\S+: No module named pytest$|^error: Failed to spawn: .*|^Command not found: .*/m,
  /^error: (?:no such command: `clippy`|'cargo-clippy' is not installed|rustup could not choose a version).*/m,
  /^(?:\/\S+\/)?(?:ba)?sh: (?:line )?\d+: [^\s/]+: (?:command )?not found$|^g?make(?:\[\d+\])?: [^\s/]+: No such file or directory$/m,
  /No CMAKE_\w+_COMPILER could be found|CMake was unable to find a build program|Unknown compiler\(s\)|Could not detect Ninja/,
  /no acceptable C compiler found|Can't exec "(?:aclocal|autopoint|g?libtoolize)"|'(?:aclocal|automake|autoconf)[\w.-]*' is missing on your system/,
  /JAVA_HOME (?:is not set|environment variable is not defined correctly)|A compatible \.NET SDK was not found|You must install or update \.NET|error NETSDK1045.*/,
  /Could not find .+ in (?:locally installed gems|any of the (?:gem )?sources)|^bundler: command not found.*/m,
];
/** CI keeps test runners out of their watch modes. The readers know each runner's English, uncoloured report. */
const plainReports = {
  CI: 'true',
  NO_COLOR: '1',
  FORCE_COLOR: undefined,
  DOTNET_CLI_UI_LANGUAGE: 'en',
  CMAKE_BUILD_PARALLEL_LEVEL: String(availableParallelism()),
};

/** Runs one check and reads its exit code and output. Where its script was edited, the frozen text runs instead. */
export async function runCheck(
  kind: CheckKind,
  check: CheckCommand,
  edited: boolean,
  plan: CommandPlan,
  actor: Pick<Actor, 'workspace' | 'env'>,
  copy?: string,
): Promise<CheckRun> {
  const { command, cwd, makes } = check;
  const workspace = copy ?? actor.workspace;
  const folder = join(workspace, cwd);
  const label = labelOf(check);
  const identity = { kind, command, ...(cwd !== '.' && { cwd }) };
  if (!existsSync(folder)) {
    const summary = `${label}: there is no such folder`;
    return { result: { ...identity, outcome: 'unable', summary, failures: [] }, digest: summary, edited };
  }
  // A workspace keeps its packages' programs at its top.
  const frozen = `export PATH="$PWD/node_modules/.bin:$PWD/${relative(folder, workspace) || '.'}/node_modules/.bin:$PATH"; ${check.script}`;
  const ignored = makes ? `mkdir ${makes} 2>/dev/null && echo '*' > ${makes}/.gitignore; ` : '';
  const script = edited ? frozen : ignored + command;
  // The copy shares the project's environment, which uv would point at the copy.
  const env = {
    ...plainReports,
    PYTEST_ADDOPTS: pytestOptions(actor.env.PYTEST_ADDOPTS),
    ...(copy && { UV_NO_SYNC: '1' }),
  };
  const ended = await plan.run(
    { script: plan.confined ? withCounters(script) : script, cwd, env, maxLength: 32 * 2 ** 20 },
    copy,
  );
  const [text, counters] = plan.confined ? splitCounters(ended.all) : [ended.all, ''];
  const lines = text.replaceAll(`${workspace}/`, '').split('\n');
  const printed = withVerdictsApart(printable(lines.map((line) => line.slice(0, maxLineLength)).join('\n')));
  const output = withoutPasses(printed);
  const report: TestReport =
    kind === 'test'
      ? readTestReport(
          output,
          (path) => sourceText(folder, path),
          (path) => listFolder(join(folder, path)),
        )
      : { failures: ended.exitCode === 0 ? [] : errorLines(output) };
  const { layout } = ended;
  if (check.counts && ended.exitCode === 0) report.counts ??= { passed: 0, failed: 0, skipped: 0 };
  const concluded = conclude(report, ended, output);
  // A compiler's lines are not tests, each with a cause of its own.
  const failures = kind === 'test' ? report.failures : [];
  const block =
    concluded[0] === 'failed' && layout
      ? findBlock({ output, failures, counters, layout, workspace: folder })
      : undefined;
  const lacks =
    concluded[0] === 'failed' && !block
      ? missingLibraries(output, Math.max(failures.length, report.counts?.failed ?? 0), [folder, workspace])
      : undefined;
  const [outcome, detail] = block ? (['unable', `blocked by the sandbox (${block.why})`] as const) : concluded;
  const run = {
    result: { ...identity, outcome, summary: `${label}: ${detail}`, ...(block ? { failures: [] } : report) },
    block,
    lacks,
    printed,
    digest: digestFailure(label, output, failures, describeEnding(ended)),
    edited,
  };
  // Where some tests ran, the rest are failures by name, so that a baseline can tell them from new ones.
  return report.counts?.passed ? run : excuseLibraries(run);
}

/** A check that failed only for want of libraries was unable to run. */
export function excuseLibraries(run: CheckRun): CheckRun {
  const { result, lacks = [] } = run;
  if (lacks.length === 0) return run;
  const { kind, command, cwd, counts } = result;
  const how = counts?.passed ? `${counts.passed} passed, and the rest could not run` : 'could not run';
  const summary = `${labelOf({ command, cwd: cwd ?? '.' })}: ${how} (not installed: ${few(lacks)})`;
  return { ...run, lacks: [], result: { kind, command, cwd, outcome: 'unable', summary, failures: [] } };
}

function conclude(
  { failures, counts }: TestReport,
  ended: CommandResult,
  output: string,
): [CheckResult['outcome'], string] {
  const { exitCode } = ended;
  if (failures.length === 0 && !counts?.passed && !counts?.failed) {
    const missing =
      exitCode === 127
        ? (/^.*(not found|No such file).*/im.exec(output)?.[0] ?? 'a program is missing')
        : exitCode !== 0 && missingTools.map((pattern) => pattern.exec(output)?.[0]).find(Boolean);
    if (missing)
      return [
        'unable',
        `could not run (${headline(missing.replace(/^(\/\S+\/)?(ba)?sh: (line )?\d+: |^\/\S+: /, ''), 120)})`,
      ];
    // Python's runners exit with 5 when they find nothing. A runner that crashed before its first test has failed.
    if (
      counts &&
      (exitCode === 0 ||
        exitCode === 5 ||
        /no tests?( files| modules)? found|find any files to test|0 test files matching/i.test(output))
    )
      return ['unable', 'no test ran'];
  }
  const tally =
    counts &&
    [
      counts.failed > 0 && `${counts.failed} failed`,
      `${counts.passed} passed`,
      counts.skipped > 0 && `${counts.skipped} skipped`,
    ]
      .filter(Boolean)
      .join(', ');
  if (tally && counts.failed > 0) return ['failed', tally];
  if (exitCode !== 0) return ['failed', `failed with ${describeEnding(ended)}`];
  // A pipe or `|| true` in a script hides the runner's exit code.
  return failures.length > 0 ? ['failed', 'reported a failure'] : ['passed', tally ?? 'passed'];
}
