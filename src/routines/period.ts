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

function parse(text: string, today: Date): Period | undefined {
  if (text.endsWith(' to date')) return spanOf(text.replace(' to date', ''), today);
  const [, first, last] =
    /^(?:from |between |since )?(.+?)(?: ?\.\. ?| (?:to|until|through|and|-|–) )(.+)$/.exec(text) ?? [];
  if (first && last) {
    const end = spanOf(last, today);
    // "Monday to Friday" is counted back from its end.
    const start = end && spanOf(first, isRecurring(first) ? addDays(end.until, -1) : today);
    return start && end && { from: start.from, until: end.until };
  }
  const start = text.replace(/^(since|from) (the (start|beginning) of )?/, '');
  const span = spanOf(start, today);
  const isOpen = start !== text || /^\d{4}-\d\d-\d\d$/.test(text);
  return span && isOpen ? { from: span.from, until: addDays(today, 1) } : span;
}

const monthOf = (name = '') => months.findIndex((month) => name.length >= 3 && month.startsWith(name));

/** "March 3rd, 2027", "the 3rd of Mar", or a month with no day. */
function readDate(text: string): { month: number; day?: number; year?: number } | undefined {
  const nth = String.raw`(\d\d?)(?:st|nd|rd|th)?`;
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
