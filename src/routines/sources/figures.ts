import { measureOf, periodsAmong, scaleOf, signOf } from './units.ts';

/** A number in a text. `readings` are the values that it may have, since `1.500` differs from country to country. */
export type Figure = {
  written: string;
  readings: string[];
  /** Its currency or per cent sign. */
  sign?: string;
  /** The power of ten that a word such as "million" adds. */
  scale?: number;
  /** What it counts: its sign, or else the next word. */
  unit?: string;
  measure?: string;
  period?: string;
  billed: string[];
  /** It is alone in a table's cell, so its sign and scale may stand in a heading. */
  isBare?: boolean;
  /** The least and the most that it may have been rounded from, as shares of itself. */
  leeway?: Leeway;
};
type Leeway = [least: number, most: number];

const joiner = /^(to|and|or|bis)$/;

const hedges: [RegExp, Leeway][] = [
  [/(^| )(about|around|roughly|approximately|approx|circa|close to)$/, [0.95, 1.05]],
  [/(^| )(over|above|more than|at least|>)$/, [1, 1.1]],
  [/(^| )(nearly|almost|under|below|less than|fewer than|<)$/, [0.9, 1]],
];

/** The figures among the words that `wordsOf` gives. */
export function figuresAmong(words: string[]): Figure[] {
  return words.flatMap((word, index) => {
    const written = /^-?(\d.*)/.exec(word)?.[1];
    if (!written) return [];
    const [before = '', after = ''] = [words[index - 1], words[index + 1]];
    const scale = scaleOf(after);
    const [next, ...rest] = words.slice(index + (scale ? 2 : 1), index + 8);
    // In "2024 $5" the sign belongs to the second figure.
    const trailing = /^(\p{Sc}|[a-z]{2,3}) \d/u.test(`${next} ${rest[0]}`) ? undefined : signOf(next);
    const leading = before.length > 3 || signOf(before) === '%' ? undefined : signOf(before);
    const sign = leading ?? trailing;
    const measure = sign ? undefined : measureOf(next);
    const unit = sign ?? measure ?? (/^\p{L}/u.test(after) && !joiner.test(after) ? after : undefined);
    const isRate = measure !== undefined || (sign !== undefined && sign !== '%');
    const following = isRate ? [...(measure ? [] : [next ?? '']), ...rest] : [];
    const stop = following.findIndex((each) => /\d/.test(each) || joiner.test(each));
    const periods = periodsAmong(stop < 0 ? following : following.slice(0, stop));
    const lead = words.slice(Math.max(0, index - 3), leading ? index - 1 : index).join(' ');
    const hedged = hedges.find(([hedge]) => hedge.test(lead))?.[1];
    // Shares and millions are rounded without a word of warning. Prices, versions, years and metres are not.
    const leeway = hedged ?? (sign === '%' || (scale && (sign || after.length > 1)) ? roundingOf(written) : undefined);
    return {
      written,
      readings: readingsOf(written, sign !== undefined),
      sign,
      scale,
      unit,
      measure,
      ...periods,
      leeway,
    };
  });
}

/** The ends of a range once more, each with what only the other says: "$5 to 9", "3–5 million". */
export function rangesAmong(words: string[]): Figure[] {
  return words.flatMap((word, index) => {
    const last = index + (joiner.test(words[index + 1] ?? '') ? 2 : 1);
    const to = signOf(words[last]) ? last + 1 : last;
    if (!/^-?\d/.test(word) || !/^-?\d/.test(words[to] ?? '')) return [];
    const [before, after] = [words.slice(Math.max(0, index - 1), index).filter(signOf), words.slice(to + 1, to + 7)];
    return [word, words[to] as string].flatMap((end) => figuresAmong([...before, end, ...after]).slice(0, 1));
  });
}

function roundingOf(written: string): Leeway {
  const half = 0.5 / Number(written.replace(/\D/g, ''));
  return [1 - half, 1 + half];
}

function readingsOf(written: string, isAmount: boolean): string[] {
  const readings = [written.replace(/,(?=\d{3}(?!\d))/g, '')];
  if (/^([1-9]\d{0,2}(\.\d{3})+(,\d+)?|\d+,(?!\d{3}$)\d+)$/.test(written))
    readings.push(written.replaceAll('.', '').replace(',', '.'));
  // What is raised after a price is its cents, or a footnote.
  if (isAmount && written.includes('^')) readings.push(written.replace('^', '.'), written.replace(/\^.*/, ''));
  // Only an amount loses the zeros at the end of its decimals: version 3.10 is not 3.1.
  const zeros = isAmount ? /^0+(?=\d)|\.0+$|(?<=\.\d+)0+$/g : /^0+(?=\d)|\.0+$/g;
  return readings.map((reading) => reading.replace(zeros, ''));
}

const scaled = ({ readings, scale }: Figure) =>
  scale ? readings.map((reading) => `${Number(`${reading}e${scale}`) || reading}`) : readings;

/** Whether a claim may give a source's figure so: as it is, rounded, or as the start of a version. */
export function bearsOut(given: Figure, claimed: Figure): boolean {
  if (!isSameKind(given, claimed)) return false;
  if (isSameFigure(given, claimed)) return true;
  if (given.sign !== claimed.sign || /^(19|20)\d\d$/.test(given.written)) return false;
  if (/\.\d+\./.test(given.written) && given.readings.length === 1)
    return given.written.startsWith(`${claimed.written}.`);
  const [value = NaN, rounded = NaN] = [given, claimed].map((figure) => Number(scaled(figure).at(0)));
  const { leeway } = claimed;
  return leeway !== undefined && value >= rounded * leeway[0] && value <= rounded * leeway[1];
}

function isSameKind(given: Figure, claimed: Figure): boolean {
  if (claimed.sign && claimed.sign !== given.sign && !given.isBare) return false;
  if (claimed.measure && (given.sign || (given.measure && given.measure !== claimed.measure))) return false;
  const period = claimed.period ?? claimed.billed[0];
  if (!period || !(given.period ?? given.billed[0])) return true;
  return period === given.period || (!(claimed.period && given.period) && given.billed.includes(period));
}

function isSameFigure(given: Figure, claimed: Figure): boolean {
  const meet = (some: string[], others: string[]) => some.some((reading) => others.includes(reading));
  if (meet(scaled(given), scaled(claimed))) return true;
  if (!meet(given.readings, claimed.readings) || (given.scale && claimed.scale)) return false;
  // A lone "m" may be metres, and the first figure of "3 to 5 million" has no scale of its own.
  const [large, small] = given.scale ? [given, claimed] : [claimed, given];
  return (
    (large.unit?.length === 1 && small.unit?.[0] === large.unit && !large.sign) ||
    Boolean(given.isBare) ||
    !claimed.unit
  );
}
