import { is } from './lexicon.ts';
import type { Clause } from './mood.ts';
import { mentions, type Reading } from './read-request.ts';

/** "Review it later", "I need to write tests tomorrow". */
function isPutOff({ words, wish }: Clause): boolean {
  return (
    is(words.at(-1), 'LATER') ||
    words.some(
      (word, at) =>
        is(word, 'DATE') &&
        (wish || at < 5) &&
        !is(words[at - 1], 'PREP') &&
        (!words[at + 1] || is(words[at + 1], ',')),
    )
  );
}

/** "When I say so", "once I have finished". */
const awaitsSignal = ({ words }: Clause): boolean =>
  words.some(
    (word, at) =>
      is(words[at + 1], 'i', 'we') &&
      (is(word, 'once') || (is(word, 'when', 'after', 'if') && is(words[at + 2], 'SIGNAL'))),
  );

/** Some other job comes first, unless it is only a look around. */
const displaces = ({ mood, wish, words }: Clause): boolean =>
  mood === 'order' && !wish && !is(words[0], 'LOOK', 'FIND', 'INVESTIGATE', 'STUDY', 'CHECK', 'WANT', 'cite');

/** "Agenda." and "Is this a good title?" make what follows a text to look at. */
const introduces = (clause: Clause): boolean =>
  (clause.mood === 'bare' || (clause.mood === 'ask' && is(clause.words[1], 'this'))) &&
  (clause.mood === 'ask' ? mentions(clause, 'a', 'an') : mentions(clause, 'HEADING', 'e.g')) &&
  !mentions(clause, 'FAULT', 'SYMPTOM');

/** Whether a later clause takes a request back, or talks about its words instead of adding to it. */
function undoes(later: Clause, request: Clause): boolean {
  const [first, second, third] = later.words;
  if (later.dissents) return true;
  switch (later.mood) {
    case 'refuse':
      return !second || is(second, 'DATE', 'today') || (is(second, 'IT') && !third);
    case 'ask':
      // A question is the point of a message, unless it is the one that the job would answer.
      if (request.wish) return true;
      if (request.polite || request.mood === 'ask' || mentions(request, 'ANSWER') || (!third && !is(first, 'WH')))
        return false;
      return !mentions(later, 'FAULT', 'SYMPTOM', 'CAUSE', 'SOFTWARE', 'SOURCES', 'RIVAL', 'anything', 'any', 'it');
    case 'say':
      if (is(first, 'done', 'said', 'says')) return true;
      if (is(second, 'told') || (is(first, 'he', 'she', 'they') && (is(second, 'REPORTED') || !third))) return true;
      return is(first, 'that') && is(second, 'is', 'was') && is(third, 'DET', 'what');
    case 'order':
      return request.wish && is(first, 'TELL', 'EXPLAIN', 'UNKNOWN', 'suggest', 'recommend', 'remind');
    default:
      return false;
  }
}

/** Whether the rest of the message takes back what a clause asks for, or shows that it is not the point. */
export function isWithdrawn({ clauses }: Reading, request: Clause, claimed: Clause[]): boolean {
  const at = clauses.indexOf(request);
  return (
    isPutOff(request) ||
    // "I need to email Tom but…" tells of the user's day.
    (request.wish && mentions(request, 'but', 'wish')) ||
    clauses.some((other, index) => {
      if (is(other.words[0], 'RETRACTION') || is(other.words.at(-1), 'RETRACTION')) return true;
      if (awaitsSignal(other)) return true;
      if (claimed.includes(other)) return false;
      if (other.mood !== 'detail' && !mentions(other, 'FAULT', 'SYMPTOM') && mentions(other, 'META')) return true;
      return index > at ? undoes(other, request) : displaces(other) || introduces(other);
    })
  );
}
