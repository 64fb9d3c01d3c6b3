import { expect, test } from 'vitest';
import { describeRunner, suiteOf, verify } from '../support/checked-project.ts';
import { needs } from '../support/setup.ts';

const crate = {
  'Cargo.toml': '[package]\nname = "limits"\nversion = "0.1.0"\nedition = "2021"\n',
  '.gitignore': 'target\n',
};
const goModule = { 'go.mod': 'module example.test/limits\n\ngo 1.18\n' };
const goTests = (name, body) => `package ${name}\nimport "testing"\nvar _ testing.T\n${body}\n`;

describeRunner('cargo', {
  program: ['cargo', '--version'],
  suite: suiteOf(
    (tests, limit) => ({ ...crate, 'src/lib.rs': `pub static LIMIT: i32 = ${limit};\n`, 'tests/limit.rs': tests }),
    (name, least) => `#[test]\nfn ${name}() { assert!(limits::LIMIT >= ${least}); }`,
  ),
  unloadable: { 'tests/more.rs': 'fn broken({' },
});

describeRunner('go', {
  program: ['go', 'version'],
  suite: suiteOf(
    (tests, limit) => ({
      ...goModule,
      'limit.go': `package limits\nvar limit = ${limit}\n`,
      ...(tests && { 'limit_test.go': goTests('limits', tests) }),
    }),
    (name, least) => `func Test_${name}(t *testing.T) { if limit < ${least} { t.Error("too low") } }`,
  ),
  unloadable: { 'more/more_test.go': goTests('more', 'func broken() { absent() }') },
});

test('cargo names unit and doc tests wherever they move to, and a test program that crashes', async (context) => {
  needs(context, 'cargo');
  const source = '/// ```\n/// assert!(false);\n/// ```\npub fn f() {}\n#[test]\n#[should_panic]\nfn unit() {}\n';
  const edits = { 'src/lib.rs': `\n\n${source}`, 'tests/crash.rs': '#[test]\nfn crash() { std::process::abort() }' };
  const receipt = await verify({ ...crate, 'src/lib.rs': source }, { edits });
  expect(receipt.checks[1].failures).toEqual(['unit', 'src/lib.rs - f', '--test crash [crashed]']);
  expect([receipt.status, receipt.summary]).toEqual(['failed', expect.stringMatching(/\(--test crash \[crashed\]\)$/)]);
});

test('go names subtests by package, and a package that crashes', async (context) => {
  needs(context, 'go', ['version']);
  const subtests =
    'func TestA(t *testing.T) { t.Run("x y", func(t *testing.T) { t.Fail() }); t.Run("z", func(*testing.T) {}) }';
  const crash = 'package b\nimport ("os"; "testing")\nfunc TestB(*testing.T) { os.Exit(3) }\n';
  const files = { ...goModule, 'main.go': 'package main\nfunc main() {}\n', 'a/a_test.go': goTests('a', subtests) };
  const receipt = await verify(files, { edits: { 'b/b_test.go': crash } });
  expect(receipt.status).toBe('failed');
  expect(receipt.checks[1].failures).toEqual(['example.test/limits/a > TestA/x_y', 'example.test/limits/b [crashed]']);
});
