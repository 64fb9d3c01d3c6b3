import { createRequire } from 'node:module';
import type { Parser } from 'web-tree-sitter';

/** The build copies each of these into dist/wasm. */
export type Grammar = 'bash';

const wasmFile = (name: string) => createRequire(import.meta.url).resolve(`#wasm/${name}.wasm`);
const parsers = new Map<Grammar, Promise<Parser>>();
let runtime: ReturnType<typeof startRuntime> | undefined;

/** A parser that is loaded on first use and then shared. The caller deletes each tree that it makes. */
export function parserFor(grammar: Grammar): Promise<Parser> {
  const parser = parsers.get(grammar) ?? load(grammar);
  parsers.set(grammar, parser);
  return parser;
}

async function load(grammar: Grammar): Promise<Parser> {
  runtime ??= startRuntime();
  const { Language, Parser } = await runtime;
  return new Parser().setLanguage(await Language.load(wasmFile(`tree-sitter-${grammar}`)));
}

async function startRuntime() {
  const [{ setFlagsFromString }, { Language, Parser }] = await Promise.all([
    import('node:v8'),
    import('web-tree-sitter'),
  ]);
  // V8 would spend most of a second optimising a grammar's lexer, and Node waits for that before it exits.
  setFlagsFromString('--no-wasm-dynamic-tiering');
  setFlagsFromString('--no-wasm-tier-up');
  await Parser.init({ locateFile: () => wasmFile('web-tree-sitter') });
  return { Language, Parser };
}
