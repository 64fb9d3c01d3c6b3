import { join } from 'node:path';
import { parseArguments } from '../../gateway/protocol.ts';
import { sourceText } from '../../repo/source-text.ts';
import { type Environment, userHomeOf } from '../../store/home.ts';
import type { CliTurn } from './driver.ts';

/** The MCP server as which Weft lends its tools. */
export const server = 'weft';

/** `found`: there are settings or servers that it would load. */
type ClaudeSettings = { model?: string; deny: string[]; found: boolean };
type Stored = { model?: unknown; permissions?: { deny?: unknown } };

/**
 * Claude Code is started with none of its settings files, since they can allow tools, run hooks and name another
 * account. This is the part of them that can only narrow what it does, and the user's choice of model.
 */
export function readClaudeSettings(workspace: string, env: Environment): ClaudeSettings {
  const read = (folder: string, name: string): Stored => parseArguments(sourceText(folder, name) ?? '') ?? {};
  const user = read(env.CLAUDE_CONFIG_DIR ?? join(userHomeOf(env), '.claude'), 'settings.json');
  const all = [user, read(workspace, '.claude/settings.json'), read(workspace, '.claude/settings.local.json')];
  return {
    found: [...all, read(workspace, '.mcp.json')].some((each) => Object.keys(each).length > 0),
    model: typeof user.model === 'string' ? user.model : undefined,
    deny: all.flatMap(({ permissions }) => permissions?.deny).filter((rule) => typeof rule === 'string'),
  };
}

const subjects: Record<string, string> = { Bash: 'shell', Read: 'read', Edit: 'edit', Write: 'edit' };

/** The same rules for the tools that Weft lends it. In its paths, `//` is the root and `/` the project. */
export function asWeftRules(rules: string[]): string[] {
  return rules.flatMap((rule) => {
    const [, tool = '', pattern] = /^(\w+)(?:\((.+)\))?$/s.exec(rule) ?? [];
    const subject = subjects[tool];
    if (!subject || !pattern) return subject ?? [];
    const own =
      subject === 'shell' ? pattern.replace(/:\*$/, ' *') : pattern.replace(/^\/(?!\/)/, './').replace(/^\/\//, '/');
    return `${subject}(${own})`;
  });
}

/** Keeps out its settings files, hooks and MCP servers. */
export const isolationArgs = (permissions: object): string[] => [
  ...['--setting-sources', '', '--strict-mcp-config'],
  ...['--settings', JSON.stringify({ disableAllHooks: true, permissions })],
];

export function choiceArgs(turn: CliTurn, settings: ClaudeSettings): string[] {
  const { model = settings.model, effort, session } = turn;
  return [
    ...(model ? ['--model', model] : []),
    ...(effort ? ['--effort', effort] : []),
    ...(session ? ['--resume', session] : []),
  ];
}

export const claudeArgs = (turn: CliTurn, tools: string[], settings: ClaudeSettings): string[] => [
  ...['-p', '--verbose', '--input-format', 'stream-json', '--output-format', 'stream-json'],
  ...['--permission-mode', 'manual', '--permission-prompt-tool', 'stdio', '--tools', tools.join(',')],
  ...['--include-partial-messages', '--disable-slash-commands'],
  ...isolationArgs({ ask: tools, allow: [`mcp__${server}`], deny: settings.deny }),
  ...choiceArgs(turn, settings),
];

export function claudeEnv({ gateway, maxOutputTokens }: CliTurn) {
  return {
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    // An @path in a prompt would be read without asking, and its memory files written without asking.
    CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
    CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
    CLAUDE_CODE_NO_MODEL_FALLBACK: '1',
    CLAUDE_CODE_MAX_RETRIES: '3',
    ENABLE_TOOL_SEARCH: 'false',
    ...(gateway && {
      ANTHROPIC_BASE_URL: gateway.url,
      ANTHROPIC_API_KEY: gateway.token,
      CLAUDE_CODE_OAUTH_TOKEN: undefined,
      // Each call reserves its output limit, which it otherwise sets at the most that the model can write.
      CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(maxOutputTokens),
    }),
  };
}
