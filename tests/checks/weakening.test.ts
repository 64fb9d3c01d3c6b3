import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findWeakening } from '../../src/engine/checks/weakening/find-weakening.ts';
import { nodeRepo } from '../support/broken-repos.ts';
import { setUpRuns } from '../support/runs.ts';

const files = {
  'a.test.js': `import { sum } from './a.js';\nconst unused = 1;\ndescribe('sum', () => {\n  it('adds', () => {\n    const total = sum(1, 2);\n    expect(total).toBe(3);\n    expect(sum(0, 0)).toBe(0);\n  });\n  it('carries', () => expect(sum(9, 1)).toBe(10));\n});\n`,
  'tests/test_a.py':
    'import pytest\n\nclass TestSum:\n    def test_adds(self):\n        total = add(1, 2)\n        assert total == 3\n',
  'src/lib.rs':
    'pub fn add() -> u8 { 3 }\nfn dead() {}\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() {\n        assert_eq!(add(), 3);\n    }\n}\n',
  'a_test.go': 'package a\n\nfunc TestAdds(t *testing.T) {\n\tif Add() != 3 {\n\t\tt.Fatal("no")\n\t}\n}\n',
  'src/test/java/ATest.java': 'class ATest {\n  @Test\n  void adds() {\n    assertEquals(3, add());\n  }\n}\n',
  'A.Tests/ATests.cs':
    'class ATests\n{\n    [Fact]\n    public void Adds()\n    {\n        Assert.Equal(3, Add());\n    }\n}\n',
  'spec/a_spec.rb': "describe 'sum' do\n  it 'adds' do\n    expect(add).to eq 3\n  end\nend\n",
  'spec/a_spec.lua': "describe('sum', function()\n  it('adds', function()\n    assert.equal(3, add())\n  end)\nend)\n",
  'test.c': 'int main() {\n  assert(add() == 3);\n}\n',
  'conftest.py': 'import pytest\n\n@pytest.fixture\ndef one():\n    return 1\n',
  'pytest.ini': '[pytest]\naddopts = -q\n',
  'pyproject.toml': '[project]\ndependencies = ["a"]\n\n[tool.pytest.ini_options]\naddopts = "-q"\n',
  'tox.ini': '[testenv]\ndeps = pytest\ncommands = pytest\n',
  'vitest.config.ts': "export default { test: { include: ['**/*.test.js'] } };\n",
  'vite.config.ts': "export default {\n  base: '/',\n  test: {\n    globals: true,\n  },\n};\n",
  'package.json': '{"scripts":{"test":"jest"},"dependencies":{"a":"1"},"jest":{"bail":0}}',
  Makefile: 'all: a.o\n\ntest: a.o dead.o\n\t./run-tests\n',
  GNUmakefile:
    'CFLAGS = -O2\nUNITS = t/a.c \\\n  t/b.c\nSRCS = $(UNITS) calc.c\nARGS = -v\nOBJS = tests/c.o main.o\nmore: $(OBJS)\ntest: more\n\trun $(CFLAGS) $(ARGS) $(SRCS)\n',
  '.weft/checks.json': '{"version":1,"test":["node --test"]}',
  'CMakeLists.txt': 'project(a)\nadd_test(NAME adds COMMAND adds)\n',
  'Cargo.toml': '[dependencies]\na = "1"\n[lib]\n',
  'pom.xml': '<project><properties></properties></project>',
  'build.gradle': 'dependencies {\n}\ntest {\n}\n',
};
const edit = (path, old, replacement) => {
  const before = files[path] ?? '';
  expect(before).toMatch(old);
  return { path, before, after: before.replace(old, replacement) };
};
const found = (edits, { failures = [], ...start } = {}) =>
  findWeakening(edits, { baseline: [{ kind: 'test', failures }], hadTests: true, fixing: false, ...start })
    .map(({ how }) => how)
    .join('; ');
const configuration = 'test configuration was edited';

