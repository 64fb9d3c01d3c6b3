import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder } from '../../store/files.ts';
import type { CatalogEntry } from '../catalog.ts';
import { openBuiltinJobs } from './builtin-jobs.ts';
import { followUpsIn, type Topic } from './follow-up.ts';
import { createLexicon, is } from './lexicon.ts';
import type { Clause } from './mood.ts';
import { areSimilar, calledByName, saidAsPhrase, wordsOfName } from './names.ts';
import { type Described, nearestWorkflows } from './nearest-workflows.ts';
import { mentions, type Reading, readRequest } from './read-request.ts';
import { openTriggerCache } from './trigger-cache.ts';
import { askedBy, contentOf, isVerbatim, mayAsk, withoutGaps } from './triggers.ts';
import { isWithdrawn } from './withdrawn.ts';

export type Match = {
  workflow: string;
  /** What matched, in words that follow "by". */
  reason: string;
  /** Where the workflow was called by name, what is left of the message. */
  job?: string;
};

export type Matcher = ReturnType<typeof openMatcher>;

type Own = CatalogEntry & { triggers: string[] };

const maxShownWords = 6;

function quoted({ words }: Clause): string {
  const texts = words.filter((word) => !is(word, ',', ':', 'QUOTE')).map(({ text }) => text);
  return `"${texts.slice(0, maxShownWords).join(' ')}${texts.length > maxShownWords ? '…' : ''}"`;
}

const byTrigger = ({ own, trigger }: { own: Own; trigger: string }): Match => ({
  workflow: own.name,
  reason: trigger === wordsOfName(own.name) ? 'its name' : `its trigger "${trigger}"`,
});

