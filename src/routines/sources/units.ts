/** Gives the first word of a line for any of its words, or their plurals. */
function lookup(lines: string): (word?: string) => string | undefined {
  const names = new Map(
    lines.split(/\s*[;\n]\s*/).flatMap((line) => line.split(' ').map((word, _, [name]) => [word, name] as const)),
  );
  return (word = '') => names.get(word) ?? (word.length > 2 ? names.get(word.replace(/s$/, '')) : undefined);
}

const signNamed = lookup(`$ usd dollar; € eur euro; £ gbp; ¥ jpy yen cny yuan rmb; ₹ inr rs rupee
  % pct percentage prozent procent`);

export const signOf = (word = ''): string | undefined => (/^[\p{Sc}%]$/u.test(word) ? word : signNamed(word));

const powerNamed = lookup(`3 k thousand tausend; 6 m mn mio million millionen millones milhões milioni
  9 b bn mrd billion milliard milliarde milliarden; 12 t tn trillion`);

/** The power of ten that a word such as "million" adds. */
export const scaleOf = (word?: string): number | undefined => Number(powerNamed(word)) || undefined;

const times = `ms millisecond; second sec; minute min; hour hr h; day; week wk; month mo; year yr annum`;

/** Only units that cannot be mistaken for one another. What else a figure counts has too many names to tell. */
export const measureOf = lookup(`${times}
  byte; kb kib kilobyte; mb mib megabyte; gb gib gigabyte; tb tib terabyte; pb pib petabyte; kbps; mbps; gbps
  mm millimetre millimeter; cm centimetre centimeter; metre meter; km kilometre kilometer; mile mi; ft foot feet
  mcg μg microgram; mg milligram; gram; kg kilogram kilo; lb; oz ounce; ml millilitre milliliter; litre liter; gallon
  watt; kw; mw; gw; kwh; mwh; gwh; twh; hz; khz; mhz; ghz; c celsius; f fahrenheit`);

const periodNamed = lookup(times);
const periodImplied = lookup('hour hourly; day daily; week weekly; month monthly; year yearly annual annually');

/** The period in "$5 per user per month", and those in "billed annually", which need not be the amount's own. */
export function periodsAmong(words: string[]): { period?: string; billed: string[] } {
  const at = words.findIndex(
    (word, index) => periodNamed(word) && !/^(this|last|next|first|the|that|one)$/.test(words[index - 1] ?? ''),
  );
  return { period: periodNamed(words[at]), billed: words.flatMap((word) => periodImplied(word) ?? []) };
}
