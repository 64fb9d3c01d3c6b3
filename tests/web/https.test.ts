import { once } from 'node:events';
import { createServer } from 'node:https';
import { expect, onTestFinished, test } from 'vitest';
import { certify } from '../support/certificate.ts';
import { setUpRuns } from '../support/runs.ts';

test('a page comes over HTTPS only with a certificate that is trusted and names its host', async (context) => {
  const runs = await setUpRuns([]);
  const { tls, trusting: env } = await certify(context, runs.folder);
  const server = createServer(tls, (_, response) => response.end('<p>Twice a day'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const hosts = { named: `localhost:${server.address().port}`, other: `127.0.0.1:${server.address().port}` };
  await runs.app.settings.update(({ rules }) => rules.allow.push(`fetch(${hosts.named})`, `fetch(${hosts.other})`));
  runs.define(Object.entries(hosts).map(([id, url]) => ({ id, tool: 'web_fetch', with: { url } })));

  expect((await runs.run()).step('named').note).toContain('NODE_EXTRA_CA_CERTS');
  expect(JSON.parse((await runs.weft(['run', 'w.yaml', '--json'], { env })).stdout).steps).toMatchObject([
    { status: 'done', output: 'Twice a day' },
    { status: 'failed', note: expect.stringContaining('ALTNAME') },
  ]);
});
