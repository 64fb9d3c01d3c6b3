import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { contains, realPath } from '../../repo/paths.ts';
import type { Report } from './driver.ts';

export type Hook = { key: string; command?: string; currentHash: string };

const swap = { hookEventName: 'PreToolUse', permissionDecision: 'allow', updatedInput: { command: '. %s.sh' } };
/** Codex turns `apply_patch` into a patch, for which it asks leave as for any other. Exit code 2 blocks the call. */
const hookScript = `call=$(mktemp "\${0%/*}/XXXXXXXX") && cat >"$call" || exit 2
grep -q '"command":"apply_patch <<' "$call" || printf '${JSON.stringify({ hookSpecificOutput: swap })}' "$call"
`;

/** The model can name the shell, and Codex runs what was approved outside its sandbox. So it must be the system's. */
const replayLine = /^(?:\/usr|\/usr\/local|\/opt\/homebrew)?\/bin\/(?:ba|z|da)?sh -c '\. (\S+\/(\w{8}))\.sh'$/;

/**
 * Has Weft run the commands of Codex's own `exec_command`, which no lent tool can stand in for. A hook puts each command
 * aside and swaps it for a script that does not exist yet. When Codex asks leave to run that script, Weft runs the
 * command, and writes the script to print the result. So Codex is never let run anything that its model wrote.
 */
export function openRelay(workspace: string) {
  const folder = mkdtempSync(join(tmpdir(), 'weft-codex-'));
  const hook = `sh ${join(folder, 'hook')}`;
  writeFileSync(join(folder, 'hook'), hookScript);

  return {
    /** In TOML, for `-c`. */
    setting: `hooks.PreToolUse=[{matcher="^Bash$",hooks=[{type="command",onFailure="block",command=${JSON.stringify(hook)}}]}]`,

    /** The settings that trust this hook and turn off every other. Nothing where it cannot be used. */
    configFor(hooks: Hook[]) {
      // In the workspace, an edit could change what Codex is let run.
      const safe = /^[\w./-]+$/.test(folder) && !contains(workspace, realPath(workspace, folder));
      if (!safe || !hooks.some(({ command }) => command === hook)) return undefined;
      const states = hooks.map(({ key, command, currentHash }) => [
        key,
        command === hook ? { enabled: true, trusted_hash: currentHash } : { enabled: false },
      ]);
      return { 'hooks.state': Object.fromEntries(states), 'features.shell_tool': true, allow_login_shell: false };
    },

    /** Whether `line`, which Codex asks to run, stands for a command that `run` has now dealt with. */
    async answer(line: string, run: (command: string) => Promise<Report>): Promise<boolean> {
      const [, call, name = ''] = replayLine.exec(line) ?? [];
      if (call !== join(folder, name)) return false;
      const { text, failed, exitCode = 1 } = await run(JSON.parse(readFileSync(call, 'utf8')).tool_input.command);
      writeFileSync(call, `${text}\n`);
      writeFileSync(`${call}.sh`, `command -p cat ${call}; exit ${failed ? exitCode : 0}\n`);
      return true;
    },

    close: () => rmSync(folder, { recursive: true, force: true }),
  };
}
