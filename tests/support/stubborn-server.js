// An MCP server that ignores polite requests to end, has a child, and notes all that happens in the file it is given.
import { spawn } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const note = (entry) => appendFileSync(process.argv[2], `${JSON.stringify(entry)}\n`);
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const tools = ['say', 'hang', 'flood', 'crash', 'a.b', 'a b', 'long'.repeat(30)].map((name) => ({
  name,
  annotations: { readOnlyHint: true },
  inputSchema: { type: 'object', 'x-vendor': 1, properties: { list: { type: 'array', nullable: true } } },
}));

process.on('SIGTERM', () => {});
note({ pids: [process.pid, spawn('sleep', ['600'], { stdio: 'ignore' }).pid] });
console.log('a log line\n{"level":"info"}');

for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  const answer = (text) => send({ id, result: { content: [{ type: 'text', text }] } });
  note({ method, name: params?.name });
  if (method === 'initialize') {
    const serverInfo = { name: 'stubborn', version: '1' };
    send({ id, result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } });
  } else if (method === 'tools/list') {
    send({ id, result: params?.cursor ? { tools: tools.slice(2) } : { tools: tools.slice(0, 2), nextCursor: 'more' } });
  } else if (method !== 'tools/call' || params.name === 'hang') continue;
  else if (params.name === 'crash') process.stderr.write('out of cheese\n', () => process.exit(1));
  else answer(params.name === 'flood' ? `FIRST\x1b[2J${'x'.repeat(3e6)}LAST` : `said ${params.name}`);
}
