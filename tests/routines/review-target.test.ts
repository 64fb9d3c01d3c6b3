import { expect, test } from 'vitest';
import { openCheckout } from '../../src/repo/checkout.ts';
import { readTarget } from '../../src/routines/review/target.ts';
import { setUpRepo } from '../support/reviewed-repo.ts';

const inTest = { paths: ['test'] };
const [staged, uncommitted] = ['staged', 'uncommitted'].map((type) => ({ revision: { type } }));
const commit = (name) => ({ revision: { type: 'commit', name } });
const last = (amount) => ({ revision: { type: 'range', from: `HEAD~${amount}`, to: 'HEAD' } });

test('a word narrows the review only where it is used as a name', async () => {
  const files = { 'test/a.js': '', 'upload/a.js': '', 'e2e/a.js': '', 'docs/a.md': '' };
  const weft = await setUpRepo({ files, remote: false });
  weft.shell('git branch prediction');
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
  }))
    expect.soft(await read(job), job).toEqual({ paths: [], ...wanted });
  await expect(read('the last few commits')).rejects.toThrow('how many');
});
