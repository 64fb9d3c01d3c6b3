import { readFileSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { build } from 'esbuild';

/** Large, and not always needed. Each is a script of its own, so that a start does not read it. By how it is imported. */
const apart = {
  './styled.ts': './src/repl/transcript/styled.ts',
  ...Object.fromEntries(
    `@cfworker/json-schema @fal-ai/client @modelcontextprotocol/client @pydantic/genai-prices cron-parser diff execa ink
    ipaddr.js marked minisearch node-cron nodemailer/lib/mail-composer nodemailer/lib/smtp-connection openai pptxgenjs
    react simple-git smol-toml undici web-tree-sitter`
      .split(/\s+/)
      .map((name) => [name, name]),
  ),
};

/** Not bundled: a program, and what Ink loads only where DEV is set. */
const outside = ['@vscode/ripgrep', 'react-devtools-core'];

/** Its layout engine has a top-level await. */
const awaited = 'ink';

const nameOf = (path) => path.match(/[a-z]+/g).join('-');

const lazyWidth = `import { narrow, uncoloured } from './src/repl/look/narrow.ts';
export default (text, options) =>
  narrow.test(uncoloured(text)) ? uncoloured(text).length : require('string-width').default(text, options);`;

/** A module that takes the exports of `path` from the value of an expression, and only those that are used. */
async function passingOn(path, expression) {
  const names = Object.keys(await import(path)).filter((name) => name !== 'default');
  const exports = names.map((name) => `export const ${name} = /* @__PURE__ */ pick('${name}');`);
  return { contents: `const all = ${expression}, pick = (name) => all[name]; export default all; ${exports.join('')}` };
}

/** Node's modules and the scripts that are apart are loaded only when a module that imports them first runs. */
const lazyImports = {
  name: 'lazy-imports',
  setup({ onResolve, onLoad, initialOptions }) {
    const resolveDir = initialOptions.absWorkingDir;
    onResolve({ filter: /^[@a-z]|\/styled\.ts$/, namespace: 'file' }, ({ path, kind, importer }) => {
      const ours = !importer.includes('node_modules');
      // A library may import the whole of a module, and some of Node's exports load more when they are read.
      if (kind !== 'require-call' && isBuiltin(path))
        return { path: path.replace(/^node:/, ''), namespace: ours ? 'node' : 'whole' };
      // A library may have a version of its own of another, but there must be only one React and one Ink.
      const isApart = path in apart && (ours || path === 'react' || path === 'ink');
      return isApart || outside.includes(path) ? { path, namespace: 'apart' } : undefined;
    });
    onLoad({ filter: /./, namespace: 'node' }, ({ path }) => passingOn(`node:${path}`, `require('node:${path}')`));
    onLoad({ filter: /./, namespace: 'whole' }, ({ path }) => ({
      contents: `module.exports = require('node:${path}');`,
    }));
    onResolve({ filter: /./, namespace: 'apart' }, ({ path }) => ({ path, external: true }));
    onLoad({ filter: /./, namespace: 'apart' }, ({ path }) => {
      const loading = path in apart ? `weftLoad('${nameOf(path)}')` : `require('${path}')`;
      if (path === awaited) return passingOn(path, `await ${loading}`);
      // A CommonJS module's default export is the whole of it.
      return {
        contents: `const all = ${loading};
          module.exports = typeof all.default === 'function' ? Object.assign(all.default, all) : all;`,
      };
    });
    // Its Unicode tables take longer to build than the whole first frame, whose text seldom needs them.
    onResolve({ filter: /^string-width$/, namespace: 'file' }, () => ({ path: 'string-width', namespace: 'lazy' }));
    onLoad({ filter: /./, namespace: 'lazy' }, () => ({ contents: lazyWidth, resolveDir }));
    // An import would give each of its 50,000 bytes a getter.
    onResolve({ filter: /^undici\/.*-wasm\.js$/, namespace: 'file' }, ({ path }) => ({ path, namespace: 'bytes' }));
    onLoad({ filter: /./, namespace: 'bytes' }, ({ path }) => ({
      contents: `export default require('${path}');`,
      resolveDir,
    }));
  },
};

const define = { 'process.env.NODE_ENV': '"production"', 'process.env.DEV': '"false"' };
const shared = { bundle: true, minify: true, platform: 'node', target: 'node20.19', logLevel: 'warning' };

/** Bundles `contents` as a script for bin/weft.js to run from V8's code cache. It exports by setting `weftExports`. */
export async function bundleScript(root, contents, outfile, plugins = []) {
  await build({
    ...shared,
    absWorkingDir: root,
    stdin: { contents, resolveDir: root },
    outfile,
    // Only this format allows a top-level await. No import or export is left in it.
    format: 'esm',
    plugins: [lazyImports, ...plugins],
    inject: ['scripts/globals.js'],
    define: { ...define, 'import.meta.url': 'weftUrl', __filename: 'weftUrl' },
    banner: {
      js: `(${contents.includes('await') ? 'async ' : ''}function(require,weftUrl,weftRoot,weftLoad,weftExports){"use strict";`,
    },
    footer: { js: 'return weftExports})' },
  });
  // esbuild leaves patterns as they were written. All in ASCII, the script is read with no decoding and held at half the size.
  const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  writeFileSync(outfile, readFileSync(outfile, 'utf8').replace(/[\u0080-\uffff]/g, escaped));
}

export const mainScript = "import { main } from './src/cli/main.ts'; await main(weftRoot);";

/** Bundles the program, the libraries that it keeps apart, and its workers. */
export async function bundle(root, workers) {
  const script = (name, contents) => bundleScript(root, contents, join(root, 'dist', `${name}.js`));
  await Promise.all([
    script('main', mainScript),
    ...Object.entries(apart).map(([path, entry]) =>
      script(nameOf(path), `import * as all from '${entry}'; weftExports = ${path === awaited ? 'await ' : ''}all;`),
    ),
    build({
      ...shared,
      absWorkingDir: root,
      outdir: 'dist',
      entryPoints: workers,
      format: 'esm',
      define: { ...define, __filename: 'import.meta.url' },
      banner: { js: "import{createRequire as __require}from'node:module';const require=__require(import.meta.url);" },
    }),
  ]);
}
