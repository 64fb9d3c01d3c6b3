export const inputSize = 40;
export const stateSize = 56;

/** `weights` has a row for each output, which ends with that output's bias. There are at least four. */
export type Layer = { weights: Float32Array; inputs: number; outputs: number };

/** A gated recurrent unit. Each layer's outputs are the keep gate, the reset gate and the candidate, in that order. */
export type Unit = { fromInput: Layer; fromState: Layer };

/** One unit reads a message forwards and one backwards. `verdict` weighs the most that each state came to. */
export type Network = { units: [Unit, Unit]; verdict: Layer };

/** What a unit worked out at one word. Training needs all of it. */
export type Step = {
  input: Float32Array;
  before: Float32Array;
  gates: Float32Array;
  recalled: Float32Array;
  state: Float32Array;
};

export function networkOf(labels: number, take: (length: number) => Float32Array): Network {
  const layer = (inputs: number, outputs: number) => ({ weights: take((inputs + 1) * outputs), inputs, outputs });
  const unit = () => ({ fromInput: layer(inputSize, stateSize * 3), fromState: layer(stateSize, stateSize * 3) });
  return { units: [unit(), unit()], verdict: layer(stateSize * 2, labels) };
}

/** Most of a match's time is here. With four rows at once, the processor need not wait for one sum to add to it. */
export function apply({ weights, inputs, outputs }: Layer, input: Float32Array, output: Float32Array): Float32Array {
  const width = inputs + 1;
  for (let next = 0; next < outputs; next += 4) {
    // The last four may overlap those before them.
    const row = Math.min(next, outputs - 4);
    const start = row * width;
    let a = weights[start + inputs] as number;
    let b = weights[start + width + inputs] as number;
    let c = weights[start + width * 2 + inputs] as number;
    let d = weights[start + width * 3 + inputs] as number;
    for (let at = 0, one = start, two = one + width, three = two + width, four = three + width; at < inputs; at++) {
      const value = input[at] as number;
      a += (weights[one++] as number) * value;
      b += (weights[two++] as number) * value;
      c += (weights[three++] as number) * value;
      d += (weights[four++] as number) * value;
    }
    output[row] = a;
    output[row + 1] = b;
    output[row + 2] = c;
    output[row + 3] = d;
  }
  return output;
}

const squash = (value: number) => 1 / (1 + Math.exp(-value));

function run({ fromInput, fromState }: Unit, inputs: Float32Array[]): Step[] {
  const room = new Float32Array(inputs.length * stateSize * 7);

  let before: Float32Array = new Float32Array(stateSize);
  return inputs.map((input, index) => {
    const part = (from: number, to: number) =>
      room.subarray((index * 7 + from) * stateSize, (index * 7 + to) * stateSize);
    const gates = apply(fromInput, input, part(0, 3));
    const recalled = apply(fromState, before, part(3, 6));
    const step = { input, before, gates, recalled, state: part(6, 7) };
    advance(step);
    before = step.state;
    return step;
  });
}

function advance({ before, gates, recalled, state }: Step): void {
  for (let at = 0; at < stateSize; at++) {
    const second = at + stateSize;
    const third = second + stateSize;
    const keep = squash((gates[at] as number) + (recalled[at] as number));
    const reset = squash((gates[second] as number) + (recalled[second] as number));
    const candidate = 2 * squash(2 * ((gates[third] as number) + reset * (recalled[third] as number))) - 1;
    gates[at] = keep;
    gates[second] = reset;
    gates[third] = candidate;
    state[at] = keep * (before[at] as number) + (1 - keep) * candidate;
  }
}

/** Reads a message both ways. `peaks` is the input of the verdict. */
export function readBothWays({ units }: Network, inputs: Float32Array[]): { passes: Step[][]; peaks: Float32Array } {
  const passes = [run(units[0], inputs), run(units[1], inputs.toReversed())];
  const peaks = new Float32Array(stateSize * 2).fill(-1);
  for (const [way, steps] of passes.entries()) {
    const own = peaks.subarray(way * stateSize);
    for (const { state } of steps)
      for (let at = 0; at < stateSize; at++)
        if ((state[at] as number) > (own[at] as number)) own[at] = state[at] as number;
  }
  return { passes, peaks };
}

export function softmax(scores: Float32Array): Float32Array {
  const most = Math.max(...scores);
  const powers = scores.map((score) => Math.exp(score - most));
  const sum = powers.reduce((total, power) => total + power);
  return powers.map((power) => power / sum);
}
