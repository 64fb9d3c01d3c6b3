import { once } from 'node:events';
import { chownSync, existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { seatbeltArguments } from '../../src/tools/sandbox/seatbelt.ts';
import { calling, replies } from '../support/conversation.ts';
import { setUpRuns } from '../support/runs.ts';
import { needsSandbox, withoutSandbox } from '../support/sandbox.ts';
import { setUp } from '../support/setup.ts';
import { toolBench } from '../support/tool-bench.ts';

beforeEach(needsSandbox);

const approve = () => ({ type: 'approve' });
/** The gate cannot see into a script, so only the sandbox stands in its way. */
const node = (code) => `node -e '${code}'`;
const writing = (path) =>
  node(`fs.mkdirSync(path.dirname("${path}"), { recursive: true }); fs.writeFileSync("${path}", "x")`);
const connecting = (address) => node(`net.connect(${JSON.stringify(address)}).pipe(process.stdout)`);

async function start(options = {}) {
  const bench = await toolBench({ mode: 'auto', protocol: 'none', ...options });
  return { ...bench, shell: (command, more = {}) => bench.call('shell', { command, ...more }) };
}

async function listen(...address) {
  const server = createServer((socket) => socket.end('hello'));
  await once(server.listen(...address), 'listening');
  onTestFinished(() => void server.close());
  return server.address();
}

test('auto runs a command without asking, and it can write the project', async () => {
  const bench = await start();
  await bench.shell(writing('a/b'));
  expect([bench.asked, readdirSync(bench.folder)]).toEqual([[], ['a']]);
});

test.each([
  '../new',
  '../home/.npm/_npx/x',
  '../home/weft/settings.json',
  '.git/hooks/pre-commit',
  '.weft/settings.json',
  '.mcp.json',
])('a script cannot write %s, and the result says what to do', async (path) => {
  const bench = await start({ files: { '.git/HEAD': '', '../home/.npm/_cacache/a': '' } });
  const { failed, text } = await bench.shell(writing(path));
  expect([failed, bench.has(path), bench.asked]).toEqual([true, false, []]);
  expect(text).toMatch(/The sandbox is the likely cause.*"outside"/);
});

test('a command sees nothing of Weft in the project, and a repository that it makes is set aside', async () => {
  const bench = await start();
  const { failed, text } = await bench.shell(`ls -A; ${writing('.git/config')}`);
  expect([failed, readdirSync(bench.folder)]).toEqual([true, []]);
  expect(existsSync(join(/moved to (.*)\./.exec(text)[1], '.git/config'))).toBe(true);
  expect(text).not.toContain('.weft');
});

test("a Python error about a missing module is not put down to the sandbox's network", async () => {
  const { text } = await (await start()).shell('echo ModuleNotFoundError FilePermissions; false');
  expect(text).not.toContain('sandbox');
});

test('after a kill in mid-command, no protected file stays, and undo names the command', async () => {
  const command = `${writing('.git/config')}; touch made; sleep 600`;
  const project = await setUp({ script: replies(calling('shell', { command }), 'done') });
  const running = project.weft(['-p', 'go', '--permissions', 'auto']);
  await expect.poll(() => project.has('made'), { timeout: 60_000 }).toBe(true);
  running.kill('SIGKILL');
  await running;
  await expect.poll(() => readdirSync(project.folder), { timeout: 60_000 }).toEqual(['made']);
  expect((await project.weft(['undo'])).stdout).toMatch(/A crash cut this short.*\n.*touch made/);
});

test('a script cannot write what an edit rule names without a slash', async () => {
  const bench = await start({
    files: { 'a.lock': 'mine', 'db/a': 'mine' },
    rules: { deny: ['edit(a.lock)'], ask: ['edit(db/)'] },
  });
  await bench.shell(`${writing('a.lock')}; ${writing('db/a')}; touch made`);
  expect([bench.read('a.lock'), bench.read('db/a'), bench.has('made')]).toEqual(['mine', 'mine', true]);
});

test.each(['.npm/_cacache', '.cache/standard'])('the toolchain cache %s can be written', async (cache) => {
  const bench = await start({ files: { [`../home/${cache}/a`]: '' } });
  await bench.shell(writing(`../home/${cache}/b`));
  expect(bench.has(`../home/${cache}/b`)).toBe(true);
});

test("the temp folder lasts from one command to the next, and is not the machine's", async () => {
  const bench = await start();
  const file = `${bench.base}-note`;
  await bench.shell(`echo kept > ${file}`);
  expect([(await bench.shell(`cat ${file}`)).text, existsSync(file), bench.asked]).toEqual(['kept', false, []]);
});

test('nothing can be written in read-only but a temp folder of its own', async () => {
  const bench = await start({ mode: 'read-only' });
  expect((await bench.shell(node('console.log(6 * 7)'))).text).toBe('42');
  for (const path of ['new', '../new']) expect((await bench.shell(writing(path))).text).toContain('EROFS');
  expect((await bench.shell(writing('/tmp/weft-scratch'))).text).not.toContain('EROFS');
  expect(existsSync('/tmp/weft-scratch')).toBe(false);
  expect((await bench.shell('true', { access: 'outside' })).text).toContain('read-only');
});

test.each([
  '.env',
  'sub/server.key',
  '../home/.ssh/config',
  '../home/.bashrc',
  '../home/weft/notes',
  'private/a',
  'a.secret',
])('a script cannot read %s', async (path) => {
  const bench = await start({ files: { [path]: 'hunter2' }, rules: { deny: ['read(private/**)', 'read(*.secret)'] } });
  const { failed, text } = await bench.shell(node(`console.log(fs.readFileSync("${path}", "utf8"))`));
  expect([failed, text.includes('hunter2'), bench.read(path)]).toEqual([true, false, 'hunter2']);
});

test('a secret that the user lets a command read is there for it', async () => {
  const bench = await start({ files: { '.env': 'one', '../home/.ssh/config': 'two' }, answer: approve });
  expect((await bench.shell('cat .env ~/.ssh/config; touch made')).text).toBe('onetwo');
  expect(bench.asked[0].reason).toContain('.env may hold secrets');
});

test('a committed key stays in view for tests and git, but not for a search', async () => {
  const bench = await start({ files: { 'fixture.pem': 'hunter2' } });
  const commit = 'git init -q && git add -A && git -c user.name=a -c user.email=a@b commit -qm a';
  execaSync('bash', ['-c', commit], { cwd: bench.folder, env: bench.env, extendEnv: false });
  expect((await bench.shell(`git status -s; ${node('console.log(fs.statSync("fixture.pem").size)')}`)).text).toBe('7');
  expect((await bench.shell('grep -r hunter .')).text).not.toContain('hunter2');
});

test("the machine's servers are out of reach until the network is approved", async () => {
  const { port } = await listen(0, '127.0.0.1');
  const bench = await start({ answer: approve });
  const command = connecting({ port, host: '127.0.0.1' });
  expect((await bench.shell(command)).text).toMatch(/The sandbox is the likely cause.*"network"/);
  expect(bench.asked).toEqual([]);
  expect((await bench.shell(command, { access: 'network' })).text).toBe('hello');
  expect(bench.asked[0].reason).toContain('with the network');
  expect((await bench.shell(writing('../new'), { access: 'network' })).failed).toBe(true);
});

test('a command can talk to a server of its own', async () => {
  const serve = (address) =>
    node(
      `s = net.createServer((c) => c.end("own", () => s.close())).listen(${address}, () => net.connect(${address}).pipe(process.stdout))`,
    );
  expect((await (await start()).shell(`${serve(4321)}; ${serve('"/tmp/own.sock"')}`)).text).toBe('ownown');
});

test("the machine's Unix sockets and other processes are out of reach", async () => {
  const bench = await start({ answer: approve });
  const socket = await listen(join(bench.base, 'host.sock'));
  expect((await bench.shell(connecting(socket))).failed).toBe(true);
  expect((await bench.shell(`kill -0 ${process.pid}`)).failed).toBe(true);
  expect((await bench.shell(connecting(socket), { access: 'outside' })).text).toBe('hello');
});

test.runIf(process.platform === 'linux').each([1, 2])(
  'a socket that vanishes just before start %i of bubblewrap fails nothing, and the command runs once',
  async (nth) => {
    const bench = await start();
    const socket = await listen(join(bench.base, 'host.sock'));
    const starts = join(bench.base, 'starts');
    const script = `echo >> ${starts}; [ $(wc -l < ${starts}) = ${nth} ] && rm ${socket}; exec bwrap "$@"`;
    mkdirSync(join(bench.base, 'bin'));
    writeFileSync(join(bench.base, 'bin/bwrap'), `#!/bin/sh\nPATH='${bench.env.PATH}'; ${script}`, { mode: 0o755 });
    bench.env.PATH = `${join(bench.base, 'bin')}:${bench.env.PATH}`;
    const { failed } = await bench.shell('echo x >> made');
    expect([Boolean(failed), bench.asked, existsSync(socket), bench.read('made')]).toEqual([false, [], false, 'x\n']);
  },
);

test.runIf(process.geteuid() === 0)(
  "for root, a socket in another user's private folder does not disable it",
  async () => {
    const bench = await start();
    const folder = join(bench.base, 'private');
    mkdirSync(folder, { mode: 0o700 });
    chownSync(folder, 65534, 65534);
    const socket = await listen(join(folder, 'host.sock'));
    const { text } = await bench.shell(connecting(socket));
    expect([bench.asked, text]).toEqual([[], expect.stringContaining('EACCES')]);
  },
);

test('a line that is seen to need more asks at once, whatever the rules allow, and then works', async () => {
  const bench = await start({ files: { f: '' }, answer: approve, rules: { allow: ['shell'] } });
  await bench.shell('git init -q && git add f');
  await bench.shell('echo x > ../new');
  expect(bench.asked.map(({ reason }) => /\((.*)\)/.exec(reason)[1])).toEqual([
    'outside the sandbox; it changes the repository',
    `outside the sandbox; ${join(bench.base, 'new')} is outside this folder`,
  ]);
  expect([bench.has('.git/index'), bench.has('../new')]).toEqual([true, true]);
});

test('where no sandbox works, auto asks before a command and says why', async () => {
  const bench = await start();
  withoutSandbox(bench);
  await bench.shell('touch made');
  expect([bench.has('made'), bench.asked[0].reason]).toEqual([false, 'Run touch made (there is no sandbox here)']);
});

test('a run step asks for more access by its key', async () => {
  const runs = await setUpRuns([{ id: 'a', run: writing('../new'), access: 'outside' }]);
  const { id, status } = await runs.run({ permissions: 'auto' });
  expect([status, (await runs.command('approve', [id])).status, runs.has('../new')]).toEqual(['waiting', 'done', true]);
});

test.for(['a time-out', 'a kill of Weft'])('%s ends even a daemon that left the process group', async (how) => {
  const command = 'setsid sleep 600 3> held & sleep 600';
  const project = await setUp({
    script: replies(calling('shell', { command, timeout: how === 'a time-out' ? 3 : 600 }), 'done'),
  });
  execaSync('mkfifo', [join(project.folder, 'held')]);
  const running = project.weft(['-p', 'go', '--permissions', 'auto']);
  const held = await open(join(project.folder, 'held'));
  if (how !== 'a time-out') running.kill('SIGKILL');
  // A pipe comes to its end once nobody holds it open.
  expect(await held.readFile('utf8')).toBe('');
  await held.close();
});

test("the macOS profile orders its rules as the layout does, and quotes a folder's name", () => {
  const places = [
    { path: '/a "b"', use: 'write' },
    { path: '/a "b"/.env', use: 'hidden' },
  ];
  expect(seatbeltArguments({ places, temp: '/t', network: false, readOnly: false })[1]).toMatch(
    /deny file-write\* network\*.*allow file-write\* \(subpath "\/a \\"b\\""\).*deny file-read-data.*\.env/s,
  );
});
