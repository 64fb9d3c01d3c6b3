import { nearest } from '../../text/nearest.ts';
import type { BuiltinJobs } from './builtin-jobs.ts';
import { is, type Lexicon, type Word } from './lexicon.ts';
import { wordsOfName } from './names.ts';
import { readRequest } from './read-request.ts';
import { sentencesOf } from './sentences.ts';
import { contentOf } from './triggers.ts';

/** A workflow, with all that it says of itself. */
export type Described = { name: string; about: string };

/** Names, nearest first. A word counts for more in a name than elsewhere, and for less the more workflows share it. */
export function nearestWorkflows(job: string, all: Described[], lexicon: Lexicon, jobs: BuiltinJobs): string[] {
  const wordsOf = (text: string): Word[] => contentOf(sentencesOf(text, lexicon).flatMap(({ words }) => words));
  const slip = nearest(
    job.trim().split(/\s/, 1)[0] ?? '',
    all.map(({ name }) => name),
  );
  const chances = jobs.chancesIn(readRequest(job, lexicon));
  const profiles = all.map(({ name, about }) => ({
    name,
    named: wordsOf(wordsOfName(name)),
    told: wordsOf(about),
    score: (name === slip ? 4 : 0) + Math.round((chances.get(name) ?? 0) * 8),
  }));
  for (const word of wordsOf(job.slice(0, 700))) {
    const like = (other: Word) => lexicon.alike(word, other);
    const weights = profiles.map(({ name, named, told }): number => {
      if (named.some(like)) return 4;
      if (told.some((other) => is(word, other.text) || is(other, word.text))) return 3;
      return Number(told.some(like)) + Number(jobs.isWordOf(name, word));
    });
    const sharing = weights.filter(Boolean).length;
    for (const [index, profile] of profiles.entries()) profile.score += (weights[index] ?? 0) / (sharing || 1);
  }
  return profiles
    .filter(({ score }) => score > 0)
    .sort((one, other) => other.score - one.score)
    .map(({ name }) => name);
}
