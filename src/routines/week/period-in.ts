import { months, weekdays } from '../period.ts';
import { amountPattern } from '../read-number.ts';

const unit = '(?:hour|day|weekend|week|fortnight|month|quarter|year|sprint|iteration)s?';
const length = `${amountPattern}[ -](?:(?:calendar|full|working|work|business) )?${unit}`;
const date = String.raw`\d{4}-\d\d-\d\d`;
const month = `(?:${months.join('|')}|${months.map((name) => name.slice(0, 3)).join('|')}|sept)`;
const nth = String.raw`\d\d?(?:st|nd|rd|th)?`;
const dated = String.raw`(?:${date}|\d\d?/\d\d?(?:/\d+)?|(?:${month} ${nth}|(?:the )?${nth} (?:of )?${month})(?:,? \d{4})?)`;
const season = String.raw`(?:${month}|q[1-4])(?: \d{4})?`;
const year = String.raw`(?:19|20)\d\d(?!\.?\d|-\d\d-)`;
const weekday = `(?:last )?(?:${weekdays.join('|')})`;
const to = String.raw`(?: ?(?:\.\.|[-–—]) ?| (?:to|until|till|through|thru) )`;
const days = `(?:${month} ${nth}${to}(?:the )?${nth}|(?:the )?${nth}${to}(?:the )?${nth} (?:of )?${month})(?:,? \\d{4})?`;
const placed = '(?:,| of)? (?:this|last) (?:week|year)';
const occasion = `christmas|xmas|easter|thanksgiving|new year(?:['’]?s)?|holidays|break|spring|summer|autumn|fall|winter|weekend|h[12]`;
const relative = `(?:(?:the|this|these) )?(?:this|current|last|past|previous|prior|preceding|recent) (?:${length}|\\d+[dw]|(?:calendar |working |work )?${unit})`;
const ago = `(?:an?|${amountPattern}) ${unit} ago|(?:the )?${unit} before last`;
const point = `(?:${days}|${dated}|${season}|${weekday}|${ago}|${relative}|yesterday|today)`;
const ending = String.raw`(?='s|’s| *(?:[^\w ]|$)| (?:for|and|in|on|from|with|as|please|pls)\b)`;
const ofWork = String.raw`(?:['’]s?)? (?:of )?(?:work|commits|progress|changes|activity)\b`;
/** "For April" may be for a colleague. */
const noName = String.raw`(?!(?:jan|april|may|june|august)\b(?! \d))`;
const covering = String.raw`(?<=^(?=\S+(?: \S+)?$)|\b(?:did|do|done|happened|up|recap|summari[sz]e|cover|covering) (?:on )?)`;
/** "Since" gives a reason where a clause follows it, and a time where only a name or a thing does. */
const event = String.raw`(?:(?:the|my|our) )?(?!(?:i|we|you|he|she|it|they|that|there)\b)[\w'’-]+(?: (?!(?:\w+(?:ed|s|n['’]t)|are|were|had|did|will|can|said|left)\b)\w+)?(?<!['’]s)${ending}`;
const asking = String.raw`\b(?:what|cover|work|commits|progress|changes|writ|summar|recap|report|review|update|need|want|look|interest)`;
const remark = `mention(?:ing)?|say(?:ing)?|not(?:e|ing)|explain|point out|(?:i|we)(?:['’](?:m|re|ll)| am| are| was| were| will)`;

/** Times that are not the period: in a remark that asks for nothing, in a topic, and of an update to imitate. */
const asides = [
  String.raw`(?:[,;:.(–—]|\b(?:and|but|also)) ?(?:${remark})\b(?:(?!${asking})[^,;.)]|\.(?=\S))*(?=[,;.)]|$| so cover)`,
  String.raw`\b(?:on|about) (?:the|our) (?:${length}(?<!s)|${season}|(?:month|quarter|year)ly) (?!${asking}|to |and |period)(?=[a-z])`,
  String.raw`\bfor the ${date} (?=[a-z])(?!to |until |through )`,
  String.raw`\bsame \w+ as ${point}`,
];

