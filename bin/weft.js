#!/usr/bin/env node
// Compiling the program would be most of a start, so V8's compiled form of each script is kept beside it.
const { readFileSync, renameSync, writeFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { dirname, join } = require('node:path');
const { pathToFileURL } = require('node:url');
const { Script } = require('node:vm');

const root = dirname(__dirname);
const dist = join(root, 'dist');
const main = join(dist, 'main.js');
// A cache holds only the functions that its run called, and the chat calls others than a command does.
const args = process.argv.slice(2);
const isChat = process.stdout.isTTY && !/^[a-z]/.test(args[0] ?? '') && !args.some((arg) => /^(-p|--print)/.test(arg));
const given = [createRequire(main), pathToFileURL(main).href, root, load];
const loaded = new Map();
const unsaved = new Map();

function ifPossible(work) {
  try {
    return work();
  } catch {
    // Weft may be installed where its user cannot write. It then runs without a cache.
  }
}

/** Runs one of the scripts in dist/, once, and gives what it exports. */
function load(name, use = name) {
  if (loaded.has(name)) return loaded.get(name);
  const filename = join(dist, `${name}.js`);
  const cache = join(dist, `${use}.${process.versions.v8}.v8`);
  const cachedData = ifPossible(() => readFileSync(cache));
  const source = ifPossible(() => readFileSync(filename, 'latin1'));
  if (source === undefined) {
    console.error(`Weft is not built: ${filename} cannot be read. Run \`npm ci\` in ${root}.`);
    process.exit(2);
  }
  const script = new Script(source, { filename, cachedData });
  // A good cache is also rejected while Weft holds V8's optimiser, which it never does before main has started.
  if (!cachedData || (script.cachedDataRejected && name === 'main')) unsaved.set(cache, script);
  loaded.set(name, script.runInThisContext()(...given));
  return loaded.get(name);
}

process.on('exit', (code) => {
  for (const [cache, script] of code === 0 ? unsaved : [])
    ifPossible(() => {
      const fresh = `${cache}.${process.pid}`;
      writeFileSync(fresh, '');
      writeFileSync(fresh, script.createCachedData());
      renameSync(fresh, cache);
    });
});
load('main', isChat ? 'chat' : 'shell');
