import type { ToolCall } from '../gateway/protocol.ts';
import { headline } from '../text/clip.ts';
import { suggest } from '../text/nearest.ts';
import type { Actor } from '../tools/act.ts';
import { callTool } from '../tools/call-tool.ts';
import { Refused } from '../tools/refused.ts';
import { isReading, type Tool, type ToolResult } from '../tools/tool.ts';
import type { Entry } from './history.ts';

type Batch = { turn: string; tools: readonly Tool[]; actor: Actor; record(entry: Entry): void };

/** Runs one reply's calls. Neighbouring reads go together, as do helpers; anything else goes alone and in order. */
export async function runCalls(calls: readonly ToolCall[], batch: Batch): Promise<void> {
  const companyOf = (call?: ToolCall) => {
    const tool = batch.tools.find(({ name }) => name === call?.name);
    return tool?.together ? tool : isReading(tool?.effect) && 'reads';
  };
  for (let start = 0; start < calls.length; ) {
    let end = start + 1;
    const company = companyOf(calls[start]);
    while (company && companyOf(calls[end]) === company) end++;
    const outcomes = await Promise.allSettled(calls.slice(start, end).map((call) => runCall(call, batch)));
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    batch.actor.signal.throwIfAborted();
    start = end;
  }
}

async function runCall(call: ToolCall, { turn, tools, actor, record }: Batch): Promise<void> {
  const { id, name, args } = call;
  const tool = tools.find((each) => each.name === name);
  if (tool && args) return record(entryFor(call, tool, await callTool(`${turn} ${id}`, tool, args, actor)));
  const names = tools.map((each) => each.name);
  const text = tool
    ? 'The arguments are not a JSON object. Send the call again.'
    : `There is no tool "${name}".${suggest(name, names)}`;
  record(entryFor(call, undefined, { text, failed: true }));
}

export function entryFor(
  { id, name, args = {} }: ToolCall,
  tool: Tool | undefined,
  { text, failed, exitCode, summary, diff, refused, edit, files }: ToolResult & { refused?: unknown },
): Entry {
  return {
    role: 'tool',
    callId: id,
    name,
    text,
    title: tool ? headline(tool.title(args)) : name,
    summary: summary ?? (failed ? headline(text) : undefined),
    diff,
    ...(edit && { edit, files }),
    ...(failed && { failed }),
    ...(exitCode && { exitCode }),
    ...(Boolean(refused) && { refused: true }),
    ...(refused instanceof Refused && refused.byUser && { directed: true }),
  };
}
