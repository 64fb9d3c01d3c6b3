import { is, type Lexicon, type Word } from './lexicon.ts';

export const wordsOfName = (name: string): string => name.replaceAll('-', ' ').replaceAll('_', ' ');

const opening = /^(?:(?:hey|hi|ok|okay|now|please|pls|(?:can|could|would) you|let's)[,!]? +)*/i;
const starting = /^(run|start|launch|use|do|kick off) +(?:(?:the|my|our|a) +)?(workflow +|flow +)?/i;

/**
 * The workflow that a message calls by name, and the job that it gives it: "run tidy-module on src/a.js",
 * "fix-bug: saving crashes", "use the review workflow". A name that is also an ordinary word needs more to show it.
 */
export function calledByName(
  message: string,
  names: string[],
  lexicon: Lexicon,
): { name: string; job: string } | undefined {
  const head = wordsOfName(message.slice(0, 200).toLowerCase());
  const present = names.filter((name) => head.includes(wordsOfName(name.toLowerCase())));
  if (present.length === 0) return undefined;
  const text = message.trim().replace(opening, '');
  const [lead = '', verb, kind] = starting.exec(text) ?? [];
  for (const from of lead ? [lead.length, 0] : [0]) {
    const start = wordsOfName(text.slice(from, from + 90).toLowerCase());
    const fitting = present.filter((name) => start.startsWith(wordsOfName(name.toLowerCase())));
    for (const name of fitting.sort((one, other) => other.length - one.length)) {
      const spelled = text.slice(from, from + name.length);
      const [tail = '', label] =
        /^( +(?:workflow|flow)\b)?(?:,? please\b)?/i.exec(text.slice(from + name.length)) ?? [];
      const rest = text.slice(from + name.length + tail.length);
      const job = rest.replace(/^[\s:,.!?]+/, '');
      const exact = /[-_]/.test(spelled);
      const labelled = from > 0 && Boolean(kind ?? label);
      const alone = /^[\s.!]*$/.test(rest) || ((exact || from > 0) && text !== message.trim() && /^\?\s*$/.test(rest));
      const introduces = /^(:\s| +(on|for|to|with|about|against|over|in) )/.test(rest);
      const ordered = from > 0 && (exact || /^(run|launch)$/i.test(verb ?? ''));
      const [next] = lexicon.read(job.slice(0, 40).toLowerCase().split(/\s+/), 0);
      const takes = exact && rest[0] === ' ' && (is(next, 'DET') || /^\S*[/.]\w/.test(job)) && !job.endsWith('?');
      if (
        alone
          ? from === 0 || labelled || ordered
          : (labelled && /^[\s:,.]/.test(rest)) || (introduces && (ordered || exact)) || takes
      )
        return { name, job: job.replace(/^(on|for|to|with|about) +/, '') };
    }
  }
  return undefined;
}

/** The name that a message is, said as a phrase or of a commit: "please check my machine", "review commit 920cd33". */
export function saidAsPhrase(message: string, names: string[]): string | undefined {
  const text = message.slice(0, 200).trim().replace(opening, '').toLowerCase();
  const [, verb, object] =
    /^(\w+) (?:(?:my|our|the|this) (\w+)|(?:commit )?(?=[a-f]*\d)[\da-f]{7,40})(?:,? please)?[.!]?$/.exec(text) ?? [];
  return names.find((name) => (object ? name === `${verb}-${object}` : name === verb && name === 'review'));
}

/** Whether two names differ only in order, inflection, or words such as "my" and "v2". */
export function areSimilar(one: string, other: string, lexicon: Lexicon): boolean {
  if (!other.split('-').every((part) => one.toLowerCase().includes(part.slice(0, 3)) || part === 'and')) return false;
  const core = (name: string): Word[] =>
    wordsOfName(name.toLowerCase())
      .replace(/v?\d+/g, '')
      .replace('bugfix', 'bug fix')
      .split(' ')
      .filter(Boolean)
      .map((text) => lexicon.wordOf(text))
      .filter((word) => !is(word, 'DET', 'VAGUE', 'and'));
  const same = (word: Word, to: Word) => to.kinds.has(word.text) || word.kinds.has(to.text);
  const [ones, others] = [core(one), core(other)];
  return ones.length === others.length && ones.every((word) => others.some((to) => same(word, to)));
}
