import { UserError } from '../text/user-error.ts';
import { amountPattern, readNumber } from './read-number.ts';

/** Whole days in local time: from the start of `from`, up to the start of `until`. */
export type Period = { from: Date; until: Date };

const maxDays = 366;
export const weekdays = 'monday tuesday wednesday thursday friday saturday sunday'.split(' ');
export const months = `january february march april may june july august september october november
  december`.split(/\s+/);
const lengths: Record<string, [months: number, days: number]> = {
  day: [0, 1],
  week: [0, 7],
  fortnight: [0, 14],
  month: [1, 0],
  quarter: [3, 0],
  year: [12, 0],
};
const units = Object.keys(lengths).join('|');
const nth = String.raw`(\d\d?)(?:st|nd|rd|th)?`;
const to = String.raw` ?(?:\.\.|[–—]) ?| (?:to|until|till|through|thru|-) `;
/** What a bare hyphen can follow in a range: those of "2-week" and of 2027-01-04 are none. */
const hyphenated = String.raw`\b(?:${[...months, ...weekdays].map((name) => name.slice(0, 3)).join('|')})[a-z]*(?: \d+[a-z]*)?`;

export const addDays = (day: Date, days: number): Date =>
  new Date(day.getFullYear(), day.getMonth(), day.getDate() + days);

export function readPeriod(given: string, now: Date): Period {
  const period = parse(given.trim().toLowerCase().replace(/\s+/g, ' '), addDays(now, 0));
  if (!period || period.from >= period.until)
    throw new UserError(
      `"${given}" is not a period that Weft can work out. Use "this week", "last month", "10 days", "since Monday", "since March 3" or 2027-01-04..2027-01-08.`,
    );
  if (!(addDays(period.from, maxDays) >= period.until)) throw new UserError(`A period is at most ${maxDays} days.`);
  return period;
}

function parse(given: string, today: Date): Period | undefined {
  const text = given.replace(/^(.*) onwards?$/, 'since $1').replace(/^since (since|from) /, 'since ');
  if (text.endsWith(' to date')) return spanOf(text.replace(' to date', ''), today);
  const [, part, whole] = /^(.+?),? (?:of )?((?:this|last) (?:week|year))$/.exec(text) ?? [];
  if (part && whole && !/\b(to|until|till|through|thru|and|since|from|of|week)$|\W$/.test(part)) {
    const [within, length] = [spanOf(whole, today), whole.endsWith('week') ? 7 : 0];
    const next = within && (length ? addDays(within.from, length) : new Date(within.from.getFullYear() + 1, 0));
    const period = next && parse(part, addDays(next, -1));
    const until = /^since /.test(part) ? addDays(today, 1) : period?.until;
    return period && until && period.from >= within.from ? { from: period.from, until } : undefined;
  }
  const isRange = text.startsWith('between ');
  const listed = text.replace(/^(from|between|since|on) /, '');
  const days = daysIn(listed);
  if (days) return joined(days.ends, isRange || days.isRange, today);
  const items = listed.split(/,? (?:and|&) |(?<=[a-z]) ?[,/] ?(?=[a-z])/);
  if (items.length > 1) return joined(items, isRange, today);
  const ends = listed.split(new RegExp(`${to}|(?<=${hyphenated})-`));
  if (ends.length > 1) return ends.length === 2 ? joined(ends, true, today) : undefined;
  const start = text.replace(/^(since|from) (the (start|beginning) of )?/, '');
  const span = spanOf(start, today);
  const isOpen = start !== text || /^\d{4}-\d\d-\d\d$/.test(text);
  return span && isOpen ? { from: span.from, until: addDays(today, 1) } : span;
}

/** The two dates of "Dec 28-31" or "28 and 29 December 2026", which share a month. */
function daysIn(text: string): { ends: string[]; isRange: boolean } | undefined {
  const pattern = `^((?:the )?week of )?(?:([a-z]{3,})(?<!the) )?(?:the )?${nth}(${to}|-| and | & )(?:the )?${nth}(?: (?:of )?([a-z]+))?(,? \\d{4})?$`;
  const [, , before, first, joint = '', last, after, year = ''] = new RegExp(pattern).exec(text) ?? [];
  if (!before === !after || Number(first) >= Number(last)) return undefined;
  return { ends: [first, last].map((day) => `${before ?? after} ${day}${year}`), isRange: !/and|&/.test(joint) };
}

/** A range takes in what lies between its ends. A list is a period only where nothing does. */
function joined(texts: string[], isRange: boolean, today: Date): Period | undefined {
  const [first = '', last = ''] = [texts[0], texts.at(-1)];
  const start = spanOf(first, today);
  // Dates with no year go on from the first, which may be into the days to come. Weekdays go back from the last.
  const isOnward = isRange && start && readDate(first) && readDate(last) && !readDate(last)?.year;
  const end = spanOf(last, isOnward ? addDays(monthsBefore(start.from, -12), -1) : today);
  if (!end) return undefined;
  const spans = texts.slice(0, -1).map((text) => spanOf(text, isRecurring(text) ? addDays(end.until, -1) : today));
  if (!spans.every((span) => span !== undefined)) return undefined;
  const all = isRange ? [...spans, end] : [...spans, end].sort((one, other) => +one.from - +other.from);
  const hasGap = all.some(({ from }, at) => from > (all[at - 1]?.until ?? from));
  const [{ from } = end] = all;
  return hasGap && !isRange
    ? undefined
    : { from, until: isRange ? end.until : new Date(Math.max(...all.map(({ until }) => +until))) };
}

