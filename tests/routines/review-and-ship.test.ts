import { expect, test } from 'vitest';
import { openCheckout } from '../../src/repo/checkout.ts';
import { parsePatch, readParts, splitIntoParts, wholeFile } from '../../src/routines/review/diff.ts';
import { readTarget } from '../../src/routines/review/target.ts';
import { writeFiles } from '../support/project.ts';
import { finding, reviewers, setUpRepo, sum } from '../support/reviewed-repo.ts';

test('reports only findings that are in the change and survive refutation, merged and ranked', async () => {
  const script = reviewers(
    {
      correctness: [
        finding({ line: 40, file: './sum.js' }),
        finding({ title: 'Invented', quote: 'eval(a)' }),
        finding({ title: 'Old', line: 1, quote: 'export function sum' }),
        finding({ title: 'Elsewhere', file: 'other.js' }),
      ],
      security: [
        finding({ quote: '2 +   return a - b;' }),
        finding({ title: 'Runs its input', file: 'café run.js', line: 1, quote: 'eval(x)', severity: 'low' }),
      ],
      tests: [finding({ title: 'Has no test' })],
    },
    (prompt) =>
      prompt.includes('Has no test') ? { verdict: 'refuted' } : prompt.includes('Runs its') && { severity: 'critical' },
  );
  const weft = await setUpRepo({ script, remote: false });
  weft.write({
    'sum.js': sum('-'),
    'café run.js': '\uFEFFeval(x);\r\n',
    '.env': 'TOKEN=hunter2',
    'node_modules/a/b.js': 'x',
  });
  const receipt = await weft.workflow('review', undefined, 'read-only');
  const { data, output } = receipt.step('report');
  expect(receipt.status).toBe('done');
  expect(data.findings).toMatchObject([
    { file: 'café run.js', line: 1, severity: 'critical' },
    { file: 'sum.js', line: 2, views: ['correctness', 'security'] },
  ]);
  for (const said of [
    'Invented: the quoted text is not in the diff',
    'Old: the change does not touch',
    'Elsewhere: that file is not in the change',
    'Has no test: refuted',
    '.env (may hold secrets)',
    'node_modules/ (installed',
  ])
    expect(output).toContain(said);
  const asked = weft.asked();
  expect(asked).toHaveLength(6);
  expect(asked.join()).not.toContain('hunter2');
});

test('takes uncommitted work first, then the branch, and calls no model where there is nothing', async () => {
  const weft = await setUpRepo();
  const scope = async (job = undefined) => (await weft.workflow('review', job)).step('scope').note;
  expect(await weft.workflow('review')).toMatchObject({ status: 'done', costUsd: 0 });
  expect(weft.asked()).toEqual([]);
  expect(await scope('sum.js')).toBe('all of sum.js: 1 file, +3 -0');
  weft.shell(
    'git switch -qc work; echo a >a.js; git add .; git commit -qm A; echo b >b.js; git add .; git commit -qm B',
  );
  expect(await scope()).toBe('work against origin/main: 2 files, +2 -0');
  weft.write({ 'sum.js': sum('-') });
  expect(await scope()).toBe('the uncommitted changes: 1 file, +1 -1');
  expect(await scope('HEAD~1')).toMatch(/^commit \w+ \(A\): 1 file/);
  expect(await scope('main..work b.js')).toBe('main..work in b.js: 1 file, +1 -0');
});

