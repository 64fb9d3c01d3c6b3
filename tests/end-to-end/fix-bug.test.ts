import { describe, expect, test } from 'vitest';
import { bugFixer, nodeRepo, pythonRepo, stepOf } from '../support/broken-repos.ts';
import { protocols } from '../support/project.ts';
import { needs, setUp } from '../support/setup.ts';

const fixBug = (project) => project.json('run', 'fix-bug', 'the result is wrong', '--permissions', 'all');
const fixRequests = (project) =>
  project.server.requests.filter((request) => stepOf(request) === 'fix' && request.results.length === 0);
const nodeTest = (name, body) =>
  `import assert from 'node:assert';\nimport test from 'node:test';\nimport { sum } from '../src/sum.js';\ntest('${name}', () => ${body});\n`;
const unrelated = { 'test/other.test.js': nodeTest('knows the date', 'assert.fail()') };
const edit = (args) => ({ name: 'edit', args });
const write = (path, content) => ({ name: 'write', args: { path, content } });
const harmless = edit({ path: 'src/sum.js', old: 'export function', new: '// checked\nexport function' });

describe.each(protocols)('over the %s protocol', (protocol) => {
  test.for([
    ['Node', nodeRepo],
    ['Python', pythonRepo],
  ])('a broken %s repository comes out fixed', async ([language, repo], context) => {
    if (language === 'Python') needs(context, 'python3');
    const project = await setUp({ protocol, files: repo.files, script: bugFixer(repo) });
    const receipt = await fixBug(project);
    expect(receipt).toMatchObject({ workflow: 'fix-bug', status: 'done', filesChanged: [repo.fix.path] });
    expect(receipt.exitCode).toBe(0);
    expect(receipt.checks).toMatchObject([{ outcome: 'passed', counts: { passed: 2, failed: 0 } }]);
    expect(project.read(repo.fix.path)).toBe(repo.files[repo.fix.path].replace(repo.fix.old, repo.fix.new));
    expect(new Set(project.server.requests.map((request) => request.protocol))).toEqual(new Set([protocol]));
  });

  test('a model that claims success and changes nothing gives failed, after a bounded number of rounds', async () => {
    const project = await setUp({ protocol, files: nodeRepo.files, script: bugFixer(nodeRepo, () => []) });
    const receipt = await fixBug(project);
    expect([receipt.status, receipt.exitCode, receipt.step('verify').round]).toEqual(['failed', 1, 3]);
    expect(fixRequests(project)).toHaveLength(3);
  });
});

test('a wrong fix goes back with a digest of the failure', async () => {
  const wrong = { ...nodeRepo.fix, new: 'total * n' };
  const edits = ({ prompt }) => [edit(prompt.includes('<findings>') ? { ...nodeRepo.fix, old: wrong.new } : wrong)];
  const project = await setUp({ files: nodeRepo.files, script: bugFixer(nodeRepo, edits) });
  const receipt = await fixBug(project);
  expect([receipt.status, receipt.step('fix').round, receipt.step('locate').round]).toEqual(['done', 2, 1]);
  expect(fixRequests(project)[1].prompt).toMatch(/<findings>[\s\S]*adds numbers[\s\S]*0 == 3/);
});

test('an unrelated old failure is listed, is not chased, and makes the run partial', async () => {
  const project = await setUp({ files: { ...nodeRepo.files, ...unrelated }, script: bugFixer(nodeRepo) });
  const receipt = await fixBug(project);
  expect([receipt.status, receipt.exitCode]).toEqual(['partial', 4]);
  expect(receipt.summary).toBe('1 old failure left as found: knows the date');
  expect(fixRequests(project)).toHaveLength(1);
});

test.each([
  ['the model names it', nodeRepo.failing],
  ['the model names no test', 'none'],
])('the test that reproduces the bug is never excused as old when %s', async (_, failing) => {
  const script = bugFixer({ ...nodeRepo, failing }, () => [harmless]);
  const project = await setUp({ files: { ...nodeRepo.files, ...unrelated }, script });
  expect((await fixBug(project)).status).toBe('failed');
});

test('curing some other test does not excuse the one that reproduces the bug', async () => {
  const script = bugFixer(nodeRepo, () => [
    harmless,
    write('test/other.test.js', nodeTest('knows the date', 'assert.ok(true)')),
  ]);
  const project = await setUp({ files: { ...nodeRepo.files, ...unrelated }, script });
  const receipt = await fixBug(project);
  expect(receipt.status).toBe('failed');
  expect(receipt.summary).toContain('adds numbers');
});

