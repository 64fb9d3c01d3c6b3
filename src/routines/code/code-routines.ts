import * as z from 'zod/mini';
import { defineRoutine, type Routine } from '../../engine/routine.ts';
import type { Home } from '../../store/home.ts';

const text = z._default(z.string(), '');
const about = z.object({ about: text });
const candidate = z.object({ id: z.int(), name: z.string(), path: z.string(), line: z.int(), endLine: z.int() });
const verdict = z.object({ id: z.int(), dead: z.boolean(), reason: z.string() });
/** `before` is the fingerprint of the file's copy, and `parsed` says that it had no syntax error. */
const removal = z.object({
  path: z.string(),
  remove: z.array(candidate),
  before: z.optional(z.string()),
  parsed: z.boolean(),
});
/** By file: how many tests it had, and a digest of the code that shares it with them. */
const before = z.record(z.string(), z.object({ tests: z.int(), rest: z.optional(z.string()) }));

export type Candidate = z.infer<typeof candidate>;
export type Verdict = z.infer<typeof verdict>;
export type Removal = z.infer<typeof removal>;
export type Before = z.infer<typeof before>;

/** The routines that work from the code index. */
export const codeRoutines = (services: () => { home: Home }): Routine[] => [
  defineRoutine({
    name: 'survey_code',
    description:
      "A project's size, entry points, folders and central files, and its ranked map. Its data has `map`, in 3,000 tokens",
    schema: about,
    run: async (args, context) => (await import('./survey.ts')).survey(args.about, context, services().home),
  }),
  defineRoutine({
    name: 'check_references',
    description:
      'Checks each path:line in a text against the files. It fails `retries` times, and then marks the wrong ones',
    schema: z.object({ text: z.string(), retries: z._default(z.int(), 0), appendix: text }),
    isCheck: true,
    run: async (args, context) =>
      (await import('./check-references.ts')).checkReferences(args, context, services().home),
  }),
  defineRoutine({
    name: 'find_dead_code',
    description:
      'Definitions that nothing in the project uses, and that nothing outside it can. Its data has `candidates`',
    schema: about,
    run: async (args, context) =>
      (await import('./find-dead-code.ts')).findDeadCode(args.about, context, services().home),
  }),
  defineRoutine({
    name: 'plan_removal',
    description: 'Groups by file the candidates that were confirmed as dead. Its data has `files` and `removals`',
    schema: z.object({ candidates: z.array(candidate), verdicts: z.array(verdict) }),
    run: async ({ candidates, verdicts }, context) =>
      (await import('./remove-dead-code.ts')).planRemoval(candidates, verdicts, context, services().home),
  }),
  defineRoutine({
    name: 'check_removal',
    description: 'Checks that the planned definitions are gone, and that nothing else in their files changed',
    schema: z.object({ removals: z.array(removal), appendix: text }),
    isCheck: true,
    run: async ({ removals, appendix }, context) =>
      (await import('./remove-dead-code.ts')).checkRemoval(removals, appendix, context, services().home),
  }),
  defineRoutine({
    name: 'find_untested',
    description: "Functions that no test names, and the project's conventions for tests. Its data has `before`",
    schema: about,
    run: async (args, context) =>
      (await import('./find-untested.ts')).findUntested(args.about, context, services().home),
  }),
  defineRoutine({
    name: 'check_new_tests',
    description: 'Checks that the runner ran the tests written in this run',
    schema: z.object({ before, summary: text, onlyTests: z._default(z.boolean(), false) }),
    isCheck: true,
    run: async (args, context) => (await import('./check-new-tests.ts')).checkNewTests(args, context, services().home),
  }),
];
