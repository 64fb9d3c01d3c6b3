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
  /** The least and the most that it may have been rounded from, as shares of itself. */
  leeway?: Leeway;
};
type Leeway = [least: number, most: number];

const scales = new Map(
  Object.entries({ k: 3, thousand: 3, m: 6, million: 6, b: 9, bn: 9, billion: 9, t: 12, trillion: 12 }),
);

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
    const [before = '', after = '', afterThat = ''] = [words[index - 1], words[index + 1], words[index + 2]];
    // In "2024 $5" the sign belongs to the second figure.
    const trails = after === '%' || (/\p{Sc}/u.test(after) && !/^\d/.test(afterThat));
    const sign = trails ? after : /\p{Sc}/u.exec(before)?.[0];
    const unit = sign ?? (/^\p{L}/u.test(after) ? after : undefined);
    const scale = scales.get(after);
    const lead = words.slice(Math.max(0, index - 3), sign && !trails ? index - 1 : index).join(' ');
    const hedged = hedges.find(([hedge]) => hedge.test(lead))?.[1];
    // Shares and millions are rounded without a word of warning. Prices, versions, years and metres are not.
    const leeway = hedged ?? (sign === '%' || (scale && (sign || after.length > 1)) ? roundingOf(written) : undefined);
    return { written, readings: readingsOf(written, sign !== undefined), sign, scale, unit, leeway };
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
  if (isSameFigure(given, claimed)) return true;
  if (given.sign !== claimed.sign || /^(19|20)\d\d$/.test(given.written)) return false;
  if (/\.\d+\./.test(given.written) && given.readings.length === 1)
    return given.written.startsWith(`${claimed.written}.`);
  const [value = NaN, rounded = NaN] = [given, claimed].map((figure) => Number(scaled(figure).at(0)));
  const { leeway } = claimed;
  return leeway !== undefined && value >= rounded * leeway[0] && value <= rounded * leeway[1];
}

function isSameFigure(one: Figure, other: Figure): boolean {
  if (one.sign && other.sign && one.sign !== other.sign) return false;
  const meet = (some: string[], others: string[]) => some.some((reading) => others.includes(reading));
  // A lone "m" may be metres, so a scale counts against a figure only where both have one.
  return meet(scaled(one), scaled(other)) || (!(one.scale && other.scale) && meet(one.readings, other.readings));
}
