import { expect, test } from 'vitest';
import { openCheckout } from '../../src/repo/checkout.ts';
import { addDays } from '../../src/routines/period.ts';
import { readTarget } from '../../src/routines/review/target.ts';
import { finding, reviewers, setUpRepo, sum } from '../support/reviewed-repo.ts';

const inTest = { paths: ['test'] };
const [staged, uncommitted] = ['staged', 'uncommitted'].map((type) => ({ revision: { type } }));
const commit = (name) => ({ revision: { type: 'commit', name } });
const against = (base) => ({ revision: { type: 'branch', base } });
const during = (text, own = true) => ({ revision: { type: 'period', text, own } });
const last = (amount) => ({ revision: { type: 'range', from: `HEAD~${amount}`, to: 'HEAD' } });

test('a word narrows the review only where it is used as a name', async () => {
  const files = { 'test/a.js': '', 'upload/a.js': '', 'e2e/a.js': '', 'docs/a.md': '' };
  const weft = await setUpRepo({ files, remote: false });
  weft.shell('git branch prediction; git branch fix/login; git update-ref refs/remotes/origin/develop HEAD');
  const repo = openCheckout({ workspace: weft.folder, env: weft.env });
  const read = (job) => readTarget(job, weft.folder, repo);
  for (const [job, wanted] of Object.entries({
    'look for bugs in test coverage': {},
    'review the file upload handling': {},
    'review the test file discovery logic': {},
    'is e2e coverage good enough?': {},
    'review the staged rollout change': {},
    'review the staged file upload change': {},
    'check how the rollout is staged': {},
    'review the multi-staged build': {},
    'review how we handle uncommitted transactions': {},
    'review my branch prediction change': {},
    'review the last commit timestamp display': {},
    'review everything except docs/ and test/': {},
    'review my changes, not the staged ones': {},
    'review sum.js but ignore docs/': { paths: ['sum.js'] },
    'ignore style in sum.js': { paths: ['sum.js'] },
    "don't edit, review sum.js": { paths: ['sum.js'] },
    'look for bugs in test': inTest,
    'look for bugs in test, mostly races': inTest,
    'look in test for races': inTest,
    'look for bugs in test code': inTest,
    'look for bugs in `test` helpers': inTest,
    'the test folder needs a review': inTest,
    'review e2e for races': { paths: ['e2e'] },
    staged: staged,
    '--staged': staged,
    'review my staged code changes': staged,
    'review staged only': staged,
    'my staged changes need a review': staged,
    'Give the staged diff a critical once-over.': staged,
    "a second pair of eyes on what I've staged.": staged,
    'review the files that are staged': staged,
    'the staged changes in test': { ...staged, ...inTest },
    'review staged and unstaged changes': uncommitted,
    'pls reveiw the uncommitted stuff': uncommitted,
    'what changed since the last commit': uncommitted,
    'my last commit broke the build': commit('HEAD'),
    'my last commit needs work': commit('HEAD'),
    'the second to last commit': commit('HEAD~1'),
    'the last twelve commits': last(12),
    'the last couple of commits': last(2),
    'the prediction branch needs a review': { revision: { type: 'branch', name: 'prediction' } },
    'review my changes compared to origin/develop': against('origin/develop'),
    'diff with fix/login': against('fix/login'),
    'review this branch against develop': against('origin/develop'),
    'review my changes, against the fix/login branch': against('fix/login'),
    'review my changes before I push to origin/develop': {},
    'review my changes and make sure they follow docs/a.md': {},
    'review my changes according to the conventions in docs/a.md': {},
    'review my changes against docs/a.md': {},
    'review everything, especially sum.js': {},
    'review the last commit and check that test/a.js covers it': commit('HEAD'),
    'review the HEAD method support': {},
    'review HEAD for races': commit('HEAD'),
    'review my changes to sum.js, test/a.js and docs/a.md': { paths: ['sum.js', 'test/a.js', 'docs/a.md'] },
    'review my changes, but only in sum.js': { paths: ['sum.js'] },
    'review the changes that I pushed to fix/login': { revision: { type: 'branch', name: 'fix/login' } },
    'review my changes. They are on fix/login': { revision: { type: 'branch', name: 'fix/login' } },
    'review the changes between main and fix/login': { revision: { type: 'range', from: 'main', to: 'fix/login' } },
    'review the fix, commit HEAD~0': commit('HEAD~0'),
    'review a.md for broken links': { paths: ['docs/a.md'] },
    'review how Node.js streams are used': {},
    'check try/catch misuse': {},
    'review my PR for races': { revision: { type: 'branch' } },
    'review my recent commits': { revision: { type: 'branch' } },
    'review my changes before I open the PR': {},
    'review the PR template': {},
    'review my commits today': during('today'),
    'review what I just committed': commit('HEAD'),
    'review the last commit and my uncommitted changes': against('HEAD~1'),
    'review the changes between main and prediction': { revision: { type: 'range', from: 'main', to: 'prediction' } },
    'review the race between upload and download': {},
    'review branch develop': { revision: { type: 'branch', name: 'origin/develop' } },
    develop: { revision: { type: 'branch', name: 'origin/develop' } },
    'review my changes for PR #42': {},
    'check my changes against injection': {},
    'review the codebase': { revision: { type: 'whole' } },
    'review this project for security issues': { revision: { type: 'whole' } },
    'review the project settings page': {},
    'review the new parser in this repo': {},
    'review everything I did today': during('today'),
    'look over what I wrote this morning, please': during('today'),
    "review yesterday's commits": during('yesterday', false),
    'review my commits from last week': during('last week'),
    'the changes since Monday in test': { ...during('since Monday', false), ...inTest },
    'what changed in the last 3 days': during('the last 3 days', false),
    'review my work since Dec 15': during('since Dec 15'),
    'can you review my changes today?': {},
    'review the changes that must be pushed today': {},
    'review my changes, since I want them pushed today': {},
    "review today's date handling": {},
    'review the staged changes from today': staged,
    'review my changes across the whole project': {},
  }))
    expect.soft(await read(job), job).toEqual({ paths: [], ...wanted });
  for (const job of ['can you review pull request 42', 'please review PR #42 for security problems'])
    await expect(read(job)).rejects.toThrow('gh pr checkout 42');
  await expect(read('the last few commits')).rejects.toThrow('how many');
  for (const job of [
    'review docs/b.md for broken links',
    'review the fix/logn branch',
    'review my changes against master',
    'review branch nosuch',
    'review abc1234 for security problems',
  ])
    await expect(read(job)).rejects.toThrow('is no commit, branch or path');
});

