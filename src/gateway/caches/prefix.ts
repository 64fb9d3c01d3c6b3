import type { Model, ModelRequest } from '../protocol.ts';

/** A write costs more than plain input, and without tools no later turn comes to read it. */
export const mayGoOn = ({ tools }: ModelRequest): boolean => tools.length > 0;

/** What the siblings of a fan-out all send: `text` is the start of their first message. */
export type SharedPrefix = { text: string; parts: unknown[] };

/** Nothing where the call has no siblings, or what they share is too short for the provider to cache. */
export function sharedPrefix(
  model: Model,
  { system, tools, messages: [first] }: ModelRequest,
): SharedPrefix | undefined {
  if (first?.role !== 'user' || first.shared === undefined) return undefined;
  const text = first.text.slice(0, first.shared);
  const parts = [system, tools, first.images, text];
  const tokens = Buffer.byteLength(JSON.stringify(parts)) / 4;
  return tokens >= (model.cacheMinimum ?? Infinity) ? { text, parts } : undefined;
}
