import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { expect, onTestFinished, test } from 'vitest';
import { certify } from '../support/certificate.ts';
import { setUp } from '../support/setup.ts';

async function portOf(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return server.address().port;
}

const passingTo = (target) => (incoming, outgoing) => {
  const { method, headers, url } = incoming;
  if (url.startsWith('/moved/')) return outgoing.writeHead(308, { location: url.replace('/moved', '') }).end();
  const back = (reply) => reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers));
  incoming.pipe(request(target + url, { method, headers }, back));
};

test('a call goes over HTTPS only with a certificate that is trusted', async (context) => {
  const project = await setUp();
  const { tls, trusting } = await certify(context, project.base);
  const front = createSecureServer(tls, passingTo(project.server.url));
  const env = { ANTHROPIC_BASE_URL: `https://localhost:${await portOf(front)}` };

  expect((await project.weft(['-p', 'go'], { env: { ...env, ...trusting } })).stdout).toBe('ok');
  expect(await project.weft(['-p', 'again'], { env })).toMatchObject({
    stdout: '',
    stderr: expect.stringContaining('SELF_SIGNED_CERT'),
  });
});

test('a call follows a redirect', async () => {
  const project = await setUp();
  const port = await portOf(createServer(passingTo(project.server.url)));
  const env = { ANTHROPIC_BASE_URL: `http://127.0.0.1:${port}/moved` };
  expect(await project.weft(['-p', 'go'], { env })).toMatchObject({ stdout: 'ok', stderr: '' });
});
