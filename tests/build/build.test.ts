import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { watchForSilence } from '../../src/build/conductor.ts';
import { openPlaybook, warningsIn } from '../../src/build/playbook.ts';
import { mergeId } from '../../src/build/site.ts';
import { renderCard } from '../../src/repl/look/card.ts';
import { createTheme } from '../../src/repl/look/theme.ts';
import { receiptLines } from '../../src/repl/transcript/run-lines.ts';
import {
  approval,
  commitProject,
  gitIn,
  quickProject,
  rejection,
  taskOf,
  writePlansFor,
  writing,
} from '../support/builds.ts';
import { writeFiles } from '../support/project.ts';
import { setUpRepo } from '../support/reviewed-repo.ts';
import { setUpRuns } from '../support/runs.ts';
import { obedient, running, setUpBuild, task } from '../support/set-up-build.ts';

const shownInChat = (receipt) =>
  receiptLines(receipt, { width: 200, theme: createTheme({ LANG: 'C.UTF-8' }, false) }).join('\n');

describe('tasks', () => {
  test('the longest remaining path starts first, and a later task starts from the work before it', async () => {
    const weft = await setUpBuild(
      {
        '01-a': [task('short', 'src/s')],
        '02-b': [task('T1', 'src/x'), task('T2', 'src/x'), task('T3', 'src/y', { depends_on: ['T2'] })],
      },
      (request) => {
        if (taskOf(request) !== '02-b:T2') return obedient(request);
        return request.results.length > 0
          ? 'Done.'
          : { calls: [{ name: 'edit', args: { path: 'src/x', old: 'T1', new: 'T1 and T2' } }] };
      },
    );
    expect(await weft.build({ jobs: 1 })).toMatchObject({ status: 'done' });
    expect(weft.opened().map(taskOf)[0]).toBe('02-b:T1');
    expect(weft.git('show', 'result:src/x')).toBe('02-b:T1 and T2');
  });

  test('a change outside the declared files never reaches the branch, even if its agent commits it', async () => {
    const commits = 'git switch -qc own; git -c user.name=A -c user.email=a@example.com commit -qm Mine';
    const calls = [
      { name: 'write', args: { path: 'src/by-tool', content: 'x' } },
      { name: 'shell', args: { command: `echo x > src/by-shell; rm src/start.txt; git add -A; ${commits}` } },
      { name: 'write', args: { path: 'src/mine', content: 'x' } },
    ];
    const weft = await setUpBuild({ a: [task('T1', 'src/mine')] }, ({ results }) =>
      results.length > 0 ? 'Done.' : { calls },
    );
    const { remarks, filesChanged } = await weft.build();
    expect(filesChanged).toEqual(['src/mine']);
    expect(weft.built()).toEqual(['src/mine', 'src/start.txt']);
    expect(remarks.join()).toMatch(/kept from a file.*by-tool.*left out: .*src\/by-shell/);
  });

  test('an agent that changes nothing is nudged, then tried a tier up, and its build fails', async () => {
    const weft = await setUpBuild({ a: [task('T1', 'src/mine')] }, () => 'All done, and the tests pass.');
    expect(await weft.build()).toMatchObject({
      status: 'failed',
      summary: expect.stringContaining('changed none of its files'),
    });
    expect(weft.opened().map(({ model }) => model)).toEqual([
      'claude-sonnet-5-6',
      'claude-opus-5-6',
      'claude-opus-5-6',
    ]);
    expect(weft.opened()[1].prompt).toContain('take a different way');
  });

  test('a task that git has and the journal lacks is not dispatched again, whatever a crash left in git', async () => {
    const weft = await setUpBuild({ a: [task('T1', 'src/mine')] }, () => 'Nothing.');
    const { id } = await weft.build();
    const worktree = join(weft.home, 'worktrees', id, 'a+T1');
    writeFiles(worktree, { 'src/mine': 'made' });
    gitIn(worktree)('add', 'src');
    gitIn(worktree)('commit', '-m', `Write\n\nWeft-Task: ${id} a:T1`);
    // What a power cut leaves: locks, and a worktree whose record stops git from reading any.
    writeFiles(join(worktree, '..'), { 'a/.git': '' });
    writeFiles(join(weft.folder, '.git'), {
      'refs/heads/result.lock': '',
      'worktrees/a/gitdir': join(worktree, '../a/.git'),
      'worktrees/a/commondir': '',
    });
    weft.server.requests.length = 0;
    expect(await weft.command('resume', [id])).toMatchObject({ status: 'done' });
    expect([weft.server.requests, weft.git('show', 'result:src/mine')]).toEqual([[], 'made']);
  });

  test("a brief holds the signatures that the task's files import, and not the rest", async () => {
    const files = {
      ...quickProject,
      'src/user.ts': "import { parse } from './index.js';\nexport const run = () => parse('');\n",
      'src/index.ts': "export * from './parse.js';\n",
      'src/parse.ts':
        'export function parse(text: string): number { return 12345; }\nexport function unrelated(): void {}\n',
      'PRD.md': '## Running\nThe user module runs twice.\n## Billing\nInvoices are monthly.\n',
    };
    const weft = await setUpBuild({ a: [task('T1', 'src/user.ts', { covers: ['Running'] })] }, obedient, files);
    const { step } = await weft.build({}, 'PRD.md');
    const [{ prompt }] = weft.opened();
    expect(prompt).toMatch(/src\/parse.ts\n.*parse\(text: string\): number[\s\S]*runs twice/);
    expect(prompt).not.toMatch(/unrelated|12345|Invoices/);
    expect(step('build').output).toMatch(/\*\*Running\*\*: a:T1 \(\w{7}, merged\)\n.*Billing\*\*: no task covers it/);
  });

  test("a worktree has the project's packages, and one of the project's own leads into the worktree", async () => {
    const command =
      'cat node_modules/dep/name > src/mine; echo changed > own/name; cat node_modules/@my/own/name >> src/mine';
    const files = {
      ...quickProject,
      '.gitignore': 'node_modules/\n',
      'own/name': 'own\n',
      'node_modules/dep/name': 'dep\n',
    };
    const script = (request) => running(request, command);
    const weft = await setUpBuild({ a: [{ ...task('T1', 'src/mine'), files: ['src/mine', 'own'] }] }, script, files);
    mkdirSync(join(weft.folder, 'node_modules/@my'));
    symlinkSync('../../own', join(weft.folder, 'node_modules/@my/own'));
    await weft.build({ permissions: 'auto' });
    expect([weft.git('show', 'result:src/mine'), weft.read('own/name')]).toEqual(['dep\nchanged', 'own\n']);
  });
});

