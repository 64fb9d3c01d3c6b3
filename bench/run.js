// Runs every bench/NAME.bench.ts, or the one named, with any further arguments passed on to it.
import { spawnSync } from 'node:child_process';
import { readdirSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const outdir = `${root}dist/bench`;
const known = readdirSync(`${root}bench`).flatMap((file) => /^(.+)\.bench\.ts$/.exec(file)?.[1] ?? []);
const [name, ...args] = process.argv.slice(2);
if (name && !known.includes(name)) {
  console.error(`There is no benchmark "${name}". The choices are ${known.join(', ')}.`);
  process.exit(2);
}

// Those that compare with other programs need them installed, so they run only by name.
for (const each of name ? [name] : known.filter((other) => !other.startsWith('peers'))) {
  const outfile = `${outdir}/${each}.js`;
  await build({
    entryPoints: [`${root}bench/${each}.bench.ts`],
    outfile,
    bundle: true,
    packages: 'external',
    format: 'esm',
    platform: 'node',
  });
  console.log(`\n${each}`);
  if (spawnSync(process.execPath, [outfile, ...args], { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}
rmSync(outdir, { recursive: true });
