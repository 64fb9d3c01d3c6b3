import { type Job, type Reply, read, search, turnOf } from './job.ts';

const reports = [
  ['A negated option ignores its default', 'question', 'Other option types'],
  ['requiredOption passes when there is a default', 'question', 'Required option'],
  ['A variadic option swallows my argument', 'question', 'Variadic option'],
  ['Allow a required option only with one subcommand', 'feature', 'Required option'],
  ['-V prints the version but -v does not', 'question', 'Version option'],
  ['Choices are missing from the help of a hidden option', 'question', 'More configuration'],
  ['parseInt as a parser gives NaN on the second use', 'question', 'Custom option processing'],
  ['Read options from a config file', 'feature', 'More configuration'],
  ['An optional value that starts with a dash is lost', 'bug', 'Other option types'],
  ['Options with two dashes in a row crash', 'bug', 'Common option types'],
  ['Count how often a flag is given', 'question', 'Custom option processing'],
  ['Make choices ignore case', 'feature', 'More configuration'],
];

const triage = `Triage one report from a user of this library against its manual, which is above.

It is a question if the manual describes what they saw, a bug if the manual says otherwise, and else a feature. Name the section, and write a first reply of two sentences.

Report: {{ item }}`;

const output = {
  type: 'object',
  properties: {
    kind: { enum: ['question', 'bug', 'feature'] },
    section: { type: 'string' },
    reply: { type: 'string' },
  },
  required: ['kind', 'section', 'reply'],
};

function triaged([title, kind, section]: string[]): Reply {
  const reply = `Thanks for the report. The "${section}" section of the manual is the one that applies, and going by it this is a ${kind}; a short program that shows it would help.`;
  return {
    thinking: `"${title}" is about ${section}. Compare it with what that section promises.`,
    text: JSON.stringify({ kind, section, reply }),
  };
}

const audits: Record<string, Reply[]> = {
  'lib/argument.js': [
    { calls: [read('lib/argument.js')] },
    {
      text: 'lib/argument.js: no fault found. A name without brackets is taken as required, and choices are checked before a variadic value is collected.',
    },
  ],
  'lib/option.js': [
    { calls: [read('lib/option.js')] },
    {
      thinking: 'camelcase indexes the first letter of each part, which an empty part lacks.',
      calls: [search('attributeName', 'lib')],
    },
    {
      text: 'lib/option.js:318: camelcase throws a TypeError on a flag such as --a--b, since word[0] is undefined for an empty part. addOption reaches it through attributeName. Refuse such a flag in splitOptionFlags, with a clear message.',
    },
  ],
  'lib/help.js': [
    { calls: [read('lib/help.js')] },
    { thinking: 'Widths come from string lengths.', calls: [search('displayWidth', 'lib')] },
    {
      text: 'lib/help.js: displayWidth counts UTF-16 units after it strips colours, so wide characters and emoji push the columns out of line. It can be overridden, so this is a limit to document, not a crash.',
    },
  ],
  'lib/suggestSimilar.js': [
    { calls: [read('lib/suggestSimilar.js')] },
    {
      text: 'lib/suggestSimilar.js: no fault found. The distance gives up early on words of very different lengths, and one-letter candidates are skipped.',
    },
  ],
};

const summary =
  'Of 12 reports, 2 are bugs, 3 ask for features and 7 are answered by the manual. Start with the crash on flags that hold two dashes in a row, which the audit traced to camelcase in lib/option.js:318. The lost optional value needs a reproduction. Document the limit on wide characters in the help.';

/** Nobody waits on a weekly sweep, so it may be batched. */
export const fanOut: Job = {
  name: 'Fan-out',
  moves({ exact, batch }) {
    const agent = { cache: exact ? 'exact' : 'none', urgent: !batch };
    const steps = [
      { id: 'manual', run: "sed -n '/^## Options/,/^## Commands/p' Readme.md" },
      { id: 'reports', run: 'cat reports.txt' },
      { id: 'files', run: `ls ${Object.keys(audits).join(' ')}` },
      {
        id: 'triage',
        needs: ['manual', 'reports'],
        each: 'steps.reports.output',
        tools: [],
        prompt: triage,
        output,
        ...agent,
      },
      {
        id: 'audit',
        needs: ['files'],
        each: 'steps.files.output',
        role: 'auditor',
        prompt: 'Audit {{ item }} for input that it mishandles.',
        ...agent,
      },
      { id: 'summary', needs: ['triage', 'audit'], tools: [], prompt: 'Say what to work on this week.', ...agent },
    ];
    const files = { 'sweep.yaml': { name: 'sweep', steps }, 'reports.txt': reports.map(([title]) => title).join('\n') };
    return [{ args: ['run', 'sweep.yaml', '--wait'], files }];
  },
  reply(request) {
    const report = reports.find(([title]) => request.prompt.includes(`Report: ${title}`));
    const file = /Audit (\S+) for input/.exec(request.prompt)?.[1];
    if (report) return triaged(report);
    return file ? turnOf(audits[file], request) : { text: summary };
  },
};
