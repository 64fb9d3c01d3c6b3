import { all, fromSummary, type Reader } from './reader.ts';

export const cargo: Reader = (output) => {
  // A doc test's line number moves with any edit above it.
  const named = all(output, /^test (.+) \.\.\. FAILED$/gm).map((name) =>
    name.replace(/ \(line \d+\)| - should panic$/g, ''),
  );
  const crashed = all(output, /^error: test failed, to rerun pass `(.+)`\n\nCaused by:/gm);
  return fromSummary(
    [...named, ...crashed.map((target) => `${target} [crashed]`)],
    all(output, /^test result: (.+)$/gm),
  );
};
