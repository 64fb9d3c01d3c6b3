import { expect, test } from 'vitest';
import { runBuiltIn } from '../support/indexed.ts';
import { setUpRuns } from '../support/runs.ts';
import { needs, setUp } from '../support/setup.ts';

const suite = (name, body) =>
  `import assert from 'node:assert';\nimport test from 'node:test';\nimport * as money from '../src/money.js';\ntest('${name}', () => ${body});\n`;
const files = {
  'package.json': {
    type: 'module',
    description: 'Adds up bills.',
    bin: { bill: 'cli.js' },
    scripts: { test: 'node --test test/*.test.js' },
  },
  'cli.js': "import { add } from './src/money.js';\nconsole.log(add(1, 2));\n",
  'src/money.js': `export function add(a, b) {\n  return a + b;\n}\n${'\n'.repeat(8)}export function half(a) {\n  return a / 2;\n}\n`,
  'test/add.test.js': suite('adds', 'assert.equal(money.add(1, 2), 3)'),
};
const write = (path, content) => ({ name: 'write', args: { path, content } });
const halves = suite('halves', 'assert.equal(money.half(4), 2)');

test('with no model, understand-codebase prints the survey and is partial', async () => {
  const { stdout } = await (await setUp({ files, protocol: 'none' })).weft(['run', 'understand-codebase']);
  expect(stdout).toContain('Partial');
  expect(stdout).toContain('Adds up bills.\n\nJavaScript: 2 files, 16 lines. Tests: 1 file, 4 lines.');
  expect(stdout).toContain('- `cli.js:1`: the command bill; uses `src/money.js`');
  expect(stdout).toContain('- `src/money.js:1` `add`, `half`');
});

const right = 'At localhost:3000, `add` (`src/money.js:2`) is called from cli.js:1-2 and `money.js:12`.';
const wrong = '`half` (`src/money.js:1`), src/gone.js:4 and `cli.js:3`.';

test('wrong references go back, and a corrected explanation is done', async () => {
  const script = ({ prompt }) => (prompt.includes('src/money.js:1: half is at line 12') ? right : wrong);
  const { receipt } = await runBuiltIn('understand-codebase', { files, script });
  expect(receipt.status).toBe('done');
  expect(receipt.step('references').output).toContain(`${right}\n\n3 references checked`);
});

test.for([
  [
    wrong,
    /half is at line 12\]\*\*\), src\/gone.js:4 \*\*\[unverified: no such file.*`cli.js:3` \*\*\[unverified: the file has 2 lines/,
  ],
  ['It adds.', /points to no file and line/],
])('an explanation that stays unsupported is marked, and is no pass: %s', async ([text, marked]) => {
  const { receipt } = await runBuiltIn('understand-codebase', { files, script: () => text });
  expect([receipt.status, receipt.step('references').output]).toEqual(['partial', expect.stringMatching(marked)]);
});

