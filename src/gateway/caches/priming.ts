import { setTimeout as sleep } from 'node:timers/promises';
import { digest } from '../../text/digest.ts';
import type { Call } from '../call.ts';
import { createLeaders } from './leaders.ts';
import { sharedPrefix } from './prefix.ts';

/** A little under the shortest time for which a provider keeps a prefix. */
const warmMs = 270_000;
/** A first call that is this slow to begin costs its siblings more in time than it can save them. */
const longestWaitMs = 15_000;

/**
 * A provider's cache entry can be read only once the reply that wrote it has begun, so siblings that start together
 * would each pay to write their common prefix. One goes first, and the others follow as its reply begins.
 */
export function withPriming(next: Call): Call {
  const leaders = createLeaders();
  const warmUntil = new Map<string, number>();

  function warm(key: string): void {
    for (const [other, until] of warmUntil) if (until < Date.now()) warmUntil.delete(other);
    warmUntil.set(key, Date.now() + warmMs);
  }

  return async (route, request, caller) => {
    const shared = request.messages.length === 1 && sharedPrefix(route.model, request);
    if (!shared) return next(route, request, caller);
    const key = digest([route.model.name, request.effort, request.fast, shared.parts]);
    const isWarm = () => (warmUntil.get(key) ?? 0) > Date.now();
    const deadline = Date.now() + longestWaitMs;
    while (leaders.has(key) && Date.now() < deadline) {
      const late = sleep(deadline - Date.now(), undefined, { ref: false });
      await Promise.race([leaders.follow(key, caller.signal), late]);
    }
    const lead = isWarm() || leaders.has(key) ? undefined : leaders.lead(key, caller);
    const promptRead = () => {
      warm(key);
      lead?.end();
    };
    return next(route, request, { ...(lead?.caller ?? caller), promptRead }).finally(lead?.end);
  };
}
