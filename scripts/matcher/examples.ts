import { readdirSync, readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { createLexicon } from '../../src/workflows/matcher/lexicon.ts';
import { type Token, tokensOf } from '../../src/workflows/matcher/model/features.ts';
import { readRequest } from '../../src/workflows/matcher/read-request.ts';
import { labelledRequests } from '../../tests/support/labelled-requests.ts';
import { indexLexicon } from './index-lexicon.ts';
import { pick, random } from './random.ts';

export type Example = { tokens: Token[]; label: number };

const [source, jobsFile] = ['scripts/matcher/lexicon.json', 'builtin/matching/jobs.json'].map((file) =>
  JSON.parse(readFileSync(file, 'utf8')),
);
export const indexed = indexLexicon(source);
const lexicon = createLexicon(indexed);
export const labels = ['chat', ...Object.keys(jobsFile)];

const exampleOf = (text: string, workflow = 'chat'): Example => ({
  tokens: tokensOf(readRequest(text, lexicon)),
  label: labels.indexOf(workflow),
});

const folder = 'scripts/matcher/requests';
const requests = readdirSync(folder).flatMap((file) => labelledRequests(`${folder}/${file}`));
const triggers = labels.slice(1).flatMap((workflow) => {
  const { triggers = [] } = parse(readFileSync(`builtin/workflows/${workflow}.yaml`, 'utf8'));
  return triggers.map((text: string) => ({ text, workflow }));
});

/** The labelled requests, and each built-in's own triggers, which count eight times. */
export const written = [...requests, ...Array(8).fill(triggers).flat()].map(({ text, workflow }) =>
  exampleOf(text, workflow),
);

/** Requests that are one bare order, and so fit into a frame. */
const orders = requests.flatMap(({ text, workflow }) => {
  const { clauses, words } = readRequest(text, lexicon);
  const isBare =
    /^[a-z][^\n.?!:;,"]{8,90}\.?$/i.test(text) && clauses.every(({ mood, polite }) => mood === 'order' && !polite);
  const begins = clauses[0]?.words[0];
  return isBare && begins?.commands && begins === words[1]
    ? { text: text[0].toLowerCase() + text.slice(1).replace(/\.$/, ''), workflow }
    : [];
});
const jobs = orders.filter(({ workflow }) => workflow);
const others = orders.filter(({ workflow }) => !workflow);

const frames = labelledRequests('scripts/matcher/frames.txt');
const [keeping, cancelling, joining] = ['keeps', 'cancels', 'joins'].map((name) =>
  frames.filter(({ workflow }) => workflow === name).map(({ text }) => text),
);
const framed = (frame: string, ...texts: string[]) => frame.replaceAll('{}', () => texts.shift());

/** Jobs in one group can be parts of one another. A message may go on to dictate anything, so it is never first. */
const groups = [
  ['research', 'answer-with-sources', 'compare'],
  ['presentation'],
  ['weekly-writeup'],
  ['draft-message'],
  ['check-machine'],
];
const groupOf = ({ workflow }) => groups.findIndex((names) => names.includes(workflow));

function twoJobs(): Example {
  const [one, other] = [pick(jobs), pick(jobs)];
  if (groupOf(one) === groupOf(other) || one.workflow === 'draft-message') return twoJobs();
  return exampleOf(framed(pick(joining), one.text, other.text));
}

const [software, everyday] = ['JARGON', 'EVERYDAY'].map((field) => source.fields[field].split(' '));
const withSubjects = frames.filter(({ workflow }) => labels.includes(workflow));

/** The same words ask for a job of a parser, and for none of a canoe. */
function oneSubject(): Example {
  const { text, workflow } = pick(withSubjects);
  return random() < 0.6 ? exampleOf(framed(text, pick(software)), workflow) : exampleOf(framed(text, pick(everyday)));
}

/** Examples that are made by filling frames. Each call gives others. */
export const made = (count: number): Example[] =>
  Array.from({ length: count }, () => {
    const chance = random();
    if (chance < 0.08) return twoJobs();
    if (chance < 0.15) return oneSubject();
    if (chance < 0.53) return exampleOf(framed(pick(cancelling), pick(jobs).text));
    const { text, workflow } = pick(chance < 0.86 ? jobs : others);
    return exampleOf(framed(pick(keeping), text), workflow);
  });
