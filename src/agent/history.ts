import type { AssistantMessage, Message, ToolCall, ToolMessage, UserMessage } from '../gateway/protocol.ts';

/** Why a reply is no answer: it is to be continued, it was cut off, or it printed a tool call as text. */
export type Unfinished = 'pause' | 'length' | 'garbled';

/** An agent CLI's own record of a conversation. Only a turn with the same `of` can go on in it. */
export type CliSession = { of: string; id: string };

/** On a message that tells of a world: its passages by digest, with the text of those that the user wrote. */
type WorldTold = { told: Record<string, string | null>; withdrawn: string[] };

/** On the result of a run that the user gave replies to: its workflow, the message without its `ask` steps, and the replies. */
type Replied = { workflow: string; text: string; replies?: string[] };

/** `directed`: the user refused it, and said what to do instead. `edit` is what came of a command's writing to `files`. */
type Leave = { refused?: boolean; directed?: boolean; edit?: 'made' | 'denied'; files?: string[] };

/** A message, with what the screen shows for it. `aside` marks one that Weft wrote rather than the user. */
export type Entry =
  | (UserMessage & { aside?: boolean; shown?: string; world?: WorldTold; replied?: Replied })
  | (AssistantMessage & { unfinished?: Unfinished; session?: CliSession })
  | (ToolMessage & { title?: string; summary?: string; diff?: string; exitCode?: number } & Leave);

/** Gives every tool call exactly one result, straight after it, as every provider demands. */
export function repairHistory(messages: readonly Message[]): Message[] {
  const repaired: Message[] = [];
  for (const [index, message] of messages.entries()) {
    if (message.role === 'tool') continue;
    if (message.role === 'assistant' && !message.text.trim() && message.calls.length === 0) continue;
    repaired.push(message);
    if (message.role === 'user' || message.calls.length === 0) continue;
    const results = resultsAfter(messages, index);
    for (const { id, name } of message.calls) {
      const text = 'This call was interrupted or rejected. If it began, it may have taken effect.';
      repaired.push(results.get(id) ?? { role: 'tool', callId: id, name, text, failed: true });
    }
  }
  return repaired;
}

/** The calls of the last reply that have no result yet, unless the conversation has moved on since. */
export function openCalls(messages: readonly Message[]): ToolCall[] {
  const index = messages.findLastIndex((message) => message.role !== 'tool');
  const last = messages[index];
  if (last?.role !== 'assistant') return [];
  const results = resultsAfter(messages, index);
  return last.calls.filter((call) => !results.has(call.id));
}

function resultsAfter(messages: readonly Message[], index: number): Map<string, ToolMessage> {
  const results = new Map<string, ToolMessage>();
  for (let at = index + 1; at < messages.length && messages[at]?.role !== 'assistant'; at++) {
    const message = messages[at];
    if (message?.role === 'tool') results.set(message.callId, message);
  }
  return results;
}

/** A conversation as plain text, for a reader that is not a party to it. */
export function narrate(message: Message, clipResult: (text: string) => string): string {
  if (message.role === 'user') return `User: ${message.text}`;
  if (message.role === 'tool') return `Result of ${message.name}: ${clipResult(message.text)}`;
  const calls = message.calls.map(({ name, args }) => `Called ${name} ${clipResult(JSON.stringify(args ?? {}))}`);
  return [...(message.text ? [`Assistant: ${message.text}`] : []), ...calls].join('\n');
}