test('reads names from a job, and takes no ordinary word for one', async () => {
  const weft = await setUpRepo({ files: { 'tests/a b.js': '' }, remote: false });
  weft.shell('git branch fix/it');
  const repo = openCheckout({ workspace: weft.folder, env: weft.env, signal: new AbortController().signal });
  const read = (job) => readTarget(job, weft.folder, repo);
  for (const [job, wanted] of Object.entries({
    'look at the main loop and whether the tests cover it': {},
    'hmm... is read/write safe here?': {},
    'review tests': { paths: ['tests'] },
    'review "tests/a b.js" and sum.js, please.': { paths: ['tests/a b.js', 'sum.js'] },
    'review fix/it against main': { revision: { type: 'branch', name: 'fix/it', base: 'main' } },
    'the last two commits': { revision: { type: 'range', from: 'HEAD~2', to: 'HEAD' } },
    'review this branch for races': { revision: { type: 'branch' } },
    'what I staged': { revision: { type: 'staged' } },
  }))
    expect(await read(job), job).toEqual({ paths: [], ...wanted });
  for (const job of ['review src/gone.js', 'commit abc1234', 'branch nope'])
    await expect(read(job)).rejects.toThrow('is no commit, branch or path');
});

test('shows every line of a large change to each reviewer, and refuses one past the limit unread', async () => {
  const weft = await setUpRepo({ remote: false });
  const lines = (amount) => Array.from({ length: amount }, (_, index) => `const value${index} = '${'x'.repeat(80)}';`);
  weft.write({ 'big.js': lines(1000).join('\n') });
  expect((await weft.workflow('review')).step('scope').note).toContain('in 3 parts');
  expect(
    weft
      .asked()
      .join('\n')
      .match(/const value\d+ /g),
  ).toHaveLength(3000);
  weft.write({ 'big.js': lines(25_000).join('\n') });
  expect((await weft.workflow('review')).summary).toContain('over the limit of 60');
  expect(weft.asked()).toEqual([]);
});

test('keeps odd names, renames and text that looks like a diff apart', async () => {
  const weft = await setUpRepo({ files: { 'old name.js': sum('*'), 'gone.txt': 'a\nb\n' }, remote: false });
  weft.write({ 'a"b\tc.txt': 'diff --git x x\n=== "sum.js" (new)\n@@ -1 +9 @@\n', 'pic.png': Buffer.from([0, 1]) });
  const files = parsePatch(weft.shell('mv old* new.js; rm gone.txt; git add -A; git diff --no-prefix HEAD'));
  expect(files.map(({ path, state, lines }) => [path, state, lines.map(({ number }) => number)])).toEqual([
    ['a"b\tc.txt', 'new', [1, 2, 3]],
    ['gone.txt', 'deleted', [1, 2]],
    ['new.js', 'renamed from old name.js', []],
    ['pic.png', 'binary', []],
  ]);
  const all = [...files, wholeFile('empty', '', 'new')];
  expect([...readParts(splitIntoParts(all))]).toEqual(all.map(({ path, lines }) => [path, lines]));
});

/** Checks that start at once. They fail while there is a file beside the project called `broken`. */
const checked = {
  'package.json': { scripts: { test: 'sh test.sh' } },
  'test.sh': '[ ! -e ../broken ]',
};
const quickNpm = '#!/bin/sh\nexec sh test.sh\n';
const twice = { 'twice.js': 'export const twice = (n) => n * 2;\n' };
const shown = ({ waits: [wait] }) => `${wait.reason}\n${wait.preview.text}`;
const remoteBranches = (weft) => weft.shell('git -C ../remote.git branch --format="%(refname:short)"');

async function setUpShip(options = {}) {
  const weft = await setUpRepo({ files: checked, ...options });
  weft.program('bin/npm', quickNpm);
  weft.write(twice);
  return { ...weft, ship: (permissions = 'all') => weft.workflow('review-and-ship', undefined, permissions) };
}