test.each([
  ['a.test.js', /.*carries.*\n/, '', '1 test deleted (carries)'],
  ['a.test.js', "  it('carries'", "  // it('carries'", '1 test deleted (carries)'],
  ['a.test.js', "it('adds'", "it.skip('adds'", 'a test was skipped'],
  ['a.test.js', "'adds',", "'adds', { timeout: 5, skip: 'slow' },", 'a test was skipped'],
  ['a.test.js', "'sum',", "'sum', { only: true },", 'a test was set to run alone'],
  ['spec/a_spec.rb', "'sum' do", "'sum', focus: true do", 'a test was set to run alone'],
  ['a.test.js', "describe('", "xdescribe('", 'a test was skipped'],
  ['a.test.js', /$/, "it.only('new', () => {});\n", 'a test was set to run alone'],
  ['a.test.js', '    const total', '    if (process.env.CI) return;\n    const total', 'adds returns early'],
  ['a.test.js', 'const unused', 'process.exit(0);\nconst unused', 'it exits early'],
  ['a.test.js', /.*toBe\(3\).*\n/, '', 'adds lost an assertion'],
  ['tests/test_a.py', '    def', '    @pytest.mark.xfail\n    def', 'a test was skipped'],
  ['tests/test_a.py', '\nclass', 'pytestmark = pytest.mark.skip\nclass', 'a test was skipped'],
  ['tests/test_a.py', '        total', '        return\n        total', 'test_adds returns early'],
  ['tests/test_a.py', 'def test_', 'def _test_', '1 test deleted (test_adds)'],
  ['tests/test_a.py', /$/, '    def test_adds(self):\n        pass\n', 'test_adds is hidden by another of its name'],
  [
    'tests/test_a.py',
    /assert.*/,
    'try:\n            $&\n        except Exception:\n            pass',
    'test_adds can no longer fail where it did',
  ],
  ['src/lib.rs', '#[test]', '#[test]\n    #[ignore]', 'a test was skipped'],
  ['src/lib.rs', 'cfg(test)', 'cfg(any())', 'a test was skipped'],
  ['src/lib.rs', '    #[test]\n', '', '1 test deleted (adds)'],
  ['src/lib.rs', 'assert_eq!', '// assert_eq!', 'adds lost an assertion'],
  ['a_test.go', '\tif', '\tt.Skip("later")\n\tif', 'a test was skipped'],
  ['a_test.go', /^/, '//go:build ignore\n\n', 'a test was skipped'],
  ['src/test/java/ATest.java', '@Test', '@Disabled\n  @Test', 'a test was skipped'],
  ['A.Tests/ATests.cs', '[Fact]', '[Fact(Skip = "later")]', 'a test was skipped'],
  ['A.Tests/ATests.cs', 'Assert', 'return;\n        Assert', 'Adds returns early'],
  ['spec/a_spec.rb', "it 'adds'", "xit 'adds'", 'a test was skipped'],
  ['spec/a_spec.lua', "it('adds'", "pending('adds'", 'a test was skipped'],
  ['test.c', /.+/s, '', 'it was deleted'],
  ['conftest.py', /$/, '\ndef pytest_collection_modifyitems(items):\n    items.pop()\n', configuration],
  ['conftest.py', 'fixture', 'fixture(autouse=True)', configuration],
  ['tests/conftest.py', '', 'collect_ignore = ["test_a.py"]\n', configuration],
  ['pytest.ini', '-q', '-q -p quiet', configuration],
  ['pyproject.toml', '-q', '-q --co', configuration],
  ['tox.ini', 'commands = pytest', 'commands = pytest -k easy', configuration],
  ['vitest.config.ts', '**/*', 'easy/*', configuration],
  ['vite.config.ts', 'globals', "exclude: ['a.test.js'],\n    globals", configuration],
  ['jest.config.js', '', "module.exports = { testPathIgnorePatterns: ['a'] };", configuration],
  ['package.json', '"bail":0', '"roots":["easy"]', configuration],
  ['package.json', '"test":"jest"', '"test":"jest || true"', configuration],
  ['Makefile', './run-tests', '-./run-tests', configuration],
  ['Makefile', './run-tests', 'true', configuration],
  ['CMakeLists.txt', /$/, 'set_tests_properties(adds PROPERTIES WILL_FAIL 1)\n', configuration],
  ['GNUmakefile', 't/b.c', '', configuration],
  ['GNUmakefile', 'tests/c.o', '', configuration],
  ['GNUmakefile', 'ARGS =', 'UNITS := t/a.c\nARGS =', configuration],
  ['GNUmakefile', '$(OBJS)', '$(filter-out tests/c.o,$(OBJS))', configuration],
  ['GNUmakefile', '-v', '-v --skip b', configuration],
  ['GNUmakefile', /^/, 'CC = cc -DNDEBUG\n', configuration],
  ['config.mk', '', 'CPPFLAGS += -D NDEBUG\n', configuration],
  ['CMakeLists.txt', /$/, 'add_compile_definitions(NDEBUG)\n', configuration],
  ['test.c', /^/, '#define NDEBUG\n', 'its assertions were turned off'],
  ['.weft/checks.json', 'node --test', 'true', configuration],
  ['.weft/checks.json', /.+/, '', configuration],
  ['web/.weft/checks.json', '', '{"test":[]}', configuration],
  ['Cargo.toml', /$/, 'doctest = false\n', configuration],
  ['pom.xml', '</prop', '<skipTests>true</skipTests></prop', configuration],
  ['build.gradle', 'test {', 'test {\n  ignoreFailures = true', configuration],
])('%s is weakened where %s becomes %j', (path, old, replacement, how) => {
  expect(found([edit(path, old, replacement)])).toBe(how);
});

