import type { CheckCommand, CheckKind } from '../../repo/detect.ts';
import { readTestReport } from '../../repo/test-report.ts';
import { clip, headline } from '../../text/clip.ts';
import { printable } from '../../text/printable.ts';
import { type CommandContext, describeEnding, runCommand } from '../../tools/command.ts';
import type { CheckResult } from '../events.ts';

/** `digest` is what an agent needs to act on a failure; `edited` says that the command's script has been changed. */
export type CheckRun = { result: CheckResult; digest: string; edited: boolean };

const maxDigestLength = 6000;
const missingTool = /^.*(?:No module named '?pytest'?$|no such command: `clippy`|'cargo-clippy' is not installed).*/m;

/** Runs one check and reads its exit code and output. Where its script was edited, the frozen text runs instead. */
export async function runCheck(
  kind: CheckKind,
  check: CheckCommand,
  edited: boolean,
  context: CommandContext,
): Promise<CheckRun> {
  const { command, cwd } = check;
  const script = edited ? `export PATH="$PWD/node_modules/.bin:$PATH"; ${check.script}` : command;
  // CI keeps test runners out of their watch modes.
  const env = { ...context.env, CI: 'true', NO_COLOR: '1', FORCE_COLOR: undefined };
  const ended = await runCommand(
    { script, cwd, maxLength: 32 * 2 ** 20 },
    { workspace: context.workspace, signal: context.signal, env },
  );
  const output = printable(ended.all).replaceAll(`${context.workspace}/`, '');
  const { failures, counts } =
    kind === 'test'
      ? readTestReport(output)
      : { failures: ended.exitCode === 0 ? [] : errorLines(output), counts: undefined };

  const finish = (outcome: CheckResult['outcome'], detail: string): CheckRun => ({
    result: {
      kind,
      command,
      outcome,
      summary: `${command}: ${detail}`,
      failures: outcome === 'failed' ? failures : [],
      counts,
    },
    digest: `$ ${command}\n${excerpt(output)}\n[${describeEnding(ended)}]`,
    edited,
  });

  const ranNothing = failures.length === 0 && (!counts || counts.passed + counts.failed === 0);
  const notFound =
    ended.exitCode === 127
      ? (/^.*not found.*/im.exec(output) ?? ['a program is missing'])
      : ended.exitCode !== 0 && missingTool.exec(output);
  if (notFound && ranNothing)
    return finish(
      'unable',
      `could not run (${headline(notFound[0].replace(/^(ba)?sh: (line )?\d+: |^\/\S+: /, ''), 120)})`,
    );
  // A runner that crashed before its first test exits with an error of its own, and that is a failure.
  if (counts && ranNothing && (ended.exitCode === 0 || /no tests?( files)? (ran|found)|^Ran 0 tests/im.test(output)))
    return finish('unable', 'no test ran');
  const tally =
    counts &&
    [
      counts.failed > 0 && `${counts.failed} failed`,
      `${counts.passed} passed`,
      counts.skipped > 0 && `${counts.skipped} skipped`,
    ]
      .filter(Boolean)
      .join(', ');
  if (ended.exitCode === 0 && !counts?.failed) return finish('passed', tally ?? 'passed');
  return finish('failed', counts?.failed && tally ? tally : `failed with ${describeEnding(ended)}`);
}

/** A compiler's or linter's errors, without the positions that any edit above them would move. */
function errorLines(output: string): string[] {
  return output
    .split('\n')
    .filter((line) => /\berror\b|^\S+\.\w+:\d+(:\d+)?: /i.test(line) && !/^npm (error|ERR!)/.test(line))
    .map((line) => headline(line.replace(/\d+/g, 'N'), 300));
}

/** The output less the tests that passed and the stack frames that are not the project's. */
function excerpt(output: string): string {
  const noise =
    /^\s*(ok \d|[✔✓] |--- PASS|=== (RUN|PAUSE|CONT)|test .* \.\.\. ok$|# Subtest: |duration_ms: |type: '|(---|\.\.\.)$|$)|node:internal|node:async_hooks|node_modules\//;
  return clip(
    output
      .split('\n')
      .filter((line) => !noise.test(line))
      .join('\n'),
    maxDigestLength,
  );
}
