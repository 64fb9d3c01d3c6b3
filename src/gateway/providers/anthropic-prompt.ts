import { createHash } from 'node:crypto';
import type Anthropic from '@anthropic-ai/sdk';
import type { AssistantMessage, Model, ModelRequest, ToolMessage, UserMessage } from '../protocol.ts';

type Block = Anthropic.ContentBlockParam;
type Prompt = Pick<Anthropic.MessageCreateParams, 'system' | 'tools' | 'messages'> & { prefix: string };

/**
 * A thinking block is valid only after exactly the system prompt, tools and messages that it was made for. Each
 * reply remembers that `prefix`, and goes back without its thinking once anything before it has changed.
 */
export function toAnthropicPrompt(model: Model, request: ModelRequest): Prompt {
  const tools = request.tools.map(({ name, description, parameters }) => ({
    name,
    description,
    input_schema: { ...parameters, type: 'object' as const },
  }));
  const hash = createHash('sha1').update(JSON.stringify([request.system, tools]));
  const messages: { role: 'user' | 'assistant'; content: Block[] }[] = [];
  for (const message of request.messages) {
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    const blocks =
      message.role === 'assistant' ? assistantBlocks(message, model, hash.copy().digest('hex')) : userBlocks(message);
    if (blocks.length === 0) continue;
    hash.update(JSON.stringify(blocks));
    const last = messages.at(-1);
    if (last?.role === role) last.content.push(...blocks);
    else messages.push({ role, content: [...blocks] });
  }
  return {
    // Marked apart from the conversation, so that agents with one role share it.
    system: [{ type: 'text', text: request.system, cache_control: { type: 'ephemeral' } }],
    ...(tools.length > 0 && { tools }),
    messages,
    prefix: hash.digest('hex'),
  };
}

/** Ids from other providers may hold characters that this one refuses. */
const callId = (id: string) => id.replace(/[^\w-]/g, '_');
const textBlocks = (text: string): Block[] => (text.trim() ? [{ type: 'text', text }] : []);

function assistantBlocks({ text, calls, replay }: AssistantMessage, model: Model, prefix: string): Block[] {
  if (replay?.model === model.name && replay.prefix === prefix) return replay.items as Block[];
  return [
    ...textBlocks(text),
    ...calls.map(({ id, name, args }): Block => ({ type: 'tool_use', id: callId(id), name, input: args ?? {} })),
  ];
}

function userBlocks(message: UserMessage | ToolMessage): Block[] {
  if (message.role === 'tool') {
    return [
      {
        type: 'tool_result',
        tool_use_id: callId(message.callId),
        content: message.text,
        ...(message.failed && { is_error: true }),
      },
    ];
  }
  const images = (message.images ?? []).map(
    ({ mediaType, base64 }): Block => ({
      type: 'image',
      source: { type: 'base64', media_type: mediaType, data: base64 },
    }),
  );
  return [...images, ...textBlocks(message.text)];
}
