import type { Message, Model, ModelRequest } from './protocol.ts';

/** Providers add a preamble for tools and a few tokens around each message. */
export const promptOverheadTokens = 600;
const messageOverheadTokens = 16;
const imageTokens = 5000;

/**
 * The most tokens that a prompt can come to. No tokenizer makes more tokens than there are bytes, and what the model
 * has already counted need not be guessed at again.
 */
export function promptBound({ system, tools, messages }: ModelRequest, model: Model): number {
  let conversation = 0;
  for (const message of messages) {
    conversation += messageBound(message);
    const counted =
      message.role === 'assistant' && message.counted?.model === model.name ? message.counted.tokens : Infinity;
    conversation = Math.min(conversation, counted + messageOverheadTokens);
  }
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
