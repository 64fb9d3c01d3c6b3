/** Seeded, so that the same requests always give the same model. */
let state = 11;

export function random(): number {
  state = (state + 0x6d2b79f5) | 0;
  let value = Math.imul(state ^ (state >>> 15), state | 1);
  value ^= value + Math.imul(value ^ (value >>> 7), value | 61);
  return ((value ^ (value >>> 14)) >>> 0) / 2 ** 32;
}

export const pick = <T>(items: T[]): T => items[Math.floor(random() * items.length)];

export const shuffled = <T>(items: T[]): T[] =>
  items
    .map((item) => ({ item, order: random() }))
    .sort((one, other) => one.order - other.order)
    .map(({ item }) => item);
