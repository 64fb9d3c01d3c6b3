import * as z from 'zod/mini';
import { defineRoutine } from '../../engine/routine.ts';
import { paragraphs } from '../../text/markdown.ts';

/** What was there when the review began. `marks` has each uncommitted file, and `fresh` those that are untracked. */
const shipmentSchema = z.object({
  head: z.string(),
  base: z.string(),
  marks: z.record(z.string(), z.string()),
  fresh: z.array(z.string()),
  /** Files with a staged change that the user has agreed to drop. */
  dropped: z.optional(z.array(z.string())),
});
export type Shipment = z.infer<typeof shipmentSchema>;

const commitSchema = z.object({ shipment: shipmentSchema, branch: z.string(), subject: z.string(), body: z.string() });
export type Commit = z.infer<typeof commitSchema>;

const aloneSchema = z.object({ checks: z.string(), shipment: shipmentSchema, since: z.string() });
export type Alone = z.infer<typeof aloneSchema>;

const text = z.optional(z.string());
const evidenceSchema = z.object({
  checks: z.string(),
  /** What the checks came to on the commit alone. */
  alone: z.optional(z.object({ passed: text, doubt: text, advice: text })),
  summary: z.string(),
  serious: z.array(z.string()),
  weakened: z._default(z.array(z.string()), []),
});
export type Evidence = z.infer<typeof evidenceSchema>;

const branches = { branch: z.string(), base: z.string() };

export const shipRoutines = [
  defineRoutine({
    name: 'ship_ready',
    description: 'Fixes what is to be shipped, and looks at the repository, the remote and gh',
    schema: z.object({ job: z._default(z.string(), '') }),
    run: async ({ job }, context) => (await import('./ready.ts')).readyToShip(job, context),
  }),
  defineRoutine({
    name: 'ship_check_alone',
    description: 'Repeats the checks on a copy of the commit, where the folder holds more than is shipped',
    schema: aloneSchema,
    claimsWorkspace: true,
    run: async (request, context) => (await import('./check-alone.ts')).checkAlone(request, context),
  }),
  defineRoutine({
    name: 'ship_weigh',
    description: 'Asks before going on past serious findings, weakened tests, or a verify step that is untested',
    schema: evidenceSchema,
    run: async (evidence, context) => (await import('./objections.ts')).weighEvidence(evidence, context),
  }),
  defineRoutine({
    name: 'ship_commit',
    description: 'Commits what was reviewed and checked, once you approve',
    schema: commitSchema,
    isCheck: true,
    claimsWorkspace: true,
    run: async (commit, context) => (await import('./commit.ts')).commitShipment(commit, context),
  }),
  defineRoutine({
    name: 'ship_push',
    description: 'Pushes a branch, once you approve, and never by force',
    schema: z.object({ ...branches, commit: z.optional(z.string()) }),
    run: async (push, context) => (await import('./push.ts')).pushBranch(context, push),
  }),
  defineRoutine({
    name: 'ship_pull_request',
    description: 'Opens a pull request through gh, once you approve',
    schema: z.object({ ...branches, title: z.string(), body: z.string() }),
    run: async (request, context) => (await import('./pull-request.ts')).openPullRequest(context, request),
  }),
  defineRoutine({
    name: 'ship_report',
    description: 'Joins what the earlier steps gave into one result',
    schema: z.object({ parts: z.array(z.optional(z.string())) }),
    run: async ({ parts }) => ({ status: 'done', output: paragraphs(...parts) }),
  }),
];
