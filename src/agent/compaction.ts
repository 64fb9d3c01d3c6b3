import type { Message, Model, ModelRequest, Reply } from '../gateway/protocol.ts';
import { estimateTokens } from '../text/amounts.ts';
import { clip } from '../text/clip.ts';
import { narrate } from './history.ts';
import type { Prompts } from './prompts.ts';

/** How many tokens a conversation may reach. Past this, even a model with room to spare is slow and dear. */
export function contextLimit(model: Model): number {
  const room = model.window - Math.min(model.maxOutputTokens, model.window / 4, 16_000);
  return Math.floor(Math.min(room * 0.9, model.billing === 'local' ? 48_000 : 180_000));
}

export function tokensOf(messages: readonly Message[]): number {
  return messages.reduce(
    (sum, message) =>
      sum + estimateTokens(message.text + (message.role === 'assistant' ? JSON.stringify(message.calls) : '')),
    0,
  );
}

/**
 * Replaces the older part of a conversation by a summary, and keeps the latest request and the recent turns word for
 * word. Gives nothing where there is nothing older to replace.
 */
export async function compact(
  messages: readonly Message[],
  model: Model,
  prompts: Prompts,
  call: (request: ModelRequest) => Promise<Reply>,
  keepTokens = contextLimit(model) / 5,
): Promise<Message[] | undefined> {
  const cut = findCut(messages, keepTokens);
  const older = messages.slice(0, cut);
  if (!older.some((message) => message.role === 'assistant')) return undefined;
  const recent = messages.slice(cut);
  const isRequest = (message: Message) => message.role === 'user' && !('aside' in message);
  const request = recent.some(isRequest) ? [] : older.filter(isRequest).slice(-1);

  const story = older.map((message) => narrate(message, (text) => clip(text, 4000))).join('\n\n');
  const charactersPerToken = story.length / estimateTokens(story);
  const reply = await call({
    system: prompts('compact'),
    messages: [{ role: 'user', text: clip(story, Math.floor(contextLimit(model) * 0.8 * charactersPerToken)) }],
    tools: [],
    effort: 'low',
    maxOutputTokens: 4096,
  });
  if (!reply.message.text.trim() || (reply.stop !== 'end' && reply.stop !== 'length')) {
    throw new Error('The context is full, and the model gave no summary to go on from.');
  }
  const summary = { role: 'user' as const, aside: true, text: prompts('compacted', { summary: reply.message.text }) };
  return [...request, summary, ...recent];
}

/** The earliest point, never between a call and its result, from which the rest fits. */
function findCut(messages: readonly Message[], keepTokens: number): number {
  let cut = messages.at(-1)?.role === 'user' ? messages.length - 1 : messages.length;
  let tokens = 0;
  for (let index = messages.length - 1; index > 0; index--) {
    tokens += tokensOf(messages.slice(index, index + 1));
    if (tokens > keepTokens) break;
    if (messages[index]?.role !== 'tool') cut = index;
  }
  return cut;
}
