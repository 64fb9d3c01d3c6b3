import { is, type Lexicon, type Word } from './lexicon.ts';
import { type Clause, clauseOf } from './mood.ts';
import { ownWords } from './own-words.ts';
import { mark, type Sentence, sentencesOf } from './sentences.ts';

export type Reading = {
  /** All the user's own words, after a mark that says what was pasted, and with one for the end of each sentence. */
  words: Word[];
  clauses: Clause[];
};

type Piece = { words: Word[]; after: '' | ',' | 'and' | ':' };

const some = (words: Word[], ...kinds: string[]) => words.some((word) => is(word, ...kinds));

export const mentions = ({ words }: Clause, ...kinds: string[]): boolean => some(words, ...kinds);

/** Cuts a sentence at its pauses, at "and" before a verb, and where a request follows with no punctuation at all. */
function piecesOf(words: Word[]): Piece[] {
  const pieces: Piece[] = [{ words: [], after: '' }];
  for (const [at, word] of words.entries()) {
    const piece = pieces.at(-1) as Piece;
    if (is(word, ',', ':')) {
      pieces.push({ words: [], after: word.text as Piece['after'] });
      continue;
    }
    const joins = is(word, 'and', 'then', 'or', 'but', 'so');
    const next = joins ? words.find((each, index) => index > at && !is(each, 'FILLER', 'OPENER')) : undefined;
    const runsOn =
      (is(word, 'ABLE') ||
        (word.text === 'please' && words[at + 1]?.commands) ||
        (is(word, 'FIX', 'DEBUG') && word.commands && is(words[at + 1], 'IT') && !is(words[at - 1], 'MODAL'))) &&
      some(piece.words, 'SYMPTOM', 'FAULT', 'AUX', 'FINITE') &&
      !some(piece.words, 'REPORTED', 'NEGATION', 'how', 'why', 'if') &&
      !is(words[at - 1], 'AUX', 'POLITE', 'and');
    if (next && (next.commands || is(next, 'POLITE', 'NEGATION', 'CONDITION')))
      pieces.push({
        words: is(word, 'or') && !next.commands ? [] : [word],
        after: is(word, 'so', 'but') ? ',' : 'and',
      });
    else if (runsOn) pieces.push({ words: [word], after: ',' });
    else piece.words.push(word);
  }
  return pieces.filter((piece, index) => piece.words.length > 0 || (index > 0 && piece.after === ':'));
}

/** Whether what follows a colon is the user's own request ("quick one:"), something they saw, or someone's text. */
function afterColon(lead: Clause | undefined): 'own' | 'evidence' | 'text' {
  const words = lead?.words ?? [];
  if (words.length === 0) return 'own';
  if (some(words, 'EVIDENCE', 'SYMPTOM', 'FAULT') && !some(words, 'MESSAGE', 'report', 'ticket')) return 'evidence';
  return words.length <= 4 && is(words.at(-1), 'LABEL') && !some(words, 'REPORTED', 'this') ? 'own' : 'text';
}

/** "They said, fix it" and "fix it, they said" report an order and do not give one. */
const reports = ({ mood, words }: Clause): boolean =>
  mood !== 'order' &&
  words.length > 1 &&
  is(
    words.findLast((word) => !is(word, 'me', 'us', 'to')),
    'REPORTED',
  );

/** Whether what follows a comma is more of the clause before it, as in "compare A, B and C". */
function continues(before: Clause, { mood, words, dissents }: Clause): boolean {
  if (dissents || (mood !== 'bare' && mood !== 'ask')) return false;
  if (before.mood === 'bare') return is(before.words[0], 'with');
  return (before.mood === 'order' || before.mood === 'ask') && !is(words[0], 'WH', 'AUX');
}

/** "I will fix it and write tests" and "never commit, push or ship" go on in the mood that they began in. */
function keepsMood({ words }: Clause, { polite }: Clause, [piece, ...later]: Piece[]): boolean {
  const governs = (...kinds: string[]) => words.some((word, at) => word.commands && is(words[at - 1], ...kinds));
  const supposes = is(words[0], 'CONDITION');
  if (governs('REPORTED', 'saying') || (supposes && some(words, 'REPORTED', 'ever', 'you'))) return true;
  if (polite) return false;
  if (piece?.after === 'and' && !supposes) return true;
  return [piece, ...later].some((each) => each?.after === 'and') && governs('MODAL', 'NEGATION', 'AUX');
}

/** In "find and fix the bug", the verbs share an object. */
function shareObjects(clauses: Clause[]): Clause[] {
  for (const [index, { mood, words }] of [...clauses.entries()].reverse()) {
    const next = clauses[index + 1];
    if (words.length === 1 && mood === 'order' && next?.mood === 'order' && !is(next.words[0], 'OPEN', 'PROVE'))
      words.push(...next.words.slice(1));
  }
  return clauses;
}

/** The clauses of a sentence, and whether it hands the rest of the message over to someone else's text. */
function clausesOf({ words, asks }: Sentence, lexicon: Lexicon): { clauses: Clause[]; quotes: boolean } {
  const clauses: Clause[] = [];
  const pieces = piecesOf(words);
  for (const [index, piece] of pieces.entries()) {
    const before = clauses.at(-1);
    const colon = piece.after === ':' ? afterColon(before) : 'own';
    if (colon !== 'own') {
      before?.words.push(lexicon.wordOf(':'));
      const rest = pieces.slice(index).flatMap((each) => each.words);
      if (colon === 'evidence' || before?.mood === 'order')
        clauses.push({ mood: 'detail', words: rest, polite: false, wish: false });
      return { clauses, quotes: colon === 'text' };
    }
    const clause = clauseOf(piece.words, asks, lexicon);
    if (reports(clause)) return { clauses: [], quotes: false };
    if (clause.words.length === 0 && !clause.dissents) {
      // A courtesy on its own, as in "slides on the launch, please", belongs to its neighbour.
      if (before && clause.polite) before.polite = true;
    } else if (before && piece.after === ',' && continues(before, clause))
      before.words.push(lexicon.wordOf(','), ...clause.words);
    else if (before && clause.mood === 'order' && keepsMood(before, clause, pieces.slice(index)))
      clauses.push({ ...clause, mood: before.mood });
    else clauses.push(clause);
  }
  // "Fix it or rewrite it?" asks which to do.
  const weighs = asks && clauses[0]?.mood === 'order' && some(words, 'or', 'vs') && !some(words, 'POLITE', 'WH');
  return { clauses: weighs ? [] : shareObjects(clauses), quotes: false };
}

/** Reads a message as clauses, each with its mood. What it quotes or pastes gives none. */
export function readRequest(message: string, lexicon: Lexicon): Reading {
  const { paragraphs, showsFault, pasted } = ownWords(message);
  const sentences = paragraphs.flatMap((paragraph) => sentencesOf(paragraph, lexicon));
  const clauses: Clause[] = [];
  for (const sentence of sentences) {
    const read = clausesOf(sentence, lexicon);
    clauses.push(...read.clauses);
    if (read.quotes) break;
  }
  const start = mark('^', ...(showsFault ? ['TRACE'] : []), ...(pasted ? ['PASTED'] : []));
  // Text that is pasted with no marks around it often shows only in having a line of its own.
  const endOf = ({ asks, endsLine }: Sentence, isLast: boolean) =>
    mark(asks ? '?' : '.', ...(endsLine && !isLast ? ['BREAK'] : []));
  const words = [start, ...sentences.flatMap((each) => [...each.words, endOf(each, each === sentences.at(-1))])];
  return { words, clauses };
}
