import { expect, test } from 'vitest';
import { setUpRepo } from '../support/reviewed-repo.ts';

const suite = "test('adds', () => {\n  assert(sum(1, 2) === 3);\n});\n";
const files = { 'package.json': { scripts: { test: 'sh test.sh' } }, 'test.sh': 'true', 'sum.test.js': suite };

async function setUpShip(script) {
  const weft = await setUpRepo({ files });
  weft.program('bin/npm', '#!/bin/sh\nexec sh test.sh\n');
  weft.shell(script);
  async function shipFully(job) {
    const questions = [];
    let receipt = await weft.workflow('review-and-ship', job);
    for (; receipt.waits.length > 0; receipt = await weft.approve(receipt)) questions.push(receipt.waits[0].reason);
    return { ...receipt, questions };
  }
  return { ...weft, shipFully, ship: (job) => weft.workflow('review-and-ship', job) };
}

test.each([
  ['sed -i.log s/test/test.skip/ sum.test.js', 'sum.test.js: a test was skipped'],
  ['git switch -qc work; git rm -q sum.test.js; git commit -qm Less', 'sum.test.js: 1 test deleted (adds)'],
  [`echo '{"scripts":{"test":"true"}}' >package.json`, 'package.json: test configuration was edited'],
])('after %s, it asks first, and the pull request says so', async (script, said) => {
  const weft = await setUpShip(script);
  const { status, questions } = await weft.shipFully();
  expect([status, questions[0]]).toEqual(['partial', 'The tests were weakened. Ship it all the same?']);
  expect(weft.ghFile('body')).toContain(`- The tests were weakened: ${said}\n`);
});

test('a test that only moved is no objection', async () => {
  const weft = await setUpShip('mkdir test; mv sum.test.js test');
  expect((await weft.shipFully()).status).toBe('done');
});

const develop = 'git switch -qc develop; echo d >d.js; git add .; git commit -qm D; git push -q origin develop';

test('the pull request goes into the branch that the job names, and only the rest is reviewed', async () => {
  const weft = await setUpShip(`${develop}; git switch -qc work; echo a >a.js`);
  expect((await weft.shipFully('review my changes and open a PR against develop')).status).toBe('done');
  expect(weft.ghFile('created')).toContain('--base=develop\n--head=work\n');
  expect(weft.asked().join()).not.toContain('d.js');
});

test('with another base, the default branch still gets no commit', async () => {
  const weft = await setUpShip(`${develop}; git switch -q main; echo a >a.js`);
  expect((await weft.ship('ship this into develop')).waits[0].reason).toBe('Commit 1 file to add-twice');
});

test('a job that cannot be followed is refused before spending, and one that only describes is not', async () => {
  const weft = await setUpShip('git branch fix/login; git switch -qc work; echo a >a.js; git add .; echo b >notes.txt');
  for (const [job, said] of Object.entries({
    'open a pull request against develop': 'origin has no branch develop',
    'review and ship the fix/login branch': 'git switch fix/login',
    'open a PR for fix/login': 'git switch fix/login',
    'review and ship only the staged changes': 'would take in notes.txt.',
    'ship only a.js': 'would take in notes.txt.',
    "ship it, but don't commit notes.txt": 'would take in notes.txt.',
    'ship everything except a.js': 'would take in a.js.',
  }))
    expect.soft(await weft.ship(job), job).toMatchObject({ status: 'failed', summary: expect.stringContaining(said) });
  expect(weft.asked()).toEqual([]);
  for (const job of ['ship the work branch: a.js guards against injection', 'ship just a.js and notes.txt into main'])
    expect.soft((await weft.ship(job)).waits[0]?.reason, job).toBe('Commit 2 files to work');
});
