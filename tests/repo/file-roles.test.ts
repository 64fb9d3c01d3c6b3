import { expect, test } from 'vitest';
import { isTestFile } from '../../src/repo/index/file-roles.ts';

test('test files are told from source by the conventions of each language', () => {
  const tests = `Tests/Parse.cs src/a.test.ts a.spec.js.snap pkg/a_test.go test_a.py conftest.py test.js test-parse.js
    src/ParseTest.kt src/ParseIT.java spec/a_spec.lua pkg/testdata/in.json e2e/login.ts src/a_unittest.cc
    testing/python/collect.py gems/a/spec/support.rb spec/lib/a.rb src/spec/a.spec.js a/testing/test_a.py`.split(/\s+/);
  const source = `src/test-report.ts src/latest.js contest.py src/spec.rs pkg/run_test_suite.py
    stats/testing/__init__.py src/spec/parse.js packages/a/src/testing/index.ts api/spec/load.go`.split(/\s+/);
  expect(tests.filter((path) => !isTestFile(path))).toEqual([]);
  expect(source.filter(isTestFile)).toEqual([]);
});
