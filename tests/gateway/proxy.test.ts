import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { dummyKey } from '../support/fake-server/server.ts';
import { writeFiles } from '../support/project.ts';
import { appFor, setUp } from '../support/setup.ts';

/** A proxy that records what it is asked for, and passes it to the fake server whatever host it names. */
async function startProxy(target) {
  const seen = [];
  const server = createServer((incoming, outgoing) => {
    seen.push(incoming.url);
    const { method, headers } = incoming;
    const onward = request(target + new URL(incoming.url).pathname, { method, headers }, (response) =>
      response.pipe(outgoing.writeHead(response.statusCode, response.headers)),
    );
    incoming.pipe(onward);
  });
  server.on('connect', ({ url }, socket) => {
    seen.push(`CONNECT ${url}`);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { seen, host: `127.0.0.1:${server.address().port}` };
}

async function behindProxy(protocol) {
  const project = await setUp({ protocol });
  return { project, proxy: await startProxy(project.server.url) };
}

test.each([
  ['anthropic', 'anthropic/claude-sonnet-5-6', '/v1/messages'],
  ['responses', 'openai/gpt-6-luna', '/v1/responses'],
  ['ollama', 'ollama-cloud/fake:8b', '/api/chat'],
])('%s calls go through HTTP_PROXY', async (protocol, model, path) => {
  const { project, proxy } = await behindProxy(protocol);
  const env = { HTTP_PROXY: `http://${proxy.host}`, OLLAMA_API_KEY: dummyKey };
  expect((await project.weft(['-p', 'go', '--model', model], { env })).stdout).toBe('ok');
  expect(proxy.seen.at(-1)).toBe(project.server.url + path);
});

test('a compatible server elsewhere is reached through a proxy that is given without a scheme', async () => {
  const { project, proxy } = await behindProxy('none');
  // The fake server's own address, in a form that does not count as this machine.
  const url = `${project.server.url.replace('127.0.0.1', '[::ffff:7f00:1]')}/compatible/v1`;
  writeFiles(project.home, {
    'settings.json': { servers: { far: { url } }, prices: { 'far/m': { input: 1, output: 1 } } },
  });
  expect((await project.weft(['-p', 'go', '--model', 'far/m'], { env: { http_proxy: proxy.host } })).stdout).toBe('ok');
  expect(proxy.seen).toEqual([`${url}/chat/completions`]);
});

test('an https address is tunnelled through HTTPS_PROXY', async () => {
  const { project, proxy } = await behindProxy('anthropic');
  const { host } = new URL(project.server.url);
  Object.assign(project.env, {
    HTTPS_PROXY: `http://${proxy.host}`,
    ANTHROPIC_BASE_URL: `https://${host}`,
    NO_PROXY: 'other',
  });
  const { directory } = appFor(project).gateway;
  await expect(directory.listModels(directory.connections()[0])).rejects.toThrow(/403/);
  expect(proxy.seen).toEqual([`CONNECT ${host}`]);
});

test.each([
  ['a host in NO_PROXY', 'anthropic', { NO_PROXY: '127.0.0.1' }],
  ['Ollama on this machine', 'ollama', {}],
])('%s is reached directly', async (_, protocol, env) => {
  const { project, proxy } = await behindProxy(protocol);
  const { stdout } = await project.weft(['-p', 'go'], { env: { HTTP_PROXY: `http://${proxy.host}`, ...env } });
  expect([stdout, proxy.seen]).toEqual(['ok', []]);
});