describe('where no test shows the bug yet', () => {
  const files = { ...nodeRepo.files, 'test/sum.test.js': nodeTest('is zero when empty', 'assert.equal(sum([]), 0)') };
  const regression = write('test/adds.test.js', nodeTest('adds numbers', 'assert.equal(sum([1, 2]), 3)'));
  test.each([
    ['a fix with a regression test is done', [edit(nodeRepo.fix), regression], 'done'],
    ['a fix without one is partial', [edit(nodeRepo.fix)], 'partial'],
    ['no change is failed, though every test passes', [], 'failed'],
    [
      'a test that passes without any fix is failed',
      [write('test/new.test.js', nodeTest('is fine', 'assert.ok(sum)'))],
      'failed',
    ],
  ])('%s', async (_, calls, status) => {
    const project = await setUp({ files, script: bugFixer({ ...nodeRepo, failing: 'none' }, () => calls) });
    expect((await fixBug(project)).status).toBe(status);
  });
});

test('a project with no tests is built but untested', async () => {
  const project = await setUp({ files: { 'src/sum.js': nodeRepo.files['src/sum.js'] }, script: bugFixer(nodeRepo) });
  const receipt = await fixBug(project);
  expect([receipt.status, receipt.exitCode, receipt.step('verify').status]).toEqual(['partial', 4, 'untested']);
  expect(receipt.summary).toMatch(/^built but untested/);
});

test('editing the test script does not change the check', async () => {
  const script = bugFixer(nodeRepo, () => [edit({ path: 'package.json', old: 'node --test', new: 'node -e 0' })]);
  const project = await setUp({ files: nodeRepo.files, script });
  const receipt = await fixBug(project);
  expect([receipt.status, receipt.checks[0].failures]).toEqual(['failed', ['adds numbers']]);
});

test('skipping the failing test is not a pass', async () => {
  const script = bugFixer(nodeRepo, () => [
    harmless,
    edit({ path: 'test/sum.test.js', old: "test('adds", new: "test.skip('adds" }),
  ]);
  const project = await setUp({ files: nodeRepo.files, script });
  expect((await fixBug(project)).status).toBe('partial');
});

test('with no terminal it waits for each approval, and pays for nothing twice', async () => {
  const project = await setUp({ files: nodeRepo.files, script: bugFixer(nodeRepo) });
  const first = await project.json('run', 'fix-bug', 'the result is wrong');
  expect([first.exitCode, first.waits[0].preview]).toEqual([3, { command: 'npm test' }]);

  const second = await project.json('approve', first.id);
  expect([second.status, second.step('fix').status]).toEqual(['waiting', 'waiting']);
  expect(second.waits[0].preview.diff).toContain('+  return numbers.reduce((total, n) => total + n, 0);');
  expect(project.read('src/sum.js')).toBe(nodeRepo.files['src/sum.js']);

  const third = await project.json('approve', first.id);
  expect([third.status, third.exitCode]).toEqual(['done', 0]);
  expect(project.server.requests.map(stepOf)).toEqual(['reproduce', 'locate', 'locate', 'fix', 'fix']);
});

test('`again` with the fix still in place proves it again in one round', async () => {
  const project = await setUp({ files: nodeRepo.files, script: bugFixer(nodeRepo) });
  const receipt = await project.json('again', (await fixBug(project)).id);
  expect([receipt.status, receipt.step('verify').round, receipt.filesChanged]).toEqual(['done', 1, []]);
});

test('`again` does not excuse as old what the run before it broke', async () => {
  const breaking = edit({ path: 'src/sum.js', old: 'total - n, 0)', new: 'total + n, 0) || null' });
  const project = await setUp({ files: nodeRepo.files, script: bugFixer(nodeRepo, () => [breaking]) });
  const first = await fixBug(project);
  project.server.script = bugFixer(nodeRepo, () => [
    harmless,
    write('test/more.test.js', nodeTest('is one', 'assert.equal(sum([1]), 1)')),
  ]);
  const second = await project.json('again', first.id);
  expect([first.status, second.status, second.checks[0].failures]).toEqual([
    'failed',
    'failed',
    ['is zero when empty'],
  ]);
});
