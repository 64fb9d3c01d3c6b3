import type { Model, ModelRequest, Reply } from '../protocol.ts';
import type { Batch } from './batch-book.ts';

/** One request of a batch, in its provider's own form. `id` is its `custom_id`. */
export type BatchLine = { id: string; body: unknown };

/** Only a request that succeeded is billed. `read` takes the `prefix` that `encode` gave. */
export type BatchResult = { id: string } & (
  | { type: 'succeeded'; read(model: Model, prefix?: string): Reply }
  | { type: 'errored'; error: unknown }
  | { type: 'expired' | 'cancelled' }
);

/** `undecided`: a batch that may be the one has not ended, and nothing tells until it has. */
export type Finding = { id: string } | 'absent' | 'undecided';

export type BatchApi = {
  encode(model: Model, request: ModelRequest): { body: unknown; prefix?: string };
  /** Does whatever costs nothing and may be repeated. What it gives creates the batch, and must not be repeated. */
  stage(tag: string, lines: BatchLine[], signal: AbortSignal): Promise<() => Promise<string>>;
  /** Looks for a batch whose submission got no answer. */
  find(batch: Batch, signal: AbortSignal): Promise<Finding>;
  /** Nothing until the batch has ended. */
  results(id: string, batch: Batch, signal: AbortSignal): Promise<BatchResult[] | undefined>;
  cancel(id: string, signal: AbortSignal): Promise<unknown>;
};

/** How far a provider's clock may be from ours when a batch is looked for by its time. */
export const clockMarginMs = 3_600_000;
