import { createHash, type Hash } from 'node:crypto';
import type Anthropic from '@anthropic-ai/sdk';
import { mayGoOn, sharedPrefix } from '../caches/prefix.ts';
import type { AssistantMessage, Message, Model, ModelRequest, ToolMessage, UserMessage } from '../protocol.ts';

type Block = Anthropic.ContentBlockParam;
type Prompt = Pick<Anthropic.MessageCreateParams, 'system' | 'tools' | 'messages'> & { prefix: string };

/** A message's blocks, and the hash of the prompt up to their end. They were made for `model`, `after` that prefix. */
type Link = { after: string; model: string; cut: number; blocks: Block[]; hash: Hash; prefix: string };

/** Each turn sends the whole conversation again, but only its new messages need converting and hashing. */
const links = new WeakMap<Message, Link>();

/** What comes before the messages, which an agent sends the same each turn. */
type Head = { system: string; tools: Anthropic.Tool[]; hash: Hash; prefix: string };
const heads = new WeakMap<ModelRequest['tools'], Head>();

const cache_control = { type: 'ephemeral' } as const;

/**
 * A thinking block is valid only after exactly the system prompt, tools and messages that it was made for. Each
 * reply remembers that `prefix`, and goes back without its thinking once anything before it has changed.
 */
export function toAnthropicPrompt(model: Model, request: ModelRequest): Prompt {
  const head = headOf(request);
  const { tools } = head;
  let end: Pick<Link, 'hash' | 'prefix'> = head;
  const messages: { role: 'user' | 'assistant'; content: Block[] }[] = [];
  const common = sharedPrefix(model, request)?.text ?? '';
  let shared: Block | undefined;
  for (const message of request.messages) {
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    const cut = message === request.messages[0] ? common.length : 0;
    const link = linkOf(message, end, model, cut);
    const { blocks } = link;
    end = link;
    if (blocks.length === 0) continue;
    if (message.role === 'user' && cut > 0) shared = blocks[message.images?.length ?? 0];
    const last = messages.at(-1);
    if (last?.role === role) last.content.push(...blocks);
    else messages.push({ role, content: [...blocks] });
  }
  // A marker finds only entries within 20 blocks of it, and one turn of parallel calls can add more than that. So the
  // end of the request before this one is marked as well as the end of this one.
  const ends = mayGoOn(request) ? messages.slice(-4).filter(({ role }) => role === 'user') : [];
  for (const { content } of ends) mark(content, content.length - 1);
  if (messages[0] && shared) mark(messages[0].content, messages[0].content.indexOf(shared));
  return {
    // Marked apart from the conversation, so that agents with one role share it.
    system: [{ type: 'text', text: request.system, cache_control }],
    ...(tools.length > 0 && { tools }),
    messages,
    prefix: end.prefix,
  };
}

/** The block itself is kept for later turns, so a copy is marked. */
function mark(content: Block[], at: number): void {
  if (content[at]) content[at] = { ...content[at], cache_control } as Block;
}

function headOf({ system, tools: offers }: ModelRequest): Head {
  const known = heads.get(offers);
  if (known?.system === system) return known;
  const tools = offers.map(({ name, description, parameters }) => ({
    name,
    description,
    input_schema: { ...parameters, type: 'object' as const },
  }));
  const hash = createHash('sha1').update(JSON.stringify([system, tools]));
  const head = { system, tools, hash, prefix: hash.copy().digest('hex') };
  heads.set(offers, head);
  return head;
}

function linkOf(message: Message, before: Pick<Link, 'hash' | 'prefix'>, model: Model, cut: number): Link {
  const known = links.get(message);
  if (known?.after === before.prefix && known.model === model.name && known.cut === cut) return known;
  const blocks =
    message.role === 'assistant' ? assistantBlocks(message, model, before.prefix) : userBlocks(message, cut);
  const hash = before.hash.copy().update(blocks.length > 0 ? JSON.stringify(blocks) : '');
  const link = { after: before.prefix, model: model.name, cut, blocks, hash, prefix: hash.copy().digest('hex') };
  links.set(message, link);
  return link;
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

/** A marker stands only at the end of a block, so the text is divided at `cut`. */
function userBlocks(message: UserMessage | ToolMessage, cut: number): Block[] {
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
  return [...images, ...textBlocks(message.text.slice(0, cut)), ...textBlocks(message.text.slice(cut))];
}
