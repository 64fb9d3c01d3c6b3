import { execa } from 'execa';
import { expect, test } from 'vitest';
import { verify } from '../support/checked-project.ts';
import { needs } from '../support/setup.ts';

const limit = (value) => ({ limit: `${value}\n` });
const makefile = (tests) => ({ 'Makefile.am': `TESTS = ${tests}\nLOG_COMPILER = sh\n` });
const files = {
  'configure.ac': 'AC_INIT([limits], [1])\nAM_INIT_AUTOMAKE([foreign])\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n',
  ...makefile('alpha beta'),
  ...limit(0),
  alpha: 'true\n',
  beta: 'grep -q 1 limit\n',
};

test.for([
  ['a fix is proved by the test that it cures', limit(1), 'done', ''],
  [
    'a test that is taken off the list is reported',
    makefile('alpha'),
    'partial',
    'Makefile.am: test configuration was edited',
  ],
])('in a fresh Automake checkout, %s', { timeout: 120_000 }, async ([, edits, status, summary], context) => {
  needs(context, 'automake');
  const receipt = await verify(files, { edits, fields: { proves: 'REPRODUCES: beta' } });
  expect([receipt.status, receipt.summary]).toEqual([status, expect.stringContaining(summary)]);
});

test('a test that passes without the fix proves nothing, though git ignores what was configured', {
  timeout: 120_000,
}, async (context) => {
  needs(context, 'automake');
  const ignored = 'Makefile Makefile.in configure config.* *.m4 autom4te.cache *.log *.trs'.replaceAll(' ', '\n');
  const prepare = ({ folder, env }) =>
    execa('sh', ['-c', 'git init -q && autoreconf -i && ./configure'], { cwd: folder, env, extendEnv: false });
  const before = { ...files, ...makefile('alpha'), '.gitignore': ignored };
  const edits = { ...limit(2), ...makefile('alpha test_new.sh'), 'test_new.sh': 'true\n' };
  const receipt = await verify(before, { prepare, edits, fields: { proves: 'REPRODUCES: none' } });
  expect([receipt.status, receipt.summary]).toEqual(['partial', expect.stringContaining('pass without the fix too')]);
});
