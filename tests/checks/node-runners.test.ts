import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeRunner, javascriptRunner, verify } from '../support/checked-project.ts';
import { root } from '../support/project.ts';

const heading = "import test from 'node:test';";
describeRunner('node --test, as TAP', javascriptRunner('node --test --test-reporter=tap', heading));
describeRunner('node --test, as a spec', javascriptRunner('node --test --test-reporter=spec', heading));
describeRunner('vitest', {
  ...javascriptRunner('vitest --passWithNoTests', "import { test } from 'vitest';"),
  prepare: (project) => symlinkSync(join(root, 'node_modules'), join(project.base, 'node_modules')),
});

test('a script with assertions of its own counts as a test', async () => {
  const receipt = await verify({
    'package.json': { scripts: { test: 'node --test' } },
    'test/plain.js': "require('node:assert').ok(true);",
    'test/empty.js': '// to be written\n',
  });
  expect([receipt.status, receipt.checks[0].counts.passed]).toEqual(['done', 1]);
});

test.each([
  ['export const x = 1;\n', 'partial'],
  ["import { ok } from 'node:assert';\nprocess.env.A = '(';\nexport function check(x) {\n  ok(x);\n}\n", 'partial'],
  ["import { ok } from 'node:assert';\nconst check = (x) =>\n  ok(x);\nfor (const x of [1]) check(x);\n", 'done'],
  ['const sum = 1 + 1;\nprocess.exitCode = sum - 2;\n', 'done'],
  ['(async () => {\n  if (!process) throw 1;\n})();\n', 'done'],
])('with only %j in the test folder, node --test is %s', async (text, status) => {
  const files = { 'package.json': { type: 'module', scripts: { test: 'node --test' } }, 'test/helper.js': text };
  expect((await verify(files)).status).toBe(status);
});

test('a runner that is not installed leaves the work untested', async () => {
  const receipt = await verify({ 'package.json': { scripts: { test: 'absent-runner' } } });
  expect([receipt.status, receipt.exitCode]).toEqual(['partial', 4]);
  expect(receipt.summary).toMatch(/^built but untested.*absent-runner: .*not found/);
});
