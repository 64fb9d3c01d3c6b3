import { headline } from '../../text/clip.ts';
import type { Call } from '../call.ts';
import type { Directory, Route } from '../directory.ts';
import { type CacheServices, keep, keepable, keyOf, policyOf, serve } from './answers.ts';
import { findEmbedder, NoEmbeddings, similarity, thresholdFor } from './embeddings.ts';
import { differingLines, skeletonOf } from './wording.ts';

/**
 * Answers a request that says the same as an earlier one in other words. Embeddings score "A to B" and "B to A" as
 * nearly the same, so they judge only requests whose skeletons are equal.
 */
export function withSimilarCache(next: Call, { store, meter }: CacheServices, directory: Directory): Call {
  let sought: { key: string; embedder: Promise<Route> } | undefined;

  return async (route, request, caller) => {
    const policy = policyOf(request, caller);
    if (!policy?.similar) return next(route, request, caller);
    const { wording, fixed } = policy.similar;
    const key = keyOf(route, request, [fixed, skeletonOf(wording)]);
    const known = policy.refresh ? undefined : store.read(key);

    async function isSimilar(asked = wording): Promise<boolean> {
      const seeker = `${caller.spender.run} ${route.model.billing}`;
      if (sought?.key !== seeker) sought = { key: seeker, embedder: findEmbedder(directory, route.model) };
      const embedder = await sought.embedder;
      // The same words are for the exact cache to answer.
      if (asked === wording) return false;
      const score = await similarity(meter, embedder, differingLines(asked, wording), caller);
      return score >= thresholdFor(embedder.model.name);
    }

    const similar = await isSimilar(known?.asked).catch((error) => {
      if (!(error instanceof NoEmbeddings)) throw error;
      caller.warn(`The similar cache was not used. ${error.message}`);
      return false;
    });
    if (similar && known?.asked) {
      const [earlier] = differingLines(known.asked, wording);
      caller.warn(`${policy.name}: answered from the similar cache, as for "${headline(earlier, 100)}"`);
      return serve(meter, route, caller, known, 'similar');
    }
    const reply = await next(route, request, caller);
    const answer = await keepable(reply, policy);
    if (answer) keep(store, key, { ...answer, asked: wording }, caller);
    return reply;
  };
}
