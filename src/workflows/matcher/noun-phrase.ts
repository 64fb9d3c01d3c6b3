import { is, type Word } from './lexicon.ts';

/** The noun phrase that begins at `from`: its head, which is what it is about, and where it ends. */
export function phraseAt(words: Word[], from: number): { head?: Word; end: number } {
  let end = from;
  while (is(words[end], 'DET') && !(end > from && is(words[end - 1], 'this', 'that') && is(words[end], 'a', 'an')))
    end++;
  let head = end > from && is(words[end - 1], 'IT', 'PERSON') ? words[end - 1] : undefined;
  for (const start = end; end < words.length; end++) {
    const word = words[end] as Word;
    if (is(word, 'PREP', 'LINK', 'WH', 'AUX', 'SUBJECT', 'DET', ',', ':') && !(end === start && is(word, 'first')))
      break;
    if (end > start) {
      // A participle or a verb after a noun begins a clause about it: "the bug causing this", "the repo works".
      const afterNoun = !is(head, 'UNKNOWN', 'VAGUE', 'SYMPTOM', 'DEAD', 'NUMBER');
      if (is(head, 'it', 'them') || (is(word, 'IT', 'DEAD') && afterNoun)) break;
      if (
        afterNoun &&
        (/(ing|ed|ly)$/.test(word.text) ||
          is(word, 'FINITE', 'pass', 'green', 'set_up', 'ready', 'laid_out', 'fits_together'))
      )
        break;
      // The 42 of "bug 42" only says which.
      if (afterNoun && is(word, 'NUMBER', 'QUOTE', 'PATH')) continue;
    }
    head = word;
  }
  return { head, end };
}