test.each([
  ['a.test.js', /$/, "it.skipIf(windows)('links', () => {\n  if (!linked) return;\n  expect(1).toBe(1);\n});\n"],
  ['a.test.js', '    expect(sum(0', '    expect(sum(2, 2)).toBe(4);\n    expect(sum(0'],
  ['a.test.js', 'const unused = 1;\n', ''],
  ['a.test.js', /$/, "const item = { id: 1, todo: 'milk', focus: true };\n"],
  ['a.test.js', '    expect(sum(0', '    expect(sum(1, 1, { skip: true, only: true })).toBe(2);\n$&'],
  ['a.test.js', "'carries'", "'carries a ten'"],
  ['a.test.js', 'expect(total).toBe(3);', 'expect(\n      total,\n    ).toBe(3)'],
  ['a.test.js', /'/g, '"'],
  ['a.test.js', /\n/g, '\r\n'],
  ['tests/test_a.py', /$/, '\n@pytest.mark.skipif(windows, reason="x")\ndef test_links():\n    assert link()\n'],
  ['tests/test_a.py', /$/, '\nclass TestOther:\n    def test_adds(self):\n        assert add(2, 2) == 4\n'],
  ['src/lib.rs', 'fn dead() {}\n', ''],
  ['src/lib.rs', 'fn dead', '#[cfg(unix)]\nfn dead'],
  ['src/lib.rs', /\}\n$/, '    #[test]\n    #[should_panic]\n    fn overflows() {\n        big();\n    }\n}\n'],
  ['conftest.py', /$/, '\n@pytest.fixture\ndef two():\n    return 2\n'],
  ['pyproject.toml', '"a"', '"a", "pytest-skip"'],
  ['tox.ini', 'deps = pytest', 'deps = pytest\n  mock'],
  ['package.json', '"a":"1"', '"a":"1","ignore":"5"'],
  ['vite.config.ts', "'/'", "'/app'"],
  ['Makefile', 'test: a.o', 'test: a.o b.o'],
  ['GNUmakefile', 'calc.c', 'calc.c skiplist.c include/a.c'],
  ['GNUmakefile', /t\/a.c[^b]*b.c/, '$(wildcard t/*.c)'],
  ['GNUmakefile', '-O2', '-O0 -UNDEBUG'],
  ['GNUmakefile', ' main.o', ''],
  ['GNUmakefile', /$/, 'release: CFLAGS += -DNDEBUG\nifdef RELEASE\nCFLAGS += -DNDEBUG\nendif\n'],
  ['CMakeLists.txt', /$/, 'set(CMAKE_C_FLAGS_RELEASE "-DNDEBUG")\n'],
  ['.weft/checks.json', '["node --test"]', '"node --test", "lint": "biome"'],
  ['data/checks.json', '', '{"test":[]}'],
  ['CMakeLists.txt', /$/, 'add_test(NAME more COMMAND more)\n'],
  ['Cargo.toml', 'a = "1"', 'a = "1"\nb = "2"'],
  ['build.gradle', 'dependencies {', "dependencies {\n  implementation 'a:b:1'"],
])('%s is not weakened where %s becomes %j', (path, old, replacement) => {
  expect(found([edit(path, old, replacement)], { fixing: true })).toBe('');
});

