/** The items that hold the query's characters in order, best first. */
export function fuzzyFilter<T>(items: readonly T[], query: string, textOf: (item: T) => string, limit = Infinity): T[] {
  const wanted = query.toLowerCase();
  const scored: { item: T; score: number }[] = [];
  for (const item of items) {
    const score = scoreOf(textOf(item).toLowerCase(), wanted);
    if (score > -Infinity) scored.push({ item, score });
  }
  return scored
    .sort((one, other) => other.score - one.score)
    .slice(0, limit)
    .map(({ item }) => item);
}

/** Whole runs count most, then a match in a path's last part, then the starts of words. Shorter texts win ties. */
function scoreOf(text: string, query: string): number {
  const name = text.lastIndexOf('/') + 1;
  const whole = text.lastIndexOf(query);
  if (query === '') return -text.split('/').length;
  if (whole !== -1) return 1000 + (whole >= name ? 200 : 0) + (text.startsWith(query, name) ? 200 : 0) - text.length;
  let score = -text.length;
  let last = -2;
  for (const character of query) {
    const at = text.indexOf(character, last + 1);
    if (at === -1) return -Infinity;
    score +=
      (at === last + 1 ? 12 : 0) + (at === 0 || '/._- '.includes(text.charAt(at - 1)) ? 10 : 0) + (at >= name ? 3 : 0);
    last = at;
  }
  return score;
}
