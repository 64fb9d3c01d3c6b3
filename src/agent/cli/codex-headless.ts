import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { userHomeOf } from '../../store/home.ts';
import { codexSettings, tokenVariable } from './codex-config.ts';
import { converse, type Line, promptArgument } from './converse.ts';
import type { Driver } from './driver.ts';

type Item =
  | { type: 'agent_message'; text: string }
  | { type: 'command_execution'; command: string; aggregated_output?: string; exit_code?: number | null }
  | { type: 'file_change'; changes: { path: string; kind: string }[]; status: string }
  | { type: 'web_search'; query: string };
type Counts = { input_tokens?: number; cached_input_tokens?: number; output_tokens?: number };
/** An event of the type `error` is also how it tells of a retry, so only `turn.failed` is final. */
type Message =
  | { type: 'item.completed'; item: Item }
  | { type: 'turn.completed'; usage?: Counts }
  | { type: 'turn.failed'; error: { message: string } };

const sandboxes = { confined: 'workspace-write', freely: 'danger-full-access' };
const toolOfChange: Record<string, string> = { add: 'write', delete: 'delete' };

/** A Codex that knows only `codex exec`. It cannot ask Weft anything, so it has one sandbox for the whole turn. */
export const codexHeadless: Driver = (turn) => {
  const { desk, env, mayWrite, model } = turn;
  let answer = '';

  function hearItem(item: Item): void {
    if (item.type === 'agent_message') {
      answer = item.text;
      desk.text(answer);
    }
    if (item.type === 'web_search') desk.note({ name: 'web_search', args: { query: item.query } }, { text: '' });
    if (item.type === 'command_execution') {
      const report = { text: item.aggregated_output ?? '', failed: item.exit_code !== 0 };
      desk.note({ name: 'shell', args: { command: item.command } }, report);
    }
    if (item.type !== 'file_change') return;
    const failed = item.status !== 'completed';
    const report = { text: `The patch was ${failed ? 'not ' : ''}applied.`, failed, refused: failed };
    for (const { path, kind } of item.changes)
      desk.note({ name: toolOfChange[kind] ?? 'edit', args: { path } }, report);
  }

  function hear(message: Message, line: Line): void {
    if (message.type === 'item.completed') hearItem(message.item);
    if (message.type === 'turn.failed')
      line.end({ failure: `Codex: ${message.error.message}`, limited: /usage limit/i.test(message.error.message) });
    if (message.type !== 'turn.completed') return;
    const { input_tokens: input = 0, cached_input_tokens: cacheRead = 0, output_tokens = 0 } = message.usage ?? {};
    desk.replied({ input: input - cacheRead, cacheRead, cacheWrite: 0, output: output_tokens });
    line.end({ answer });
  }

  // A command that a rule allows runs outside the sandbox. It may not know the flag, so that is given only at need.
  const homes = [env.CODEX_HOME ?? join(userHomeOf(env), '.codex'), join(turn.workspace, '.codex')];
  const hasRules = homes.some((folder) => existsSync(join(folder, 'rules')));
  const { argument, begin } = promptArgument(turn.prompt.text);
  const args = [
    ...['exec', '--json', '--ignore-user-config', '--ephemeral', '--skip-git-repo-check'],
    ...['-s', mayWrite ? sandboxes[mayWrite] : 'read-only', ...(hasRules ? ['--ignore-rules'] : [])],
    ...(model ? ['-m', model] : []),
    ...codexSettings(turn, {
      'features.hooks': false,
      'features.shell_tool': turn.tools.length > 0,
      developer_instructions: turn.system,
      model_reasoning_effort: turn.effort,
      service_tier: turn.fast ? 'fast' : undefined,
    }),
    ...argument,
  ];
  return converse(turn, { args, env: { [tokenVariable]: turn.gateway?.token }, begin, hear });
};
