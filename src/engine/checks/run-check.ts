import type { CheckCommand, CheckKind } from '../../repo/detect.ts';
import { sourceText } from '../../repo/source-text.ts';
import { readTestReport, type TestReport } from '../../repo/test-report.ts';
import { clip, headline } from '../../text/clip.ts';
import { printable } from '../../text/printable.ts';
import { type CommandResult, describeEnding } from '../../tools/command.ts';
import type { CommandPlan } from '../../tools/plan-command.ts';
import type { CheckResult } from '../events.ts';
import { type Block, findBlock, splitCounters, withCounters } from './blocked.ts';

/** `digest` is what an agent needs to act on a failure; `edited` says that the command's script has been changed. */
export type CheckRun = { result: CheckResult; digest: string; edited: boolean; block?: Block };

const maxDigestLength = 6000;
/** Bounds the work that any pattern can do on a line, such as a minified bundle in a stack trace. */
const maxLineLength = 1000;
const missingTool =
  /^(?:\S+: No module named pytest$|error: (?:no such command: `clippy`|'cargo-clippy' is not installed|rustup could not choose a version)).*/m;

/** Runs one check and reads its exit code and output. Where its script was edited, the frozen text runs instead. */
export async function runCheck(
  kind: CheckKind,
  check: CheckCommand,
  edited: boolean,
  plan: CommandPlan,
  project: string,
  copy?: string,
): Promise<CheckRun> {
  const { command, cwd } = check;
  const script = edited ? `export PATH="$PWD/node_modules/.bin:$PATH"; ${check.script}` : command;
  const workspace = copy ?? project;
  // CI keeps test runners out of their watch modes.
  const env = { CI: 'true', NO_COLOR: '1', FORCE_COLOR: undefined };
  const ended = await plan.run(
    { script: plan.confined ? withCounters(script) : script, cwd, env, maxLength: 32 * 2 ** 20 },
    copy,
  );
  const [printed, counters] = plan.confined ? splitCounters(ended.all) : [ended.all, ''];
  const lines = printed.replaceAll(`${workspace}/`, '').split('\n');
  const output = printable(lines.map((line) => line.slice(0, maxLineLength)).join('\n'));
  const report =
    kind === 'test'
      ? readTestReport(output, (path) => sourceText(workspace, path))
      : { failures: ended.exitCode === 0 ? [] : errorLines(output) };
  const { layout } = ended;
  const concluded = conclude(report, ended, output);
  // A compiler's lines are not tests, each with a cause of its own.
  const failures = kind === 'test' ? report.failures : [];
  const block =
    concluded[0] === 'failed' && layout ? findBlock({ output, failures, counters, layout, workspace }) : undefined;
  const [outcome, detail] = block ? (['unable', `blocked by the sandbox (${block.why})`] as const) : concluded;
  return {
    result: { kind, command, outcome, summary: `${command}: ${detail}`, ...(block ? { failures: [] } : report) },
    block,
    digest: `$ ${command}\n${excerpt(output)}\n[${describeEnding(ended)}]`,
    edited,
  };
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
        : exitCode !== 0 && missingTool.exec(output)?.[0];
    if (missing)
      return ['unable', `could not run (${headline(missing.replace(/^(ba)?sh: (line )?\d+: |^\/\S+: /, ''), 120)})`];
    // Python's runners exit with 5 when they find nothing. A runner that crashed before its first test has failed.
    if (counts && (exitCode === 0 || exitCode === 5 || /no tests?( files)? found|find any files to test/i.test(output)))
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

/** A compiler's or linter's errors, without the positions that any edit above them would move. */
function errorLines(output: string): string[] {
  const ofPackageManager = /^(npm (error|ERR!)|error(: script| Command failed)|> |\$ )/;
  return output
    .split('\n')
    .filter((line) => /\berror\b|^\S+\.\w+:\d+(:\d+)?: /i.test(line) && !ofPackageManager.test(line))
    .map((line) => headline(line.replace(/\d+/g, 'N'), 300));
}

/** The output less the tests that passed and the stack frames that are not the project's. */
function excerpt(output: string): string {
  const passed = /^(ok\s|[✔✓] |PASS |--- PASS|test .* \.\.\. ok$|(\S+\.py )?[.sx]+ +\[ *\d+%\]$)/;
  const filler = /^(=== (RUN|PAUSE|CONT)|# Subtest: |duration_ms: |type: '|(---|\.\.\.|)$)/;
  const foreignFrame = /(node:internal|node:async_hooks|node_modules\/)\S*:\d+:\d+/;
  const telling = (line: string) => ![passed, filler, foreignFrame].some((pattern) => pattern.test(line.trim()));
  return clip(output.split('\n').filter(telling).join('\n'), maxDigestLength);
}
