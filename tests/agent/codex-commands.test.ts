import { execFileSync, spawnSync } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { openRelay } from '../../src/agent/cli/codex-commands.ts';

/** A relay, and what its hook swaps this command for. */
function swapped(command, workspace = '/project') {
  const relay = openRelay(workspace);
  onTestFinished(relay.close);
  const hook = /command="(.*?)"/.exec(relay.setting)[1];
  const said = execFileSync('sh', ['-c', hook], { input: JSON.stringify({ tool_input: { command } }) });
  return { relay, hook, script: JSON.parse(said).hookSpecificOutput.updatedInput.command };
}

test("Codex's command goes to Weft, and what Codex runs only prints the result", async () => {
  const { relay, script } = swapped(`echo "it's" $(here)`);
  const run = async (command) => ({ text: `${command}\n[exit code 0]`, failed: true, exitCode: 3 });
  expect(await relay.answer(`/bin/bash -c '${script}'`, run)).toBe(true);
  expect(spawnSync('sh', ['-c', script], { encoding: 'utf8' })).toMatchObject({
    status: 3,
    stdout: `echo "it's" $(here)\n[exit code 0]\n`,
  });
});

test("Codex is let run nothing else, and no hook but Weft's", async () => {
  const { relay, hook, script } = swapped('true');
  const lines = [
    "/bin/sh -c 'ls'",
    `./bin/sh -c '${script}'`,
    `/bin/sh -c '${script}; ls'`,
    "/bin/sh -c '. /a/12345678.sh'",
  ];
  for (const line of lines) expect(await relay.answer(line, async () => ({ text: '' }))).toBe(false);
  const theirs = { key: 'theirs', command: 'ls', currentHash: '1' };
  expect(relay.configFor([theirs])).toBeUndefined();
  expect(relay.configFor([theirs, { key: 'ours', command: hook, currentHash: '2' }])['hooks.state']).toEqual({
    theirs: { enabled: false },
    ours: { enabled: true, trusted_hash: '2' },
  });
});

test('it is not used where its own files lie in the workspace', () => {
  const { relay, hook } = swapped('true', '/');
  expect(relay.configFor([{ key: 'ours', command: hook, currentHash: '2' }])).toBeUndefined();
});
