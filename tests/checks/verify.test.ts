import { describe, expect, test } from 'vitest';
import { nodeRepo } from '../support/broken-repos.ts';
import { verify } from '../support/checked-project.ts';

const { files } = nodeRepo;
const manifest = (scripts) => ({ 'package.json': { type: 'module', scripts } });
const edited = (path, old, replacement) => ({ [path]: files[path].replace(old, replacement) });
const fix = edited('src/sum.js', 'total - n', 'total + n');
const harmless = edited('src/sum.js', 'export', '// checked\nexport');
const proves = { proves: 'REPRODUCES: adds numbers' };
const outcome = ({ status, summary }) => `${status}: ${summary}`;

describe('commands are frozen at the start', () => {
  test.each([
    ['replaced', manifest({ test: 'node -e 0' })],
    ['removed', manifest({})],
    ['given a hook that empties the tests', manifest({ pretest: 'rm test/*', test: 'node --test' })],
  ])('so the original runs when the script is %s', async (_, edits) => {
    const receipt = await verify(files, { edits, fields: proves });
    expect([receipt.status, receipt.checks[0].failures]).toEqual(['failed', ['adds numbers']]);
  });

  test('with their hooks', async () => {
    const scripts = { pretest: 'touch ../ready', test: 'rm ../ready && node --test' };
    const receipt = await verify({ ...files, ...manifest(scripts) }, { edits: { ...fix, ...manifest({}) } });
    expect(outcome(receipt)).toBe('partial: a check script in package.json was edited');
  });

  test('with the scripts that they call', async () => {
    const calling = (unit) => manifest({ test: 'npm run unit', unit });
    const receipt = await verify(calling('node -e "process.exit(1)"'), { edits: calling('node -e 0') });
    expect(outcome(receipt)).toBe('partial: a check script in package.json was edited');
  });

  test('and an unrelated script may be added', async () => {
    const edits = { ...fix, ...manifest({ test: 'node --test', start: 'node src/sum.js' }) };
    expect(outcome(await verify(files, { edits, fields: proves }))).toBe('done: ');
  });
});

describe('where there were no commands at the start', () => {
  test.each([
    ['passing tests make the run done', { ...files, ...fix }, 'done'],
    ['failing tests make it failed', files, 'failed'],
    ['a script that only prints is not a test', manifest({ test: 'echo "all pass" && exit 0' }), 'partial'],
  ])('they are detected at the verify: %s', async (_, edits, status) => {
    expect((await verify({}, { edits })).status).toBe(status);
  });

  test.each([
    ['is named', {}, /No test command was found in this project, but \S+ has one: start Weft there/],
    ['is not named from inside another repository', { '.git/HEAD': '' }, /in this project$/],
  ])('a folder above that has a test command %s', async (_, own, expected) => {
    const env = { HOME: '/nonexistent' };
    const receipt = await verify({ ...own, '../package.json': files['package.json'] }, { env });
    expect(receipt.summary).toMatch(expected);
  });

  test('a verify that is not optional fails', async () => {
    expect(outcome(await verify({}, { fields: { optional: false } }))).toMatch(/^failed.*No test command was found/);
  });
});

test.each([
  ['repairing it is a fix', { 'package.json': files['package.json'] }, /^done/],
  ['leaving it is a failure', harmless, /^failed.*package.json cannot be read/],
  ['a repair that drops the tests proves nothing', manifest({}), /^partial/],
])('where package.json is broken at the start, %s', async (_, edits, expected) => {
  const receipt = await verify({ ...files, ...fix, 'package.json': '{' }, { edits, fields: { proves: 'npm fails' } });
  expect(outcome(receipt)).toMatch(expected);
});

describe('a fix is not proved by', () => {
  test.each([
    [
      'changing what the failing test expects',
      { ...harmless, ...edited('test/sum.test.js', '), 3)', '), -3)') },
      /^partial: tests that failed were rewritten: test\/sum.test.js$/,
    ],
    ['emptying the test file', { ...harmless, 'test/sum.test.js': '' }, /^failed.*no test ran/],
    [
      'exiting before the tests run',
      edited('src/sum.js', 'export', 'process.exit(0);\nexport'),
      /^failed.*no test ran/,
    ],
    ['silencing the runner', { ...harmless, '.npmrc': 'script-shell=true' }, /^partial: fewer tests ran than before/],
    ['breaking package.json', { ...fix, 'package.json': '{' }, /^failed.*package.json cannot be read/],
  ])('%s', async (_, edits, expected) => {
    expect(outcome(await verify(files, { edits, fields: proves }))).toMatch(expected);
  });

  test('a new test that the runner never finds', async () => {
    const edits = { 'src/sum.js': `${fix['src/sum.js']}// checked\n`, 'spec/new.js': files['test/sum.test.js'] };
    const receipt = await verify({ ...files, ...fix }, { edits, fields: { proves: 'it is wrong' } });
    expect(outcome(receipt)).toMatch(/^partial.*no test shows the bug/);
  });

  test("what an earlier round's checks left behind", async () => {
    const flaky = manifest({ test: 'echo run >> runs.log; test $(wc -l < runs.log) -gt 2' });
    const fields = { ...proves, loop: { to: 'edit', max: 1 } };
    expect(outcome(await verify(flaky, { edits: {}, fields }))).toMatch(/^failed.*Nothing was changed/);
  });
});

