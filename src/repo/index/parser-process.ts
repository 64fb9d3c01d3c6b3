// The entry point of a process that parses files for parse-files.ts.

import { readFileSync } from 'node:fs';
import { writeShortcut } from '../../store/file-cache.ts';
import { digestBytes } from '../../text/digest.ts';
import { decodeSource, extract } from './extract.ts';
import { decode, factsFile, type Parsed, recall } from './fact-cache.ts';
import type { SourceGrammar } from './facts.ts';
import type { Request } from './parse-files.ts';

/** Lines this long on average were written by a minifier. */
const maxAverageLine = 500;

async function answer({ file, grammar, cache }: Request): Promise<string> {
  const bytes = readFileSync(file);
  const entry = factsFile(cache, `${grammar}-${digestBytes(bytes)}`);
  const known = recall(entry);
  if (known && decode(known)) return known;
  const json = JSON.stringify(await parse(bytes, grammar));
  writeShortcut(entry, json);
  return json;
}

async function parse(bytes: Buffer, grammar: SourceGrammar): Promise<Parsed> {
  const text = decodeSource(bytes);
  if (text.slice(0, 2000).includes('\0')) return { skipped: 'not text' };
  if (text.length > 5000 && text.length / text.split('\n').length > maxAverageLine) return { skipped: 'minified' };
  return extract(text, grammar);
}

let turn = Promise.resolve();
process.on('message', (request: Request) => {
  // A fault of any kind ends the process, since a parser that has trapped cannot be used again.
  turn = turn.then(async () => void process.send?.(await answer(request)));
});
process.on('disconnect', () => process.exit());
