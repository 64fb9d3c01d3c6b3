import type { Checkout } from '../../repo/checkout.ts';
import { periodIn, withoutAsides } from './period-in.ts';

/** It holds the words of a full name together. */
const tie = '\u00a0';
const person = String.raw`(?:(?:the|my|y?our) (?:\w+ )?team|all of us|(?!(?:was|got|has|is)\b)[\p{L}\d_.@${tie}-]+)`;
const people = `${person}(?:(?:,? and |, | & )${person}){0,8}`;
const did = String.raw`(?:did|do|done|g[eo]t done|been|work(?:ed|ing)? on|ship(?:ped)?|buil[td]|commit(?:ted)?|achieved?|accomplish(?:ed)?|merged?|fix(?:ed)?|wrote|delivered|finished)\b`;
const work = String.raw`(?:(?:last|past|recent|own|\w+day|end-of-week) (?:\w+ )??)?(?:work|commits|changes|progress|activity|output|contributions|days|weeks?|month|weekly|update|status|summary|report)\b`;
/** Whom it is for, whose is left out, and whose is a pattern to follow. */
const notTheSubject = String.raw`(?<!\b(?:for|to|at|in|into|as|like|not|without|except|excluding|skip|ignore) (?:the |my |y?our )?(?:\w+ (?=team))?)`;
const frames = new RegExp(
  String.raw`(?<![\p{L}\d${tie}])(?:${[
    `what (?:(?:work )?(?:did|has|have) )?(?<doer>${people})(?:['’](?:ve|s)| ha(?:s|ve|d))? ${did}`,
    `${notTheSubject}(?<owner>my|our|${people}(?=['’]s? ))(?:['’]s?)? ${work}`,
    `(?:work|commits|changes|contributions) (?:by|from|of) (?<maker>${people})`,
  ].join('|')})`,
  'giu',
);

/** Whose work a request asks for: "me", "all", or authors as git knows them. Nothing where it does not say. */
export async function authorsIn(job: string, repo: Checkout): Promise<string[] | undefined> {
  let text = withoutAsides(job);
  if (!text) return undefined;
  const known = (await repo.ask('shortlog', '-se', '--all')).split('\n').map((line) => line.replace(/^.*?\t/, ''));
  for (const [name = ''] of known.map((author) => author.split(' <'))) {
    const at = text.toLowerCase().indexOf(name.toLowerCase());
    if (at >= 0) text = text.slice(0, at) + name.replaceAll(' ', tie) + text.slice(at + name.length);
  }
  for (const { groups: { doer, owner, maker } = {} } of text.matchAll(frames)) {
    const names = (doer ?? owner ?? maker ?? '').split(/,? and |, | & /i).map((name) => name.replaceAll(tie, ' '));
    if (names.some((name) => /\b(we|our|us|team|every(one|body))$/i.test(name))) return ['all'];
    const authors = names.flatMap((name) => {
      if (/^(i|me|my)$/i.test(name)) return 'me';
      // "Commits from April" are a month's, whoever has that name.
      if (!doer && periodIn(name)) return [];
      const found = known.filter((author) => isCalled(author, name));
      // "Acme's progress" may be a project's, but "what Bob did" is not the user's even if Bob has no commit.
      return found.length === 0 && doer && /^\p{Lu}/u.test(name) ? name : found;
    });
    if (authors.length > 0) return authors;
  }
  return undefined;
}

/** By words of the name, or by the address or its first part. */
function isCalled(author: string, said: string): boolean {
  const [, name = '', address = ''] = /^(.*) <(.*)>$/.exec(author.toLowerCase()) ?? [];
  const word = said.toLowerCase().replace(/^@|\.$/g, '');
  return word !== '' && (` ${name} `.includes(` ${word} `) || [address, address.split('@')[0]].includes(word));
}