const monthOf = (name = '') => months.findIndex((month) => name.length >= 3 && month.startsWith(name));

/** "March 3rd, 2027", "the 3rd of Mar", or a month with no day. */
function readDate(text: string): { month: number; day?: number; year?: number } | undefined {
  const [, before, name, after, year] =
    new RegExp(String.raw`^(?:(?:the )?${nth} (?:of )?)?([a-z]+)(?: ${nth})?(?:,? (\d{4}))?$`).exec(text) ?? [];
  const [month, day] = [monthOf(name), before ?? after];
  return month === -1
    ? undefined
    : { month, day: day ? Number(day) : undefined, year: year ? Number(year) : undefined };
}

const isRecurring = (text: string) => weekdays.includes(text) || readDate(text) !== undefined;

function spanOf(given: string, today: Date): Period | undefined {
  const text = given.replace(/^on |(?<=^(?:this|last) (?:week|month))s$/g, '');
  const match = (pattern: string) => new RegExp(`^(?:${pattern})$`).exec(text)?.slice(1);
  if (match('today|now')) return calendar('day', today);
  if (match('yesterday')) return calendar('day', today, 1);

  const [which, unit] =
    match(`(?:the (?!last))?(?:(this|current|last|previous|prior) )?(?:calendar )?(week|month|quarter|year)`) ?? [];
  if (unit) return calendar(unit, today, which && !/this|current/.test(which) ? 1 : 0);
  const [before] = match(`(?:the )?(${units}) before last`) ?? [];
  if (before) return calendar(before, today, 2);
  const [back, step] = match(`(a|${amountPattern}) (day|week|month|quarter|year)s? ago`) ?? [];
  if (back && step) return calendar(step, today, back === 'a' ? 1 : readNumber(back));

  const lead = '(?:(?:the|this|these) )?(?:(?:last|past|previous|prior) )?';
  const [amount = '', name, plural] = match(`${lead}(?:(${amountPattern})[ -]?)?(d|w|${units})(s)?`) ?? [];
  const length = name && Object.entries(lengths).find(([each]) => each.startsWith(name))?.[1];
  const total = amount ? readNumber(amount) : Number(!plural);
  if (length && total)
    return { from: addDays(monthsBefore(today, length[0] * total), 1 - length[1] * total), until: addDays(today, 1) };

  if (match(String.raw`(?:19|20)\d\d`)) return calendar('year', new Date(Number(text), 0));
  const [earlier, weekday] = match(`(last )?(${weekdays.join('|')})`) ?? [];
  if (weekday) return calendar('day', today, (today.getDay() + 6 - weekdays.indexOf(weekday)) % 7 || (earlier ? 7 : 0));
  const written = readDate(text.replace(/^(the )?week of (?=.*\d)/, ''));
  if (written) {
    const { month, day } = written;
    const inYear = (year: number) => new Date(year, month, day ?? 1);
    const date = inYear(written.year ?? today.getFullYear() - Number(inYear(today.getFullYear()) > today));
    if (day === undefined) return text.includes('week') ? undefined : calendar('month', date);
    return date.getDate() === day ? calendar(text.includes('week') ? 'week' : 'day', date) : undefined;
  }
  const [week, date] = match(String.raw`((?:the )?week of )?(\d{4}-\d\d-\d\d)`) ?? [];
  const day = new Date(`${date}T00:00`);
  return day.getDate() === Number(date?.slice(-2)) ? calendar(week ? 'week' : 'day', day) : undefined;

  /** The day, week, month, quarter or year that holds `within`, or an earlier one. It stops at today. */
  function calendar(unit: string, within: Date, ago = 0): Period | undefined {
    const [inMonths = 0, inDays = 0] = lengths[unit] ?? [];
    const first = within.getMonth() - (within.getMonth() % inMonths);
    const start = (offset: number) =>
      inMonths
        ? new Date(within.getFullYear(), first + offset * inMonths)
        : addDays(within, offset * inDays - ((within.getDay() + 6) % 7) * Number(unit !== 'day'));
    const [from, until, tomorrow] = [start(-ago), start(1 - ago), addDays(today, 1)];
    return Number.isNaN(ago) ? undefined : { from, until: from < tomorrow && tomorrow < until ? tomorrow : until };
  }
}

/** The same day of an earlier month, or that month's last. */
function monthsBefore(day: Date, amount: number): Date {
  const last = new Date(day.getFullYear(), day.getMonth() - amount + 1, 0);
  return addDays(last, Math.min(0, day.getDate() - last.getDate()));
}
