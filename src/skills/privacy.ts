import { holdsKey } from '../text/key-forms.ts';
import { type Redact, secretMarks } from '../text/redact.ts';
import { isEveryday, wordsOf } from './match.ts';

const privateMark = '[private]';

/** What a run was told in confidence. */
export type Confidences = {
  /** What the user answered or said along the way. */
  replies: string[];
  /** Their worlds and their conversation. Only what identifies something is taken from these. */
  background: string[];
  /** All that the tools gave, where secrets may stand beside their names. */
  seen: string[];
  /** The workflow's own text, whose words give nothing away. */
  open: string;
};

const namedSecret =
  /(?:pass(?:word|wd|phrase)|secret|token|api[_-]?key|private[_-]key|credential)\w{0,20}["']?(?:[ \t]{0,3}[:=][ \t]{0,3}|(?<=--[\w-]{1,30}) )["']?([^\s"'`,;<>$[{(][^\s"'`,;]{3,})|\bBearer ([\w.~+/=-]{8,})|:\/\/[^\s/:@]{1,80}:([^\s/@$<]{3,200})@/gi;
const privateKey = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[\s\S]*?(?:-----END [A-Z ]{0,30}-----|$)/g;
const term = /[\p{L}\p{N}](?:[\p{L}\p{N}_@+.-]*[\p{L}\p{N}])?/gu;

const termsIn = (text: string) => text.match(term) ?? [];
const secretsIn = (text: string) => [...text.matchAll(namedSecret)].map((found) => found.slice(1).join(''));
/** An address, an account number, a host, a code. */
const identifies = (word: string) => word.length >= 4 && /[\d@]/.test(word);
const looksRandom = (word: string) => /(?=\w*\d)(?=\w*[a-z])[a-z\d]{24}/i.test(word.slice(0, 200));
const lower = (text: string) => text.normalize('NFC').toLowerCase();

/** Scripts that put no space between words. */
const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]+/gu;
const plainWord = /[\p{L}\p{M}\p{N}]+/gu;

/**
 * Takes out every telling word of the replies, since an agent may have passed one on in a sentence or a file name of
 * its own. Words of the `open` text give nothing away.
 */
export function hidingReplies(replies: string[], open: string): (text: string) => string {
  const openWords = wordsOf(open);
  const spaced = (text: string) => text.replace(unspaced, ' ');
  const said = replies.flatMap((reply) => spaced(reply).match(plainWord) ?? []).filter((word) => !isEveryday(word));
  const telling = new Set([...wordsOf(said.join(' '))].filter((word) => !openWords.has(word)));
  const runs = replies.flatMap((reply) => reply.match(unspaced) ?? []).filter((run) => !open.includes(run));
  const tells = (word: string) => [...wordsOf(spaced(word))].some((each) => telling.has(each));
  // After a backslash, the first letter may be that of an escape in JSON.
  return (text) =>
    runs
      .reduce((rest, run) => rest.replaceAll(run, privateMark), text)
      .replace(plainWord, (word, at, whole) =>
        !whole.startsWith(privateMark, at - 1) && (tells(word) || (whole[at - 1] === '\\' && tells(word.slice(1))))
          ? privateMark
          : word,
      );
}

/** Keeps a run's secrets and private replies out of what is sent to be distilled, and finds them in what comes back. */
export function guardPrivacy({ replies, background, seen, open }: Confidences, redact: Redact) {
  const [openText, openWords] = [lower(open), wordsOf(open)];
  const isOpen = (word: string) => isEveryday(word) || [...wordsOf(word)].every((each) => openWords.has(each));
  // In source code, what follows "password:" is usually a type or a variable.
  const isValue = (text: string) => /[^a-z_.()]/i.test(text) || /^.{12,}$/.test(text);
  const phrases = [
    ...new Set(
      [...replies.map((reply) => reply.trim()), ...[...seen, ...background].flatMap(secretsIn).filter(isValue)].map(
        lower,
      ),
    ),
  ]
    .filter((phrase) => (phrase.length >= 8 || identifies(phrase)) && !openText.includes(phrase))
    .sort((one, other) => other.length - one.length);
  const said = replies.flatMap(termsIn).filter((word) => !isOpen(word));
  // A conversation is full of words such as "python3", which a procedure may need.
  const known = background.flatMap(termsIn).filter((word) => /@|(\d\D*){4}/.test(word.slice(0, 200)));
  const marks = [...said, ...known].filter((word) => identifies(word) && !isOpen(word));
  const markWords = new Set(marks.map(lower));
  const withoutReplies = hidingReplies(replies, open);
  const isSecret = (word: string) => looksRandom(word) || holdsKey(word, redact) || markWords.has(lower(word));
  const literally = (phrase: string) =>
    new RegExp(
      phrase.slice(0, 2000).replace(/[^\p{L}\p{N}\s]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`),
      'giu',
    );
  const patterns = phrases.map(literally);

  return {
    scrub(text: string): string {
      const withoutKeys = redact(text).normalize('NFC').replace(privateKey, privateMark);
      const withoutSecrets = patterns
        .reduce((rest, pattern) => rest.replace(pattern, privateMark), withoutKeys)
        .replace(namedSecret, (whole, ...parts) => whole.replace(parts.slice(0, 3).join(''), privateMark))
        .replace(term, (word) => (isSecret(word) ? privateMark : word));
      return withoutReplies(withoutSecrets);
    },

    /** A single plain word of a reply is no leak, as the model that never saw it may well use it. */
    leaks: (text: string): boolean =>
      holdsKey(text, redact) ||
      Object.values(secretMarks).some((mark) => text.includes(mark)) ||
      phrases.some((phrase) => lower(text).includes(phrase)) ||
      secretsIn(text).some((value) => /\d/.test(value)) ||
      termsIn(text).some(isSecret),
  };
}
