const small = `one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`.split(/\s+/);
const tens = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const values = new Map<string, number>([
  ...small.map((word, index) => [word, index + 1] as const),
  ...tens.map((word, index) => [word, (index + 2) * 10] as const),
  ['couple', 2],
  ['dozen', 12],
]);

/** A pattern for an amount in a request, exact ("12", "forty-five", "couple of") or not ("few"). */
export const amountPattern = String.raw`(?:\d+|(?:${tens.join('|')})[- ](?:${small.slice(0, 9).join('|')})|${[...values.keys()].join('|')}|few|several|handful)(?: of)?`;

/** What such an amount comes to. NaN where it is not exact. */
export function readNumber(amount: string): number {
  const words = amount.toLowerCase().replace(/ of$/, '').split(/[- ]/);
  return words.reduce((total, word) => total + (values.get(word) ?? Number(word)), 0);
}
