import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readFolderServers } from '../../src/store/mcp-files.ts';
import { idle, openChat } from '../support/chat.ts';
import { calling, replies } from '../support/conversation.ts';
import { reference, referenceScript, stubborn } from '../support/mcp.ts';
import { writeFiles } from '../support/project.ts';
import { appFor, setUp } from '../support/setup.ts';

const role = '---\ndescription: Ours\ntools: [read]\n---\nThe house style.';
const own = { name: 'own', steps: [{ id: 'a', role: 'house', prompt: 'go' }] };

async function trusted(folderSettings, user = {}) {
  const project = await setUp({ files: { '.weft/settings.json': folderSettings } });
  writeFiles(project.home, { 'settings.json': { ...user, trusted: [project.folder] } });
  return { ...project, settings: appFor(project).settings };
}

test('nothing of a folder is used until it is trusted, and one line says so', async () => {
  const project = await setUp({
    files: {
      '.weft/workflows/own.yaml': own,
      '.weft/roles/house.md': role,
      '.weft/settings.json': { budget: { job: 1 } },
    },
  });
  const odd = stubborn(project, { env: { MODE: 'two\nlines' } });
  project.write({ '.mcp.json': { mcpServers: { odd: odd.config } } });
  const before = await project.json('-p', 'hello');
  expect(before.stderr).toMatch(/^Ignoring \.weft\/roles, \.weft\/settings\.json, \.weft\/workflows, \.mcp\.json: .*$/);
  expect([before.budgetUsd, odd.starts()]).toEqual([5, 0]);
  expect((await project.weft(['run', '.weft/workflows/own.yaml'])).stderr).toContain('the role "house"');

  const { stdout } = await project.weft(['trust']);
  for (const text of ['own.yaml', 'house.md', '{"job":1}', '"MODE=two\\nlines"', odd.config.args.join(' ')])
    expect(stdout).toContain(text);
  const after = await project.json('-p', 'hello');
  expect([after.stderr, after.budgetUsd, odd.starts()]).toEqual(['', 1, 1]);
  await project.weft(['run', 'own']);
  expect(project.server.requests.at(-1).system).toContain('The house style.');

  await project.weft(['trust', '--remove']);
  expect([...(await project.json('mcp'))]).toEqual([]);
});

test('a change to .mcp.json needs trust again, and leaves the folder as tight as it was', async () => {
  const project = await trusted({ permissions: 'read-only' });
  const odd = stubborn(project);
  project.write({ '.mcp.json': { mcpServers: { odd: { command: 'true' } } } });
  await project.weft(['trust']);
  project.write({ '.mcp.json': { mcpServers: { odd: odd.config } } });
  expect((await project.weft(['-p', 'hello'])).stderr).toMatch(/^Ignoring \.mcp\.json: it has changed/);
  expect([odd.starts(), project.settings.read().permissions]).toEqual([0, 'read-only']);
});

test("trust holds for the servers that were shown, and a user's server comes before a folder's", async () => {
  const project = await setUp({ files: { '.mcp.json': { mcpServers: { a: { command: 'shown' } } } } });
  const { trust, servers, workspace } = appFor(project);
  const commands = () => [...servers.in(workspace).values()].map(({ config }) => config.command);
  const { digest } = readFolderServers(workspace);
  project.write({ '.mcp.json': { mcpServers: { a: { command: 'swapped' } } } });
  await trust.grant(workspace, digest);
  expect(commands()).toEqual([]);
  await project.weft(['trust']);
  writeFiles(project.home, { 'mcp.json': { mcpServers: { a: { command: 'mine' } } } });
  expect(commands()).toEqual(['mine']);
});

test.each([
  [{}, { permissions: 'read-only' }, { permissions: 'read-only' }],
  [{ permissions: 'all' }, { permissions: 'auto' }, { permissions: 'auto' }],
  [{}, { permissions: 'auto' }, {}],
  [{ permissions: 'read-only' }, { permissions: 'ask' }, { permissions: 'read-only' }],
  [{ budget: { month: 9 } }, { budget: { job: 1, month: 10 } }, { budget: { job: 1, month: 9 } }],
  [{}, { budget: { job: 6, thread: 26 } }, {}],
  [{}, { model: 'anthropic/claude-haiku-4-5' }, { model: 'anthropic/claude-haiku-4-5' }],
  [{ model: 'small' }, { model: 'openai/gpt-6-luna' }, { model: 'small' }],
  [{}, { model: 'elsewhere/model' }, {}],
])("the user's %j under a folder's %j is %j", async (user, folder, result) => {
  const { model, permissions, budget } = (await trusted(folder, user)).settings.read();
  expect({ model, permissions, budget }).toEqual(result);
});

