import { type Index, type LexiconFile, shelfOf } from '../../src/workflows/matcher/lexicon.ts';

/** scripts/matcher/lexicon.json. Each class is a list of words and phrases, with commas between them. */
type Source = {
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

function indexOf(groups: Record<string, string>[], separator: string): Index {
  const names = new Map<string, Set<string>>();
  for (const [name, list] of groups.flatMap(Object.entries))
    for (const text of list.split(separator)) names.set(text, (names.get(text) ?? new Set<string>()).add(name));
  const index: Index = {};
  for (const [text, own] of names)
    index[shelfOf(text)] = `${index[shelfOf(text)] ?? '|'}${text}=${[...own].join(' ')}|`;
  return index;
}

/** Turns lists of words by class into classes by word, so that a match has nothing to build. */
export const indexLexicon = ({ spellings, grammar, synonyms, concepts, fields, verbs }: Source): LexiconFile => ({
  spellings,
  grammar: Object.keys(grammar).join(' '),
  synonyms: Object.keys(synonyms).join(' '),
  verbs: verbs.join(' '),
  classes: indexOf([grammar, synonyms, concepts], ', '),
  fields: indexOf([fields], ' '),
});