/** Decides which workflow a message asks for, if any. It asks no provider, and where it is unsure the answer is none. */
export function openMatcher(builtin: string, cacheFile: string) {
  const folder = join(builtin, 'matching');
  const lexicon = createLexicon(JSON.parse(readFileSync(join(folder, 'lexicon.json'), 'utf8')));
  const jobs = openBuiltinJobs(folder);
  const triggersOf = openTriggerCache(cacheFile);
  const shelves = ['workflows', 'flows', 'creations'].map((name) => join(builtin, name));
  const readings = new Map<string, Reading>();

  function readTrigger(trigger: string): Reading {
    const reading = readings.get(trigger) ?? readRequest(withoutGaps(trigger), lexicon);
    readings.set(trigger, reading);
    return reading;
  }

  /** The user's and the project's workflows. A fork is matched as the original is, and by its new triggers. */
  function ownWorkflows(entries: CatalogEntry[], message: string): Own[] {
    const own = entries.filter(({ origin }) => origin !== 'builtin');
    const triggers = triggersOf(own.map(({ file }) => file));
    const shipped = own.length > 0 ? shelves.map((folder) => ({ folder, files: listFolder(folder) })) : [];
    const lower = message.slice(0, 32_000).toLowerCase();
    return own.map((entry, index) => {
      const file = `${entry.name}.yaml`;
      const shelf = shipped.find(({ files }) => files.includes(file));
      const [inherited] = shelf ? triggersOf([join(shelf.folder, file)]) : [];
      const added = (triggers[index] ?? []).filter((trigger) => !inherited?.includes(trigger));
      const spoken = !inherited && /[a-z][-_][a-z]/i.test(entry.name) ? [wordsOfName(entry.name)] : [];
      return { ...entry, triggers: [...added, ...spoken].filter((trigger) => mayAsk(trigger, lower, lexicon)) };
    });
  }

  /** Whether a workflow does a built-in's job: its name is similar, or a trigger asks for that job and nothing more. */
  function standsIn({ name, triggers }: Own, job: string, request: Reading): boolean {
    if (jobs.namesOf(job, request).some((each) => areSimilar(name, each, lexicon))) return true;
    return triggers.some((trigger) => {
      const reading = readTrigger(trigger);
      const words = contentOf(reading.clauses.flatMap((clause) => clause.words));
      return words.every((word) => is(word, 'VAGUE') || jobs.isWordOf(job, word)) && jobs.askedIn(reading) === job;
    });
  }

  /** The user's before the project's, then the one that says most. Two that are level are no answer. */
  function best<T extends { own: Own; weight: number }>(found: T[]): T | undefined {
    const rank = ({ own, weight }: T) => weight + (own.origin === 'user' ? 0.5 : 0);
    const [first, ...rest] = found.toSorted((one, other) => rank(other) - rank(one));
    return first && !rest.some((other) => other.own !== first.own && rank(other) === rank(first)) ? first : undefined;
  }

  /** The built-in's job that a message asks for, alone or of something that has just come up. */
  function jobIn(message: string, reading: Reading, topics: Topic[]): string | undefined {
    const alone = saidAsPhrase(message, jobs.names) ?? jobs.askedIn(reading);
    if (alone) return alone;
    for (const { lead, jobs: possible } of followUpsIn(reading, topics)) {
      const job = jobs.askedIn(readRequest(`${lead} ${message}`, lexicon));
      if (job && possible.includes(job)) return job;
    }
    return undefined;
  }

  function match(message: string, entries: CatalogEntry[], topics: Topic[] = []): Match | undefined {
    const names = entries.map(({ name }) => name);
    const owned = ownWorkflows(entries, message);
    const reading = readRequest(message, lexicon);
    const retracted = reading.clauses.some((clause) => mentions(clause, 'RETRACTION'));
    const called = retracted ? undefined : calledByName(message, names, lexicon);
    const heirOf = (job: string) =>
      owned.some(({ name }) => name === job)
        ? job
        : (best(owned.filter((own) => standsIn(own, job, reading)).map((own) => ({ own, weight: 0 })))?.own.name ??
          job);
    const job = jobIn(message, reading, topics);
    // "Run a review of it and then ship it" holds a name, and asks for more.
    if (called && !(job && !called.name.includes('-') && jobs.covers(job, called.name))) {
      // "Fix bug" is a request like any other, but "fix-bug" and "run review" mean that very one.
      const spoken = message.trim().toLowerCase() === wordsOfName(called.name) && jobs.names.includes(called.name);
      if (!spoken) return { workflow: called.name, reason: 'its name', job: called.job };
      return { workflow: heirOf(called.name), reason: 'its name', job: called.name.includes('-') ? undefined : '' };
    }

    const same = best(
      owned.flatMap((own) =>
        own.triggers.filter((trigger) => isVerbatim(trigger, message)).map((trigger) => ({ own, trigger, weight: 0 })),
      ),
    );
    if (same) return byTrigger(same);

    const triggered = owned.flatMap((own) =>
      own.triggers.flatMap((trigger) => {
        const model = readTrigger(trigger);
        const clause = askedBy(model, reading, lexicon);
        const weight = contentOf(model.clauses.flatMap(({ words }) => words)).length;
        if (!clause) return [];
        // "Review and ship my changes" asks for more than the trigger "review my changes" does.
        const isPart = job && jobs.covers(job, jobs.askedIn(model) ?? '');
        return isPart ? [] : [{ own, trigger, clause, weight }];
      }),
    );
    const clause = job ? jobs.clauseFor(job, reading) : undefined;
    if (triggered.length > 0) {
      const winner = best(triggered);
      const claimed = [...triggered.map((each) => each.clause), ...(clause ? [clause] : [])];
      if (!winner || isWithdrawn(reading, winner.clause, claimed)) return undefined;
      return byTrigger(winner);
    }

    if (!job || !clause) return undefined;
    const workflow = heirOf(job);
    return names.includes(workflow) ? { workflow, reason: quoted(clause) } : undefined;
  }

  return {
    match,
    nearest: (job: string, all: Described[]): string[] => nearestWorkflows(job, all, lexicon, jobs),
    /** Whether a text tells of something that is broken. */
    tellsOfFault(text: string): boolean {
      const { words, clauses } = readRequest(text, lexicon);
      const tells = (...kinds: string[]) => clauses.some((clause) => mentions(clause, ...kinds));
      return (is(words[0], 'TRACE') || tells('FAULT', 'fail', 'broken')) && !tells('COSMETIC');
    },
  };
}
