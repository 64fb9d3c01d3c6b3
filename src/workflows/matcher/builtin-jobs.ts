import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { is, type Word } from './lexicon.ts';
import { endsOf, tokensOf } from './model/features.ts';
import { judge, tally } from './model/judge.ts';
import { weightsIn } from './model/weights.ts';
import { type Clause, seeksAdvice } from './mood.ts';
import type { Reading } from './read-request.ts';

/** builtin/matching/jobs.json, in the order of the model's labels. */
type JobsFile = Record<
  string,
  {
    /** The classes and words that ask for the job, and say nothing of what it is done to. */
    words: string;
    /** Workflows whose job is part of its own. */
    covers: string[];
    /** Other names that a user's workflow for the same job may have. */
    alsoCalled?: string[];
  }
>;

export type BuiltinJobs = ReturnType<typeof openBuiltinJobs>;

/** A false start costs more than a request that stays chat, so the model must be this sure. */
const sureEnough = 0.96;

const maxClauses = 5;

/** The jobs of the built-in workflows, and which of them a message asks for. */
export function openBuiltinJobs(folder: string) {
  const jobs: JobsFile = JSON.parse(readFileSync(join(folder, 'jobs.json'), 'utf8'));
  const names = Object.keys(jobs);
  const { buffer, byteOffset } = readFileSync(join(folder, 'model.bin'));
  const weights = weightsIn(buffer, byteOffset);

  function chancesIn(reading: Reading): Map<string, number> {
    const chances = judge(weights, tokensOf(reading));
    return new Map(names.map((name, index) => [name, chances[index + 1] as number]));
  }

  return {
    names,
    chancesIn,
    askedIn: (reading: Reading): string | undefined =>
      reading.clauses.every(seeksAdvice)
        ? undefined
        : [...chancesIn(reading)].find(([, chance]) => chance >= sureEnough)?.[0],
    covers: (whole: string, part: string): boolean => jobs[whole]?.covers.includes(part) ?? false,
    /** Another name counts only where it is said, since a user's `ship` need not be meant by "open a pull request". */
    namesOf: (job: string, { words }: Reading): string[] => [
      job,
      ...(jobs[job]?.alsoCalled ?? []).filter((name) =>
        name.split('-').every((part) => words.some(({ text }) => text.split(' ').includes(part))),
      ),
    ],
    isWordOf: (job: string, word: Word): boolean => is(word, ...(jobs[job]?.words.split(' ') ?? [])),
    /** The clause that does most to ask for a job. */
    clauseFor(job: string, reading: Reading): Clause | undefined {
      const orders = reading.clauses.filter(({ mood }) => mood === 'order');
      const clauses = endsOf(
        orders.length > 0 ? orders : reading.clauses.filter(({ mood }) => mood !== 'refuse'),
        maxClauses,
      );
      if (clauses.length < 2) return clauses[0];
      const label = names.indexOf(job) + 1;
      const chances = clauses.map(
        (clause) => tally(weights, tokensOf({ words: clause.words, clauses: [clause] }))[label] ?? 0,
      );
      return clauses[chances.indexOf(Math.max(...chances))];
    },
  };
}
