import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readInstructions } from '../../src/repo/instructions.ts';
import { listFiles } from '../../src/repo/ripgrep.ts';
import { addChanges, compareSnapshots, createSnapshots } from '../../src/repo/snapshot.ts';
import { setUp } from '../support/setup.ts';

const folderWith = (files) => setUp({ files, protocol: 'none' });

test('a snapshot sees edits of the same size, new files and deleted ones, but nothing ignored', async () => {
  const { folder, write } = await folderWith({ '.gitignore': 'out\n', edited: '1', gone: '1', kept: '1' });
  const snapshots = createSnapshots({ config: '', data: join(folder, '..', 'home') });
  const before = await snapshots.take(folder);
  write({ edited: '2', '.hidden': '1', 'out/built': '1', 'node_modules/a.js': '1' });
  rmSync(join(folder, 'gone'));
  const changes = compareSnapshots(before, await snapshots.take(folder));
  expect(Object.keys(changes).sort()).toEqual(['.hidden', 'edited', 'gone']);
  expect([changes['.hidden'].before, changes.gone.after]).toEqual([null, null]);
});

test.each([
  ['a repository of dotfiles', { '.git/HEAD': '', '.gitignore': '*\n!.gitignore\n' }],
  ['dotfiles whose repository is elsewhere', { '.gitignore': '*\r\n!*/\r\n' }],
  ['a private rule for everything', { '.git/info/exclude': '*' }],
  ['a rule for all of a folder', { '.git/HEAD': '', '.gitignore': '/code/**\n' }],
  ['the rules of another repository', { '.git/HEAD': '', '.gitignore': '*.js\n', 'code/.git/HEAD': '' }],
  ['rules that pick out some files', { '.git/HEAD': '', '.gitignore': 'log*\n/*\n!/code\n', 'code/app/log.txt': '' }],
])('a project below %s has its own files', async (_, around) => {
  const { folder } = await folderWith({
    ...around,
    'code/app/.gitignore': 'out',
    'code/app/a.js': '',
    'code/app/out/a': '',
  });
  expect((await listFiles(join(folder, 'code/app'), 10)).files.filter((path) => path !== '.gitignore')).toEqual([
    'a.js',
  ]);
});

test('a file that is put back as it was has not changed', () => {
  const total = new Map();
  addChanges(total, { a: { before: '1', after: '2' }, b: { before: null, after: '1' } });
  addChanges(total, { a: { before: '2', after: '1' }, b: { before: '1', after: '2' } });
  expect([...total]).toEqual([['b', { before: null, after: '2' }]]);
});

test("notes are read from the repository's root down, AGENTS.md before CLAUDE.md", async () => {
  const files = { '.git/HEAD': '', 'AGENTS.md': 'root', 'CLAUDE.md': 'unused', 'app/CLAUDE.md': 'app' };
  const { folder } = await folderWith({ ...files, '../AGENTS.md': 'outside' });
  expect(await readInstructions(join(folder, 'app'))).toBe('root\n\napp');
});

test('notes that link out of the repository are not read', async () => {
  const { folder } = await folderWith({ '.git/HEAD': '', '../private.md': 'private' });
  symlinkSync('../private.md', join(folder, 'AGENTS.md'));
  expect(await readInstructions(folder)).toBe('');
});
