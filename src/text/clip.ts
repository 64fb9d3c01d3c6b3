/** Keeps the start and the end of a long text, where commands put what matters, and says how much is left out. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const head = Math.floor(limit / 3);
  return joinEnds(text.slice(0, head), text.length - limit, text.slice(head - limit));
}

export function joinEnds(head: string, omitted: number, tail: string): string {
  // A cut through a surrogate pair would make the text invalid in a JSON request.
  const start = head.replace(/[\uD800-\uDBFF]$/, '');
  return `${start}\n[${omitted} characters left out]\n${tail.replace(/^[\uDC00-\uDFFF]/, '')}`;
}

/** The first line that says anything, short enough for a card. */
export function headline(text: string, limit = 160): string {
  const line = /\S[^\r\n]*/.exec(text)?.[0].trimEnd() ?? '';
  return line.length > limit ? `${[...line.slice(0, limit)].slice(0, -1).join('')}…` : line;
}
