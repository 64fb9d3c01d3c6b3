/** The form that an English word in lower case shares with its plural. It need not be a word. */
export const withoutPlural = (word: string): string =>
  word.length < 4 ? word : word.replace(/ies?$/, 'y').replace(/(?<!s)s$/, '');

/** The form that it also shares with its other endings: "caches", "cached" and "caching" give "cach". */
export const stem = (word: string): string =>
  word.length < 4
    ? word
    : withoutPlural(word)
        .replace(/(?<=...)(ing|ed|e)$/, '')
        .replace(/(?<=..u)s$/, '')
        .replace(/(?<=..)(.)\1$/, '$1');
