import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { root } from '../tests/support/project.ts';
import { sampleEngine, sampleProcess } from './engine/sample.ts';
import { chain, criticalPath, fanOut, uneven } from './engine/shapes.ts';
import { interleave, ratios, report } from './measure.ts';

if (process.argv.length !== 4) {
  console.error(
    'Usage: npm run bench:peers -- FOLDER NODE\nFOLDER has @mastra/core, @mastra/libsql and zod installed. NODE is Node 22 or later, and runs both engines.',
  );
  process.exit(2);
}
const [folder, node] = process.argv.slice(2).map((path) => resolve(path));
const driver = readFileSync(join(root, 'bench/engine/mastra.js'), 'utf8');
const mastra = (input: object) =>
  sampleProcess(node, ['--input-type=module', '-e', driver], input, {
    cwd: folder,
    env: { MASTRA_TELEMETRY_DISABLED: '1' },
  });

const size = 1000;
const times = await interleave({
  chain: () => sampleEngine(chain(size), node),
  theirLoop: () => mastra({ form: 'loop', size }),
  fanOut: () => sampleEngine(fanOut(size), node),
  theirFanOut: async () => Math.min(await mastra({ form: 'fanOut', size }), await mastra({ form: 'fanOutAll', size })),
  uneven: async (seed) => (await sampleEngine(uneven(seed), node)) / criticalPath(uneven(seed)),
  theirUneven: async (seed) => (await mastra({ form: 'layers', shape: uneven(seed) })) / criticalPath(uneven(seed)),
});

const { version } = JSON.parse(readFileSync(join(folder, 'node_modules/@mastra/core/package.json'), 'utf8'));
report('Weft: chain of 1,000 no-op steps', times.chain, 'ms');
report(`Mastra ${version}: one step looped 1,000 times`, times.theirLoop, 'ms');
report('Weft over Mastra', ratios(times.chain, times.theirLoop), 'x', 0.5);
report('Weft: fan-out 1,000 wide', times.fanOut, 'ms');
report(`Mastra ${version}: fan-out 1,000 wide`, times.theirFanOut, 'ms');
report('Weft over Mastra', ratios(times.fanOut, times.theirFanOut), 'x', 0.5);
report('Weft: 30 uneven steps, over the critical path', times.uneven, 'x', 1.03);
report(`Mastra ${version}: the same, a block for each layer`, times.theirUneven, 'x');
