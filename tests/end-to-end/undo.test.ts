import { chmodSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { idle, openChat } from '../support/chat.ts';
import { needs, setUp } from '../support/setup.ts';

const shell = (command) => ({ name: 'shell', args: { command } });
const edit = (path, old, replacement) => ({ name: 'edit', args: { path, old, new: replacement } });
const job = (...commands) =>
  JSON.stringify({
    name: 'job',
    steps: commands.map((run, index) => ({ id: `s${index}`, run, needs: index ? [`s${index - 1}`] : [] })),
  });

/** Each turn makes the calls that `turns` has for what was said. */
const acting =
  (turns) =>
  ({ messages }) =>
    messages.at(-1).role === 'tool'
      ? 'Done.'
      : turns[messages.at(-1).text]
        ? { calls: turns[messages.at(-1).text] }
        : 'Noted.';

function tree(folder) {
  const entries = readdirSync(folder, { recursive: true }).map(String).sort();
  return entries.map((name) => [
    name,
    statSync(join(folder, name)).mode,
    statSync(join(folder, name)).isFile() && readFileSync(join(folder, name), 'hex'),
  ]);
}

test('it restores what edits and commands changed, untracked files too, and leaves git alone', async (context) => {
  needs(context, 'git');
  const calls = [
    edit('tracked.txt', 'mine', 'theirs'),
    shell('rm untracked.sh; echo x >> data.bin; mkdir -p new/deep; echo y > new/deep/a; mv docs/a.md new; rmdir docs'),
  ];
  const files = { 'tracked.txt': 'first\r\n', 'data.bin': Buffer.from([0, 255, 1]), 'docs/a.md': 'a' };
  const project = await setUp({ files, script: acting({ go: calls }) });
  const git = (...args) =>
    execaSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
      cwd: project.folder,
      env: project.env,
      extendEnv: false,
    });
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'start']]) git(...args);
  project.write({ 'tracked.txt': 'staged\r\n' });
  git('add', '.');
  project.write({ 'tracked.txt': 'staged\r\nmine\r\n', 'untracked.sh': 'echo' });
  chmodSync(join(project.folder, 'untracked.sh'), 0o755);
  const before = tree(project.folder);

  await project.weft(['-p', 'go', '--permissions', 'all']);
  const after = tree(project.folder);
  expect(after).not.toEqual(before);
  expect(await project.json('undo')).toMatchObject({ left: [] });
  expect(tree(project.folder)).toEqual(before);
  await project.json('redo');
  expect(tree(project.folder)).toEqual(after);
});

test('a file that the user has changed since is left, and said to be, until forced', async () => {
  const project = await setUp({
    protocol: 'none',
    files: { 'a.txt': 'a', 'b.txt': 'b', 'job.yaml': job('echo A > a.txt; echo B > b.txt') },
  });
  await project.weft(['run', 'job.yaml', '--permissions', 'all']);
  project.write({ 'b.txt': 'my own work', 'c.txt': 'also mine' });
  expect(await project.json('undo')).toMatchObject({
    restored: ['a.txt'],
    left: [{ path: 'b.txt', reason: 'it has been changed since' }],
  });
  expect(['a.txt', 'b.txt', 'c.txt'].map(project.read)).toEqual(['a', 'my own work', 'also mine']);
  await project.json('undo', '--force');
  expect(project.read('b.txt')).toBe('b');
  await project.json('redo');
  expect(['a.txt', 'b.txt'].map(project.read)).toEqual(['A\n', 'my own work']);
});

test("the user's edit between two of a run's own is not wiped", async () => {
  const project = await setUp({
    protocol: 'none',
    files: { 'a.txt': '', 'job.yaml': job('echo one >> a.txt', 'echo two >> a.txt') },
  });
  const { id } = await project.json('run', 'job.yaml');
  await project.json('approve', id);
  project.write({ 'a.txt': 'one\nmine\n' });
  await project.json('approve', id);
  expect((await project.json('undo')).left).toEqual([
    { path: 'a.txt', reason: 'something else changed it in between' },
  ]);
  expect(project.read('a.txt')).toBe('one\nmine\ntwo\n');
});

test('a change to the ignore rules does not make old files look new, or deleted', async () => {
  const files = {
    '.gitignore': 'local.db\n',
    'local.db': 'precious',
    'kept.log': 'log',
    'job.yaml': job('echo "*.log" > .gitignore'),
  };
  const project = await setUp({ protocol: 'none', files });
  const receipt = await project.json('run', 'job.yaml', '--permissions', 'all');
  expect(receipt.filesChanged).toEqual(['.gitignore']);
  await project.json('undo');
  expect(['.gitignore', 'local.db', 'kept.log'].map(project.read)).toEqual(['local.db\n', 'precious', 'log']);
});

test('a file too large to copy is named, not passed over', async () => {
  const project = await setUp({
    protocol: 'none',
    files: { big: Buffer.alloc(9 * 2 ** 20), 'job.yaml': job('rm big') },
  });
  await project.weft(['run', 'job.yaml', '--permissions', 'all']);
  expect((await project.weft(['undo'])).stdout).toMatch(/left +big: there is no copy/);
});

test('in the chat each /undo goes one turn further back, and the model is told', async () => {
  const project = await setUp({
    files: { 'a.txt': 'zero' },
    script: acting({ one: [edit('a.txt', 'zero', 'one')], two: [edit('a.txt', 'one', 'two')] }),
  });
  const chat = await openChat(project, { args: ['--permissions', 'auto'], rows: 50 });
  const times = (text, word) => text.split(word).length - 1;
  for (const [index, said] of ['one', 'two'].entries()) {
    await chat.send(said);
    await chat.sees((text) => times(text, 'Done.') > index && idle(text));
  }
  for (const [index, content] of ['one', 'zero'].entries()) {
    await chat.send('/undo');
    await chat.sees((text) => times(text, 'restored a.txt') > index);
    expect(project.read('a.txt')).toBe(content);
  }
  await chat.send('/undo');
  await chat.sees('nothing to undo');
  await chat.send('and now?');
  await chat.sees('Noted.');
  expect(project.server.requests.at(-1).prompt).toContain('back as they were before: a.txt');
});