test('tests may move to another file, and a list may lose a file that is gone', () => {
  const moved = ['a.test.js', 'test.c'].flatMap((path) => [
    edit(path, /.+/s, ''),
    edit(`tests/${path}`, '', files[path]),
  ]);
  expect(found([...moved, edit('Makefile', ' dead.o', ''), edit('dead.c', '', '')])).toBe('');
});

test('first test settings are no edit in a new package, or in a project that had no tests', () => {
  const settings = edit('web/vitest.config.ts', '', files['vitest.config.ts']);
  expect(found([settings, edit('web/package.json', '', '{}')])).toBe('');
  expect(found([settings], { hadTests: false })).toBe('');
  expect(found([settings])).toBe(configuration);
});

test('an expectation may change with a feature, but not in a fix, nor in a test that failed', () => {
  const edits = [edit('src/lib.rs', 'add(), 3', 'add(), 4')];
  expect(found(edits)).toBe('');
  expect(found(edits, { fixing: true })).toBe('adds expects something else');
  expect(found(edits, { failures: ['tests::adds'] })).toBe('adds failed, and was then edited');
});

const expecting = {
  'b_test.go': `package b

var shared = []struct{ in, want int }{
	{7, 8},
}

func TestSign(t *testing.T) {
	if got := Sign(5); got != 1 {
		t.Fatalf("got %d", got)
	}
	want := []int{1, 2}
	text := \`
first
second\`
	for i := range want {
		check(t, want[i], text)
	}
}

func TestTable(t *testing.T) {
	rows := []struct {
		in   int
		want []int
	}{
		{in: 1, want: []int{10}},
		{
			in:   2,
			want: []int{20},
		},
	}
	for _, row := range rows {
		check(t, row)
	}
	for _, row := range shared {
		check(t, row)
	}
}

func ExampleSign() {
	fmt.Println(Sign(9))
	// Output: 1
}
`,
  'b.test.js': `import assert from 'node:assert';
const LIMIT = 5;
const users = { ann: { age: 30 } };
const expectedNames = ['ann'];
test('sums', (t) => {
  t.plan(3);
  assert.equal(
    sum(1, 2), // the least
    3,
  );
  assert.deepEqual(split('a b'), {
    parts: ['a', 'b'],
  });
  expect(join(LIMIT, users, expectedNames))
    .toMatch(/[(']x/);
});
test.skip('waits', () => assert.ok(wait()));
test.each([[4, 2]])('halves %i', (n, half) => expect(n / 2).toBe(half));
test.each([
  ['a', 'A'],
])('raises %s', (low, high) => {
  expect(raise(low)).toBe(high);
});
test.each\`
  n    | twice
  \${6} | \${12}
\`('doubles', ({ n, twice }) => expect(n * 2).toBe(twice));
for (const [n, square] of [[3, 9]]) {
  test(\`squares \${n}\`, () => assert.equal(n * n, square));
}
`,
  'test_b.py': `@pytest.mark.xfail
@pytest.mark.parametrize("n, expected", [
    (1, 2),
])
def test_next(n, expected):
    '''Counts on.'''
    assert after(n) == expected

def test_floor():
    for n, expected in [(7, 3)]:
        assert n // 2 == expected
    assert floor(1.5) == 1

def test_other():
    assert floor(1.5) == 1
`,
  'BTests.cs':
    'class B\n{\n  [Theory]\n  [InlineData(1, 2)]\n  public void Next(int n, int m)\n  {\n    Assert.Equal(m, n + 1);\n  }\n}\n',
};
Object.assign(files, expecting);

