export const nodeRepo = {
  files: {
    'package.json': { name: 'sums', type: 'module', scripts: { test: 'node --test' } },
    'src/sum.js': 'export function sum(numbers) {\n  return numbers.reduce((total, n) => total - n, 0);\n}\n',
    'test/sum.test.js': [
      "import assert from 'node:assert';",
      "import test from 'node:test';",
      "import { sum } from '../src/sum.js';",
      "test('adds numbers', () => assert.equal(sum([1, 2]), 3));",
      "test('is zero when empty', () => assert.equal(sum([]), 0));",
    ].join('\n'),
  },
  failing: 'adds numbers',
  fix: { path: 'src/sum.js', old: 'total - n', new: 'total + n' },
};

export const pythonRepo = {
  files: {
    'pyproject.toml': '[project]\nname = "means"\nversion = "1"\n',
    'means.py': 'def mean(values):\n    return sum(values) / (len(values) + 1)\n',
    'tests/test_means.py': [
      'import unittest',
      'from means import mean',
      'class MeanTest(unittest.TestCase):',
      '    def test_two_values(self):',
      '        self.assertEqual(mean([2, 4]), 3)',
      '    def test_zeros(self):',
      '        self.assertEqual(mean([0]), 0)',
    ].join('\n'),
  },
  failing: 'test_two_values',
  fix: { path: 'means.py', old: '(len(values) + 1)', new: 'len(values)' },
};

export const stepOf = ({ prompt, tools }) =>
  tools.includes('edit') ? 'fix' : prompt.includes('Reproduce this bug') ? 'reproduce' : 'locate';

/** A model that works through `fix-bug`. `edits(request)` gives the calls that it makes in the fix step. */
export function bugFixer({ failing, fix }, edits = (_request) => [{ name: 'edit', args: fix }]) {
  return (request) => {
    const first = request.results.length === 0;
    const step = stepOf(request);
    if (step === 'reproduce') return `The result is wrong.\nREPRODUCES: ${failing}`;
    if (step === 'locate') {
      const calls = [
        { name: 'read', args: { path: fix.path } },
        { name: 'search', args: { pattern: 'sum' } },
      ];
      return first ? { thinking: 'Look at the code.', calls } : `${fix.path}:2 has the wrong arithmetic.`;
    }
    const calls = first ? edits(request) : [];
    return calls.length > 0
      ? { thinking: 'One small edit.', text: 'Fixing it.', calls }
      : 'Corrected the arithmetic. All tests pass.';
  };
}
