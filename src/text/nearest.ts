import { distance } from 'fastest-levenshtein';

/** The candidate that `word` is most likely a slip for. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let bestDistance = Math.min(3, Math.max(1, Math.floor(word.length / 2))) + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) >= bestDistance) continue;
    const candidateDistance = distance(word.toLowerCase(), candidate.toLowerCase());
    if (candidateDistance < bestDistance) [best, bestDistance] = [candidate, candidateDistance];
  }
  return best;
}

/** A sentence to follow an error about an unknown name: the likely slip, or else a short list of the choices. */
export function suggest(word: string, candidates: Iterable<string>): string {
  const choices = [...candidates];
  const match = nearest(word, choices);
  if (match) return ` Did you mean "${match}"?`;
  return choices.length > 0 && choices.length <= 16 ? ` The choices are ${choices.join(', ')}.` : '';
}
