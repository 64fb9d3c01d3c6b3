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
};

const scales = new Map(
  Object.entries({ k: 3, thousand: 3, m: 6, million: 6, b: 9, bn: 9, billion: 9, t: 12, trillion: 12 }),
);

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
    return { written, readings: readingsOf(written, sign !== undefined), sign, scale: scales.get(after), unit };
  });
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

export function isSameFigure(one: Figure, other: Figure): boolean {
  if (one.sign && other.sign && one.sign !== other.sign) return false;
  const meet = (some: string[], others: string[]) => some.some((reading) => others.includes(reading));
  // A lone "m" may be metres, so a scale counts against a figure only where both have one.
  return meet(scaled(one), scaled(other)) || (!(one.scale && other.scale) && meet(one.readings, other.readings));
}
