/** Entries by their shelf. A shelf is one string, such as `|fix=FIX|find out=INVESTIGATE|`. */
export type Index = Record<string, string>;

/** builtin/matching/lexicon.json, which training writes. A list of classes has spaces between them. */
export type LexiconFile = {
  spellings: Record<string, string>;
  /** The classes that an inflected word does not take from its stem. */
  grammar: string;
  /** The classes whose members can stand for each other in a user's trigger. */
  synonyms: string;
  /** The classes whose members can begin an order. */
  verbs: string;
  classes: Index;
  /** What single words are about. A field plays no part in grammar. */
  fields: Index;
};

/** A word, or a phrase that works as one. */
export type Word = {
  text: string;
  /** Its classes in capitals, and its own forms in lower case with `_` for spaces. */
  kinds: Set<string>;
  /** Whether it is a verb in the form that gives an order. */
  commands: boolean;
};

export type Lexicon = ReturnType<typeof createLexicon>;

const longestPhrase = 7;

export function is(word: Word | undefined, ...kinds: string[]): boolean {
  for (let at = 0; word && at < kinds.length; at++) if (word.kinds.has(kinds[at] as string)) return true;
  return false;
}

/** What a word may be an inflection of. A wrong guess does no harm, since it is no word. */
function stemsOf(text: string): string[] {
  if (text.length < 4) return [];
  if (text.endsWith('ies')) return [`${text.slice(0, -3)}y`, text.slice(0, -1)];
  if (text.endsWith('es')) return [text.slice(0, -1), text.slice(0, -2)];
  if (text.endsWith('s')) return text.endsWith('ss') || text === 'news' ? [] : [text.slice(0, -1)];
  const stem = text.endsWith('ing') ? text.slice(0, -3) : text.endsWith('ed') ? text.slice(0, -2) : '';
  return stem.length < 2 ? [] : [stem, `${stem}e`, ...(stem.at(-1) === stem.at(-2) ? [stem.slice(0, -1)] : [])];
}

export const shelfOf = (text: string): string => text.slice(0, 2);

function lookUp(index: Index, text: string): string[] {
  const shelf = index[shelfOf(text)] ?? '';
  const at = text.includes('|') ? -1 : shelf.indexOf(`|${text}=`);
  return at === -1 ? [] : shelf.slice(at + text.length + 2, shelf.indexOf('|', at + 1)).split(' ');
}

export function createLexicon({ spellings, classes, fields, ...lists }: LexiconFile) {
  const [grammar, synonyms, verbs] = [lists.grammar.split(' '), lists.synonyms.split(' '), lists.verbs.split(' ')];
  const classesOf = (text: string) => lookUp(classes, text);
  const fieldsOf = (text: string) => lookUp(fields, text);
  const has = (text: string) => classesOf(text).length > 0;
  const knows = (text: string) => has(text) || stemsOf(text).some(has);
  const beginsPhrase = (text: string) => classes[shelfOf(`${text} `)]?.includes(`|${text} `);

  function wordOf(text: string, ...more: string[]): Word {
    const own = classesOf(text);
    const kinds = new Set([text.replaceAll(' ', '_'), ...own, ...more]);
    const stems = stemsOf(text);
    const plural = text.endsWith('s') && !text.endsWith('ss');
    for (const name of (plural ? [text, ...stems] : [text]).flatMap(fieldsOf)) kinds.add(name);
    if (kinds.has('JARGON') || kinds.has('SHARED')) kinds.add('SOFTWARE');
    for (const stem of stems) {
      kinds.add(stem.replaceAll(' ', '_'));
      for (const name of classesOf(stem)) if (!grammar.includes(name) || name === 'EVIDENCE') kinds.add(name);
    }
    if (plural) kinds.add('PLURAL');
    if (stems.length > 0 && text.endsWith('ed') && !text.endsWith('eed')) kinds.add('PAST');
    return { text, kinds, commands: own.some((name) => verbs.includes(name)) };
  }

  /** The known word that two swapped letters, a doubled one or a dropped one would give. Other slips make real words. */
  function corrected(text: string): string | undefined {
    if (text.length < 3 || text.length > 16 || !/^[a-z]+$/.test(text)) return undefined;
    for (let at = 1; at < text.length - 1; at++) {
      const swapped = text.slice(0, at) + text[at + 1] + text[at] + text.slice(at + 2);
      const single = text[at] === text[at + 1] && text.length > 4 && text.slice(0, at) + text.slice(at + 1);
      if (has(swapped) || (swapped.endsWith('s') && has(swapped.slice(0, -1)))) return swapped;
      if (single && has(single)) return single;
    }
    if (text.length < 4) return undefined;
    const shelf = classes[shelfOf(text)] ?? '';
    for (let at = 0; at !== -1; at = shelf.indexOf('|', at + 1)) {
      if (shelf[at + text.length + 2] !== '=') continue;
      const known = shelf.slice(at + 1, at + text.length + 2);
      let same = 2;
      while (known[same] === text[same]) same++;
      if (same < text.length && known.slice(same + 1) === text.slice(same) && !known.includes(' ') && has(known))
        if (text.length > 4 || wordOf(known).commands)
          // Short words are too near each other to guess at, unless the guess could begin a request.
          return known;
    }
    return undefined;
  }

  /** The word or longest phrase at a place among plain words, and how many of them it takes. */
  function read(texts: string[], at: number): [Word, number] {
    let best = 1;
    let phrase = texts[at] as string;
    for (let length = 2; length <= longestPhrase && at + length <= texts.length; length++) {
      if (!beginsPhrase(phrase)) break;
      phrase += ` ${texts[at + length - 1]}`;
      if (knows(phrase)) best = length;
    }
    const text = texts.slice(at, at + best).join(' ');
    return [knows(text) ? wordOf(text) : wordOf(text, 'UNKNOWN'), best];
  }

  return {
    has,
    knows,
    read,
    wordOf,
    /** "Looking over" as "look over", and how many words that takes. */
    plainVerb(first: Word, second?: Word): [Word, number] | undefined {
      const verb = first.text.endsWith('ing') ? stemsOf(first.text).find(has) : undefined;
      if (!verb) return undefined;
      return has(`${verb} ${second?.text}`) ? [wordOf(`${verb} ${second?.text}`), 2] : [wordOf(verb), 1];
    },
    /** A typed word as plain words: contractions and shorthand spelled out, and a slip put right. */
    spell(text: string): string[] {
      if (has(text)) return [text];
      // "Dead-code" is two words, but the "to" of "up-to-date" is no preposition.
      if (
        text.includes('-') &&
        !knows(text.replaceAll('-', ' ')) &&
        text.split('-').some((part) => classesOf(part).includes('PREP'))
      )
        return [text];
      const spelled = Object.hasOwn(spellings, text) ? (spellings[text] as string) : text;
      return (spelled.includes("'") ? uncontracted(spelled) : spelled)
        .replaceAll('-', ' ')
        .split(' ')
        .filter(Boolean)
        .map((part) => (knows(part) || fieldsOf(part).length > 0 ? part : (corrected(part) ?? part)));
    },
    /** Whether two words are forms of one, or may stand for each other. */
    alike: (one: Word, other: Word): boolean =>
      [...one.kinds].some((kind) => other.kinds.has(kind) && (synonyms.includes(kind) || kind === kind.toLowerCase())),
  };
}

const contractions: Record<string, string> = { ll: ' will', re: ' are', m: ' am', d: ' would', ve: ' have' };

const uncontracted = (text: string): string =>
  text.replace(/n't$/, ' not').replace(/'(ll|re|m|d|ve|s)$/, (_, end: string) => contractions[end] ?? '');
