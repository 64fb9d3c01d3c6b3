import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { root, writeFiles } from './project.ts';

export const referenceScript = join(root, 'node_modules/@modelcontextprotocol/server-everything/dist/index.js');
export const reference = { command: process.execPath, args: [referenceScript] };

/** Gives the user these servers. Any that the project's `app` starts are ended after the test. */
export function giveServers(project, mcpServers) {
  writeFiles(project.home, { 'mcp.json': { mcpServers } });
  onTestFinished(() => project.app?.servers.close());
}

/** The configuration of a stubborn server, and what it has noted. */
export function stubborn(project, more = {}) {
  const log = join(project.base, 'server.log');
  const notes = () =>
    existsSync(log)
      ? readFileSync(log, 'utf8')
          .split('\n')
          .slice(0, -1)
          .map((line) => JSON.parse(line))
      : [];
  const pids = () => notes().flatMap((note) => note.pids ?? []);
  const isAlive = (pid) => /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)]).stdout.toString());
  return {
    config: { command: process.execPath, args: [join(root, 'tests/support/stubborn-server.js'), log], ...more },
    starts: () => pids().length / 2,
    alive: () => pids().filter(isAlive),
    calls: () => notes().flatMap(({ name }) => name ?? []),
    hears: (method) => expect.poll(() => notes().map((note) => note.method)).toContain(method),
  };
}

/** The reference server over HTTP. Given a port it would listen on every address, so it gets a socket behind ours. */
export async function referenceOverHttp(project) {
  let socketPath = '';
  let serial = 0;
  async function restart() {
    socketPath = join(project.base, `${serial++}.sock`);
    const env = { PORT: socketPath, HOME: project.env.HOME };
    const child = spawn(process.execPath, [referenceScript, 'streamableHttp'], { env, stdio: 'ignore' });
    onTestFinished(() => void child.kill('SIGKILL'));
    await expect.poll(() => existsSync(socketPath)).toBe(true);
  }
  await restart();
  const tokens = new Set();
  const front = createServer((incoming, outgoing) => {
    const { method, url: path, headers } = incoming;
    tokens.add(headers.authorization);
    const forward = request({ socketPath, method, path, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
    );
    incoming.pipe(forward.on('error', () => outgoing.destroy()));
  });
  await once(front.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    front.closeAllConnections();
    front.close();
  });
  return { url: `http://127.0.0.1:${front.address().port}/mcp`, tokens, restart };
}