test('commits, pushes and opens a pull request, each only after showing what it will do', async () => {
  const weft = await setUpShip();
  weft.write({ '.env': 'TOKEN=hunter2', 'debug.log': '', 'sum.js': sum('*') });
  const commit = await weft.ship();
  expect(shown(commit).split('\n')).toEqual([
    'Commit 2 files to add-twice',
    'Branch: add-twice (new, from main)',
    ...['Files:', '  changed sum.js', '  new     twice.js'],
    ...['Left out:', '  .env (may hold secrets)', '  debug.log (a stray file)'],
    ...['Message:', 'Add $(touch run) "twice"', '', '#1 asked for it.'],
  ]);
  expect(weft.shell('git branch --show-current; git diff --cached')).toBe('main');

  const push = await weft.approve(commit);
  expect(shown(push)).toMatch(
    /^Push 1 commit to origin\/add-twice\nRemote: origin \(\.\.\/remote\.git\)\n.*\(new\)\nCommits:\n {2}\w+ Add/,
  );
  expect(remoteBranches(weft)).toBe('main');

  const request = await weft.approve(push);
  expect(weft.ghFile('created')).toBeUndefined();
  const done = await weft.approve(request);
  expect(done.status).toBe('done');
  expect(done.step('report').output).toContain('Opened: https://example.test/me/sums/pull/1');
  expect(shown(request)).toContain(`Title: --web \`twice\`\n\n${weft.ghFile('body')}`);
  expect(weft.ghFile('body')).toMatch(/^Doubles a number\.\n\n- Checks: npm test/);
  expect(weft.ghFile('created')).toContain('--base=main\n--head=add-twice\n--title=--web `twice`\n');
  expect(weft.shell('git -C ../remote.git show --name-only --format=%B add-twice')).toBe(
    'Add $(touch run) "twice"\n\n#1 asked for it.\n\n\nsum.js\ntwice.js',
  );
  expect(weft.shell('git rev-parse --abbrev-ref @{u}; git log --oneline main | wc -l')).toMatch(
    /^origin\/add-twice\s+1$/,
  );
});

test('offers nothing after failed checks, even on a resume', async () => {
  const weft = await setUpShip();
  weft.shell('touch ../broken');
  const { id } = await weft.ship();
  const receipt = await weft.command('resume', [id]);
  expect(receipt).toMatchObject({ status: 'failed', waits: [], statuses: { checks: 'failed', commit: 'skipped' } });
});

test('asks before going on past a serious finding and untested checks, and a no ships nothing', async () => {
  const weft = await setUpShip({ files: {}, script: reviewers({ correctness: [finding()] }) });
  weft.write({ 'sum.js': sum('-') });
  const asked = await weft.ship();
  expect(shown(asked)).toMatch(/sum\.js:2 Subtracts instead of adding \(high\)\n.*No test command/);
  expect((await weft.command('reject', [asked.id])).status).toBe('stopped');
  expect(weft.shell('git log --all --oneline | wc -l')).toBe('1');
});

test("the pull request says that a check could not run, and leaves out this machine's reason", async () => {
  const weft = await setUpShip();
  weft.write({ 'test.sh': '/home/me/bin/runner' });
  let receipt = await weft.ship();
  expect(shown(receipt)).toContain('/home/me/bin/runner');
  while (receipt.waits.length > 0) receipt = await weft.approve(receipt);
  expect(weft.ghFile('body')).toContain('- Checks: untested. npm test: could not run\n');
});

test('reviews and checks again where a file changes during the approval, or a hook rewrites one', async () => {
  const weft = await setUpShip();
  weft.program('project/.git/hooks/pre-commit', '#!/bin/sh\necho "// tidied" >>twice.js; git add twice.js\n');
  const first = await weft.ship();
  expect(shown(first)).toContain('Hooks:  pre-commit');
  weft.write({ 'sum.js': sum('*') });
  const second = await weft.approve(first);
  expect(shown(second)).toContain('Commit 2 files');
  expect(second.step('checks').round).toBe(2);
  weft.asked();
  const third = await weft.approve(second);
  expect(shown(third)).toContain('Push 1 commit');
  expect(third.step('checks').round).toBe(3);
  expect(weft.asked().join()).toContain('// tidied');
});

