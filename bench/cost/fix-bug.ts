import { edit, type Job, type Reply, read, search, shell, turnOf } from './job.ts';
import { projectFiles } from './project.ts';

const path = 'lib/command.js';
const [right, faulty, tooWide] = [
  "['default', 'config', 'env']",
  "['config', 'env']",
  "['default', 'config', 'env', 'cli']",
];

const reproduce: Reply[] = [
  {
    thinking: 'The checks pass, so no test shows this. See how a variable is declared, then try it with a default.',
    calls: [search('\\.env\\(', 'Readme.md'), read('test/env.test.js')],
  },
  {
    calls: [
      shell(
        `PORT=9000 node -e "const { Command, Option } = require('.'); const program = new Command().addOption(new Option('--port <n>').default('80').env('PORT')).parse([], { from: 'user' }); console.log(program.opts(), program.getOptionValueSource('port'))"`,
      ),
    ],
  },
  {
    text: `With PORT=9000, an option declared with .default('80').env('PORT') has the value '80' and the source "default". It should have '9000' from "env", as it does when there is no default.

REPRODUCES: none`,
  },
];

const locate: Reply[] = [
  {
    thinking: 'It works without a default, so something compares sources.',
    calls: [search('envVar|optionEnv', 'lib')],
  },
  { calls: [read(path, 1955, 75), read(path, 665, 85)] },
  { thinking: 'The list of sources lacks "default". Check for other such lists.', calls: [search("'default'", 'lib')] },
  {
    text: `lib/command.js:1973: the sources that the environment may replace leave out 'default'.

    this.getOptionValue(optionKey) === undefined ||
    ${faulty}.includes(this.getOptionValueSource(optionKey))

addOption stores a default with the source 'default', so the value is defined and its source is not in the list, and the variable is skipped. _parseOptionsImplied has a list of its own, which is right. A regression test belongs in test/env.test.js.`,
  },
];

/** The first fix is wrong, so that the cost of a second round, and of any retry on a dearer model, is counted. */
const fix: Reply[] = [
  { calls: [read(path, 1960, 35), read('test/env.test.js')] },
  {
    thinking: 'Let the environment replace every source that the library itself sets, and test it with a default.',
    calls: [
      edit(path, faulty, tooWide),
      edit(
        'test/env.test.js',
        "test('the command line comes first'",
        `test('the environment replaces a default', () =>
  assert.equal(port([], new Option('--port <n>').default('80')), '9000'));
test('the command line comes first'`,
      ),
    ],
  },
  {
    text: 'The environment now replaces a default. _parseOptionsEnv skipped any option whose source was not in its list, and "default" was missing. I added a regression test to test/env.test.js.',
  },
];

const fixAgain: Reply[] = [
  { thinking: 'The command line no longer wins, so the list is now too wide.', calls: [read(path, 1960, 35)] },
  { calls: [edit(path, tooWide, right)] },
  {
    text: 'The environment replaces a default, and no longer a value from the command line. The cause was "default" missing from the list in _parseOptionsEnv; my first change also added "cli", which I have taken out.',
  },
];

export const fixBug: Job = {
  name: 'Fix a bug',
  moves: () => [
    {
      args: ['run', 'fix-bug', 'PORT in the environment is ignored when the option has a default'],
      files: { [path]: projectFiles[path].replace(right, faulty) },
    },
  ],
  reply(request) {
    if (request.tools.includes('edit')) return turnOf(request.prompt.includes('<findings>') ? fixAgain : fix, request);
    return turnOf(request.prompt.includes('Reproduce this bug') ? reproduce : locate, request);
  },
};
