type Rewrite = [pattern: RegExp, replacement: string];

const anywhere = (words: string) => new RegExp(`(?<=^| )(?:${words})(?= |$)`, 'g');
const opening = (words: string) => new RegExp(`^(?:${words})(?= )`);

const spellings: Rewrite[] = [
  [anywhere('I'), 'i'],
  [anywhere('an'), 'a'],
  [anywhere("can't|cannot"), 'can not'],
  [anywhere("won't"), 'will not'],
  [/n't(?= |$)/g, ' not'],
  [anywhere("(what|where|who|how|it|there|that)'s"), '$1 is'],
  [anywhere("[iI]'d like"), 'i want'],
  [anywhere('summarize'), 'summarise'],
];

const courtesies: Rewrite[] = [
  [/^(?:please|kindly) | please$/g, ''],
  [opening('(?:can|could|would|will) you(?: please| kindly)?'), ''],
  [opening('i (?:want|need|would like) you to'), ''],
];

/** Ways to ask the same question. */
const questions: Rewrite[] = [
  [opening('(?:tell me|show me|explain(?: to me)?|do you know|i want to know)(?= (?:how|what|why) )'), ''],
  [opening('how (?:(?:do|can|would|should) (?:i|we)|does one)|what is the (?:way|command) to'), 'how to'],
  [opening('which'), 'what'],
  [opening('(?:tell|give) me the'), 'what is the'],
  [/^what (a \S+(?: \S+)?) is(?= in |$)/, 'what is $1'],
  [/^what does (\S+) mean$/, 'define $1'],
  [/^what is (\p{Lu}\S*)'s ([^']+)$/u, 'what is the $2 of $1'],
  [/^(how many \S+ are) there(?= in )/, '$1'],
];

/** These agree only as commands: to make a bed is not to create one. */
const verbs: Rewrite[] = [
  [opening('(?:draft|compose)(?= a )'), 'write'],
  [opening('make(?= a )'), 'create'],
  [opening('describe'), 'explain'],
  [opening('show me'), 'give me'],
];

const synonyms: Rewrite[] = [
  ['delete', 'remove'],
  ['disable', 'turn off'],
  ['folder', 'directory'],
  ['folders', 'directories'],
  ['regex', 'regular expression'],
  ['benefits', 'advantages'],
  ['wrong', 'incorrect'],
  ['big', 'large'],
  ['short', 'brief'],
  ['fast', 'quick'],
  ['buy', 'purchase'],
].map(([word = '', other = '']) => [anywhere(other), word]);

/** Changes that leave a request in English meaning the same, in the order of use. None touches a capitalised name. */
export const rewrites: Rewrite[] = [...spellings, ...courtesies, ...questions, ...verbs, ...synonyms];
