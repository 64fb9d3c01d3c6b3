import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { launcher } from '../support/project.ts';
import { needs, setUp } from '../support/setup.ts';

const job = (...steps) => ({ 'job.yaml': JSON.stringify({ name: 'job', steps }) });
const needsMounts = (context) =>
  needs(context, 'bwrap', ['--dev-bind', '/', '/', '--size', '4096', '--tmpfs', '/mnt', 'true']);
const storedFiles = (home) =>
  readdirSync(home, { recursive: true })
    .map((name) => join(home, String(name)))
    .filter((file) => /\.jsonl?$/.test(file));
const contents = (home) => storedFiles(home).map((file) => [file, readFileSync(file, 'utf8')]);

/** Runs a script in which `weft` is the built binary, with some mounts of its own. */
const withMounts = ({ folder, env }, mounts, script) =>
  execa(
    'bwrap',
    [
      '--dev-bind',
      '/',
      '/',
      ...mounts,
      'bash',
      '-c',
      `weft() { '${process.execPath}' '${launcher}' "$@"; }; ${script}`,
    ],
    { cwd: folder, env, extendEnv: false, reject: false, stdin: 'ignore' },
  );

test('eight processes on one home, running, chatting and changing settings at once, lose no write', async () => {
  const project = await setUp({
    files: job({ id: 'count', run: 'n=$(cat counter); echo $((n + 1)) > counter', writes: ['counter'] }),
  });
  project.write({ counter: '0' });
  await project.weft(['-p', 'the first']);
  const workers = Array.from({ length: 8 }, async (_, worker) => {
    const results = [];
    for (const args of [
      ['providers', 'price', `own/a${worker}`, '1', '2'],
      ['run', 'job.yaml', '--permissions', 'all'],
      ['-c', '-p', `from ${worker}`],
      ['providers', 'price', `own/b${worker}`, '1', '2'],
    ]) {
      results.push((await project.weft(args)).exitCode);
    }
    return results;
  });
  expect(new Set((await Promise.all(workers)).flat())).toEqual(new Set([0]));
  expect(Object.keys(JSON.parse(readFileSync(join(project.home, 'settings.json'), 'utf8')).prices)).toHaveLength(16);
  expect([(await project.json('runs')).length, project.read('counter')]).toEqual([8, '8\n']);
  await project.weft(['-c', '-p', 'the last']);
  expect(
    project.server.requests
      .at(-1)
      .prompt.match(/from \d/g)
      .sort(),
  ).toEqual(Array.from({ length: 8 }, (_, worker) => `from ${worker}`));
});

test('a full disk gives a clear error, and the run resumes with its finished work once there is room', async (context) => {
  needsMounts(context);
  const files = job({ id: 'first', prompt: 'Short.' }, { id: 'second', needs: ['first'], prompt: 'Long.' });
  const project = await setUp({
    files,
    script: ({ prompt }) => (prompt.includes('Long.') ? 'long '.repeat(20_000) : 'short'),
  });
  const script = [
    'weft providers price own/kept 1 2',
    'head -c 960k /dev/zero > $WEFT_HOME/filler',
    'weft run job.yaml; echo "run: $?"',
    'cat /dev/zero >> $WEFT_HOME/filler',
    'weft providers price own/lost 1 2; echo "settings: $?"',
    'rm $WEFT_HOME/filler',
    'weft resume $(basename $WEFT_HOME/runs/* .jsonl) --json > receipt.json',
    'cp $WEFT_HOME/settings.json .',
  ];
  const { stdout, stderr } = await withMounts(
    project,
    ['--size', String(2 ** 20), '--tmpfs', project.home],
    script.join('\n'),
  );
  expect(stdout).toMatch(/run: 1\n.*settings: 1/s);
  expect([stderr.match(/The disk is full/g).length, /^\s+at /m.test(stderr)]).toEqual([2, false]);
  expect(JSON.parse(project.read('receipt.json')).status).toBe('done');
  expect(Object.keys(JSON.parse(project.read('settings.json')).prices)).toEqual(['own/kept']);
  expect(project.server.requests.filter(({ prompt }) => !prompt.includes('Long.'))).toHaveLength(1);
});

test('a read-only home gives a clear error before anything is paid for or changed, and can still be read', async (context) => {
  needsMounts(context);
  const project = await setUp({ files: job({ id: 'ask', prompt: 'Hello.' }) });
  await project.weft(['run', 'job.yaml']);
  const before = contents(project.home);
  const script = 'weft run job.yaml; echo "run: $?"; weft -p hello; echo "turn: $?"; weft runs';
  const { stdout, stderr } = await withMounts(project, ['--ro-bind', project.home, project.home], script);
  expect(stdout).toMatch(/run: 1\nturn: 1\n\w+ +job +done/);
  expect(stderr.match(/The file system is read-only/g)).toHaveLength(2);
  expect([project.server.requests.length, contents(project.home)]).toEqual([1, before]);
});

test.each([
  ['settings.json', () => ['providers', 'price', 'own/new', '1', '2']],
  ['keys.json', () => ['providers', 'remove', 'openai']],
  ['runs/', (id) => ['resume', id]],
  ['threads/', () => ['-c', '-p', 'more']],
  ['undo/', () => ['redo']],
  ['claims.json', () => ['run', 'job.yaml', '--permissions', 'all']],
])('%s from a newer format is refused, not overwritten', async (part, command) => {
  const project = await setUp({ files: job({ id: 'note', tool: 'write', with: { path: 'a', content: 'a' } }) });
  writeFileSync(join(project.home, 'settings.json'), '{"version":1}');
  writeFileSync(join(project.home, 'keys.json'), '{"version":1}');
  const { id } = await project.json('run', 'job.yaml', '--permissions', 'all');
  await project.weft(part === 'threads/' ? ['-p', 'hello'] : ['undo']);
  const file = storedFiles(project.home).find((each) => each.includes(`/${part}`));
  const newer = readFileSync(file, 'utf8').replace(/"version": ?1/, '"version":99');
  writeFileSync(file, newer);
  const { stderr, exitCode } = await project.weft(command(id));
  expect([stderr.includes('written by a newer Weft'), exitCode, readFileSync(file, 'utf8')]).toEqual([true, 2, newer]);
});
