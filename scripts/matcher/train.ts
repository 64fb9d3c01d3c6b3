// Writes model.bin and lexicon.json in builtin/matching. It is run from the project's root, by `npm run train`.
import { writeFileSync } from 'node:fs';
import { weightsIn, weightsVersion } from '../../src/workflows/matcher/model/weights.ts';
import { indexed, labels, made, written } from './examples.ts';
import { fitNetwork } from './fit-network.ts';
import { fitTally } from './fit-tally.ts';
import { fill } from './rows.ts';

const clues = fitTally([...written, ...made(20_000)], labels.length);
const { network, rows } = fitNetwork(written, () => made(10_000), labels.length);

const room = new Int32Array(2 ** 22);
room.set([weightsVersion, labels.length, rows.size, clues.size]);
const weights = weightsIn(room.buffer);
for (const part of ['biases', 'feedback']) weights.network[part].set(network[part]);
for (const layer of ['hidden', 'verdict']) weights.network[layer].weights.set(network[layer].weights);
fill(weights.inputs, rows);
fill(weights.clues, clues);
writeFileSync('builtin/matching/model.bin', new Uint8Array(room.buffer, 0, weights.length));
writeFileSync('builtin/matching/lexicon.json', `${JSON.stringify(indexed, null, 2)}\n`);
console.log(
  `Trained on ${written.length} requests: ${rows.size} inputs, ${clues.size} clues, ${weights.length} bytes.`,
);
