import type { Message, Model, ModelRequest } from './protocol.ts';

/** Providers add a preamble for tools and a few tokens around each message. */
export const promptOverheadTokens = 600;
const messageOverheadTokens = 16;
export const imageTokens = 5000;

/**
 * The most tokens that a prompt can come to. No tokenizer makes more tokens than there are bytes, and what the model
 * has already counted need not be guessed at again.
 */
export function promptBound({ system, tools, messages }: ModelRequest, model: Model): number {
  let conversation = Infinity;
  let later = 0;
  // From the end, so that a long conversation is measured only until its bytes pass the best count.
  for (const message of messages.toReversed()) {
    if (later >= conversation) break;
    if (message.role === 'assistant' && message.counted?.model === model.name)
      conversation = Math.min(conversation, message.counted.tokens + messageOverheadTokens + later);
    later += messageBound(message);
  }
  conversation = Math.min(conversation, later);
  return promptOverheadTokens + Buffer.byteLength(system + JSON.stringify(tools)) + conversation;
}

function messageBound(message: Message): number {
  const sent =
    message.role === 'assistant' ? JSON.stringify([message.replay?.items, message.text, message.calls]) : message.text;
  return (
    messageOverheadTokens +
    Buffer.byteLength(sent) +
    (message.role === 'user' ? (message.images?.length ?? 0) * imageTokens : 0)
  );
}