test("the secrets in the user's folder are hidden from a worktree's commands", async () => {
  const files = {
    ...quickProject,
    '.gitignore': '.env\nnotes\n',
    '.env': 'secret\n',
    notes: 'plain\n',
    'peek.sh': 'cat "$1/notes" "$1/.env"',
  };
  const weft = await setUpBuild({ a: [task('T1', 'src/mine')] }, undefined, files);
  weft.server.script = ({ results }) =>
    results.length > 0
      ? 'Done.'
      : { calls: [{ name: 'shell', args: { command: `sh peek.sh ${weft.folder} > src/mine` } }] };
  await weft.build({ permissions: 'auto' });
  expect(weft.git('show', 'result:src/mine')).toBe('plain');
});

test('a project in a subfolder has its submodules and the packages above it, and may rename and link', async () => {
  const files = { ...quickProject, Makefile: 'test:\n\t@cat lib/v ../node_modules/dep/name && sh check.sh\n' };
  const script = (request) => running(request, 'mv src/start.txt src/moved; ln -s moved src/link; echo 2 > lib/v');
  const weft = await setUpRuns([], { files, script });
  writeFiles(weft.base, { 'sub/v': '1\n', 'node_modules/dep/name': 'dep\n' });
  commitProject({ folder: join(weft.base, 'sub') });
  const git = gitIn(weft.base);
  git('init', '-q', '-b', 'main');
  git('-c', 'protocol.file.allow=always', 'submodule', 'add', './sub', 'project/lib');
  git('add', 'project');
  git('commit', '-qm', 'Start');
  writeFileSync(join(weft.base, '.git/hooks/pre-commit'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  const plans = writePlansFor(weft, { a: [task('T1', 'src')] });
  expect(await weft.command('build', [], { plans, permissions: 'auto', review: 'none' })).toMatchObject({
    status: 'done',
    filesChanged: ['src/link', 'src/moved', 'src/start.txt'],
  });
});

test("a researcher's task changes no file, and its answer goes to the task that needs it", async () => {
  const weft = await setUpBuild(
    { a: [task('T1', 'notes', { role: 'researcher' }), task('T2', 'src/mine', { depends_on: ['T1'] })] },
    (request) => (taskOf(request) === 'a:T1' ? 'Use base 60.' : obedient(request)),
  );
  expect(await weft.build()).toMatchObject({ status: 'done' });
  expect(weft.opened()[1].prompt).toContain('Use base 60.');
});

test('--pr pushes the branch and opens a pull request with the report, each on approval', async () => {
  const weft = await setUpRepo({ files: quickProject, script: obedient });
  const plans = writePlansFor(weft, { a: [task('T1', 'src/mine')] });
  const built = await weft.command('build', [], { plans, permissions: 'all', review: 'none', pr: '' });
  expect([built.status, weft.shell('git ls-remote --heads origin').includes(built.branch)]).toEqual(['waiting', false]);
  expect([(await weft.approve(built)).status, weft.ghFile('created')]).toEqual(['waiting', undefined]);
  expect(await weft.approve(built)).toMatchObject({ status: 'done' });
  expect(weft.shell(`git show origin/${built.branch}:src/mine`)).toBe('a:T1');
  expect(weft.ghFile('body')).toContain('## Requirements');
});

describe('a stuck plan', () => {
  const plans = {
    '01-bad': [task('T1', 'src/bad')],
    '02-after': [task('T1', 'src/after', { depends_on: ['01:T1'] })],
    '03-free': [task('T1', 'src/free')],
  };
  const script = (request) =>
    taskOf(request) === '01-bad:T1'
      ? writing(request, { 'src/bad': 'BROKEN' })
      : taskOf(request)
        ? obedient(request)
        : 'Tried.\nLESSON: never say BROKEN';

  test('is set aside while the independent ones land, and only the user can force it, unverified', async () => {
    const weft = await setUpBuild(plans, script);
    const receipt = await weft.build();
    expect(receipt).toMatchObject({ status: 'failed', summary: expect.stringContaining('01-bad was set aside') });
    expect(weft.built()).toEqual(['src/free', 'src/start.txt']);
    const fixes = weft.opened().filter(({ prompt }) => prompt.includes('# Fix'));
    expect(fixes.map(({ model }) => model)).toEqual(['claude-sonnet-5-6', 'claude-opus-5-6', 'claude-opus-5-6']);
    expect(fixes[1].prompt).toContain('Earlier attempts');
    expect(weft.opened().filter(({ system }) => system.includes('You step in'))).toHaveLength(2);
    expect(renderCard(receipt, { width: 80, theme: createTheme({ LANG: 'C.UTF-8' }, false) }).join('\n')).toMatch(
      /01-bad +1 task done.*\n.* Gates .*round 4[\s\S]*✓ 03-free/,
    );

    expect(receipt.step('build').output).toContain(`\n    weft resume ${receipt.id} --force 01-bad\n`);
    expect(shownInChat(receipt)).toMatch(/\/resume \S+ *\n[\s\S]*\/resume \S+ --force 01-bad *\n/);

    await expect(weft.command('resume', [receipt.id], { force: '03' })).rejects.toThrow('It has set aside: 01-bad');
    const forced = await weft.command('resume', [receipt.id], { force: '01' });
    expect(forced).toMatchObject({ status: 'partial', summary: expect.stringContaining('unverified') });
    expect(weft.built()).toEqual(['src/after', 'src/bad', 'src/free', 'src/start.txt']);
  });

  test('keeps its worktree, where a fix made by hand survives a clean-up and is built on', async () => {
    const weft = await setUpBuild({ '01-bad': plans['01-bad'] }, script);
    const { id } = await weft.build();
    const worktree = join(weft.home, 'worktrees', id, '01-bad');
    writeFileSync(join(worktree, 'src/bad'), 'mended');
    weft.git('worktree', 'add', '--detach', '../mine');
    expect(await weft.call('build', [], { clean: '' })).toMatchObject({ json: { kept: [worktree], removed: [] } });
    expect(await weft.command('resume', [id])).toMatchObject({ status: 'done' });
    expect([weft.git('show', 'result:src/bad'), existsSync(worktree)]).toEqual(['mended', false]);
    expect(weft.git('worktree', 'list')).toContain('/mine');
  });

  test('that repeats across builds becomes a warning in later briefs, until it is pruned', async () => {
    const mended = (request) =>
      request.prompt.includes('# Fix')
        ? writing(request, { 'src/bad': 'fine' }, 'LESSON: never say BROKEN')
        : script(request);
    const weft = await setUpBuild({ '01-bad': plans['01-bad'] }, mended);
    const warned = async (branch) => {
      weft.server.requests.length = 0;
      await weft.build({ branch });
      return weft.opened()[0].prompt.includes('never say BROKEN');
    };
    expect([await warned('one'), await warned('two'), await warned('three')]).toEqual([false, false, true]);
    expect(warningsIn(openPlaybook(weft.app.home, weft.folder))).toHaveLength(1);
    await weft.call('playbook', ['forget', (await weft.call('playbook', [])).json[0].id]);
    expect(warningsIn(openPlaybook(weft.app.home, weft.folder))).toEqual([]);
  });
});

describe('the verdict', () => {
  const one = { a: [task('T1', 'src/mine')] };

  test.each([
    ['no checks', { 'src/start.txt': '' }, 'built but untested'],
    ['an old failure', { ...quickProject, 'src/old': 'BROKEN' }, '1 old failure left as found'],
  ])('a project with %s is at best partial, and is not deployed', async (_, files, summary) => {
    const weft = await setUpBuild(one, obedient, {
      ...files,
      'package.json': { scripts: { deploy: 'touch "$HOME/deployed"' } },
    });
    const receipt = await weft.build({ deploy: '' });
    expect(receipt).toMatchObject({
      status: 'partial',
      summary: expect.stringContaining(summary),
      statuses: { deploy: 'skipped' },
    });
    expect([weft.opened().length, existsSync(join(weft.env.HOME, 'deployed'))]).toEqual([1, false]);
  });

  describe('after one merge left an old failure and the next cured it', () => {
    const plansFor = (old) => ({ a: one.a, b: [task('T1', old, { depends_on: ['a:T1'] })] });
    const curing = (old) => (request) =>
      taskOf(request) === 'b:T1' ? writing(request, { [old]: 'fine' }) : obedient(request);

    test('the build is done, whatever the failure was called', async () => {
      const old = 'src/reads; writes';
      const weft = await setUpBuild(plansFor(old), curing(old), { ...quickProject, [old]: 'BROKEN' });
      expect(await weft.build()).toMatchObject({ status: 'done' });
    });

    test('a journal that has each caveat only as a line gives the same verdict', async () => {
      const files = { ...quickProject, 'src/old': 'BROKEN' };
      const weft = await setUpBuild(plansFor('src/old'), curing('src/old'), files);
      const { id } = await weft.build();
      const file = join(weft.home, 'runs', `${id}.jsonl`);
      const events = readFileSync(file, 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
      const merged = events.findLastIndex(
        ({ type, path }) => type === 'step.finished' && path === `build/${mergeId('b')}`,
      );
      expect(events.slice(0, merged).some(({ caveats }) => caveats)).toBe(true);
      const lines = events.slice(0, merged + 1).map((event) => `${JSON.stringify({ ...event, caveats: undefined })}\n`);
      writeFileSync(file, lines.join(''));
      expect(await weft.command('resume', [id])).toMatchObject({ status: 'done' });
    });
  });

  test('a test that one plan weakened is still held against the build after the next, whatever it is called', async () => {
    const file = 'tests/old failure.test.js';
    const testing = (skip) => `test${skip}('adds', () => {\n  expect(1 + 1).toBe(2);\n});\n`;
    const weft = await setUpBuild(
      { a: [task('T1', file)], b: [task('T1', 'src/b', { depends_on: ['a:T1'] })] },
      (request) => (taskOf(request) === 'a:T1' ? writing(request, { [file]: testing('.skip') }) : obedient(request)),
      { ...quickProject, [file]: testing('') },
    );
    expect(await weft.build()).toMatchObject({
      status: 'partial',
      summary: expect.stringContaining(`weakened: ${file}`),
    });
  });

  test('a build that is done is deployed from its branch', async () => {
    const weft = await setUpBuild(one, obedient, {
      ...quickProject,
      Makefile: `${quickProject.Makefile}deploy:\n\t@cat src/mine\n`,
    });
    expect((await weft.build({ deploy: '' })).step('deploy')).toMatchObject({ status: 'done', note: 'a:T1' });
  });

  test('an approval that lists a blocker merges nothing', async () => {
    const findings = [{ severity: 'blocker', file: 'f', problem: 'p' }];
    const said = JSON.stringify({ verdict: 'approve', summary: '', findings });
    const weft = await setUpBuild(one, (request) => (request.prompt.includes('# Review') ? said : obedient(request)));
    expect(await weft.build({ review: 'quick' })).toMatchObject({ status: 'failed' });
    expect(weft.built()).toEqual(['src/start.txt']);
  });

  test('an unreadable review merges nothing, and a fix then made by hand is what is merged', async () => {
    const weft = await setUpBuild(one, (request) => (request.prompt.includes('# Review') ? 'Hm.' : obedient(request)));
    const { id, status } = await weft.build({ review: 'quick' });
    expect([status, weft.built()]).toEqual(['failed', ['src/start.txt']]);
    writeFiles(join(weft.home, 'worktrees', id, 'a'), { 'src/mine': 'mended' });
    weft.server.script = () => approval;
    expect(await weft.command('resume', [id])).toMatchObject({ status: 'done' });
    expect(weft.git('show', 'result:src/mine')).toBe('mended');
  });

  test('specialists join on their triggers, and the scribe can change only docs', async () => {
    const script = (request) => {
      if (request.prompt.includes('# Document'))
        return writing(request, { 'src/mine': 'sneaked', 'README.md': 'documented' });
      return taskOf(request) ? writing(request, { 'src/mine': 'check(password)' }) : approval;
    };
    const weft = await setUpBuild(one, script, { ...quickProject, 'README.md': 'old' });
    const { step } = await weft.build({ review: 'full' });
    expect(step('build/a/review').note).toBe('Approved by architect, auditor, security-reviewer');
    expect(['README.md', 'src/mine'].map((file) => weft.git('show', `result:${file}`))).toEqual([
      'documented',
      'check(password)',
    ]);
  });

  test('docs that their verifier rejects twice are left out', async () => {
    const script = (request) => {
      if (request.prompt.startsWith('# Document')) return writing(request, { 'README.md': 'untrue' });
      if (taskOf(request)) return obedient(request);
      return request.prompt.includes('# Review') ? approval : rejection('It does no such thing');
    };
    const weft = await setUpBuild(one, script, { ...quickProject, 'README.md': 'old' });
    expect((await weft.build({ review: 'full' })).remarks.join()).toMatch(/docs were not updated.*no such thing/);
    expect(weft.git('show', 'result:README.md')).toBe('old');
  });

  test("a plan is told of an interface that an earlier plan's fix changed", async () => {
    const work = {
      '01:T1': { 'src/a.js': 'export function f(x) {} // BROKEN' },
      '02:T1': { 'src/b.js': "import { f } from './a.js'; f(1);" },
    };
    const script = (request) =>
      request.prompt.includes('# Fix')
        ? writing(request, { 'src/a.js': 'export function f(x, y) {}' })
        : taskOf(request)
          ? writing(request, work[taskOf(request)])
          : 'Seen.';
    const weft = await setUpBuild(
      { '01': [task('T1', 'src/a.js')], '02': [task('T1', 'src/b.js', { depends_on: ['01:T1'] })] },
      script,
    );
    expect((await weft.build()).remarks.join()).toMatch(/02 was gated again.*f\(x\) is now .*f\(x, y\)/);
  });
});

describe('from a PRD', () => {
  const prd = '# Tool\n## Checks\nIt has tests.\n## Greeting\nIt greets.\n';
  const planned = (id, files, covers, more = {}) => ({ id, title: id, files, acceptance: ['works'], covers, ...more });
  const scaffold = {
    id: '01-start',
    title: 'Start',
    text: 'Set up.',
    tasks: [planned('T1', Object.keys(quickProject), ['S1'])],
  };
  const greeting = {
    id: '02-greet',
    title: 'Greet',
    text: 'Greet.',
    depends_on: ['01'],
    tasks: [planned('T1', ['src/greet'], ['S2'])],
  };
  const script = (request) => {
    if (taskOf(request)) return taskOf(request) === '01-start:T1' ? writing(request, quickProject) : obedient(request);
    return JSON.stringify({ plans: request.prompt.includes('No task covers S2') ? [scaffold, greeting] : [scaffold] });
  };

  test('plans that miss a section go back, wait for approval with a cap, can be edited, and build an empty repository', async () => {
    const weft = await setUpRuns([], { files: { 'PRD.md': prd }, script });
    const git = gitIn(weft.folder);
    git('init', '-q', '-b', 'main');
    const { id, waits } = await weft.command('build', ['PRD.md'], {
      permissions: 'all',
      review: 'none',
      branch: 'result',
    });
    expect(waits).toMatchObject([
      { reason: expect.stringMatching(/^Build 2 plans, 2 tasks, about \$0\.\d+, with a cap of \$\d+\.00\?/) },
    ]);
    expect(git('for-each-ref')).toBe('');

    writeFiles(join(weft.home, 'builds', id, 'plans'), {
      '02-greet/tasks.toml': '[[task]]\nid = "T1"\ntitle = "Edited"\nfiles = ["src/edited"]\n',
    });
    expect((await weft.command('approve', [id])).waits[0].preview.text).toContain('Edited (src/edited)');
    expect(await weft.command('approve', [id])).toMatchObject({ status: 'done' });
    expect(git('ls-tree', '-r', '--name-only', 'result').split('\n')).toEqual([
      'Makefile',
      'check.sh',
      'src/edited',
      'src/start.txt',
    ]);
    expect(git('status', '--porcelain', '--branch')).toMatch(/No commits yet on main/);
  });

  test('--plan-only leaves plans that --plans takes, and no branch or worktree', async () => {
    const weft = await setUpBuild(undefined, script, { 'PRD.md': prd });
    const receipt = await weft.build({ 'plan-only': '' }, 'PRD.md');
    const { step, status } = receipt;
    expect(step('approve').output).toContain('weft build PRD.md --plans');
    expect(shownInChat(receipt)).toContain(' /build PRD.md --plans');
    expect([
      status,
      weft.git('branch', '--format=%(refname:short)'),
      weft.git('worktree', 'list').split('\n').length,
    ]).toEqual(['done', 'main', 1]);
    expect(await weft.build({ plans: step('approve').data.folder }, 'PRD.md')).toMatchObject({ status: 'done' });
  });

  test('--yes goes on unattended, and stops at the cap that it was given', async () => {
    const weft = await setUpBuild(undefined, script, { 'PRD.md': prd });
    expect(await weft.build({ yes: '', budget: 2 }, 'PRD.md')).toMatchObject({ status: 'done', budgetUsd: 2 });
    expect(await weft.build({ yes: '', budget: 0.01, branch: 'other' }, 'PRD.md')).toMatchObject({
      status: 'waiting',
      waits: [{ kind: 'budget' }],
    });
  });
});

test.each([
  [{ branch: 'main' }, 'exists already'],
  [{ branch: '--force' }, 'not a valid name'],
  [{ deploy: '' }, 'no deploy command'],
  [{ pr: '' }, 'remote'],
  [{ permissions: 'read-only' }, 'read-only'],
])('a build with %j is refused before anything is spent', async (options, reason) => {
  const weft = await setUpBuild({ a: [task('T1', 'src/mine')] });
  await expect(weft.build(options)).rejects.toThrow(reason);
  expect(weft.server.requests).toEqual([]);
});

test('an agent that falls silent is ended, and one that waits for a person is not', async () => {
  const watch = (status, work) => {
    const { signal } = new AbortController();
    return watchForSilence({ state: { status }, actor: { signal }, caller: {} }, work, 24);
  };
  const hanging = ({ caller }) => new Promise((_, reject) => caller.signal.addEventListener('abort', reject));
  const silent = watch('running', hanging);
  const waiting = watch(
    'waiting',
    async ({ caller }) =>
      (await silent) && (await watch('running', hanging)) && { status: 'done', output: caller.signal.aborted },
  );
  expect(await silent).toMatchObject({ status: 'failed', note: expect.stringContaining('silent') });
  expect(await waiting).toEqual({ status: 'done', output: false });
});

test('a workflow under --worktree ends on its own branch, and leaves the folder and undo alone', async () => {
  const steps = [
    { id: 'write', tool: 'write', with: { path: 'src/new', content: 'new' } },
    { id: 'check', needs: 'write', verify: ['test'] },
  ];
  const weft = await setUpRuns(steps, { files: quickProject });
  const git = commitProject(weft);
  const { id, branch, status, checks } = await weft.run({ worktree: '' });
  expect([status, checks[0].counts.passed, git('show', `${branch}:src/new`), weft.has('src/new')]).toEqual([
    'done',
    2,
    'new',
    false,
  ]);
  expect(git('worktree', 'list').split('\n')).toHaveLength(1);
  await expect(weft.call('undo', [id])).rejects.toThrow(`on the branch ${branch}`);
  expect(await weft.command('again', [id])).toMatchObject({ status: 'done', branch });

  git('switch', '-q', branch);
  await expect(weft.command('again', [id])).rejects.toThrow('is checked out in');
});

test("a step in a worktree cannot edit the user's checkout, even under all", async () => {
  const weft = await setUpRuns([], { files: quickProject });
  commitProject(weft);
  weft.define([{ id: 'write', tool: 'write', with: { path: join(weft.folder, 'src/start.txt'), content: 'new' } }]);
  expect(await weft.run({ worktree: '' })).toMatchObject({ summary: expect.stringContaining("user's own checkout") });
  expect(weft.read('src/start.txt')).toBe('start\n');
});
