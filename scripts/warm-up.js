import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const streamOf = (block, delta, stop) =>
  [
    { type: 'message_start', message: { usage: { input_tokens: 1, output_tokens: 1 } } },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: stop }, usage: { output_tokens: 1 } },
    { type: 'message_stop' },
  ]
    .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
    .join('');

/** The model reads a file, and then answers. */
const reading = streamOf(
  { type: 'tool_use', id: 'call', name: 'read', input: {} },
  { type: 'input_json_delta', partial_json: '{"path":"terminal.cjs"}' },
  'tool_use',
);
const answer = streamOf({ type: 'text', text: '' }, { type: 'text_delta', text: 'Warm.' }, 'end_turn');

/** It is near enough to a job to take the matcher through both its classifiers, and starts no workflow. */
export const warmUpText = 'Can you fix it?';

/** Pipes that pass for a terminal. */
const terminal = `const nothing = function () { return this; };
Object.assign(process.stdin, { isTTY: true, setRawMode: nothing });
Object.assign(process.stdout, { isTTY: true });`;

/** Runs one turn and opens the chat once, in a home of their own, so that the launcher writes its code caches. */
export async function warmUp(root) {
  const home = mkdtempSync(join(tmpdir(), 'weft-warm-'));
  const replies = [reading];
  const server = createServer((request, response) => {
    if (request.method === 'POST') response.end(replies.shift() ?? answer);
    else response.writeHead(404).end('{}');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const env = {
    HOME: home,
    WEFT_HOME: join(home, 'weft'),
    LANG: 'C.UTF-8',
    ANTHROPIC_API_KEY: 'no-key-at-all',
    ANTHROPIC_BASE_URL: url,
    OLLAMA_HOST: url,
  };
  const start = (...args) => spawn(process.execPath, args, { cwd: home, env, timeout: 60_000 });
  const launcher = join(root, 'bin', 'weft.js');
  writeFileSync(join(home, 'terminal.cjs'), terminal);

  const turn = start(launcher, '-p', warmUpText);
  turn.stdin.end();
  const chat = start('--require', './terminal.cjs', launcher);
  chat.stdin.write('hello\x15/quit\r');
  for (const { stdout, stderr } of [turn, chat]) for (const stream of [stdout, stderr]) stream.resume();
  const endings = await Promise.all([turn, chat].map((child) => once(child, 'exit')));
  server.closeAllConnections();
  server.close();
  rmSync(home, { recursive: true });
  if (endings.some(([code]) => code !== 0))
    console.warn('Weft could not be warmed up, so its first start will be slower.');
}
