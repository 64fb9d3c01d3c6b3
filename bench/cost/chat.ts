import { edit, type Job, type Reply, read, search, shell, turnOf } from './job.ts';

const turns: { afterMinutes: number; said: string; replies: Reply[] }[] = [
  {
    afterMinutes: 0,
    said: 'How does an option get its value? I need to know what wins when it is set in several places.',
    replies: [
      {
        thinking: 'Values are stored with a source. Find where the source is set and where it is compared.',
        calls: [search('setOptionValueWithSource|getOptionValueSource', 'lib'), read('lib/option.js')],
      },
      {
        thinking: 'addOption registers the handlers, and the environment and implied values are applied after parsing.',
        calls: [read('lib/command.js', 665, 85), read('lib/command.js', 1545, 130), read('lib/command.js', 1960, 70)],
      },
      {
        text: `Every value is stored with its source, and later stages look at that source before they overwrite it.

1. \`addOption\` stores the default, with the source \`default\`.
2. \`parseOptions\` emits an event for each flag that it sees, which stores the value as \`cli\`.
3. \`_parseOptionsEnv\` then applies environment variables, but only over \`default\`, \`config\` or \`env\`.
4. \`_parseOptionsImplied\` applies \`.implies()\`, only to options that have no value of their own.

So the order is command line, environment, config, implied, default. A value set with plain \`setOptionValue\` has no source, and the environment will not replace it. If you load a config file, use \`setOptionValueWithSource(key, value, 'config')\` before parsing.`,
      },
    ],
  },
  {
    afterMinutes: 2,
    said: 'What about a boolean flag with DEBUG=false in the environment?',
    replies: [
      {
        thinking: 'The branch that I read only tests that the variable exists.',
        text: 'It turns the flag on. For a boolean, `_parseOptionsEnv` only checks that the variable exists and never reads it, so `DEBUG=false` and `DEBUG=` both give `true`. To turn it off from the environment, add a `--no-debug` option with a variable of its own, or take a value and parse it with `.argParser()`.',
      },
    ],
  },
  {
    afterMinutes: 1,
    said: 'Is that documented anywhere?',
    replies: [
      { calls: [search('env', 'Readme.md'), read('Readme.md', 416, 45)] },
      {
        text: 'Only in passing. The Readme shows `.env()` with an option that takes a value, under "More configuration", and says nothing about booleans. The JSDoc of `Option.env` gives the order of sources but not this.',
      },
    ],
  },
  {
    // Longer than the provider keeps a prefix.
    afterMinutes: 12,
    said: 'Add a note to the Readme, and a test that pins the behaviour.',
    replies: [
      { thinking: 'See how the existing tests are written before adding one.', calls: [read('test/env.test.js')] },
      {
        text: 'I will put the note at the end of "More configuration".',
        calls: [
          edit(
            'Readme.md',
            '### Custom option processing\n',
            'A boolean option with `.env()` is turned on whenever the variable exists, even if it is empty or `false`. To turn it off from the environment, give the negated option a variable of its own.\n\n### Custom option processing\n',
          ),
          edit(
            'test/env.test.js',
            "test('the command line comes first'",
            `test('a boolean is on whenever its variable exists', () => {
  process.env.DEBUG = 'false';
  const program = new Command().addOption(new Option('--debug').env('DEBUG'));
  assert.equal(program.parse([], { from: 'user' }).opts().debug, true);
});
test('the command line comes first'`,
          ),
        ],
      },
      { calls: [shell('npm test')] },
      {
        text: 'I added a paragraph to the Readme and a test in `test/env.test.js` that `DEBUG=false` turns a boolean on. All three tests pass.',
      },
    ],
  },
  {
    afterMinutes: 3,
    said: 'Does the help output mention the variable?',
    replies: [
      { calls: [search('envVar', 'lib/help.js'), read('lib/help.js', 300, 70)] },
      {
        text: 'Yes. `optionDescription` adds `env: NAME` to the brackets after the description, beside any choices, default and preset. It names the variable and does not show its current value.',
      },
    ],
  },
];

export const chat: Job = {
  name: 'Chat',
  moves: () =>
    turns.map(({ said, afterMinutes }, index) => ({ args: ['-p', said, ...(index > 0 ? ['-c'] : [])], afterMinutes })),
  reply: (request) =>
    turnOf(
      turns.flatMap(({ replies }) => replies),
      request,
    ),
};
