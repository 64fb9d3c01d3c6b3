import { expect, test } from 'vitest';
import { verify } from '../support/checked-project.ts';
import { needs } from '../support/setup.ts';

const fields = { verify: ['test'], proves: 'REPRODUCES: none' };
const outcome = ({ status, summary }) => `${status}: ${summary}`;
const untried = /^partial: .*could not be tried without the fix.*git ignores/;

/** Each script in tests/ is a test, and the source is limit.sh. */
const shell = {
  Makefile: 'test:\n\tset -e; for each in tests/*; do sh $$each; done\n',
  'limit.sh': 'limit=0\n',
  'tests/old.sh': '. ./limit.sh\n',
  'local.sh': 'true\n',
};
const fix = { 'limit.sh': 'limit=1\n' };
const vacuous = 'true\n';
const telling = '. ./limit.sh; test $limit = 1\n';

test.for([
  ['the Makefile is ignored', { '.gitignore': 'Makefile' }, vacuous, untried],
  ['an old test needs an ignored file', { 'tests/old.sh': '. ./local.sh\n' }, vacuous, untried],
  ['the new test needs an ignored file', {}, '. ./local.sh\n', untried],
  ['only the old source needs an ignored file', { 'limit.sh': '. ./local.sh; limit=0\n' }, vacuous, untried],
  ['no test needs the ignored file, and the new one shows the bug', {}, telling, /^done: $/],
])(
  'a failure in the copy is proof only if the old source caused it: %s',
  async ([, more, added, expected], context) => {
    needs(context, 'make');
    const files = { ...shell, '.gitignore': 'local.sh', ...more };
    const receipt = await verify(files, { edits: { ...fix, 'tests/new.sh': added }, fields });
    expect(outcome(receipt)).toMatch(expected);
  },
);

test.for([
  ['shows the bug is proof', 'assert.equal(limit, 1)', /^done: $/],
  ['shows nothing is none', 'assert.ok(limit >= 0)', /^partial: .*without the fix/],
])('beside a named test that needs an ignored file, a new test that %s', async ([, body, expected]) => {
  const suite = (more) => ({
    'test/limit.test.js': `const [{ test }, assert, limit] = ['node:test', 'assert', '../limit.js'].map(require);
test('settings', () => require('../local.json'));\n${more}`,
  });
  const files = {
    'package.json': { scripts: { test: 'node --test' } },
    '.gitignore': 'local.json',
    'local.json': {},
    'limit.js': 'module.exports = 0;\n',
    ...suite(''),
  };
  const edits = { 'limit.js': 'module.exports = 1;\n', ...suite(`test('limit', () => ${body});\n`) };
  expect(outcome(await verify(files, { edits, fields }))).toMatch(expected);
});

const program = (check) => `#include <assert.h>\n#include "../limit.h"\nint main(void) {\n  ${check}\n}\n`;
const c = {
  Makefile: 'test: t\n\t./t\nt: tests/t.o limit.o\n\t$(CC) -o t tests/t.o limit.o\n',
  'limit.h': 'int limit(void);\n#define LEAST 0\n',
  'limit.c': 'int limit(void) { return 0; }\n',
  'tests/t.c': program(''),
};
const fixed = (files, path) => ({ [path]: files[path].replace(' 0', ' 1') });
const rust = {
  'Cargo.toml': '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n',
  'src/lib.rs': 'pub fn limit() -> u8 { 0 }\n',
};

test.for([
  ['a C source', 'cc', c, { ...fixed(c, 'limit.c'), 'tests/t.c': program('assert(limit());') }],
  ['a C header', 'cc', c, { ...fixed(c, 'limit.h'), 'tests/t.c': program('assert(LEAST);') }],
  [
    'Rust',
    'cargo',
    rust,
    { ...fixed(rust, 'src/lib.rs'), 'tests/a.rs': '#[test]\nfn a() { assert!(a::limit() > 0); }\n' },
  ],
])(
  'build output that git does not ignore is built again without the fix to %s',
  async ([, tool, files, edits], context) => {
    needs(context, 'make');
    needs(context, tool);
    expect(outcome(await verify(files, { edits, fields }))).toBe('done: ');
  },
);
