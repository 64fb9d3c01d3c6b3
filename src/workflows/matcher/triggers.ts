import { is, type Lexicon, type Word } from './lexicon.ts';
import type { Clause } from './mood.ts';
import { phraseAt } from './noun-phrase.ts';
import type { Reading } from './read-request.ts';

/** The words that say what a request is about. */
export const contentOf = (words: Word[]): Word[] =>
  words.filter((word) => !is(word, 'DET', 'IT', 'PREP', 'LINK', 'SUBJECT', 'AUX', 'QUOTE', ',', ':'));

/** A quick test, which spares most triggers from being read: a word that has no synonyms must itself be there. */
export function mayAsk(trigger: string, lowerMessage: string, lexicon: Lexicon): boolean {
  const words = withoutGaps(trigger).toLowerCase().split(' ');
  return words.every(
    (text) =>
      text.length < 5 || lowerMessage.includes(text.slice(0, 3)) || lexicon.knows(text) || !/^[a-z]{5,}\d*$/.test(text),
  );
}

const plainly = (text: string) =>
  text
    .trim()
    .toLowerCase()
    .replace(/[.!]+$/, '')
    .replace(/\s+/g, ' ');

/** A trigger that is typed as it is written asks for its workflow, even where it is no request: "good morning". */
export const isVerbatim = (trigger: string, message: string): boolean =>
  message.length < trigger.length + 20 && plainly(message) === plainly(trigger) && plainly(trigger) !== '';

/** A trigger may leave a gap, as in "deploy {service}". */
export const withoutGaps = (trigger: string): string => trigger.replace(/\{+[^{}]*\}+|<[^<>]*>/g, 'something');

/**
 * The clause that asks for what a trigger does: in the same mood, with a like verb, an object of the same kind, and
 * every other word of the trigger or a synonym. It may add details.
 */
export function askedBy(trigger: Reading, request: Reading, lexicon: Lexicon): Clause | undefined {
  const [model] = trigger.clauses;
  if (!model) return undefined;
  const stands = (word: Word, other: Word | undefined) =>
    other !== undefined && (lexicon.alike(word, other) || (is(word, 'MODULE') && is(other, 'PATH')));
  const all = contentOf(trigger.clauses.flatMap(({ words }) => words));
  const needed = all.filter(
    (word, index) => index === 0 || !is(word, 'VAGUE') || (is(word, 'code') && all.length === 2),
  );
  const [verb] = model.words;

  return request.clauses.find((clause, index) => {
    const said = contentOf(request.clauses.slice(index).flatMap(({ words, mood }) => (mood === 'refuse' ? [] : words)));
    if (!verb || needed.length === 0 || !needed.every((word) => said.some((other) => stands(word, other))))
      return false;
    const own = contentOf(clause.words);
    // A question or a statement is a trigger only as a whole.
    if (model.mood !== 'order' && model.mood !== 'bare')
      return clause.mood === model.mood && stands(verb, clause.words[0]) && own.length <= all.length + 1;
    if (clause.mood !== 'order' && clause.mood !== 'bare') return false;

    if (!stands(verb, clause.words[0])) {
      // A trigger that names a thing, such as "release notes", is asked for with any verb of making.
      const { head, end } = phraseAt(clause.words, 1);
      const thing = contentOf(clause.words.slice(1, end));
      const names = model.words.every((word, at) => at === 0 || !is(word, 'DET', 'PREP'));
      return (
        names &&
        clause.mood === 'order' &&
        is(clause.words[0], 'MAKE', 'WANT', 'GIVE', 'RUN') &&
        stands(needed.at(-1) as Word, head) &&
        thing.some((word) => stands(needed[0] as Word, word))
      );
    }
    const [wanted, given] = [phraseAt(model.words, 1).head, phraseAt(clause.words, 1).head];
    // One word alone is too little to tell "deploy" from "push the button".
    if (needed.length === 1) return verb.text === clause.words[0]?.text && (clause.mood === 'order' || own.length <= 2);
    return !wanted || !given || !needed.includes(wanted) || needed.some((word) => stands(word, given));
  });
}
