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

/** The words of each sentence, and of each line that does not carry one on. */
export const sentencesOf = (text: string): string[][] =>
  text
    .split(/(?=\n(?![ \t>]*\p{Ll}))|(?<=[.!?](?:["”)]|\[\d{1,3}\]|\^\d{1,3}){0,3} )(?=["“[]?[\p{Lu}\p{Lo}])|(?<=。)/u)
    .map(wordsOf)
    .filter((words) => words.length > 0);