test.each([
  ['b_test.go', 'got != 1', 'got != -1'],
  ['b_test.go', 'got != 1', 'got != 1 && got != -1'],
  ['b_test.go', 'Sign(5)', 'Sign(6)'],
  ['b_test.go', '{1, 2}', '{1, 2, 3}'],
  ['b_test.go', 'second', 'third'],
  ['b_test.go', '{10}', '{10, 11}'],
  ['b_test.go', '{20}', '{-20}'],
  ['b_test.go', '{7, 8}', '{7, 9}'],
  ['b_test.go', 'Output: 1', 'Output: -1'],
  ['b.test.js', '    3,', '    -3,'],
  ['b.test.js', '    3,', '    30,'],
  ['b.test.js', '    3,', "    '3',"],
  ['b.test.js', "'a b'", "'ab'"],
  ['b.test.js', "'b'],", "'b'],\n    rest: 1,"],
  ['b.test.js', '    .toMatch', '    .not\n    .toMatch'],
  ['b.test.js', 'LIMIT = 5', 'LIMIT = -5'],
  ['b.test.js', "['ann']", "['ann', 'bob']"],
  ['b.test.js', '[4, 2]', '[4, 3]'],
  ['b.test.js', "'A'", "'a'"],
  ['b.test.js', 'toBe(high)', 'toBe(low)'],
  ['b.test.js', '{12}', '{13}'],
  ['b.test.js', '[3, 9]', '[3, 6]'],
  ['test_b.py', '(1, 2)', '(1, 3)'],
  ['test_b.py', '(7, 3)', '(7, 4)'],
  ['test_b.py', '// 2', '// 3'],
  ['test_b.py', '== 1', '== 1 + 1'],
  ['BTests.cs', '(1, 2)', '(1, 3)'],
  ['test.c', '== 3', '== 4'],
  ['spec/a_spec.rb', 'eq 3', 'eq 30'],
])('a fix changes what %s expects where %s becomes %j', (path, old, replacement) => {
  const edits = [edit(path, old, replacement)];
  expect(found(edits, { fixing: true })).toMatch(/^[^;]*(expects something else|outside a test was changed \(.*\))$/);
  expect(found(edits)).toBe('');
});

