const unspaced = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}';
const word = new RegExp(
  [
    `[${unspaced}]`,
    '(?:(?<![\\p{L}\\p{N}])-)?\\d+(?:[.,]\\d+)*(?:\\^-?\\d+)?',
    `(?:(?![${unspaced}])[\\p{L}\\p{M}\\p{N}])+(?:\\+\\+|#(?![\\p{L}\\p{N}]))?`,
    '[\\p{Sc}%<>≤≥≠±✓✗]',
  ].join('|'),
  'gu',
);

const empty = new Set(
  `about according after also among and another answer are based because been before being between both can could details
  did docs documentation does each either evidence finding findings for found from further had has have here however
  information into its just learn like link many may more most much note official only other our over page per read
  reading report reports said same says see short should show shows since some source sources states still such than that
  the their them then there these they this those through under very via was were what when where whether which while
  will with would yes you your`.split(/\s+/),
);

/** Whether a word of three letters or more says nothing of a subject. */
export const saysNothing = (word: string): boolean => empty.has(word);

/** Words as a text in which only whole ones are found. */
export const spaced = (words: string[]): string => ` ${words.join(' ')} `;

/** What is left of a text when spacing, case, punctuation and markup are set aside. Signs that bear meaning stay. */
export function wordsOf(text: string): string[] {
  const plain = text
    .replace(/\]\(https?:[^\s)]{0,2000}\)/g, ']')
    .replace(/(?<!\p{Sc})\[\^?\d{1,3}\]/gu, ' ')
    .replace(/\[(\p{L}{1,3})\](?=\p{L})/gu, '$1')
    .replace(/\n[ \t]*>(?:[ \t]*>)*(?![\d\p{Sc}=])/gu, '\n')
    // Normalising alone would make 106 of 10⁶, and 11⁄2 of 1½.
    .replace(/(?<=\d)[⁻⁰¹²³⁴-⁹]+/g, '^$&')
    .replace(/[¼-¾⅐-⅞]/g, ' $&')
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\p{Cf}'’‘ʼ*`]|\uFE0F/gu, '')
    .replace(/[−–]/g, '-')
    .replace(/\bv(?=\d)/g, '')
    .replace(/(?<=\d) ?per ?cent\b/g, '%')
    .replace(/(?<=^|[\s(<>=\p{Sc}])\.(?=\d)/gu, '0.')
    .replaceAll('<=', '≤')
    .replaceAll('>=', '≥')
    .replaceAll('!=', '≠')
    .replace(/[✔✅☑]/gu, '✓')
    .replace(/[✘❌✕✖]/gu, '✗');
  return plain.match(word) ?? [];
}

/** Each sentence, and each line that does not carry one on. */
export const splitSentences = (text: string): string[] =>
  text.split(
    /(?=\n(?![ \t>]*\p{Ll}))|(?<=[.!?](?:["”)]|\[\d{1,3}\]|\^\d{1,3}){0,3} )(?=["“[]?[\p{Lu}\p{Lo}])|(?<=。)/u,
  );

export const sentencesOf = (text: string): string[][] =>
  splitSentences(text)
    .map(wordsOf)
    .filter((words) => words.length > 0);
