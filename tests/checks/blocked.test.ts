import { once } from 'node:events';
import { createServer } from 'node:net';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { nextEvent, setUpRuns } from '../support/runs.ts';
import { needsSandbox } from '../support/sandbox.ts';

beforeEach(needsSandbox);

async function database() {
  const server = createServer((socket) => socket.end());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return server.address().port;
}

const connect = (port) => `await events.once(net.connect(${port}, '127.0.0.1').resume(), 'close')`;
const heading = ['test', 'net', 'events', 'fs'].map((name) => `const ${name} = require('node:${name}');`).join('\n');

function projectWith(...bodies) {
  const tests = bodies.map((body, index) => `test('case ${index}', async () => { ${body} });`);
  const files = {
    'package.json': { scripts: { test: 'node --test' } },
    'a.test.js': [heading, ...tests].join('\n'),
    '.env': 'A=1',
  };
  return setUpRuns([{ id: 'check', verify: 'test' }], {
    files,
    protocol: 'none',
    env: { npm_config_update_notifier: 'false' },
  });
}
const auto = { permissions: 'auto' };

test('a check that needs a local database is untested, and the command in its note allows it', async () => {
  const port = await database();
  const runs = await projectWith(connect(port), '');
  const receipt = await runs.run(auto);
  expect([receipt.status, receipt.step('check').status]).toEqual(['partial', 'untested']);
  const [, command] = new RegExp(`port ${port}.*To allow it: weft (.*)`).exec(receipt.step('check').note);
  await runs.weft(command.split(' '));
  expect((await runs.run(auto)).status).toBe('done');
});

test.for([
  ['approve', 'done', 'network'],
  ['reject', 'partial', 'sandbox'],
])('someone who is there is offered the access, and may %s it', async ([type, status, checks]) => {
  const runs = await projectWith(connect(await database()));
  const run = await runs.start(auto);
  run.setAttended(true);
  run.settle((await nextEvent(run, 'wait.opened')).id, { type });
  expect([(await run.ended).status, (await runs.json('permissions')).checks]).toEqual([status, checks]);
});

test('an offer that was left open can be taken up later', async () => {
  const runs = await projectWith(connect(await database()));
  const run = await runs.start(auto);
  run.setAttended(true);
  await nextEvent(run, 'wait.opened');
  run.setAttended(false);
  expect((await runs.command('approve', [(await run.ended).header.id])).status).toBe('done');
});

test.for([
  ["fs.writeFileSync('../report', '')", 'it cannot write ../report'],
  ["fs.readFileSync('.env')", 'it hides .env'],
])('%s is blocked, and needs leave to run outside', async ([body, why]) => {
  const { note, status } = (await (await projectWith(body)).run(auto)).step('check');
  expect([status, note]).toEqual(['untested', expect.stringMatching(`${why}.*checks outside`)]);
});

test.for([
  [
    'prints what a blocked one would',
    (port) => [`throw Error('connect ECONNREFUSED 127.0.0.1:${port}, EAI_AGAIN, Network is unreachable')`],
  ],
  [
    'prints a file error',
    () => [`throw Error("EROFS: read-only file system, open 'a.txt'; EACCES: permission denied")`],
  ],
  ['finds its own server down', () => [connect(9)]],
  ['fails beside a blocked one', (port) => [connect(port), "throw Error('wrong')"]],
])('a test that %s has failed', async ([, bodies]) => {
  const runs = await projectWith(...bodies(await database()));
  expect((await runs.run(auto)).status).toBe('failed');
});
