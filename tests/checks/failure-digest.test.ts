import { expect, test } from 'vitest';
import { digestFailure, errorLines } from '../../src/engine/checks/failure-digest.ts';

test.each([
  ['gcc', 'a.c:2:1: warning: unused\na.c:3:9: error: wrong\na.c:3:9: note: here', 'a.c:3: wrong'],
  ['javac', 'A.java:3: error: wrong', 'A.java:3: wrong'],
  ['go', '# a\n./a.go:3:9: wrong', './a.go:3: wrong'],
  ['tsc', 'a.ts(3,9): error TS2322: wrong', 'a.ts:3: TS2322: wrong'],
  [
    'dotnet',
    'A.cs(3,9): error CS1002: wrong [A.csproj]\nA.cs(3,9): error CS1002: wrong [A.csproj]',
    'A.cs:3: CS1002: wrong',
  ],
  ['rustc', 'warning: unused\n --> a.rs:1:1\nerror[E0308]: wrong\n --> a.rs:3:9', 'a.rs:3: [E0308]: wrong'],
  ['Maven', '[ERROR] src/A.java:[3,9] wrong', 'src/A.java:3: wrong'],
])("%s's errors are listed by file and line", (_, output, error) => {
  expect(digestFailure('make', output, [], 'exit code 1')).toContain(`$ make\n1 error:\n- ${error}\nOutput:`);
});

test('a digest stays short however much failed', () => {
  const names = Array.from({ length: 5000 }, (_, index) => `test_${index}`);
  const digest = digestFailure('pytest', names.join(' broke\n'), names, 'exit code 1');
  expect(digest).toMatch(/^\$ pytest\n5000 failing tests:\n- test_0\n.*- and 4980 more\n.*\[exit code 1]$/s);
  expect(digest.length).toBeLessThan(6200);
});

test.each([
  ['a.c:3:9: error: wrong', 'a.c: error: wrong'],
  ['a.ts(3,9): error TS2322: wrong\nFound 1 error.', 'a.ts: error TS2322: wrong'],
  ['F401 [*] `os` is unused\n --> a.py:3:9\n  |\nFound 1 error.', 'a.py: F401 [*] `os` is unused'],
  [
    'error[E0308]: wrong\n --> a.rs:3:9\nerror: could not compile `a` (lib) due to 1 previous error',
    'a.rs: error[E0308]: wrong',
  ],
  ['a.js\n  3:9  error  wrong  no-undef\n✖ 1 problem (1 error, 0 warnings)', 'error wrong no-undef'],
  ['[ERROR] A.java:[3,9] wrong', '[ERROR] A.java wrong'],
])('an error keeps its file and its code, and not its position or the total: %s', (output, error) => {
  expect(errorLines(output)).toEqual([error]);
});
