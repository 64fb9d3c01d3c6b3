import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { bundleScript, mainScript } from '../../scripts/bundle.js';
import { warmUpText } from '../../scripts/warm-up.js';

/** As in the chat, any earlier texts are matched with a pause after each. The last is timed. */
const timed = `export function matchSaid(app, said) {
  for (const text of JSON.parse(process.env.EARLIER)) {
    untimed(app, { text, typed: text });
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);
  }
  const start = performance.now();
  app.matcher();
  const loaded = performance.now();
  const match = untimed(app, said);
  const end = performance.now();
  console.error(JSON.stringify({ match: end - loaded, whole: end - start }));
  return match;
}
function untimed(`;

const stopwatch = {
  name: 'stopwatch',
  setup: ({ onLoad }) =>
    onLoad({ filter: /plain-request\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace('export function matchSaid(', timed),
      loader: 'ts',
    })),
};

/** Builds the program in `base` with a stopwatch around its match, and gives the times of a new `weft match`. */
export async function firstMatchTimer(root: string, base: string) {
  cpSync(join(root, 'dist'), join(base, 'dist'), { recursive: true, filter: (path) => !path.endsWith('.v8') });
  await bundleScript(root, mainScript, join(base, 'dist', 'main.js'), [stopwatch]);
  cpSync(join(root, 'bin'), join(base, 'bin'), { recursive: true });
  for (const name of ['builtin', 'package.json']) symlinkSync(join(root, name), join(base, name));
  function time(home: string, text: string, earlier: string[] = []): { match: number; whole: number } {
    const env = { HOME: base, WEFT_HOME: home, EARLIER: JSON.stringify(earlier) };
    const args = [join(base, 'bin', 'weft.js'), 'match', text];
    return JSON.parse(spawnSync(process.execPath, args, { cwd: home, env, encoding: 'utf8' }).stderr);
  }
  // The launcher writes its code cache.
  time(base, warmUpText);
  return time;
}
