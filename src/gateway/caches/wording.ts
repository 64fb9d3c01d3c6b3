import { rewrites } from './english.ts';

/** Longer than an embedding model reads with care, and more likely to be material than a question. */
const longestLine = 600;
const looksLikeCode = /^\s|[=(){}[\]<>;|\\]/;
const tokenPattern = /"[^"]*"|“[^”]*”|`[^`]*`|(?<=^|\s)['‘].*?['’](?!\w)|\S+/g;
/** After a digit, "!" may be a factorial. */
const endMarks = /(?<=[\p{L}\p{N}"”`'’%])[.,?]$|(?<=\p{L})!$/u;
const frontedPhrase = /^((?:in|on|with|using|for) [^,]{1,40}), (.*?)[.?]?$/i;

/**
 * What must be the same in two texts for one's answer to do for the other: every word in its order, less courtesies
 * and the form of the question, with a few synonyms folded. So a number, a name, a negation or any word that
 * is not known to be harmless tells them apart.
 */
export function skeletonOf(text: string): string[] {
  let fenced = false;
  return text.split('\n').map((line) => {
    if (line.startsWith('```')) fenced = !fenced;
    if (fenced || line.length > longestLine || looksLikeCode.test(line)) return line;
    const tokens = line.match(tokenPattern) ?? [];
    return sentencesOf(tokens).map(sentenceSkeleton).join(' . ');
  });
}

function sentencesOf(tokens: string[]): string[] {
  const sentences: string[][] = [[]];
  for (const token of tokens) {
    sentences.at(-1)?.push(token);
    if (/[.?!]$/.test(token)) sentences.push([]);
  }
  return sentences.filter((words) => words.length > 0).map((words) => words.join(' '));
}

function sentenceSkeleton(sentence: string): string {
  const tokens = lowerFirst(sentence).replace(frontedPhrase, '$2 $1').match(tokenPattern) ?? [];
  const quoted: string[] = [];
  // Quotations are set aside, so that nothing in them is folded.
  let words = tokens
    .map((token) => token.replace(endMarks, ''))
    .map((token) => (/^["“`'‘]/.test(token) ? `"${quoted.push(token)}` : token.replaceAll('’', "'")))
    .filter((token, at, all) => !(/^[.,?!]$/.test(token) && all[at - 1]?.startsWith('"')))
    .join(' ');
  for (const [pattern, replacement] of rewrites) words = words.replace(pattern, replacement).trim();
  return [words, ...quoted].join(' ');
}

/** A capital marks a name everywhere but at the start. */
const lowerFirst = (sentence: string) =>
  sentence.replace(/^\p{Lu}(?=[\p{Ll}'’]*(?:[\s,.?!]|$))/u, (letter) => letter.toLowerCase());

/** Of two texts with one skeleton, the lines that differ. The rest would only make them look more alike. */
export function differingLines(one: string, other: string): [string, string] {
  const [left, right] = [one.split('\n'), other.split('\n')];
  const differing = (lines: string[]) => lines.filter((_, at) => left[at] !== right[at]).join('\n');
  return [differing(left), differing(right)];
}
