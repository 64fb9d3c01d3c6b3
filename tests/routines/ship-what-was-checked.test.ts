import { expect, test } from 'vitest';
import { setUpRepo } from '../support/reviewed-repo.ts';

const shown = ({ waits: [wait] }) => `${wait?.reason}\n${wait?.preview.text}`;

/** The project's test is `check`, and each run of it adds a line to a file beside the project. */
async function setUpShip(script, check = 'true') {
  const list = 'a\nb\nc\nd\ne\n';
  const weft = await setUpRepo({ files: { 'package.json': { scripts: { test: 'sh test.sh' } }, list } });
  weft.program('bin/npm', `#!/bin/sh\necho >>"${weft.base}/runs"; exec sh test.sh\n`);
  weft.write({ 'test.sh': check });
  weft.shell(script);
  return { ...weft, ship: () => weft.workflow('review-and-ship'), runs: () => Number(weft.shell('wc -l <../runs')) };
}

const stageAndRestore = 'echo mine >>list; git add list; git restore --source=HEAD list';

test.each([
  ['an edit', stageAndRestore],
  ['the only change', `rm test.sh; ${stageAndRestore}`],
  ['a new file', 'echo mine >new; git add new; rm new'],
])('refuses to overwrite %s that only the index has', async (_, script) => {
  const weft = await setUpShip(script);
  expect(await weft.ship()).toMatchObject({ status: 'failed', summary: expect.stringContaining('staged changes') });
  expect(weft.shell('git diff --cached')).toContain('+mine');
  expect(weft.asked()).toEqual([]);
});

test.each([
  ['one edit of two is taken back', `${stageAndRestore}; (echo top; git show HEAD:list) >list`, 'Drop those staged'],
  ['the file is deleted', 'echo mine >>list; git add list; rm list', 'Drop those staged'],
  ['a staged line is edited further', 'echo min >>list; git add list; (git show HEAD:list; echo mine) >list', 'Commit'],
])('asks about staged work only where it would be lost: %s', async (_, script, question) => {
  const weft = await setUpShip(script);
  const asked = await weft.ship();
  expect(shown(asked)).toMatch(new RegExp(`^${question}`));
  expect(shown(await weft.approve(asked))).toMatch(question === 'Commit' ? /^Push/ : /^Commit/);
});

test('keeps what is staged while the commit waits for approval', async () => {
  const weft = await setUpShip('true');
  const asked = await weft.ship();
  weft.shell(stageAndRestore);
  expect((await weft.approve(asked)).status).toBe('failed');
  expect(weft.shell('git diff --cached')).toContain('+mine');
});

test('a hook that refuses leaves hidden edits hidden', async () => {
  const weft = await setUpShip('git update-index --skip-worktree list; git update-index --assume-unchanged sum.js');
  weft.program('project/.git/hooks/pre-commit', '#!/bin/sh\nexit 1\n');
  await weft.approve(await weft.ship());
  expect(weft.shell('git ls-files -v')).toBe('S list\nH package.json\nh sum.js');
});

const calc = 'mkdir coverage; touch coverage/calc.js';
const generated = 'mkdir made; touch made/a; echo made >.gitignore';
const linked = `mkdir pkg node_modules; touch pkg/a pkg/sample.log; ln -s ../pkg node_modules/pkg`;
const submodule = `git init -q ../lib; touch ../lib/a; git -C ../lib add a; git -C ../lib commit -qm A
  git -c protocol.file.allow=always submodule -q add "$PWD/../lib" lib`;

test.each([
  ['coverage', calc, 'cat coverage/calc.js'],
  ['coverage', `${calc}; echo coverage >.gitignore`, 'cat coverage/calc.js'],
  ['pkg/sample.log', linked, 'cat node_modules/pkg/*.log'],
  ['sample.log', 'touch sample.log', 'cat *.log'],
  ['sample.log', `${generated}; touch sample.log`, 'cat *.log'],
  ['list', 'git update-index --skip-worktree list; echo mine >>list', 'grep mine list'],
  ['list', 'git update-index --assume-unchanged list; echo mine >>list', 'grep mine list'],
  ['list', 'git update-index --skip-worktree list; rm list', '[ ! -e list ]'],
  ['list', 'git rm -q --cached list', 'cat list'],
  ['lib', `${submodule}; echo mine >lib/a`, 'grep mine lib/a'],
])('does not count a pass that rests on %s, which is not shipped: %s', async (path, script, check) => {
  const weft = await setUpShip(script, check);
  expect(shown(await weft.ship())).toMatch(new RegExp(`^It is untested.*commit alone.*folder has in ${path}\\.`, 's'));
});

test('the pull request says so, even if the file is gone by the time of the answer', async () => {
  const weft = await setUpShip(calc, 'cat coverage/calc.js');
  let receipt = await weft.ship();
  weft.shell('rm -r coverage');
  while (receipt.waits.length > 0) receipt = await weft.approve(receipt);
  expect(receipt.status).toBe('partial');
  expect(weft.ghFile('body')).toContain('- Checks: untested. They do not pass on the commit alone (npm test: failed');
});

const installed = 'mkdir -p node_modules/a; touch node_modules/a/b';

test.each([
  [1, `${installed}; mkdir dist; touch .DS_Store dist/a; echo dist >.gitignore`, 'cat node_modules/a/b'],
  [3, `${generated}; touch debug.log`, 'cd made && cat a'],
  [1, 'mkdir far; touch far/a; git add far; git commit -qm Far; git sparse-checkout set near', 'true'],
  [
    2,
    `${installed}; ${calc}; ${submodule}; ln -s list link; git update-index --skip-worktree list; echo mine >>list`,
    'git rev-parse HEAD && cat node_modules/a/b lib/a link',
  ],
])('asks nothing more where the commit stands alone, and checks %i times: %s', async (times, script, check) => {
  const weft = await setUpShip(script, check);
  const before = weft.shell('git ls-files -sv');
  expect(shown(await weft.ship())).toMatch(/^Commit/);
  expect([weft.runs(), weft.shell('git ls-files -sv')]).toEqual([times, before]);
});

test.each(['auto', 'ask'])('the copy can be checked under %s permissions', async (permissions) => {
  const weft = await setUpShip(calc);
  weft.program('project/check', '#!/bin/sh\ngit cat-file -e HEAD:list && touch made\n');
  weft.write({ '.weft/checks.json': { version: 1, test: ['./check'] } });
  let receipt = await weft.workflow('review-and-ship', undefined, permissions);
  if (permissions === 'ask') receipt = await weft.approve(receipt);
  expect(receipt.step('alone')).toMatchObject({ status: 'done', note: './check: passed' });
});
