import { expect, test } from 'vitest';
import { writeFiles } from '../support/project.ts';
import { setUpRuns } from '../support/runs.ts';
import { needsSandbox, withoutSandbox } from '../support/sandbox.ts';
import { setUp } from '../support/setup.ts';
import { toolBench } from '../support/tool-bench.ts';

const files = { 'docs/a.md': 'one', 'sub/b.txt': 'one', '.env': 'one', '../outside/f': 'one' };

async function verdictOf(mode, rules, tool, args) {
  const bench = await toolBench({ files, mode, rules, protocol: 'none' });
  withoutSandbox(bench);
  const { refused } = await bench.call(tool, args);
  return bench.asked.length > 0 ? 'ask' : refused ? 'deny' : 'allow';
}

test.each([
  ['touch a', 'allow'],
  ['touch a b && ls | wc -l', 'allow'],
  ['timeout 5 touch a 2>/dev/null', 'allow'],
  ['touch a > docs/log', 'allow'],
  ['touchy a', 'ask'],
  ['./touch a', 'ask'],
  ['touch a; rm a', 'ask'],
  ['touch a && rm a', 'ask'],
  ['touch a | sh', 'ask'],
  ['touch a\nrm a', 'ask'],
  ['touch $(rm a)', 'ask'],
  ['touch `rm a`', 'ask'],
  ['touch <(rm a)', 'ask'],
  ['touch a > log', 'ask'],
  ['touch a < .env', 'ask'],
  ['touch ../outside/new', 'ask'],
  ['LD_PRELOAD=x touch a', 'ask'],
  ['touch a <<E\n`rm a`\nE', 'ask'],
])('a rule that allows touch must cover every part of %j: %s', async (command, verdict) => {
  expect(await verdictOf('ask', { allow: ['shell(touch *)', 'edit(docs/**)'] }, 'shell', { command })).toBe(verdict);
});

test.each([
  'git push',
  'ls && git push origin',
  'echo "$(git push)"',
  'git -C . push',
  'env A=1 git pu"sh"',
  "bash -c 'git push'",
  'echo a | xargs git push',
  'find . -exec git push \\;',
  '/usr/bin/git push',
  'cat sub/b.txt',
  'grep -r one sub',
  'echo x > docs/a.md',
])('deny wins over allow and over all: %j', async (command) => {
  const rules = { allow: ['shell'], deny: ['shell(git push *)', 'read(*.txt)', 'edit(docs/**)'] };
  expect(await verdictOf('all', rules, 'shell', { command })).toBe('deny');
});

const write = (path) => ['write', { path, content: 'two' }];
test.each([
  ['ask', { allow: ['edit(docs/**)'] }, write('docs/new/c.md'), 'allow'],
  ['ask', { allow: ['edit(docs/*.md)'] }, write('docs/new/c.md'), 'ask'],
  ['ask', { allow: ['edit(docs/**)'] }, write('docs/../c.md'), 'ask'],
  ['ask', { allow: ['edit'] }, write('.git/config'), 'ask'],
  ['read-only', { allow: ['edit'] }, write('docs/a.md'), 'deny'],
  ['auto', { ask: ['edit(*.md)'], allow: ['edit'] }, write('docs/a.md'), 'ask'],
  ['all', { ask: ['edit(*.md)'] }, write('docs/a.md'), 'allow'],
  ['all', { deny: ['read(docs)'] }, ['edit', { path: 'docs/a.md', old: 'one', new: 'two' }], 'deny'],
  ['all', { deny: ['read(.env)'] }, ['read', { path: '.env' }], 'deny'],
  ['ask', { allow: ['read(.env)'] }, ['read', { path: '.env' }], 'allow'],
  ['ask', { allow: ['read(*)'] }, ['read', { path: '.env' }], 'ask'],
  ['ask', { allow: ['read(~/../outside/**)'] }, ['read', { path: '../outside/f' }], 'allow'],
  ['ask', { ask: ['shell(ls *)'] }, ['shell', { command: 'ls' }], 'ask'],
])('in %s, %j decides %j: %s', async (mode, rules, [tool, args], verdict) => {
  expect(await verdictOf(mode, rules, tool, args)).toBe(verdict);
});

test('search leaves out what a rule denies', async () => {
  const bench = await toolBench({ files, rules: { deny: ['read(sub/**)', 'read(.env)'] } });
  expect((await bench.call('search', { pattern: 'one' })).text).toBe('docs/a.md:1:one');
});

test('in auto, a line that cannot be held against the rules asks', async (context) => {
  needsSandbox(context);
  const bench = await toolBench({ mode: 'auto', rules: { deny: ['shell(touch *)'] } });
  await bench.call('shell', { command: '$(echo touch) a' });
  expect([bench.asked.length, bench.has('a')]).toEqual([1, false]);
});

test('weft permissions adds, moves, lists and removes rules, which runs then obey', async () => {
  const project = await setUp({ files: { 'w.yaml': { name: 'w', steps: [{ id: 'a', run: 'touch a' }] } } });
  const rule = 'shell(touch *)';
  await project.weft(['permissions', 'deny', rule]);
  expect((await project.json('run', 'w.yaml', '--permissions', 'all')).summary).toContain(`the rule ${rule} denies it`);
  await project.weft(['permissions', 'allow', rule]);
  expect((await project.json('permissions')).rules).toEqual({ allow: [rule], ask: [], deny: [] });
  expect((await project.json('run', 'w.yaml')).status).toBe('done');
  await project.weft(['permissions', 'remove', rule]);
  expect((await project.json('run', 'w.yaml')).status).toBe('waiting');
  expect((await project.weft(['permissions', 'deny', 'touch'])).stderr).toContain('is not a rule');
});

test("a trusted folder's rules are added to the user's", async () => {
  const runs = await setUpRuns([{ id: 'a', run: 'touch a' }], {
    files: { '.weft/settings.json': { rules: { deny: ['shell(touch *)'] } } },
  });
  writeFiles(runs.home, { 'settings.json': { trusted: [runs.folder] } });
  expect((await runs.run()).summary).toContain('denies it');
});

test('a reading run step needs no approval, unless a value makes it write', async () => {
  const runs = await setUpRuns([{ id: 'a', run: 'sort {{ inputs.job }} w.yaml' }], { top: { inputs: { job: {} } } });
  expect((await runs.run({ permissions: 'ask' }, '-r')).status).toBe('done');
  expect((await runs.run({ permissions: 'ask' }, '-omade')).status).toBe('waiting');
});