test('work in progress does not stand in for commits or for the whole project', async () => {
  const weft = await setUpRepo();
  const scope = async (job) => (await weft.workflow('review', job)).step('scope').note;
  weft.shell('git switch -qc work; echo a >a.js; git add .; git commit -qm A; echo c >c.js');
  expect(await scope('my unpushed commits')).toBe('work against origin/main: 2 files, +2 -0');
  weft.shell('git push -qu origin work; echo b >b.js; git add b.js; git commit -qm B');
  expect(await scope('my unpushed commits')).toBe('work against origin/work: 2 files, +2 -0');
  expect(await scope('review the whole codebase for security')).toBe('all of this folder: 4 files, +6 -0');
});

test('a review of some days has their commits, and the uncommitted work only if today is among them', async () => {
  const weft = await setUpRepo({ remote: false });
  const scope = async (job) => (await weft.workflow('review', job)).step('scope').note;
  const commitOn = (day, file) =>
    weft.shell(`echo a >${file}; git add .; GIT_COMMITTER_DATE=${day}T12:00:00 git commit -qm More`);
  const [long, earlier, later] = [9, 6, 3].map((ago) => addDays(new Date(), -ago).toLocaleDateString('sv'));
  weft.shell(`GIT_COMMITTER_DATE=${long}T12:00:00 git commit -q --amend --no-edit`);
  commitOn(earlier, 'a.js');
  commitOn(later, 'b.js');
  weft.shell('echo c >c.js');
  expect(await scope(`my work since ${earlier}`)).toBe(`the changes since ${earlier}: 3 files, +3 -0`);
  expect(await scope(`my work since ${later}`)).toBe(`the changes since ${later}: 2 files, +2 -0`);
  expect(await scope(`what I did on ${earlier}`)).toBe(`the commits of ${earlier}: 1 file, +1 -0`);
  expect(await scope("yesterday's commits")).toBe('Nothing to review');
});

