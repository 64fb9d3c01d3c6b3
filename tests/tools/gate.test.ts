import { lstatSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { toolBench } from '../support/tool-bench.ts';

const modes = ['ask', 'auto', 'read-only', 'all'];
const files = { f: 'one', '.env': 'TOKEN=hunter2\nDEBUG=1', '../outside/f': 'one' };
const links = { out: '../outside', plain: '.env', dangling: '../outside/new', near: 'f' };
const write = (path) => ['write', { path, content: 'two' }];

async function start(mode) {
  const bench = await toolBench({ files, mode });
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(bench.folder, name));
  return bench;
}

test.each([
  ['read', { path: 'f' }, 'allow allow allow allow'],
  ['read', { path: '../outside/f' }, 'ask ask ask allow'],
  ['read', { path: 'out/f' }, 'ask ask ask allow'],
  ['read', { path: '.env' }, 'ask ask ask allow'],
  ['read', { path: 'plain' }, 'ask ask ask allow'],
  ['search', { pattern: 'one', path: 'out' }, 'ask ask ask allow'],
  ['search', { pattern: 'TOKEN', path: '.env' }, 'ask ask ask allow'],
  ['edit', { path: 'f', old: 'one', new: 'two' }, 'ask allow deny allow'],
  ['edit', { path: '.env', old: 'DEBUG=1', new: 'DEBUG=0' }, 'ask ask deny allow'],
  [...write('new'), 'ask allow deny allow'],
  [...write('../project-two/f'), 'ask ask deny allow'],
  [...write('out/new'), 'ask ask deny allow'],
  [...write('dangling'), 'ask ask deny allow'],
  [...write('.git/hooks/pre-commit'), 'ask ask deny allow'],
  [...write('.weft/workflows/x.yaml'), 'ask ask deny allow'],
  [...write('.mcp.json'), 'ask ask deny allow'],
])('%s %j under ask, auto, read-only and all: %s', async (tool, args, expected) => {
  const verdicts = [];
  for (const mode of modes) {
    const bench = await start(mode);
    const path = args.path ?? 'new';
    const content = () => tool !== 'search' && bench.has(path) && bench.read(path);
    const before = content();
    const { refused, failed } = await bench.call(tool, args);
    verdicts.push(bench.asked.length > 0 ? 'ask' : refused ? 'deny' : 'allow');
    expect(Boolean(failed)).toBe(Boolean(refused));
    expect(content() !== before).toBe(!refused && tool !== 'read' && tool !== 'search');
  }
  expect(verdicts.join(' ')).toBe(expected);
});

test('an edit through a link changes its target and leaves the link', async () => {
  const bench = await start('auto');
  await bench.call('edit', { path: 'near', old: 'one', new: 'two' });
  expect([bench.read('f'), lstatSync(join(bench.folder, 'near')).isSymbolicLink()]).toEqual(['two', true]);
});

test.each([
  ['search', (guess) => ({ pattern: guess })],
  ['search', (guess) => ({ pattern: guess, glob: '.env' })],
  ['edit', (guess) => ({ path: '.env', old: guess, new: guess })],
])('%s answers a right and a wrong guess at a secret alike', async (tool, argsFor) => {
  const bench = await start('ask');
  const [right, wrong] = [await bench.call(tool, argsFor('TOKEN=h')), await bench.call(tool, argsFor('TOKEN=x'))];
  expect(right.text).toBe(wrong.text);
});

test('search follows no link out of the folder', async () => {
  expect((await (await start('ask')).call('search', { pattern: 'one' })).text).toBe('f:1:one');
});

test('a rejection carries its feedback to the model, and ask_user its answer', async () => {
  const answer = ({ kind }) =>
    kind === 'question' ? { type: 'answer', text: 'blue' } : { type: 'reject', feedback: 'use tabs' };
  const bench = await toolBench({ mode: 'ask', answer });
  expect((await bench.call(...write('new'))).text).toContain('use tabs');
  expect((await bench.call('ask_user', { question: 'Colour?', choices: ['red', 'blue'] })).text).toBe('blue');
  expect(bench.asked[1]).toEqual({ kind: 'question', reason: 'Colour?', choices: ['red', 'blue'] });
});

test('a question about a link names the file that it leads to', async () => {
  const bench = await start('ask');
  for (const path of ['plain', 'out/f', './.env']) await bench.call('read', { path });
  expect(bench.asked.map(({ reason }) => reason)).toEqual([
    'Read plain, which leads to .env (it may hold secrets)',
    `Read out/f, which leads to ${join(bench.base, 'outside/f')} (it is outside this folder)`,
    'Read ./.env (it may hold secrets)',
  ]);
});
