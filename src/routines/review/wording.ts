import { UserError } from '../../text/user-error.ts';
import { months, weekdays } from '../period.ts';
import { amountPattern, readNumber } from '../read-number.ts';
import type { Target } from './target.ts';

const linking = String.raw`a|an|the|my|our|this|that|these|it|i|we|you|and|or|but|then|so|if|as|is|are|was|were|has|have|which|for|in|on|at|of|to|by|with|without|from|under|about|against|since|vs|versus|before|after|like|except|not|only|first|now|again|too|here|please|pls|thanks|using|looking|focusing|checking|compared|excluding|ignoring|\w{3,}ly`;
const ofWork = 'changes?|changeset|diffs?|edits?|files?|work|code|stuff|hunks?|patch|ones|version|content|tree';
const closing = new RegExp(String.raw`^(?! +(?!(?:${linking})\b)[\p{L}\d])`, 'iu');
const namingWork = new RegExp(String.raw`^ +(?:${ofWork})\b`, 'i');
const qualifying = new RegExp(
  String.raw`^ +(?!(?:${linking}|${ofWork}|\w+(?:s|ed))\b)[\w-]+ +(?:${ofWork}|logic|handling|feature|fix|display|check|parser)\b`,
  'i',
);
const excluding =
  /\b(?:not|don['’]?t|never|except|excluding|exclude|ignore|ignoring|skip|skipping|without|(?:apart|aside) from|(?:other|rather) than|leave out)(?: +(?:for|in|under|at|the|my|any|anything|review|check|look|files?|changes?|what['’]s|what is|yet))*(?: +\S+(?:,| and| or)(?: the)?)* +["`(@]?$/i;
const comparing =
  /\b(?:against|since|vs\.?|versus|(?:compared?|relative|diff)(?: it| them)? (?:to|with)|(?:changed|differs|different) from)(?: +(?:the|my|our|branch|tag|commit))* +["`]?$/i;
const allWork =
  /\b(?:(?:my|our|the|this|these|current) (?:\w+ )?(?:changes?|diff|edits|branch|commits?|pr|patch|fix)|my (?:code|work)|everything)\b/i;
const mentionsWork = /\b(?:chang\w+|diff|edit\w*|work|fix|patch|before|open\w*)\b/i;
const turning =
  /[,;.!?(]\s|\b(?:and|but|before|after|because|so|whether|if|especially|particularly|mostly|mainly|focus\w*|including|according|following|using|make sure)\b/i;
const listing = /^(?:[\s,;"`(]|\b(?:and|or|plus|also|in|the)\b)*$/i;
const restricting =
  /(?:\b(?:only|just|(?:they|it)(?:['’](?:re|s)| are| is))|[,(] *(?:in |on )?(?:commit|branch))(?: +(?:in|on|under|the|commit|branch))* +["`]?$/i;
const day = `today|yesterday|this (?:morning|afternoon|evening)|(?:last )?(?:${weekdays.join('|')})`;
const month = `(?:${months.map((name) => `${name.slice(0, 3)}(?:${name.slice(3)})?`).join('|')})`;
const date = String.raw`\d{4}-\d\d-\d\d|${month} \d\d?(?:st|nd|rd|th)?|\d\d?(?:st|nd|rd|th)? ${month}`;
const time = `(?:since )?(?:${day}|${date}|(?:this|last) (?:week|month)|(?:the )?(?:last|past) (?:${amountPattern} )?(?:day|week)s?)`;
/** A time after a bare "changes" is as often a deadline, as in "review my changes today". */
const timedWork = `(?:(?<!\\b(?:be|get|getting|them|it|this) )(?:did|done|wrote|written|made|changed|committed|pushed|worked on)(?: (?:on|in|over))?|(?:${ofWork}|commits|everything)(?: (?:from|of|in|over)|(?= since))|commits) (?<after>${time})|(?<before>${time})['’]s? (?:${ofWork}|commits)`;

/** Given the text after a word: no other word goes on with its phrase, as "coverage" does in "test coverage". */
export const endsPhrase = (rest: string): boolean => closing.test(rest);

/** Given the text after a word: it only says what the work is about, as "branch" in "my branch prediction change". */
export const isTopic = (rest: string): boolean => qualifying.test(rest);

export const speaksOfOwnWork = (job: string): boolean =>
  /\b(?:(?:my|our|the) (?:\w+ )?(?:changes|edits|work)|what (?:i|we))\b/i.test(job);

/** A name that is meant as a branch even where there is none, unlike "injection" in "against injection". */
export const isUsualBranch = (word: string): boolean =>
  /^(?:main|master|trunk|dev|develop|development|staging|release|v\d[\w.]*)$/.test(word);

/** Given the text before a word: the job asks to leave it out. */
export const isExcluded = (lead: string): boolean => excluding.test(lead.slice(-200));

/** Given the text before a word: the work is to be compared with it. */
export const isCompared = (lead: string): boolean => comparing.test(lead.slice(-200));

/**
 * Given the text before a word, and where in it the last name ended: the job has said what to review, and gone on to
 * something else, as in "my changes, and whether they follow STYLE.md".
 */
export function isAside(lead: string, named = 0): boolean {
  const work = allWork.exec(lead);
  if (!work || restricting.test(lead) || (named > 0 && listing.test(lead.slice(named)))) return false;
  return turning.test(lead.slice(work.index + work[0].length).replace(/\bbetween \S+ and\b/i, ''));
}

/** The revision that a job describes without naming it. */
export function describedBy(job: string): Target['revision'] {
  function find(pattern: string, fits = (_lead: string, rest: string) => !isTopic(rest)) {
    return [...job.matchAll(new RegExp(String.raw`(?<![\w/.-])(?:${pattern})(?![\w/-]|\.\w)`, 'gi'))].find((match) => {
      const lead = job.slice(0, match.index);
      return !isExcluded(lead) && fits(lead, job.slice(match.index + match[0].length));
    });
  }

  const recent = find(
    `(?<since>(?:since|against) (?:the |my )?)?(?<second>(?:second|next)[- ](?:to[- ])?)?(?:last|latest|previous|most recent) (?:(?<amount>${amountPattern}) )?(?:(?:git|local) )?commit(?<plural>s)?`,
  );
  if (recent) {
    const { since, second, amount, plural } = recent.groups ?? {};
    const total = amount ? readNumber(amount) : plural ? Number.NaN : 1;
    if (!total) throw new UserError(`"${recent[0]}" does not say how many. Give a number: the last 3 commits.`);
    if (!since && !second && find('uncommitted|unstaged', isStateOfWork))
      return { type: 'branch', base: `HEAD~${total}` };
    if (since)
      return total > 1 || second ? { type: 'branch', base: `HEAD~${second ? 1 : total}` } : { type: 'uncommitted' };
    return total > 1
      ? { type: 'range', from: `HEAD~${total}`, to: 'HEAD' }
      : { type: 'commit', name: second ? 'HEAD~1' : 'HEAD' };
  }
  if (find('unpushed', isStateOfWork) || find('unpushed commits?')) return { type: 'unpushed' };
  if (find('(?:this|my|current|whole) branch|^(?:review )?(?:the )?branch$')) return { type: 'branch' };
  if (find('uncommitted|unstaged', isStateOfWork)) return { type: 'uncommitted' };
  if (find('(?:--)?staged', isStateOfWork)) return { type: 'staged' };
  const timed = find(timedWork, (lead, rest) => endsPhrase(rest) && !isAside(lead));
  if (timed) {
    const { before = '', after = before } = timed.groups ?? {};
    const text = after.replace(/this (morning|afternoon|evening)/i, 'today').replace(/^(?=\d{4}-)/, 'on ');
    return { type: 'period', text, own: /\b(?:i|my)\b\S*(?: \S+)? $/i.test(job.slice(0, timed.index)) };
  }
  if (find("(?:i|we)(?:['’]ve| have)? just committed")) return { type: 'commit', name: 'HEAD' };
  const comesFirst = (lead: string, rest: string) => endsPhrase(rest) && !mentionsWork.test(lead);
  if (find('(?:this|my|the|current) (?:pr|pull request|(?:\\w+ )?commits)', comesFirst)) return { type: 'branch' };
  return (
    find(
      '(?:whole|entire|full|(?<=(?:^|\\b(?:review|review of|audit|check|over|at) ))(?:the|this|my|our)) (?:code ?base|project|repo|repository)',
      comesFirst,
    ) && { type: 'whole' }
  );
}

/** "The staged changes" and "what I staged", but not "the staged rollout" or "how a rollout is staged". */
function isStateOfWork(lead: string, rest: string): boolean {
  if (namingWork.test(rest)) return !isTopic(rest.replace(/^ +(file|code|content|version|tree)\b/i, ''));
  const subject = `^|[,;:(]|\\b(?:review|check|the|my|only|just|all|and|(?:what|whatever|everything|anything|i|we|${ofWork})(?:['’](?:s|ve))?(?: (?:that|is|are|have|has|been|got|currently|already|just))*)`;
  return endsPhrase(rest) && new RegExp(`(?:${subject}) *$`, 'i').test(lead);
}
