import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { idle, openChat } from '../support/chat.ts';
import { calling, replies } from '../support/conversation.ts';
import { writeFiles } from '../support/project.ts';
import { setUp } from '../support/setup.ts';
import { toolBench } from '../support/tool-bench.ts';

const [exported, stored] = ['sk-exported-0123456789', 'sk-stored-9876543210'];
const files = { 'notes.txt': `first ${exported}\nsecond ${stored}\n`, 'AGENTS.md': exported };

async function start(script = undefined) {
  const project = await setUp({ files, script, env: { FAL_KEY: exported, SECOND_NAME: exported } });
  writeFiles(project.home, { 'keys.json': { version: 1, keys: { openai: stored } } });
  const kept = () =>
    readdirSync(project.home, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && entry.name !== 'keys.json')
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
      .join('\n');
  return { ...project, kept };
}

function expectClean(text) {
  expect(text).toContain('[provider key]');
  expect(text).not.toMatch(/sk-(exported|stored)/);
}

test('a key in a message, a file or the output of a command reaches neither the model nor the records', async () => {
  const command = 'cat notes.txt; echo "$SECOND_NAME" | tr a-z A-Z';
  const project = await start(replies(calling('read', { path: 'notes.txt' }), calling('shell', { command }), 'done'));
  const { stdout, stderr } = await project.weft(['-p', `use ${stored}`, '--permissions', 'all', '--events']);
  const sent = JSON.stringify(project.server.requests.map(({ system, messages }) => [system, messages]));
  for (const text of [sent, stdout + stderr, project.kept()]) expectClean(text);
  expect(sent).toContain('[PROVIDER KEY]');
});

test("a key in a run's input, output or failure is in neither its receipt nor its journal", async () => {
  const project = await start();
  const steps = [
    { id: 'a', run: 'cat notes.txt' },
    { id: 'b', run: 'cat notes.txt >&2; false' },
  ];
  project.write({ 'w.yaml': { name: 'w', steps } });
  for (const text of [JSON.stringify(await project.json('run', 'w.yaml', exported)), project.kept()]) expectClean(text);
});

test('an error does not repeat a key', async () => {
  expectClean((await (await start()).weft(['permissions', stored])).stderr);
});

test('a key typed in the chat is kept out of the input history, the thread and its export', async () => {
  const project = await start(replies('Noted.'));
  const chat = await openChat(project);
  await chat.send(`remember ${exported}`);
  await chat.sees((text) => text.includes('Noted.') && idle(text));
  await chat.send('!cat notes.txt');
  await chat.sees('second [provider key]');
  await chat.send('/export out.md');
  await expect.poll(() => project.has('out.md') && project.kept().includes('/export')).toBe(true);
  for (const text of [project.read('out.md'), project.kept()]) expectClean(text);
});

test('the mark is never written over the key that it stands for', async () => {
  const bench = await toolBench({ files, env: { FAL_KEY: exported } });
  const { text } = await bench.call('read', { path: 'notes.txt' });
  expect((await bench.call('write', { path: 'notes.txt', content: `${text}\nthird` })).failed).toBe(true);
  expect(bench.read('notes.txt')).toBe(files['notes.txt']);
});
