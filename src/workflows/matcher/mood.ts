import { is, type Lexicon, type Word } from './lexicon.ts';

/** `bare` is a phrase with no verb that the lexicon knows, such as "release notes". `detail` follows a colon. */
export type Mood = 'order' | 'ask' | 'say' | 'refuse' | 'bare' | 'detail';

export type Clause = {
  mood: Mood;
  /** Without greetings, courtesies and fillers, so an order begins with its verb. */
  words: Word[];
  /** It has a courtesy, so it is an order whatever came before it. */
  polite: boolean;
  /** "I need to…" may ask for the work, or only lead up to a question. */
  wish: boolean;
  /** It begins with "no" or "wait", which takes back what came before it. */
  dissents?: boolean;
};

/** In "debug output is noisy" and "research shows…", what looks like a verb begins the subject of another. */
function beginsSubject([first, second, ...rest]: Word[]): boolean {
  if (!second || is(second, 'DET', 'IT', 'WH', 'SUBJECT', 'LINK') || is(first, 'CHECK')) return false;
  if (second.text === 'of') return true;
  for (const [at, word] of [second, ...rest].entries()) {
    if (word.text === 'to' && rest[at]?.commands) return false;
    if (is(word, 'WH', 'LINK', 'SUBJECT', ',', ':', 'saying', 'telling', 'asking')) return false;
    if (is(word, 'AUX', 'FINITE')) return true;
  }
  return false;
}

/** In "fix the crash is the title of the ticket", a whole order is the subject. */
function isSubject([first, ...rest]: Word[]): boolean {
  const at = rest.findIndex((word) => is(word, 'is', 'was', 'WH', 'LINK', 'SUBJECT', ',', ':', 'saying'));
  const takesClause = is(first, 'CHECK', 'TELL', 'PROVE', 'SEND', 'NOTIFY', 'see', 'let');
  return (
    !takesClause &&
    is(rest[at], 'is', 'was') &&
    is(rest[at + 1], 'DET', 'what', 'UNKNOWN') &&
    !is(rest[at + 1], 'SYMPTOM')
  );
}

/** Whether a verb's object is a whole kind of thing: "fix bugs", "write tests in any language". */
function isGeneral([, ...rest]: Word[]): boolean {
  if (is(rest[0], 'things', 'stuff')) return true;
  if (rest.some((word) => is(word, 'DET', 'IT', 'PATH', 'QUOTE', 'ADDRESS') && !is(word, 'any'))) return false;
  if (rest.length <= 2) return is(rest.at(-1), 'PLURAL', 'code') && !rest.some((word) => is(word, 'NAME', 'any'));
  return is(rest[0], 'PLURAL', 'code') && is(rest[1], 'in', 'to', 'if', 'like', 'at', 'without');
}

/** "Sort this out" is "sort out this". */
function withParticle(words: Word[], lexicon: Lexicon): Word[] {
  const at = words.findIndex((word, index) => index > 1 && index < 6 && is(word, 'PARTICLE'));
  const phrase = at === -1 ? '' : `${words[0]?.text} ${words[at]?.text}`;
  return phrase && lexicon.has(phrase)
    ? [lexicon.wordOf(phrase), ...words.slice(1, at), ...words.slice(at + 1)]
    : words;
}

/** "Should I…" and "how do I…" ask what the user is to do, and give Weft nothing to do. */
export function seeksAdvice({ mood, words }: Clause): boolean {
  const [verb, subject] = is(words[0], 'WH') ? words.slice(1) : words;
  return mood === 'ask' && subject?.text === 'i' && (is(words[0], 'how') || verb?.text === 'should');
}

/** Reads the mood of a clause from how it begins. `asks` says that its sentence ends in a question mark. */
export function clauseOf(all: Word[], asks: boolean, lexicon: Lexicon): Clause {
  const start = all.findIndex((word) => !is(word, 'OPENER', 'FILLER', 'POLITE', 'WISH'));
  const lead = start === -1 ? all : all.slice(0, start);
  const words = all.slice(lead.length).filter((word) => !is(word, 'FILLER'));
  const wish = lead.some((word) => is(word, 'WISH'));
  const framed = wish || lead.some((word) => is(word, 'POLITE'));
  const polite = framed || all.some(({ text }) => text === 'please');
  const [first, second] = words;
  // "No rush" and "wait for the build" take nothing back.
  const dissents =
    is(words[0], 'DISSENT') ||
    is(words[1], 'would_rather') ||
    (lead.some((word) => is(word, 'DISSENT')) && (!first || is(first, 'SUBJECT', 'IT', 'NEGATION')));
  const as = (mood: Mood, said = words): Clause => ({ mood, words: said, polite, wish, dissents });

  if (!first) return as('bare');
  const stopsFault = first.text === 'stop' && words.some((word) => is(word, 'FAULT') && word.text.endsWith('ing'));
  if (stopsFault) return as('order');
  if (is(first, 'NEGATION') || (first.commands && is(second, 'no', 'nothing', 'none'))) return as('refuse');
  // "No review" and "nice review" speak of one, where "no fix this" asks.
  if (is(lead.at(-1), 'QUALIFIER') && !is(second, 'DET', 'IT')) return as('say');
  if (is(first, 'WANT')) return as(is(second, 'no', 'not') ? 'refuse' : 'order');
  if (!framed && is(first, 'WH', 'AUX')) return as(first.text === 'when' && !is(second, 'AUX') ? 'say' : 'ask');
  if (asks && !framed && first.text === 'do') return as('ask');

  // "Can you fix bugs?" asks what Weft can do. "Can you fix this bug?" names something to do it to.
  if (is(lead.at(-1), 'ABLE') && isGeneral(words)) return as('ask');

  const [verb, length] = (framed && lexicon.plainVerb(first, second)) || [first, 1];
  const joined = withParticle([verb, ...words.slice(length)], lexicon);
  if (framed) return as('order', joined);
  // "Fix this?" asks for it, but "research grants?" and "write tests?" only raise a subject.
  if (joined[0]?.commands && !beginsSubject(words) && !isSubject(words))
    return as(
      asks && !polite && words.length <= 3 && !is(second, 'DET', 'IT', 'PREP', 'PATH', 'NAME') ? 'ask' : 'order',
      joined,
    );
  if (is(first, 'UNKNOWN') && is(second, 'DET', 'IT') && !/(ed|ing|s|ly)$/.test(first.text)) return as('order');
  const tells = is(first, 'SUBJECT', 'IT', 'CONDITION') || words.some((word) => is(word, 'AUX', 'FINITE'));
  return as(
    tells || (/(ed|ing)$/.test(first.text) && !is(first, 'DEAD')) ? 'say' : asks && !is(first, 'PREP') ? 'ask' : 'bare',
  );
}