/** These set the period wherever they stand. They match more than can be worked out, so that the rest is refused. */
const definite = [
  `(?:from |since )?(?:${point}${to}(?:${point}|now)|${days})(?:${placed})?|between ${point} and ${point}(?:${placed})?`,
  `(?:since )?(?:${dated}|${season})(?:,| of)? (?:this|last) year|(?:since |${covering})${weekday}${placed}`,
  `${relative} and (?:${relative}|last(?! \\w))|${unit} to date`,
  String.raw`since (?:the (?:start|beginning) of (?:the ${unit}|${point})|${point}|v?\d[\w.]*|the ${nth}|(?:the|my|our) (?:last \w+|release))`,
  `since (?:(?:the )?(?:${occasion})|${event})|(?:${covering}|(?<=\\b(?:work|commits|changes|progress|everything) ))since (?!that|there|it)\\w+(?: \\S*\\w){0,2}`,
  `${covering}the ${unit} before(?! last)`,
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
  `${season}(?<!\\b(?:may|mar))(?! (?:did|do|has)\\b)|(?<=\\bfor )may${ending}`,
  `yesterday|(?<=\\b(?:did|do|done|up) )today|today(?=${ofWork})`,
  `(?:${covering}|(?<=\\b(?:for|from|of|work|commits|changes) (?:on )?)(?=last ))${weekday}(?=${to}| *(?:[^\\w '’]|$)| (?:for|and|in|as|please)\\b)`,
  `${weekday}(?=['’]s)(?=${ofWork})|${covering}(?:last night|this (?:morning|afternoon)|the ${nth}(?=${ending}|${to}))`,
  `(?:${covering}|(?<=\\b(?:in|for|of|over|during|my|our) ))${year}(?=${ending}|${ofWork}| (?:recap|review|summary))`,
  `(?:${covering}|(?<=\\b(?:over|during) )|(?:this|last) )(?:the )?(?:${occasion})${ending}`,
  `(?<=\\b(?:the|my|our) )(?:month|quarter|year|fortnight|sprint)|monthly|quarterly|yearly`,
];
const ofOneWeek = new RegExp(String.raw`\b(?:weekly|(?<!\b${amountPattern}[ -])week(?!s\b))`, 'i');

const named = `(?:${days}|${dated}|${noName}${season}|(?:${season}|${weekday}|${year}|(?:the )?${nth})${ending}|yesterday|(?<!, )today)`;
const joint = `(?:${to}|,? (?:and|&|plus) |, |/(?!\\d))`;
/** Dates that are said in one breath. To take only one of them would be to cover another period than was asked for. */
const phrase = new RegExp(
  `\\b(?:between |(?:after|before|until|up to|early|mid|late|(?:start|beginning|middle|end) of)[ -](?=${dated}|${season}))?(?:${nth} (?:and|&) (?=\\d))?(?:${days}|${dated}|${season}|${weekday}|${year}|yesterday|today)\\b(?:${joint}${named}\\b)*(?: onwards?)?`,
  'gi',
);

/** A request less its asides, whose times and people are not those of the write-up. */
export const withoutAsides = (job: string): string =>
  job
    .trim()
    .replace(/\s+/g, ' ')
    .replace(new RegExp(`\\b(${month})\\.(?= \\d)`, 'gi'), '$1')
    .replace(new RegExp(asides.join('|'), 'gi'), ' ');

/** The period that a request names, if it names one. "The last week" is the past seven days, and so the default. */
export function periodIn(job: string): string | undefined {
  const text = withoutAsides(job);
  const find = (patterns: string[]) => new RegExp(String.raw`\b(?:${patterns.join('|')})\b`, 'i').exec(text);
  const core = find(definite) ?? (ofOneWeek.test(text) ? undefined : find(possible));
  if (!core || /^the last week$/i.test(core[0])) return undefined;
  let [start, end] = [core.index, core.index + core[0].length];
  for (const { index, 0: said } of text.matchAll(phrase))
    if (index < end && index + said.length > start)
      [start, end] = [Math.min(start, index), Math.max(end, index + said.length)];
  const found = text.slice(start, end);
  // Alone, a date would mean every day since.
  return new RegExp(`^${date}$`).test(found) ? `on ${found}` : found;
}
