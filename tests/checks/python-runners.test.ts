import { execa } from 'execa';
import { expect, test } from 'vitest';
import { describeRunner, suiteOf, verify } from '../support/checked-project.ts';
import { needs } from '../support/setup.ts';

const pytest = ['python3', '-m', 'pytest', '--version'];
const needsPytest = (context) => needs(context, 'python3', pytest.slice(1));
const unloadable = { 'tests/test_more.py': 'import absent_module\n' };
const pytestSuite = (folder, options) =>
  suiteOf(
    (tests, limit) => ({
      'pyproject.toml': `[tool.pytest.ini_options]\naddopts = "${options}"\n`,
      [`${folder}/__init__.py`]: `limit = ${limit}\n`,
      'tests/test_limit.py': `from limits import limit\n${tests}\n`,
    }),
    (name, least) => `def test_${name}():\n    assert limit >= ${least}`,
  );

describeRunner('pytest', { program: pytest, suite: pytestSuite('limits', ''), unloadable });
describeRunner('pytest -q, in a src layout', { program: pytest, suite: pytestSuite('src/limits', '-q'), unloadable });
describeRunner('unittest', {
  program: ['python3', '--version'],
  suite: suiteOf(
    (tests, limit) => ({
      'limits.py': `limit = ${limit}\n`,
      'tests/test_limit.py': `import unittest\nfrom limits import limit\nclass Limits(unittest.TestCase):\n    pass\n${tests}\n`,
    }),
    (name, least) => `    def test_${name}(self):\n        self.assertTrue(limit >= ${least})`,
  ),
  unloadable,
});

test('parameters are named in full, and a file that cannot be imported hides no other test', async (context) => {
  needsPytest(context);
  const source =
    "import pytest\n@pytest.mark.parametrize('x', ['a - b', 'a - c', 'ok'])\ndef test_x(x):\n    assert x == 'ok'\n";
  const { checks } = await verify({ 'tests/test_a.py': source, ...unloadable });
  expect(checks[0]).toMatchObject({
    failures: ['tests/test_a.py::test_x[a - b]', 'tests/test_a.py::test_x[a - c]', 'tests/test_more.py'],
    counts: { passed: 1, failed: 3 },
  });
});

test.for([
  ['unittest', {}],
  ['pytest', { 'pytest.ini': '' }],
])('curing many subtests of one test under %s is not taken for losing tests', async ([, files], context) => {
  needsPytest(context);
  const source = [
    'import unittest, limits',
    'class Limits(unittest.TestCase):',
    '    def test_each(self):',
    '        for n in range(4):',
    '            with self.subTest(n=n): self.assertLess(n, limits.limit)',
  ].join('\n');
  const receipt = await verify(
    { ...files, 'limits.py': 'limit = 0', 'test_limits.py': source },
    { edits: { 'limits.py': 'limit = 10' }, fields: { proves: 'test_each' } },
  );
  expect([receipt.status, receipt.summary]).toEqual(['done', '']);
});

test("a project's own environment is used, and pytest missing from it leaves the work untested", async (context) => {
  needs(context, 'python3');
  const receipt = await verify(
    { 'test_a.py': 'def test_a():\n    pass\n' },
    { prepare: ({ folder }) => execa('python3', ['-m', 'venv', '--without-pip', '.venv'], { cwd: folder }) },
  );
  expect(receipt.status).toBe('partial');
  expect(receipt.summary).toMatch(/\.venv\/bin\/python -m pytest.*could not run.*No module named pytest/);
});