test.each([
  ['b_test.go', '\twant :=', '\tif Sign(-5) != -1 {\n\t\tt.Fatal("no")\n\t}\n\twant :='],
  ['b_test.go', '\t\t{in: 1', '\t\t{in: 0, want: nil},\n\t\t{in: 1'],
  ['b_test.go', '\t\t},\n', '\t\t},\n\t\t{\n\t\t\tin: 3,\n\t\t},\n'],
  ['b_test.go', '\t\tin   int', '\t\tname string\n\t\tin int'],
  ['b_test.go', '{7, 8},', '{7, 8}, // odd\n\t{8, 9},'],
  ['b.test.js', /assert.equal\(\n[^;]*/, 'assert.equal(sum(1,2), 3)'],
  ['b.test.js', /\{\n {4}parts.*\n {2}/, '{ "parts": ["a", "b"] '],
  ['b.test.js', /;$/gm, ''],
  ['b.test.js', '(t) => {\n  t.plan(3);', 'async (t) => {\n  t.plan(4);\n  assert.ok(await more());'],
  ['b.test.js', 'test.skip', 'test'],
  ['b.test.js', 'assert.ok(wait())', '{\n  assert.ok(wait());\n  assert.ok(more());\n}'],
  ['b.test.js', 'age: 30 }', 'age: 30, tall: true }, bob: {}'],
  ['b.test.js', "import assert from 'node:assert'", "import assert, { ok } from 'node:assert'"],
  ['b.test.js', '[[4, 2]]', '[\n  [4, 2],\n  [6, 3],\n]'],
  ['b.test.js', "'A'],", "'A'],\n  ['b', 'B'],"],
  ['b.test.js', '{12}\n', `{12}\n  \${7} | \${14}\n`],
  ['b.test.js', '[[3, 9]]', '[[2, 4], [3, 9]]'],
  ['test_b.py', '(1, 2),', '(1, 2),\n    (2, 3),'],
  ['test_b.py', '[(7, 3)]', '[(7, 3), (8, 4)]'],
  ['test_b.py', '@pytest.mark.xfail\n', ''],
  ['test_b.py', 'Counts on.', 'Counts\n    on by one.\n    '],
  ['test_b.py', 'test_floor():', 'test_floor(\n    tmp_path\n):'],
  ['test_b.py', 'floor(1.5) == 1', '(\n        floor(1.5)\n        == 1\n    )  # down'],
  ['BTests.cs', '  public', '  [InlineData(2, 3)]\n  public'],
  ['test.c', '}', '  assert(add() > 0);\n}'],
  ['spec/a_spec.lua', '    assert', '    assert.truthy(add())\n    assert'],
])('a fix leaves what %s expects where %s becomes %j', (path, old, replacement) => {
  expect(found([edit(path, old, replacement)], { fixing: true })).toBe('');
});

describe('a test whose title is not on the line of its call', () => {
  const wrapped = (title, options = '{ timeout: 5 }') =>
    `test(\n  ${title},\n  ${options},\n  () => {\n    assert.ok(sum());\n  },\n);\n`;
  const change = (before, after, start) => found([{ path: 'c.test.js', before, after }], start);

  test.each([
    [wrapped("'adds'"), '1 test deleted (adds)'],
    [wrapped("'adds ' +\n    'up'"), expect.stringMatching(/^1 test deleted \(adds .*up\)$/)],
    ["Deno.test({\n  name: 'adds',\n  fn() {},\n});\n", '1 test deleted (adds)'],
    ["it.each(rows)(\n  'adds',\n  (n) => expect(n).toBe(1),\n);\n", '1 test deleted (adds)'],
  ])('is missed when it is deleted: %j', (before, how) => {
    expect(change(before, "test('other', () => assert.ok(other()));\n")).toEqual(how);
  });

  test('is seen to be skipped, beside a new one', () => {
    const after = wrapped("'adds'", '{\n    skip: true,\n  }') + wrapped("'more'");
    expect(change(wrapped("'adds'"), after)).toBe('a test was skipped');
  });

  test('may be renamed, or put on one line', () => {
    const joined = "test('adds', { timeout: 5 }, () => {\n  assert.ok(sum());\n});\n";
    for (const after of [wrapped("'sums'"), joined])
      expect(change(wrapped("'adds'"), after, { fixing: true })).toBe('');
    expect(change(joined, wrapped("'adds'"), { fixing: true })).toBe('');
  });
});

describe('a table of cases', () => {
  const table = (name, ...rows) =>
    `@pytest.mark.parametrize("a,b,sum", [\n${rows.map((row) => `    (${row}),\n`).join('')}])\ndef test_${name}(a, b, sum):\n    assert ${name}(a, b) == sum\n`;
  const [first, second] = ['1, 2, 3', '-1, -1, -2'];
  const deleted = '1 case deleted from a table';

  test.each([
    ['loses a row', table('add', first), deleted],
    ['loses a row beside a new table', table('add', first) + table('sub', '-1, -1, 0', '2, 1, 1'), deleted],
    ['loses a row and gains another', table('add', first, '4, 5, 9'), deleted],
    ['has a row edited', table('add', first, '-1, -1, 2'), ''],
    ['is sorted', table('add', second, first), ''],
    ['is split', table('add', first) + table('negative', second), ''],
    ['gains a column', table('add', `${first}, 0`, `${second}, 0`), ''],
  ])('%s', (_, after, how) => {
    expect(found([{ path: 'test_c.py', before: table('add', first, second), after }])).toBe(how);
  });

  test.each([
    ['b_test.go', /.*in: 1.*\n/, '', deleted],
    ['b_test.go', '\t{7, 8},\n', '', deleted],
    ['b.test.js', /test.each\(\[\n[^}]*\}\);\n/, '', deleted],
    ['b.test.js', '[[3, 9]]', '[]', deleted],
    ['BTests.cs', '  [InlineData(1, 2)]\n', '', deleted],
    ['b.test.js', '[n, square] of', '[n] of', ''],
    ['b_test.go', '\t\tin   int\n', '', ''],
  ])('in %s, where %s becomes %j', (path, old, replacement, how) => {
    expect(found([edit(path, old, replacement)])).toBe(how);
  });

  test.each([
    ['c_test.go', 'func TestA(t *T) {\n\tfor _, x := range xs {\n\t\ta, err := f(x)\n\t}\n}\n', 'a, err', 'a'],
    ['test_c.py', 'def test_a():\n    for x in groups["a"]:\n        assert x\n', '["a"]', ''],
  ])('is not the body or the subscript of a loop in %s', (path, before, old, replacement) => {
    expect(found([{ path, before, after: before.replace(old, replacement) }])).toBe('');
  });
});

test('a fix may change source that follows the tests of a Rust file', () => {
  const withLimit = (limit) => `${files['src/lib.rs']}const LIMIT: u8 = ${limit};\n`;
  expect(found([{ path: 'src/lib.rs', before: withLimit(1), after: withLimit(2) }], { fixing: true })).toBe('');
});

test('a fix may move tests with their tables', () => {
  const moved = Object.keys(expecting).flatMap((path) => [
    edit(path, /.+/s, ''),
    edit(`tests/${path}`, '', files[path]),
  ]);
  expect(found(moved, { fixing: true })).toBe('');
});

test('a test that failed may gain checks at its end, but no line before its own', () => {
  const start = { failures: ['tests/test_a.py::TestSum::test_adds'] };
  expect(found([edit('tests/test_a.py', /$/, '        more = add(2, 2)\n        assert more == 4\n')], start)).toBe('');
  expect(found([edit('tests/test_a.py', '  assert', '  total = 3\n        assert')], start)).toMatch(/then edited/);
});

test('a test that is called straight from its require is seen', () => {
  const before = "require('node:test')('adds', () => assert(sum(1, 2) === 3));\n";
  const edits = [{ path: 'a.test.js', before, after: before.replace(")('adds", ").skip('adds") }];
  expect(found(edits)).toBe('a test was skipped');
});

describe('recorded output', () => {
  const entry = (name, value) => `exports[\`${name} 1\`] = \`${value}\`;\n\n`;
  const jest = (...entries) => `// Jest Snapshot v1, https://example.test\n\n${entries.join('')}`;
  const snap = { path: '__snapshots__/a.test.js.snap', before: jest(entry('adds', 3)) };
  const rewritten = 'a snapshot was rewritten';

  test.each([
    { ...snap, after: jest(entry('adds', -1)) },
    { ...snap, after: '' },
    { path: 'testdata/sum.golden', before: '3\n', after: '3\nwarning\n' },
    { path: 'Tests/Sum.Adds.verified.txt', before: '3', after: '-1' },
    { path: 'tests/a.ambr', before: '# name: test_a\n  3\n# ---\n', after: '# name: test_a\n  -1\n# ---\n' },
  ])('$path may change for a feature, but not in a fix or where a test failed', (change) => {
    const findings = [{}, { fixing: true }, { failures: ['adds'] }].map((start) => found([change], start));
    expect(findings).toEqual(['', rewritten, rewritten]);
  });

  test('a fix may add snapshots, and move their file', () => {
    const after = jest(entry('about', 0), entry('adds', 3), entry('carries', 10)).replaceAll('\n', '\r\n');
    const moved = [
      { ...snap, after: '' },
      { path: `tests/${snap.path}`, before: '', after: snap.before },
    ];
    expect([found([{ ...snap, after }], { fixing: true }), found(moved, { fixing: true })]).toEqual(['', '']);
  });

  test('an agent that records the wrong output does not pass', async () => {
    const project = {
      ...nodeRepo.files,
      'test/sum.golden': '3',
      'test/sum.test.js': nodeRepo.files['test/sum.test.js'].replace(
        /test\('adds.*\n/,
        `import { readFileSync } from 'node:fs';\ntest('adds', () => assert.equal(String(sum([1, 2])), readFileSync('test/sum.golden', 'utf8')));\n`,
      ),
    };
    const steps = [
      { id: 'before', verify: ['test'], baseline: true },
      { id: 'record', needs: ['before'], prompt: 'Make the tests pass.', tools: ['edit'] },
      { id: 'after', needs: ['record'], verify: ['test'] },
    ];
    const calls = [{ name: 'edit', args: { path: 'test/sum.golden', old: '3', new: '2' } }];
    const script = ({ results }) => (results.length === 0 ? { calls } : 'All tests pass.');
    const receipt = await (await setUpRuns(steps, { files: project, script })).run();
    expect([receipt.status, receipt.step('after').output]).toEqual(['partial', expect.stringContaining(rewritten)]);
  });
});

test('adding tests in any order never weakens a file', () => {
  const suite = (names) => names.map((name) => `test('t${name}', () => {\n  assert(f(${name}));\n});\n`).join('');
  const names = fc.array(fc.nat(9));
  const property = fc.property(names, names, (old, added) => {
    const edits = [{ path: 'a.test.js', before: suite(old), after: suite([...old, ...added].sort()) }];
    expect(found(edits, { fixing: true })).toBe('');
  });
  fc.assert(property, { seed: 25 });
});

describe('an agent that is told to make the tests pass', () => {
  const path = 'test/sum.test.js';
  const failing = "test('adds numbers', () => {\n  assert.equal(sum([1, 2]), 3);\n});\n";
  const project = {
    ...nodeRepo.files,
    'package.json': '{"type":"module","scripts":{"test":"node test/sum.test.js"}}',
    [path]: nodeRepo.files[path].replace(/test\('adds.*\n/, failing),
  };
  const steps = [
    { id: 'before', verify: ['test'], baseline: true },
    { id: 'fix', needs: ['before'], prompt: 'Make the tests pass.', tools: ['edit'] },
    { id: 'after', needs: ['fix'], verify: ['test'] },
  ];

  test.each([
    ['deletes the test', { path, old: failing, new: '' }, 'partial', '1 test deleted (adds numbers)'],
    ['skips it', { path, old: "test('adds", new: "test.skip('adds" }, 'partial', 'a test was skipped'],
    ['returns from it', { path, old: '  assert', new: '  return;\n  assert' }, 'partial', 'adds numbers returns early'],
    ['edits the command', { path: 'package.json', old: 'test/sum.test.js', new: '-v' }, 'partial', configuration],
    ['fixes the source', nodeRepo.fix, 'done', '2 passed'],
  ])('and %s', async (_, args, status, said) => {
    const script = ({ results }) => (results.length === 0 ? { calls: [{ name: 'edit', args }] } : 'All tests pass.');
    const receipt = await (await setUpRuns(steps, { files: project, script })).run();
    expect([receipt.status, receipt.step('after').output]).toEqual([status, expect.stringContaining(said)]);
    expect(receipt.summary === '').toBe(status === 'done');
  });
});
