import type { Job } from './job.ts';

const changes = [
  ['fix: env ignored when option has default', 'An environment variable now takes the place of an option’s default.'],
  ['feat: add helpGroup to Option', 'Options can be listed under headings of your own in the help.'],
  ['fix: negative numbers as option values', 'A negative number is accepted as the value of an option.'],
  ['docs: boolean env semantics', 'The manual explains how a variable turns a boolean option on.'],
  ['fix: camelcase crash on double dash', 'A flag with two dashes in a row is refused with a clear message.'],
  ['feat: parser for .argument()', 'An argument can have a parsing function, as an option can.'],
  ['perf: cache visible options', 'Help for a command with many options is shown sooner.'],
  ['fix: trim trailing space in help', 'Lines of help no longer end in spaces.'],
];

const notes = `## Next release\n\n${changes.map(([, line]) => `- ${line}`).join('\n')}`;

/** Nightly release notes, on three nights: two changes land after the first, and none after the second. */
export const repeated: Job = {
  name: 'Repeated',
  moves({ exact, batch }) {
    const agent = { tools: [], cache: exact ? 'exact' : 'none', urgent: !batch };
    const steps = [
      { id: 'log', run: 'cat log.txt' },
      {
        id: 'lines',
        needs: ['log'],
        each: 'steps.log.output',
        prompt: 'Write one line of release notes for a user of the library, from this commit:\n{{ item }}',
        ...agent,
      },
      { id: 'notes', needs: ['lines'], prompt: 'Put these lines together as release notes in Markdown.', ...agent },
    ];
    return [6, 8, 8].map((commits) => ({
      args: ['run', 'notes.yaml', '--wait'],
      afterMinutes: 1440,
      files: {
        'notes.yaml': { name: 'notes', steps },
        'log.txt': changes
          .slice(0, commits)
          .map(([commit]) => commit)
          .join('\n'),
      },
    }));
  },
  reply: ({ prompt }) => ({ text: changes.find(([commit]) => prompt.includes(commit))?.[1] ?? notes }),
};

const answers: [topic: RegExp, answer: string][] = [
  [
    /required|mandatory/,
    'Declare it with `.requiredOption()`. It must have a value after parsing, which may come from a default or the environment.',
  ],
  [
    /default/,
    'Give the default as the third argument of `.option()`. It is used when the option is not on the command line.',
  ],
  [
    /several|more than/,
    'Put `...` after the name of the value, as in `--tag <names...>`. The values arrive as an array.',
  ],
  [
    /version/,
    'Call `.version()` with your version. It adds `-V` and `--version`, and takes other flags as its second argument.',
  ],
];
const questions = [
  'How do I make an option required?',
  'How do I give an option a default?',
  'How can I make an option required',
  'Can an option take several values?',
  'Is there a way to have a mandatory flag?',
  'How do I print the version?',
  'how to give an option a default',
  'Can I pass more than one value to an option?',
];

/** Questions from users, half an hour apart. Half of them were asked before in other words. */
export const helpDesk: Job = {
  name: 'Help desk',
  moves({ exact, similar }) {
    const cache = similar ? 'similar' : exact ? 'exact' : 'none';
    const steps = [
      { id: 'manual', run: "sed -n '/^## Options/,/^## Commands/p' Readme.md" },
      {
        id: 'answer',
        needs: ['manual'],
        tools: [],
        cache,
        prompt: 'Answer from the manual, in two sentences.\nQuestion:\n{{ inputs.job }}',
      },
    ];
    const files = { 'desk.yaml': { name: 'desk', steps } };
    return questions.map((question) => ({ args: ['run', 'desk.yaml', question], afterMinutes: 30, files }));
  },
  reply: ({ prompt }) => ({ text: answers.find(([topic]) => topic.test(prompt.split('Question:')[1]))?.[1] }),
};