test("a folder's ask and deny rules are added to the user's, in that folder only", async () => {
  const user = { allow: ['read'], deny: ['shell'] };
  const { settings, base } = await trusted({ rules: { ask: ['edit'], deny: ['read(notes)'] } }, { rules: user });
  expect(settings.read().rules).toEqual({ allow: ['read'], ask: ['edit'], deny: ['shell', 'read(notes)'] });
  expect(settings.read(base).rules).toMatchObject(user);
});

test.each([
  ['servers', { servers: { anthropic: { url: 'http://127.0.0.1:1' } } }],
  ['prices', { prices: {} }],
  ['tiers', { tiers: { small: 'a/b' } }],
  ['raised', { raised: {} }],
  ['trusted', { trusted: ['/'] }],
  ['rules.allow', { rules: { allow: ['shell'] } }],
])('a folder that sets %s is refused by that name', async (key, folder) => {
  const { settings } = await trusted(folder);
  expect(() => settings.read()).toThrow(`.weft/settings.json: a folder cannot set "${key}"`);
});

test('a folder with refused or faulty files cannot be trusted, can be distrusted, and is then no trouble', async () => {
  const project = await trusted({ prices: {} });
  expect((await project.weft(['-p', 'hello'])).exitCode).toBe(2);
  project.write({ '.mcp.json': '{ nope' });
  await project.weft(['trust', '--remove']);
  expect((await project.weft(['trust'])).exitCode).toBe(2);
  expect((await project.weft(['-p', 'hello'])).stdout).toBe('ok');
});

test("a change to the settings writes none of the folder's values, and says what the folder holds back", async () => {
  const project = await trusted({ model: 'small', permissions: 'read-only', budget: { job: 1, month: 500 } });
  expect((await project.weft(['permissions', 'auto'])).stdout).toContain('keep it at read-only');
  const { model, permissions, budget } = JSON.parse(readFileSync(project.settings.file, 'utf8'));
  expect({ model, permissions, budget }).toEqual({ permissions: 'auto' });
  expect((await project.weft(['model', 'large'])).stdout).toContain("This folder's settings name another");
  expect((await project.weft(['trust'])).stdout).toMatch(/Without effect.*: budget\.month$/m);
});

test("a .weft that is the user's own home is not taken for a folder's", async () => {
  const project = await setUp();
  const weft = (...args) => project.weft(args, { env: { WEFT_HOME: join(project.folder, '.weft') } });
  await weft('trust');
  expect(await weft('-p', 'hello')).toMatchObject({ stdout: 'ok', stderr: '' });
});

test("a run that is taken up from elsewhere has its own folder's roles and servers", async () => {
  const steps = [
    { id: 'echo', tool: 'mcp__ref__echo', with: { message: 'hi' } },
    { ...own.steps[0], needs: ['echo'] },
  ];
  const project = await setUp({
    files: {
      'w.yaml': { name: 'w', steps },
      '.weft/roles/house.md': role,
      '.mcp.json': { mcpServers: { ref: reference } },
    },
  });
  await project.weft(['trust']);
  const { id } = await project.json('run', 'w.yaml');
  expect((await project.weft(['approve', id], { cwd: project.base })).exitCode).toBe(0);
  expect(project.server.requests[0].system).toContain('The house style.');
});

test('the chat offers trust with the command in full, and then asks before a call, showing its arguments', async () => {
  const project = await setUp({
    files: { '.mcp.json': { mcpServers: { ref: reference } } },
    script: replies(calling('mcp__ref__echo', { message: 'knock' }), ({ results }) => `It said ${results[0].text}`),
  });
  const chat = await openChat(project, { columns: 240 });
  expect(await chat.sees('Trust this folder?')).toContain(referenceScript);
  chat.type('2');
  await chat.sees('now trusted');
  await chat.send('/mcp add lost -- no-such-program "an argument"');
  await chat.sees('Added lost.');
  await chat.send('go');
  await chat.sees('The chat goes on without it');
  await chat.sees(/"message": "knock".*Yes, once/s);
  chat.type('y');
  await chat.sees('It said Echo: knock');
  expect((await project.json('mcp')).at(-1).target).toBe('no-such-program "an argument"');
});

test('a no is remembered until the servers change', async () => {
  const project = await setUp({ files: { '.mcp.json': { mcpServers: { a: { command: 'first' } } } } });
  const first = await openChat(project);
  await first.sees('Trust this folder?');
  first.type('1');
  await first.sees('left out');
  await first.close();
  const second = await openChat(project);
  expect(await second.sees(idle)).not.toContain('things of its own');
  await second.close();
  project.write({ '.mcp.json': { mcpServers: { a: { command: 'second' } } } });
  await (await openChat(project)).sees(/MCP server a: second.*Trust this folder\?/s);
});
