/** In points. */
export type Box = { x: number; y: number; w: number; h: number };

export const lineHeight = 1.25;
/** Of the size, for a list: the space after each item, and the indent behind its bullet. */
export const [itemGap, indent] = [0.6, 1.1];

/** Widths in ems, rounded up from Arial's, and generous for the scripts that a viewer draws in a font of its choice. */
const widths: [RegExp, number][] = [
  [/[\p{Mn}\p{Cf}]/u, 0],
  [/[ijl'|]/, 0.24],
  [/[ ftI.,:;!/\\[\]]/, 0.29],
  [/[r()-]/, 0.34],
  [/[cksvxyzJ]/, 0.51],
  [/[mMW@%…—жмфшщыюЖМФШЩЫЮ]/u, 0.92],
  [/[w\p{Lu}&]/u, 0.74],
  [/[\p{sc=Latin}\d]/u, 0.57],
  [/[\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Arabic}\p{sc=Hebrew}\x20-\x7e\u2010-\u201f]/u, 0.62],
  [/[\p{sc=Devanagari}\p{sc=Thai}]/u, 0.72],
  [/\p{Extended_Pictographic}/u, 1.3],
];

export function widthOf(text: string, size: number, bold = false): number {
  let ems = 0;
  for (const character of text.replaceAll('\u00a0', ' '))
    ems += widths.find(([kind]) => kind.test(character))?.[1] ?? 1.03;
  return ems * size * (bold ? 1.1 : 1);
}

/** The pieces between which a line may break. Chinese and Japanese break anywhere but before punctuation. */
export const piecesOf = (text: string): string[] =>
  text.split(/(?<= )|(?<=[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}、。，])(?![\p{P}ー ])/u);

export function linesOf(text: string, width: number, size: number, bold = false): number {
  let [lines, used] = [1, 0];
  for (const piece of piecesOf(text)) {
    if (used > 0 && used + widthOf(piece.trimEnd(), size, bold) > width) [lines, used] = [lines + 1, 0];
    used += widthOf(piece, size, bold);
    // A word wider than the line is broken, which wastes up to a letter on each.
    for (; used - size * 0.32 > width; used -= width - size) lines++;
  }
  return lines;
}

export type Setting = { bold?: boolean; bullets?: boolean };

export function heightOf(paragraphs: string[], width: number, size: number, { bold, bullets }: Setting = {}): number {
  const room = bullets ? width - size * indent : width;
  const lines = paragraphs.reduce((sum, text) => sum + linesOf(text, room, size, bold), 0);
  return size * (lines * lineHeight + (paragraphs.length - 1) * itemGap);
}

/** The largest size in the range at which each text fits a box, with no word broken where a smaller size avoids it. */
export function fittingSize(
  texts: string[][],
  { w, h }: Pick<Box, 'w' | 'h'>,
  [smallest, largest]: [number, number],
  setting: Setting = {},
): number | undefined {
  const whole = texts
    .flat()
    .flatMap(piecesOf)
    .map((piece) => Math.floor(w / (widthOf(piece.trimEnd(), 1, setting.bold) + (setting.bullets ? indent : 0))))
    .filter((size) => size >= smallest);
  for (let size = Math.min(largest, ...whole); size >= smallest; size--)
    if (texts.every((paragraphs) => heightOf(paragraphs, w, size, setting) <= h)) return size;
  return undefined;
}