test('a reference to a file that is not there is marked whatever its kind, and an address or a time is not', async () => {
  const invented = [
    ...['config.yaml:12', 'App.vue:88', 'Dockerfile:40', 'Makefile:3', '.env.local:2', 'src/deploy:7'],
    ...['`my docs/read me.md:4`', '`src/old money.js:2`', '`my docs/user guide.md:9`'],
    '`add` is used by gone.js:4',
    '`go` in `main.odin:3`',
    ...['`src/nope.js` line 99', 'cli.js, at line 3', 'lines 400-410 of `cli.js`', 'Lines 1 to 9 in cli.js'],
    ...[
      '`cli.js:1, 99`',
      'cli.js:1, 2 and 99',
      '`validate(input)` in `cli.js:1`',
      '`new Bill<T>(a)` on line 1 of `cli.js`',
    ],
  ];
  const others = [
    ...['localhost:3000', 'example.com:443', 'node:20', '12:30', '127.0.0.1:80', 'db.local:5432', 'python:3.12'],
    ...['library/node:20', 'https://bun.sh:443', '`curl example.com:443`', '`docker run node:20`', 'retry.max:3'],
    ...['`api` at `example.com:443`', '`node cli.js:1`', '`my docs/user guide.md:1`', 'see my docs/user guide.md:1'],
    ...['`cli.js` (lines 1-2)', 'line 2 of cli.js.', '`add(a, b)` in `src/money.js:1, 2`', 'cli.js:1, 30 times'],
    ...[
      'line 40 of the output',
      '`add` line 99',
      'cli.js, lines 12-13 of `src/money.js`',
      '`console.log(x)` at cli.js:2',
    ],
  ];
  const text = [...invented, ...others].join('\n');
  const weft = await setUpRuns([{ id: 'check', tool: 'check_references', with: { text } }], {
    files: { ...files, 'my docs/user guide.md': 'Hello.\n', 'site.local': '' },
    protocol: 'none',
  });
  const lines = (await weft.run()).step('check').output.split('\n');
  expect(lines.flatMap((line) => /(.*) \*\*\[unverified/.exec(line)?.[1] ?? [])).toEqual(invented);
});

test('write-tests is told the gaps and conventions, and goes back for a test that the runner never found', async () => {
  const { project, receipt } = await runBuiltIn('write-tests', {
    files,
    script({ prompt, results }) {
      if (results.length > 0) return 'Covered half.';
      if (!prompt.includes('1 test written, but no more passed')) return { calls: [write('test/half.js', halves)] };
      return { calls: [{ name: 'shell', args: { command: 'mv test/half.js test/half.test.js' } }] };
    },
  });
  const [{ prompt }] = project.server.requests;
  expect(prompt).toMatch(/first\n\n- `src\/money.js:12` `export function half\(a\)`, 3 lines\n\n/);
  expect(prompt).toContain('Names: `NAME.test.js`\n- Libraries: `node:assert`, `node:test`');
  expect([receipt.status, receipt.step('ran').round, receipt.step('ran').note]).toEqual([
    'done',
    2,
    '1 more test ran and passed',
  ]);
});

test('tests that pass because the code was changed are no pass', async () => {
  const calls = [
    write('test/half.test.js', halves),
    write('src/money.js', files['src/money.js'].replace('a / 2', '2')),
  ];
  const { receipt } = await runBuiltIn('write-tests', {
    files,
    script: ({ results }) => (results.length > 0 ? 'Done.' : { calls }),
  });
  expect([receipt.status, receipt.summary]).toEqual(['partial', 'the code under test was changed too: src/money.js']);
});

const writing =
  (...calls) =>
  ({ results }) =>
    results.length > 0 ? 'Done.' : { calls };
const shell = (command) => ({ name: 'shell', args: { command } });

test.for([
  ['rm cli.js', 'the code under test was changed too: cli.js (deleted)'],
  [': >cli.js; echo 2 >rate.rb', 'the code under test was changed too: cli.js, rate.rb'],
  ['echo coverage >>.gitignore; echo Tested. >>README.md; echo >>package.json', ''],
])('write-tests says what `%s` did to the code', async ([command, summary]) => {
  const { receipt } = await runBuiltIn('write-tests', {
    files: { ...files, 'rate.rb': '1', 'README.md': '', '.gitignore': '' },
    script: writing(write('test/half.test.js', halves), shell(command)),
  });
  expect([receipt.status, receipt.summary]).toEqual([summary ? 'partial' : 'done', summary]);
});

const cases =
  'import pytest\n\n@pytest.fixture\ndef test_data():\n    return 1\n\n@pytest.mark.parametrize("n", [1, 2, 3])\ndef test_many(n):\n    assert n\n';
test.for([
  ['class Checks', 'failed', 'did not run test_one (tests/test_new.py)'],
  ['class TestMore', 'done', ''],
])('cases of one test do not stand in for a test in `%s`', async ([owner, status, said], context) => {
  needs(context, 'python3', ['-m', 'pytest', '--version']);
  const { receipt } = await runBuiltIn('write-tests', {
    files: { 'pytest.ini': '[pytest]\naddopts = -q -ra\n', 'tests/test_old.py': 'def test_old():\n    assert 1\n' },
    script: writing(write('tests/test_new.py', `${cases}\n${owner}:\n    def test_one(self):\n        assert 1\n`)),
  });
  expect([receipt.status, receipt.summary]).toEqual([status, expect.stringContaining(said)]);
});

const added = `${files['test/add.test.js']}assert.equal(money.half(4), 2);\n`;
test.for([
  ['a test that never runs', [{ 'test/half.js': halves }], '1 test written, but no more passed than before'],
  ['a script that never runs', [{ 'test/half.js': 'process.exit(1);' }], 'nothing shows that a new test ran'],
  ['a test that runs once it is sent back', [{ 'test/half.js': halves }, 'mv test/half.js test/half.test.js'], ''],
  ['one more assertion', [{ 'test/add.test.js': added }], ''],
  ['a test and no code', [{ 'test/half.test.js': halves }], 'only tests were changed', 'add a clear command'],
  ['nothing to change', [{ 'cli.js': files['cli.js'] }], ''],
  ['nothing changed', [{ 'cli.js': files['cli.js'] }], 'nothing was changed', 'add a clear command'],
])('build-and-prove with %s', async ([, [first, second], summary, job = 'build it, then prove it works']) => {
  const probes = [{ title: 'It adds', command: 'node cli.js', exit: 0, shows: ['3'] }];
  const { receipt } = await runBuiltIn('build-and-prove', {
    files,
    job,
    script({ prompt, tools, results }) {
      if (prompt.includes('Plan a proof')) return JSON.stringify({ probes, unrun: [] });
      if (!tools.includes('write')) return JSON.stringify({ verdict: 'proved', reason: 'It does.' });
      const calls =
        second && prompt.includes('halves (test/half.js)') ? [shell(second)] : [write(...Object.entries(first)[0])];
      return results.length > 0 ? 'Built.' : { calls };
    },
  });
  expect([receipt.status, receipt.summary]).toEqual([summary ? 'partial' : 'done', summary]);
});

test('study-and-build hands the study to the planner and the checked plan to the builder, and ends on the tests', async () => {
  const calls = [
    write('src/money.js', `${files['src/money.js']}export const double = (a) => a * 2;\n`),
    write('test/double.test.js', suite('doubles', 'assert.equal(money.double(2), 4)')),
  ];
  const { receipt } = await runBuiltIn('study-and-build', {
    files,
    job: 'add doubling',
    script({ prompt, tools, results }) {
      if (prompt.includes('report on one matter'))
        return prompt.includes('export function half(a)') ? 'Like half.' : '?';
      if (!tools.includes('write'))
        return prompt.includes('Like half.') ? 'Put it by `half` (`src/money.js:12`).' : '?';
      return results.length === 0 && prompt.includes('Put it by') ? { calls } : 'Added double.';
    },
  });
  expect(receipt.status).toBe('done');
  expect(receipt.step('ran').output).toMatch(/^Added double\.[\s\S]*double.test.js`: 1 test[\s\S]*2 passed/);
});

test('a workflow that spells a routine with hyphens still runs', async () => {
  const weft = await setUpRuns([{ id: 'survey', tool: 'survey-code' }], { protocol: 'none' });
  expect((await weft.run()).statuses).toEqual({ survey: 'done' });
});