test("the user's work leaves out what they only pulled, and names their other branches", async () => {
  const weft = await setUpRepo({ remote: false });
  weft.shell(`GIT_COMMITTER_DATE=2020-01-01T12:00:00 git commit -q --amend --no-edit --date=2020-01-01T12:00:00
    git switch -qc side; echo s >s.js; git add .; git commit -qm Side; git switch -q main
    echo a >a.js; git add .; git commit -qm Mine
    echo b >b.js; git add .; git commit -qm Theirs --author='Other <other@example.test>'; mkdir new; echo c >new/c.js`);
  const mine = await weft.workflow('review', 'what I did since yesterday');
  expect(mine.step('scope').output.match(/^- \S+/gm)).toEqual(['- a.js', '- new/c.js']);
  expect(mine.step('report').output).toContain('side (another branch, with 1 commit of yours)');
  expect((await weft.workflow('review', 'the changes since yesterday')).step('scope').note).toContain('3 files');
});

test('history is reviewed back to its first commit, but not past the edge of a shallow clone', async () => {
  const weft = await setUpRepo({ remote: false });
  weft.shell('echo a >a.js; git add .; git commit -qm A');
  expect((await weft.workflow('review', 'the last 2 commits')).step('scope').note).toBe('every commit: 2 files, +4 -0');
  weft.shell('git rev-parse HEAD >.git/shallow');
  for (const job of ['the last commit', 'the last 2 commits'])
    expect((await weft.workflow('review', job)).summary).toContain('shallow clone');
});

test("every reviewer gets the job's words", async () => {
  const weft = await setUpRepo({ remote: false });
  weft.write({ 'sum.js': sum('-') });
  await weft.workflow('review', 'my changes, which gave this:\n```\nRangeError: overflow\n```');
  expect(weft.asked().map((prompt) => /RangeError: overflow.*return a - b/s.test(prompt))).toEqual([true, true, true]);
});

const hunk = '@@ -1,2 +1,2 @@\n keep();\n-safe(x);\n+eval(x);\n';
const patch = `diff --git a/z.js b/z.js\nindex 1..2 100644\n--- a/z.js\n+++ b/z.js\n${hunk}`;
test.each([
  ['a patch', `review this diff\n\n${patch}${patch.replaceAll('z.js', 'y.md')}`, 'z.js', 2, '2 files, +2 -2'],
  ['a patch with CRLF', `review my changes\n\n${patch}`.replaceAll('\n', '\r\n'), 'z.js', 2, '1 file, +1 -1'],
  [
    'git show',
    `review\n\ncommit ${'a'.repeat(40)}\nAuthor: A\n\n    Mend src/gone.js\n\n${patch}`,
    'z.js',
    2,
    '1 file, +1 -1',
  ],
  ['a fenced hunk', `review this:\n\`\`\`diff\n${hunk}\`\`\`\nthanks`, 'patch', 2, '1 file, +1 -1'],
  ['fenced code', 'review this code for bugs:\n```js\neval(x);\n```', 'snippet', 1, '1 file, +1 -0'],
  ['piped code', 'review this code\n\nfunction f(x) {\n  eval(x);\n}\n', 'snippet', 2, '1 file, +3 -0'],
])('%s in the job is what is reviewed, whatever is uncommitted', async (_, job, file, line, size) => {
  const script = reviewers({ security: [finding({ file, quote: 'eval(x);' })] });
  const weft = await setUpRepo({ script, remote: false });
  weft.write({ 'sum.js': sum('-') });
  const receipt = await weft.workflow('review', job);
  expect(receipt.step('scope').note).toContain(`that you gave: ${size}`);
  expect(receipt.step('report').data.findings).toMatchObject([{ file, line }]);
});

test('a patch with no changed lines is nothing to review, and local edits do not stand in for it', async () => {
  const weft = await setUpRepo({ remote: false });
  weft.write({ 'sum.js': sum('-') });
  const receipt = await weft.workflow(
    'review',
    'review this\n\ndiff --git a/a.js b/b.js\nrename from a.js\nrename to b.js\n',
  );
  expect([receipt.step('report').output, weft.asked()]).toEqual(['Nothing to review in the patch that you gave.', []]);
});