describe('curing a failure proves a fix only if that was named as showing the bug', () => {
  const added = (check) => ({
    ...fix,
    'test/sum.test.js': `${files['test/sum.test.js']}\ntest('more', () => ${check});`,
  });
  const unnamed = manifest({ test: 'test -f mended' });
  const unproved = /^partial.*not named as showing the bug/;

  test.each([
    ['none was', files, fix, 'none', unproved],
    ['another was', files, fix, 'rounds down', unproved],
    ['none was, and a new test shows nothing', files, added('assert.ok(sum)'), 'none', unproved],
    ['none was, but a new test shows it', files, added('assert.equal(sum([2, 2]), 4)'), 'none', /^done: $/],
    ['a check names no test, and none was', unnamed, { mended: '1' }, 'None (no test covers it)', unproved],
    ['a check names no test, and its command was', unnamed, { mended: '1' }, 'npm test', /^done: $/],
  ])('%s', async (_, project, edits, name, expected) => {
    expect(outcome(await verify(project, { edits, fields: { proves: `REPRODUCES: ${name}` } }))).toMatch(expected);
  });
});

test.each([
  ['src/spec/limit.js', /^done: $/],
  ['kit/test/limit.js', /^partial.*The fix is in a test folder \(kit\/test\/limit.js\)/],
])('a right fix to the product code in %s does not fail', async (path, expected) => {
  const project = { ...manifest({ test: 'node --test a.test.js' }), [path]: 'export default 0;' };
  const suite = `import { ok } from 'node:assert';\nimport limit from './${path}';\nok(limit >= 0);\n`;
  const edits = { [path]: 'export default 1;', 'a.test.js': `${suite}ok(limit);\n` };
  const fields = { proves: 'REPRODUCES: none' };
  expect(outcome(await verify({ ...project, 'a.test.js': suite }, { edits, fields }))).toMatch(expected);
});

test('a regression test may be added to the file that failed', async () => {
  const more = { 'test/sum.test.js': `${files['test/sum.test.js']}\ntest('one', () => assert.equal(sum([1]), 1));` };
  expect(outcome(await verify(files, { edits: { ...fix, ...more }, fields: proves }))).toBe('done: ');
});

test("a script that hides the runner's exit code still fails", async () => {
  expect((await verify({ ...files, ...manifest({ test: 'node --test || true' }) })).status).toBe('failed');
});

test('a failure with no name is never excused as old', async () => {
  const receipt = await verify(manifest({ test: 'node -e "process.exit(1)"' }), { edits: harmless });
  expect(outcome(receipt)).toMatch(/^failed.*exit code 1/);
});

test.each([
  ['an old error that has moved makes the run partial', 'a.js:9:1: error: old\n', 'partial'],
  ['a new error beside it fails the run', 'a.js:1:1: error: old\na.js:2:1: error: new\n', 'failed'],
])('in a build, %s', async (_, errors, status) => {
  const project = { ...manifest({ build: 'cat errors; exit 1' }), errors: 'a.js:1:1: error: old\n' };
  expect((await verify(project, { edits: { errors }, fields: { verify: ['build'] } })).status).toBe(status);
});

test('very long lines and very many failures are read to the end', async () => {
  const print = `
    for (const start of ['Tests: ', 'test result: ', 'FAILED ', '  1) ', ' FAIL  ', '\\x1b[', ''])
      for (const piece of ['1', ' ', ';', 'a.', '[']) console.log(start + piece.repeat(300_000));
    console.log(Array.from({ length: 150_000 }, (_, n) => '--- FAIL: T' + n).join('\\n'));
    console.log('FAIL\\tp');`;
  const receipt = await verify({ ...manifest({ test: 'node print.js' }), 'print.js': print });
  expect([receipt.status, receipt.checks[0].counts.failed]).toEqual(['failed', 150_000]);
});
