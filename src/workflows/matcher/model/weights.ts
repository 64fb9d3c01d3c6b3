import { driveSize, type Network, networkOf } from './network.ts';

/** A row of bytes for each of the sorted `keys`. A byte stands for that many times `scale[0]`. */
export type Table = { keys: Int32Array; scale: Float32Array; rows: Int8Array; width: number };

export type Weights = { network: Network; inputs: Table; clues: Table };

export const weightsVersion = 2;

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
  return { network, inputs: table(inputs, driveSize), clues: table(clues, labels), length };
}

/** Adds these keys' rows of bytes to `sums`, from `start` on. A key that training never met adds nothing. */
export function addRows({ keys, rows, width }: Table, wanted: Iterable<number>, sums: Int32Array, start = 0): void {
  const end = start + width;
  for (const key of wanted) {
    let low = 0;
    for (let high = keys.length; low < high; ) {
      const middle = (low + high) >> 1;
      if ((keys[middle] as number) < key) low = middle + 1;
      else high = middle;
    }
    if (keys[low] !== key) continue;
    for (let at = start, next = low * width; at < end; at++) (sums[at] as number) += rows[next++] as number;
  }
}
