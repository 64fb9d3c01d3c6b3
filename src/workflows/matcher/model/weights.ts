import { inputSize, type Network, networkOf } from './network.ts';

/** A row of bytes for each of the sorted `keys`. A byte stands for that many times `scale[0]`. */
export type Table = { keys: Int32Array; scale: Float32Array; rows: Int8Array; width: number };

export type Weights = { network: Network; inputs: Table; clues: Table };

export const weightsVersion = 1;

/**
 * Views of builtin/matching/model.bin. It begins with four 32-bit numbers: its version, and how many labels, inputs
 * and clues it has. Its parts follow in the order that they are taken here. `length` is where they end.
 */
export function weightsIn(buffer: ArrayBufferLike, start = 0): Weights & { length: number } {
  const [version, labels = 0, inputs = 0, clues = 0] = new Int32Array(buffer, start, 4);
  if (version !== weightsVersion) throw new Error(`The matcher's model has version ${version}, not ${weightsVersion}.`);
  let length = 16;
  function take<T extends ArrayBufferView>(
    View: new (buffer: ArrayBuffer, at: number, count: number) => T,
    count: number,
  ) {
    const view = new View(buffer as ArrayBuffer, start + length, count);
    length += Math.ceil(view.byteLength / 4) * 4;
    return view;
  }
  const table = (count: number, width: number): Table => ({
    keys: take(Int32Array, count),
    scale: take(Float32Array, 1),
    rows: take(Int8Array, count * width),
    width,
  });
  const network = networkOf(labels, (count) => take(Float32Array, count));
  return { network, inputs: table(inputs, inputSize), clues: table(clues, labels), length };
}

/** The sum of these keys' rows. A key that training never met adds nothing. */
export function sumOf({ keys, scale, rows, width }: Table, wanted: Iterable<number>): Float32Array {
  const sum = new Int32Array(width);
  for (const key of wanted) {
    let low = 0;
    for (let high = keys.length; low < high; ) {
      const middle = (low + high) >> 1;
      if ((keys[middle] as number) < key) low = middle + 1;
      else high = middle;
    }
    if (keys[low] !== key) continue;
    for (let at = 0; at < width; at++) sum[at] = (sum[at] as number) + (rows[low * width + at] as number);
  }
  const [unit = 0] = scale;
  return new Float32Array(sum).map((value) => value * unit);
}