test('a hook that refuses leaves the index as it was, and says why', async () => {
  const weft = await setUpShip();
  weft.program('project/.git/hooks/pre-commit', '#!/bin/sh\necho "No tabs"; exit 1\n');
  expect((await weft.approve(await weft.ship())).summary).toBe('Commit: The commit failed: No tabs');
  expect(weft.shell('git status --short')).toBe('?? twice.js');
});

test('says what stands in the way before any model is called', async () => {
  const weft = await setUpShip();
  expect((await weft.ship('read-only')).summary).toContain('read-only');
  weft.write({ 'config.js': `const token = 'ghp_${'a'.repeat(36)}';` });
  expect((await weft.ship()).summary).toContain('secret would be committed in config.js');
  weft.shell('rm config.js; touch ../bin/signed-out');
  expect(shown(await weft.ship())).toContain('gh is not signed in');
  weft.program('bin/gh', '#!/bin/sh\nexit 127\n');
  expect(shown(await weft.ship())).toContain('gh is not installed');
  weft.shell('rm twice.js');
  expect(await weft.ship()).toMatchObject({ status: 'done', steps: { 0: { note: 'Nothing to ship' } } });
  expect(weft.asked()).toEqual([]);
});

test('with no remote it goes as far as the commit, and is partial', async () => {
  const weft = await setUpShip({ remote: false });
  const asked = await weft.ship();
  expect(shown(asked)).toContain('has no remote');
  const receipt = await weft.approve(await weft.approve(asked));
  expect(receipt).toMatchObject({ status: 'partial', statuses: { commit: 'done', push: 'untested' } });
});

const branches = { branch: 'work', base: 'main' };
const publishing = [
  { id: 'push', tool: 'ship_push', with: branches },
  { id: 'open', needs: 'push', tool: 'ship_pull_request', with: { ...branches, title: 'T', body: 'B' } },
];

async function setUpBranch(work = 'echo a >a.js') {
  const weft = await setUpRepo();
  weft.shell(`git switch -qc work; ${work}; git add .; git commit -qm Work; git switch -q main`);
  weft.define(publishing);
  return weft;
}

test('never forces a push, and warns of a secret that only an earlier commit has', async () => {
  const weft = await setUpBranch('echo x >id_rsa; git add .; git commit -qm Key; rm id_rsa');
  const asked = await weft.run();
  expect(shown(asked)).toContain('may be a secret: id_rsa');
  const theirs = weft.shell(
    'git commit -q --allow-empty -m Theirs; git push -q origin HEAD:refs/heads/work; git rev-parse HEAD',
  );
  expect((await weft.approve(asked)).summary).toContain('never forces');
  expect(weft.shell('git -C ../remote.git rev-parse work')).toBe(theirs);
});

test('a rule against git push holds', async () => {
  const weft = await setUpBranch();
  writeFiles(weft.home, { 'settings.json': { version: 1, rules: { deny: ['shell(git push *)'] } } });
  expect((await weft.run()).summary).toContain('denies it');
});

test('killed just after the push and just after the pull request, it does neither again and asks nothing more', async () => {
  const weft = await setUpBranch();
  const hold = `echo x >>"${weft.base}/held"; sleep 60`;
  weft.program('remote.git/hooks/post-receive', `#!/bin/sh\n${hold}\n`);
  weft.program('bin/after', hold);
  const { id } = await weft.run();
  for (const times of ['1', '2']) {
    const child = weft.weft(['approve', id]);
    await expect.poll(() => weft.shell('touch ../held; wc -l <../held'), { timeout: 30_000 }).toBe(times);
    child.kill('SIGKILL');
    await child;
    const { waits } = await weft.command('resume', [id]);
    expect(waits.map(({ kind, step }) => [kind, step])).toEqual(times === '1' ? [['approval', 'open']] : []);
  }
  expect((await weft.command('again', [id])).status).toBe('done');
  expect(weft.ghFile('created').match(/^create$/gm)).toHaveLength(1);
});
