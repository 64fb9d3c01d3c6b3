import { once } from 'node:events';
import { existsSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { asksForCode } from '../../src/routines/probe/asks-for-code.ts';
import { commitProject, gitIn } from '../support/builds.ts';
import { setUpRuns } from '../support/runs.ts';
import { needsSandbox } from '../support/sandbox.ts';

const probe = (title, command, shows = [], more = {}) => ({
  title,
  prediction: 'It does.',
  command,
  exit: 0,
  shows,
  ...more,
});

const broken = { 'total.sh': '#!/bin/sh\r\nrate=0\necho "total $((10 * rate))"\n' };
const hypotheses = [
  probe('The shell is at fault', 'bash total.sh', ['total 20']),
  probe('The rate is zero', 'echo "$(sed s/rate=0/rate=2/ total.sh)" >total.sh; sh total.sh', ['total 20']),
];
const cause = {
  established: true,
  hypothesis: 2,
  cause: 'The rate is 0.',
  file: 'total.sh',
  quote: 'rate=0',
  next: 'Set it.',
};

async function debug({
  sign = 'total 0',
  conclusion = {},
  seen = probe('The total is 0', 'sh total.sh', [sign]),
  tried = hypotheses[1],
}) {
  const script = ({ prompt }) =>
    JSON.stringify(
      prompt.includes('Give the smallest command')
        ? seen
        : prompt.includes('rival explanations')
          ? { hypotheses: [hypotheses[0], tried] }
          : { ...cause, ...conclusion },
    );
  const weft = await setUpRuns([], { files: broken, script });
  const receipt = await weft.command('run', ['debug', 'the total is 0'], { permissions: 'all' });
  expect(weft.read('total.sh')).toBe(broken['total.sh']);
  return receipt;
}

test('debug gives the cause whose prediction held, and its experiments change no file', async () => {
  const receipt = await debug({});
  expect(receipt).toMatchObject({ status: 'done', filesChanged: [] });
  expect(receipt.step('cause').output).toMatch(
    /^Cause: The rate is 0\.\n\n`total\.sh:2`.*total 20.*at fault: prediction failed/s,
  );
});

test.each([
  ['no experiment bore out', { conclusion: { hypothesis: 1 } }],
  ['the code that was blamed is not in', { conclusion: { quote: 'rate=7' } }],
  ['the experiments do not single out', { conclusion: { established: false } }],
  ['the failure was not reproduced', { sign: 'total 5' }],
  ['the failure was not reproduced', { seen: probe('Nothing', 'true') }],
  ['its experiment only ran the failure again', { tried: probe('Again', ' sh  total.sh;', ['total 0']) }],
  ['its experiment predicted nothing', { tried: probe('Nothing', 'true') }],
  ['its experiment predicted nothing', { tried: probe('Nothing', 'A=1 sh total.sh') }],
])('debug is no pass where %s', async (why, model) => {
  const { status, summary } = await debug(model);
  expect([status, summary]).toEqual(['failed', expect.stringContaining(`Cause: Not established: ${why}`)]);
});

test('an experiment may predict no more than that the failing command passes', async () => {
  const command = 'sh total.sh | grep -q 20';
  const tried = probe('The rate is zero', `echo "$(sed s/rate=0/rate=2/ total.sh)" >total.sh; ${command}`);
  expect((await debug({ seen: probe('It fails', command, [], { exit: 1 }), tried })).status).toBe('done');
});

test('an experiment cannot reach the project by its full path, even with all permissions', async (context) => {
  needsSandbox(context);
  const weft = await setUpRuns([], { files: broken });
  const commands = [`echo x >${weft.folder}/total.sh`, `cd ${weft.folder} && sh -c 'rm total.sh'`];
  weft.define([{ id: 'try', tool: 'run_experiments', with: { probes: commands.map((each) => probe('Write', each)) } }]);
  // An experiment has no `access` to set, so it is given the cause alone.
  const blocked = { outcome: 'unable', note: expect.stringMatching(/^The sandbox is the likely cause.*\$TMPDIR$/) };
  expect((await weft.run()).step('try').data.results).toMatchObject([blocked, blocked]);
  expect(weft.read('total.sh')).toBe(broken['total.sh']);
});

test("an experiment's search paths lead to its copy", async () => {
  const weft = await setUpRuns([], { files: { 'pyproject.toml': '', 'env/bin/a': '' } });
  weft.env.PATH = `${weft.folder}/env/bin:${weft.env.PATH}`;
  const command = 'echo "$PATH $PYTHONPATH" | sed "s|$PWD|copy|g"';
  const probes = [probe('Look', command, ['copy/env/bin:', ' copy/src:copy'])];
  weft.define([{ id: 'try', tool: 'run_experiments', with: { probes } }]);
  expect((await weft.run({ permissions: 'all' })).step('try').data.results).toMatchObject([{ outcome: 'held' }]);
});

async function listen(port = 0) {
  const server = createServer((socket) => socket.on('error', () => {}).end('hello\n'));
  await once(server.listen(port, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return server;
}
const serverOf = (reply, port) =>
  `console.log('hello, says the log'); require('net').createServer((s) => s.on('error', () => {}).end('${reply}\\n')).listen(${port}, '127.0.0.1');`;
const greeting = probe('It greets', 'bash get.sh', ['hello'], {
  server: { start: 'node server.js', ready: 'bash get.sh' },
});
const client = (port) => ({ 'get.sh': `cat </dev/tcp/127.0.0.1/${port}` });

const project = {
  'package.json': { scripts: { test: 'node --test' } },
  'old.test.js': "require('node:test')('old', () => {});",
};

/** `rounds` are the files that the builder writes each time that it is called. */
async function buildAndProve({ rounds, plan, verdicts = ['proved'], files = {}, permissions = 'all' }) {
  const script = ({ prompt, tools, results }) => {
    if (prompt.includes('Plan a proof')) return JSON.stringify({ unrun: [], ...plan });
    if (!tools.includes('write')) return JSON.stringify({ verdict: verdicts.shift(), reason: 'So it reads.' });
    const calls = Object.entries((results.length === 0 && rounds.shift()) || {}).map(([path, content]) => ({
      name: 'write',
      args: { path, content },
    }));
    return calls.length > 0 ? { calls } : 'Built it, and it works.';
  };
  const weft = await setUpRuns([], { files, script });
  return { weft, receipt: await weft.command('run', ['build-and-prove', 'a greeter'], { permissions }) };
}

test('build-and-prove starts the server, sends a wrong reply back to the builder, and stops the server', async () => {
  const spare = await listen();
  const { port } = spare.address();
  await once(spare.close(), 'close');
  const { weft, receipt } = await buildAndProve({
    files: { ...project, ...client(port) },
    rounds: [
      { 'server.js': serverOf('goodbye', port), 'new.test.js': "require('node:test')('new', () => {});" },
      { 'server.js': serverOf('hello', port) },
    ],
    plan: { probes: [greeting] },
  });
  expect(receipt.status).toBe('done');
  expect(receipt.step('build').round).toBe(2);
  expect(receipt.step('proof').output).toContain('bash get.sh\nhello\n[exit code 0]');
  expect(weft.asked().findLast((prompt) => prompt.includes('Build this'))).toContain('goodbye');
  await listen(port);
});

test('a server that was there already proves nothing', async () => {
  const { port } = (await listen()).address();
  const weft = await setUpRuns([{ id: 'see', tool: 'probe', with: { probe: greeting } }], { files: client(port) });
  expect((await weft.run()).summary).toContain('Something answers before the server is started');
});

test('a server is reached inside the sandbox, and one that dies is a failure with its log', async (context) => {
  needsSandbox(context);
  const steps = [{ id: 'see', tool: 'probe', with: { probe: greeting } }];
  const weft = await setUpRuns(steps, { files: { ...client(4321), 'server.js': serverOf('hello', 4321) } });
  expect((await weft.run({ permissions: 'auto' })).status).toBe('done');
  weft.write({ 'server.js': 'throw new Error("no config")' });
  expect((await weft.run({ permissions: 'auto' })).step('see')).toMatchObject({
    status: 'failed',
    output: expect.stringMatching(/ended before it was ready.*no config/s),
  });
});

const hello = probe('It greets', 'sh greet.sh', ['hello']);
test.each([
  [
    'a program is missing',
    { plan: { probes: [probe('It greets', 'no-such-program')] } },
    'untested',
    'A program is missing',
  ],
  ['a part could not be run', { plan: { probes: [hello], unrun: ['It needs a phone'] } }, 'untested', 'needs a phone'],
  ['the judge sees no proof', { plan: { probes: [hello] }, verdicts: ['unproved'] }, 'untested', 'So it reads'],
  ['the judge sees a fault', { plan: { probes: [hello] }, verdicts: ['wrong', 'wrong'] }, 'failed', 'after 2 rounds'],
])('build-and-prove is no pass where %s', async (_, model, status, said) => {
  const { receipt } = await buildAndProve({ rounds: [{ 'greet.sh': 'echo hello' }], ...model });
  expect(receipt.step('proof')).toMatchObject({ status, note: expect.stringContaining(said) });
});

test.for([
  ['build the project and show that it runs', false],
  ['Please compile and run the server to make sure it still starts.', false],
  ['build it and prove it works', false],
  ['add tests for the parser, then run it', false],
  ['build a health endpoint and test it', true],
  ['build the clear command', true],
  ['run it and add a --json flag', true],
  ['it should have a clear command', true],
  ['add a test command', true],
  ['show the total in the footer', true],
  ['halving', true],
])('whether "%s" asks for code: %s', ([job, asks]) => {
  expect(asksForCode(job)).toBe(asks);
});

test('each proof asks once, and none runs again when the next is approved', async () => {
  const probes = ['a', 'b'].map((name) => probe(name, `echo ${name} >>ran; cat ran`));
  const weft = await setUpRuns([{ id: 'run', tool: 'run_proofs', with: { probes } }]);
  const { id } = await weft.run({ permissions: 'ask' });
  expect((await weft.command('approve', [id])).waits).toMatchObject([{ kind: 'approval', reason: 'Run: b' }]);
  const receipt = await weft.command('approve', [id]);
  expect(receipt.step('run').output).toContain('cat ran\na\nb\n[exit code 0]');
  expect(receipt.status).toBe('done');
});

const todos = { '.gitignore': 'todos.json\nbuilt/\n', 'todos.json': 'mine', 'notes.txt': 'mine', 'built/v': 'one' };
const clear = 'echo cleared >todos.json; rm notes.txt';

test.for([
  ['run_proofs', 'auto'],
  ['run_proofs', 'all'],
  ['run_experiments', 'all'],
])("%s under %s loses none of the user's data", async ([tool, permissions], context) => {
  if (permissions === 'auto') needsSandbox(context);
  const probes = [probe('Clear', 'sh clear.sh; cat todos.json', ['cleared'])];
  const weft = await setUpRuns([{ id: 'run', tool, with: { probes } }], { files: { ...todos, 'clear.sh': clear } });
  const receipt = await weft.run({ permissions });
  expect([receipt.status, receipt.step('run').note]).toEqual(['done', '1 of 1 as expected']);
  expect([weft.read('todos.json'), weft.read('notes.txt')]).toEqual(['mine', 'mine']);
});

test('proofs have what was built, links, packages, git and the secrets that they may read, in a copy that then goes', async () => {
  const files = { ...todos, '.env': 'key', 'node_modules/p/i': 'lent', 'use.sh': 'cat built/v .env node_modules/p/i' };
  const probes = [
    probe('Use', 'sh use.sh; git log --format=%s', ['onekeylentStart']),
    probe('Write through a link', 'sh link.sh; cat todos.json; pwd', ['linked']),
  ];
  const weft = await setUpRuns([{ id: 'run', tool: 'run_proofs', with: { probes } }], { files });
  commitProject(weft);
  weft.write({ 'link.sh': 'echo linked >link', '.env.local': '' });
  symlinkSync(`${weft.folder}/todos.json`, `${weft.folder}/link`);
  gitIn(weft.folder)('rm', '-q', '--cached', '.env');
  const { note, output } = (await weft.run({ permissions: 'all' })).step('run');
  expect([note, weft.read('todos.json')]).toEqual(['2 of 2 as expected', 'mine']);
  expect(existsSync(/^linked\n(.+)/m.exec(output)[1])).toBe(false);
});

test('a proof cannot clear data by its full path, even with all permissions', async (context) => {
  needsSandbox(context);
  const probes = [probe('Clear', 'sh clear.sh')];
  const weft = await setUpRuns([{ id: 'run', tool: 'run_proofs', with: { probes } }], { files: todos });
  weft.write({ 'clear.sh': `echo >${weft.folder}/todos.json` });
  expect((await weft.run({ permissions: 'all' })).step('run').data.results).toMatchObject([{ outcome: 'unable' }]);
  expect(weft.read('todos.json')).toBe('mine');
});

test('a proof in one folder of a repository reaches the rest', async () => {
  const probes = [probe('Use', 'sh use.sh', ['shared'])];
  const files = { 'app/use.sh': 'cat ../lib/a', 'lib/a': 'shared' };
  const weft = await setUpRuns([{ id: 'run', tool: 'run_proofs', with: { probes } }], { files });
  gitIn(weft.folder)('init', '-q');
  const { stdout } = await weft.weft(['run', '../w.yaml', '--permissions', 'all'], { cwd: `${weft.folder}/app` });
  expect(stdout).toContain('1 of 1 as expected');
});

test.for(['sh leak.sh', 'grep -r hush .'])(
  'what is kept from `%s` here is kept from it in a copy',
  async (command, context) => {
    needsSandbox(context);
    const files = {
      'private/plan.txt': 'hush 1',
      'site.pem': 'hush 2',
      'open.txt': 'hush 3',
      'leak.sh': 'cat private/* *.pem *.txt',
    };
    const experiment = { id: 'try', tool: 'probe', with: { probe: probe('Look', command), copy: true } };
    const weft = await setUpRuns([experiment], { protocol: 'none', files });
    await weft.app.settings.update(({ rules }) => rules.deny.push('read(private/**)'));
    const { output } = (await weft.run({ permissions: 'auto' })).step('try');
    expect(output.match(/hush \d/g)).toEqual(['hush 3']);
  },
);

test('a key that is committed as a fixture can be read in a copy', async (context) => {
  needsSandbox(context);
  const experiment = { id: 'try', tool: 'probe', with: { probe: probe('Look', 'sh use.sh'), copy: true } };
  const weft = await setUpRuns([experiment], {
    protocol: 'none',
    files: { 'test.pem': 'made up', 'use.sh': 'cat test.pem' },
  });
  commitProject(weft);
  expect((await weft.run({ permissions: 'auto' })).step('try').output).toContain('made up');
});
