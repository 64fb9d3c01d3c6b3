import { stem } from '../../text/stem.ts';
import { isNegation } from './omissions.ts';
import { saysNothing, spaced, splitSentences, wordsOf } from './words.ts';

/** What a clause is about, which of that it denies, and whether it plainly affirms the rest. */
export type Clause = { text: string; words: string[]; topic: Set<string>; denied: string[]; affirms: boolean };

const denying = /^(lacks?|lacked|lacking|unsupported|unavailable)$/;
/** These negate, but say too little of what: "not only", "no more than", "non-profit". */
const qualifying = /^(non|without|except|unless|until|only|than|entirely|always|all|just|fail.*|[<>≤≥≠])$/;
/** With one of these, a clause may mean the opposite of its other words. */
const doubts = `if whether only few little less myths? false(ly)? wrong(ly)? untrue unfounded unproven unnecessary
  misconception claim.* alleg.* rumou?r.* believ.* idea doubt.* den(y|ie.*) reject.* refut.* dispute.* debunk.* contrary
  rather instead absen.* missing omit.* exclud.* out avoid.* prevent.* stop.* drop.* remov.* end(s|ed) discontinu.*
  ban(s|ned)? prohibit.* forbid.* optional opt planned roadmap soon will would`;
const doubting = new RegExp(` (${doubts.replace(/\s+/g, '|')}|free (of|from)) `.replaceAll('.*', '\\S*'));
/** Verbs that stand for one another, so that what is denied is the word beside them. */
const light =
  /^(support|offer|provid|includ|availabl|allow|contain|hav|ha|get|com|yet|any|longer|currently|evidenc|sign|proof)$/;

export const isLight = (word: string): boolean => light.test(stem(word));
const isTopic = (word: string) => /^\p{L}{3}/u.test(word) && !saysNothing(word) && !isLight(word) && !denies(word);
export const topicOf = (words: string[]): string[] => words.filter(isTopic).map(stem);
export const denies = (word: string): boolean => isNegation(word) || denying.test(word);

export const clausesOf = (text: string): Clause[] =>
  splitSentences(text)
    .filter((sentence) => !/\?\W*$/.test(sentence))
    .flatMap((sentence) =>
      sentence.split(/;|\b(?:but|while|whereas|although|though|because|so|and (?=it|they|there))\b/i),
    )
    .map(clauseOf);

export function clauseOf(text: string): Clause {
  const words = wordsOf(text);
  const negations = words.filter(denies);
  const isClear = !words.some((word) => qualifying.test(word));
  const isDoubted = doubting.test(spaced(words));
  // A row of a table may have a yes for one plan and a no for another.
  const isMixed = words.includes('✓') || words.includes('yes');
  const denied = negations.length === 1 && isClear && !isMixed ? deniedIn(words) : [];
  return {
    text: text.trim(),
    words,
    topic: new Set([...topicOf(words), ...words.filter((word) => /^\d/.test(word))]),
    denied,
    affirms: negations.length === 0 && !isDoubted,
  };
}

/** What follows the negation, or else its subject: "no evidence that …", "does not sell", "SSO is not available". */
function deniedIn(words: string[]): string[] {
  const at = words.findIndex(denies);
  const [before, after] = [words.slice(0, at), words.slice(at + 1)];
  if (before.some((word) => /^(who|which|that|if|when|where)$/.test(word))) return [];
  if (after.slice(0, 4).includes('that')) return topicOf(after);
  const head = after.find((word) => isTopic(word) || /^(in|on|for|at|with|by|to)$/.test(word));
  return head && isTopic(head) ? [stem(head)] : topicOf(before);
}

const opposes = (one: Clause, other: Clause) => other.affirms && one.denied.some((word) => other.topic.has(word));

/** A claim may add this much to a quoted clause and still be about the same, if it has all of that clause's topic. */
const mostAdded = 1 / 3;

/** The page's clause that says the opposite of a claim's, where none that is as near to the claim agrees with it. */
export function oppositeOf(claim: Clause, page: Clause[], quoted: Set<Clause>): Clause | undefined {
  const topic = [...claim.topic];
  let [found, against, inFavour]: [Clause | undefined, number, number] = [undefined, 0, 0];
  for (const clause of page) {
    const shared = topic.filter((word) => clause.topic.has(word)).length;
    if (shared === 0) continue;
    const isQuoted = quoted.has(clause);
    const nearness = shared + (isQuoted ? 0.5 : 0);
    const isOpposite = opposes(clause, claim) || (opposes(claim, clause) && (isQuoted || quoted.size === 0));
    // A heading that only names the topic does not agree with anything.
    if (!isOpposite && (clause.words.length > topic.length || isQuoted)) inFavour = Math.max(inFavour, nearness);
    const mayAdd = isQuoted && shared === clause.topic.size ? topic.length * mostAdded : 0;
    if (isOpposite && topic.length - shared <= mayAdd && nearness > against) [found, against] = [clause, nearness];
  }
  return against > inFavour ? found : undefined;
}
