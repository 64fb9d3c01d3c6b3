/** builtin/matching/lexicon.json. Each class is a list of words and phrases, with commas between them. */
export type LexiconFile = {
  spellings: Record<string, string>;
  grammar: Record<string, string>;
  /** Classes whose members can stand for each other in a user's trigger. */
  synonyms: Record<string, string>;
  concepts: Record<string, string>;
  /** What single words are about, with spaces between them. A field plays no part in grammar. */
  fields: Record<string, string>;
  /** The classes whose members can begin an order. */
  verbs: string[];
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

export const is = (word: Word | undefined, ...kinds: string[]): boolean =>
  word !== undefined && kinds.some((kind) => word.kinds.has(kind));

/** What a word may be an inflection of. A wrong guess does no harm, since it is no word. */
function stemsOf(text: string): string[] {
  if (text.length < 4) return [];
  if (text.endsWith('ies')) return [`${text.slice(0, -3)}y`, text.slice(0, -1)];
  if (text.endsWith('es')) return [text.slice(0, -1), text.slice(0, -2)];
  if (text.endsWith('s')) return text.endsWith('ss') || text === 'news' ? [] : [text.slice(0, -1)];
  const stem = text.endsWith('ing') ? text.slice(0, -3) : text.endsWith('ed') ? text.slice(0, -2) : '';
  return stem.length < 2 ? [] : [stem, `${stem}e`, ...(stem.at(-1) === stem.at(-2) ? [stem.slice(0, -1)] : [])];
}

export function createLexicon({ spellings, grammar, synonyms, concepts, fields, verbs }: LexiconFile) {
  const classes = new Map<string, string>();
  /** How phrases begin: their first word, their first two, and so on. */
  const openers = new Set<string>();
  for (const group of [grammar, synonyms, concepts])
    for (const name in group)
      (group[name] as string).split(', ').forEach((text) => {
        for (let at = text.indexOf(' '); at !== -1; at = text.indexOf(' ', at + 1)) openers.add(text.slice(0, at));
        const earlier = classes.get(text);
        classes.set(text, earlier ? `${earlier} ${name}` : name);
      });
  /** Every entry, for native searches by how one begins. */
  const all = `|${[...classes.keys()].join('|')}|`;

  const classesOf = (text: string) => classes.get(text)?.split(' ') ?? [];
  const has = (text: string) => classes.has(text);
  const knows = (text: string) => has(text) || stemsOf(text).some(has);

  const members = Object.entries(fields).map(([name, words]) => ({ name, words: new Set(words.split(' ')) }));
  const fieldsOf = (text: string) => members.filter(({ words }) => words.has(text)).map(({ name }) => name);

  function wordOf(text: string, ...more: string[]): Word {
    const own = classesOf(text);
    const kinds = new Set([text.replaceAll(' ', '_'), ...own, ...more]);
    const stems = stemsOf(text);
    const plural = text.endsWith('s') && !text.endsWith('ss');
    for (const name of (plural ? [text, ...stems] : [text]).flatMap(fieldsOf)) kinds.add(name);
    if (kinds.has('JARGON') || kinds.has('SHARED')) kinds.add('SOFTWARE');
    for (const stem of stems) {
      kinds.add(stem.replaceAll(' ', '_'));
      for (const name of classesOf(stem)) if (!(name in grammar) || name === 'EVIDENCE') kinds.add(name);
    }
    if (plural) kinds.add('PLURAL');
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
    const start = `|${text.slice(0, 2)}`;
    for (let at = all.indexOf(start); at !== -1; at = all.indexOf(start, at + 1)) {
      if (all[at + text.length + 2] !== '|') continue;
      const known = all.slice(at + 1, at + text.length + 2);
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
      if (!openers.has(phrase)) break;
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
      return spelled
        .replace(/n't$/, ' not')
        .replace(/'(ll|re|m|d|ve|s)$/, (_, end: string) => contractions[end] ?? '')
        .split(/[ -]/)
        .filter(Boolean)
        .map((part) => (knows(part) || fieldsOf(part).length > 0 ? part : (corrected(part) ?? part)));
    },
    /** Whether two words are forms of one, or may stand for each other. */
    alike: (one: Word, other: Word): boolean =>
      [...one.kinds].some((kind) => other.kinds.has(kind) && (kind in synonyms || kind === kind.toLowerCase())),
  };
}

const contractions: Record<string, string> = { ll: ' will', re: ' are', m: ' am', d: ' would', ve: ' have' };
