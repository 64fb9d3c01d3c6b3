import { months, weekdays } from '../period.ts';
import { amountPattern } from '../read-number.ts';

const unit = '(?:hour|day|weekend|week|fortnight|month|quarter|year|sprint|iteration)s?';
const length = `${amountPattern}[ -](?:(?:calendar|full|working|work|business) )?${unit}`;
const date = String.raw`\d{4}-\d\d-\d\d`;
const month = `(?:${months.join('|')}|${months.map((name) => name.slice(0, 3)).join('|')}|sept)`;
const nth = String.raw`\d\d?(?:st|nd|rd|th)?`;
const dated = String.raw`(?:${date}|\d\d?/\d\d?(?:/\d+)?|(?:${month} ${nth}|(?:the )?${nth} (?:of )?${month})(?:,? \d{4})?)`;
const season = String.raw`(?:${month}|q[1-4])(?: \d{4})?`;
const weekday = `(?:last )?(?:${weekdays.join('|')})`;
const relative = `(?:(?:the|this|these) )?(?:this|current|last|past|previous|prior|preceding|recent) (?:${length}|\\d+[dw]|(?:calendar |working |work )?${unit})`;
const ago = `(?:an?|${amountPattern}) ${unit} ago|(?:the )?${unit} before last`;
const point = `(?:${dated}|${season}|${weekday}|${ago}|${relative}|yesterday|today)`;
const ending = String.raw`(?='s|’s| *(?:[^\w ]|$)| (?:for|and|in|on|from|with|as|please|pls)\b)`;
const ofWork = String.raw`(?:['’]s?)? (?:of )?(?:work|commits|progress|changes|activity)\b`;
/** "For April" may be for a colleague. */
const noName = String.raw`(?!(?:jan|april|may|june|august)\b(?! \d))`;
const asking = String.raw`\b(?:what|work|commits|progress|changes|writ|summar|recap|report|review|update|need|want|look|interest)`;
const remark = `mention(?:ing)?|say(?:ing)?|not(?:e|ing)|explain|point out|(?:i|we)(?:['’](?:m|re|ll)| am| are| was| were| will)`;

/** Times that are not the period: in a remark that asks for nothing, in a topic, and of an update to imitate. */
const asides = [
  String.raw`(?:[,;:.(–—]|\b(?:and|but|also)) ?(?:${remark})\b(?:(?!${asking})[^,;.)]|\.(?=\S))*(?=[,;.)]|$)`,
  String.raw`\b(?:on|about) (?:the|our) (?:${length}(?<!s)|${season}|(?:month|quarter|year)ly) (?!${asking}|to |and |period)(?=[a-z])`,
  String.raw`\bfor the ${date} (?=[a-z])(?!to |until |through )`,
  String.raw`\bsame \w+ as ${point}`,
];

/** These set the period wherever they stand. They match more than can be worked out, so that the rest is refused. */
const definite = [
  String.raw`(?:from |since )?${point}(?: ?\.\. ?| (?:to|until|through|-|–) )(?:${point}|now)|between ${point} and ${point}`,
  `${relative} and (?:${relative}|last(?! \\w))|${unit} to date`,
  String.raw`since (?:the (?:start|beginning) of (?:the ${unit}|${point})|${point}|v?\d[\w.]*|the ${nth}|(?:the|my|our) (?:last \w+|release))`,
  String.raw`from ${dated}|(?:the )?week (?:of|ending|starting|beginning) ${point}|week \d+`,
  `(?:the )?(?:first|second|third|fourth|last) (?:half|${length}|${unit}) of (?:${season}|${relative})`,
  `(?:${relative}|${ago})(?:(?<=weeks?)|(?!['’]s)|(?=${ofWork}))`,
  `(?<=\\b(?:in|for(?= ${noName})|of|over|during) )${season}${ending}`,
];
/** These are as often a deadline or a topic, so they count only in a request that says nothing of a week. */
const possible = [
  relative,
  `(?:on )?${dated}`,
  length,
  `${season}(?<!\\b(?:may|mar))|(?<=\\bfor )may${ending}`,
  `yesterday|(?<=\\b(?:did|do|done|up) )today|today(?=${ofWork})|(?<=\\b(?:did|do|done) (?:on )?)${weekday}`,
  `(?<=\\b(?:the|my|our) )(?:month|quarter|year|fortnight|sprint)|monthly|quarterly|yearly`,
];
const ofOneWeek = new RegExp(String.raw`\b(?:weekly|(?<!\b${amountPattern}[ -])week(?!s\b))`, 'i');

/** The period that a request names, if it names one. "The last week" is the past seven days, and so the default. */
export function periodIn(job: string): string | undefined {
  const text = job.replace(/\s+/g, ' ').replace(new RegExp(asides.join('|'), 'gi'), ' ');
  const find = (patterns: string[]) => new RegExp(String.raw`\b(?:${patterns.join('|')})\b`, 'i').exec(text)?.[0];
  const found = find(definite) ?? (ofOneWeek.test(text) ? undefined : find(possible));
  if (!found || /^the last week$/i.test(found)) return undefined;
  // Alone, a date would mean every day since.
  return new RegExp(`^${date}$`).test(found) ? `on ${found}` : found;
}
