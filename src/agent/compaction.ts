import type { Message, Model, ModelRequest, Reply } from '../gateway/protocol.ts';
import { isOverflow } from '../gateway/provider-error.ts';
import { estimateTokens } from '../text/amounts.ts';
import { clip } from '../text/clip.ts';
import { narrate } from './history.ts';
import type { Prompts } from './prompts.ts';

const shortestStory = 4000;
const isRequest = (message: Message) => message.role === 'user' && !('aside' in message);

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
  const recent = messages.slice(cut);
  const request = recent.some(isRequest) ? [] : older.filter(isRequest).slice(-1);
  const dropped = older.filter((message) => !request.includes(message));
  // One aside is what an earlier compaction left, and a summary of it would be no shorter.
  if (dropped.length <= 1 && dropped.every((message) => 'aside' in message)) return undefined;

  const story = older.map((message) => narrate(message, (text) => clip(text, 4000))).join('\n\n');
  const charactersPerToken = story.length / estimateTokens(story);
  async function summarise(length: number): Promise<Reply> {
    try {
      return await call({
        system: prompts('compact'),
        messages: [{ role: 'user', text: clip(story, length) }],
        tools: [],
        effort: 'low',
        maxOutputTokens: 4096,
      });
    } catch (error) {
      // A server's real window may be far smaller than the one assumed for it.
      if (!isOverflow(error) || length < shortestStory) throw error;
      return summarise(Math.floor(length / 2));
    }
  }
  const reply = await summarise(Math.min(story.length, Math.floor(contextLimit(model) * 0.8 * charactersPerToken)));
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
