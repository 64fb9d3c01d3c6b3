import { sampleEngine } from './engine/sample.ts';
import { chain, criticalPath, fanOut, uneven } from './engine/shapes.ts';
import { interleave, ratios, report } from './measure.ts';

const { overPath } = await interleave({
  overPath: async (seed) => (await sampleEngine(uneven(seed))) / criticalPath(uneven(seed)),
});
report('30 uneven steps, over the critical path', overPath, 'x', 1.03);

for (const [name, shape] of [
  ['Chain', chain],
  ['Fan-out', fanOut],
] as const) {
  const { small, large } = await interleave({
    small: () => sampleEngine(shape(1000)),
    large: () => sampleEngine(shape(10_000)),
  });
  report(`${name} of 1,000 no-op steps`, small, 'ms');
  report(`${name} of 10,000`, large, 'ms');
  report(`${name}, 10,000 over 1,000`, ratios(large, small), 'x', 12);
}
