import type { Call } from '../call.ts';
import type { StoredAnswer } from './answer-store.ts';
import { type CacheServices, keep, keepable, keyOf, policyOf, serve } from './answers.ts';
import { createLeaders } from './leaders.ts';

/** Answers a request that was answered before, or is being answered now. */
export function withExactCache(next: Call, { store, meter }: CacheServices): Call {
  const leaders = createLeaders<StoredAnswer>();
  return async (route, request, caller) => {
    const policy = policyOf(request, caller);
    if (!policy) return next(route, request, caller);
    const key = keyOf(route, request, request.messages[0]?.text);

    let known = policy.refresh ? undefined : store.read(key);
    // A call that ends with no answer to share leaves the lead to the first of those that waited.
    while (!known && !policy.refresh && leaders.has(key)) known = await leaders.follow(key, caller.signal);
    if (known) {
      caller.warn(`${policy.name}: answered from the exact cache`);
      return serve(meter, route, caller, known, 'exact');
    }

    const lead = leaders.has(key) ? undefined : leaders.lead(key, caller);
    try {
      const reply = await next(route, request, lead?.caller ?? caller);
      known = await keepable(reply, policy);
      if (known) keep(store, key, known, caller);
      return reply;
    } finally {
      lead?.end(known);
    }
  };
}
