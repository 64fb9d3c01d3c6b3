import * as z from 'zod/mini';
import { defineRoutine } from '../../engine/routine.ts';
import { probedSchema, probeSchema } from './probe.ts';

const results = z.array(probedSchema);

const proofSchema = z.object({
  built: z.string(),
  results,
  unrun: z.array(z.string()),
  judgement: z.optional(z.object({ verdict: z.enum(['proved', 'wrong', 'unproved']), reason: z.string() })),
});
export type Proof = z.infer<typeof proofSchema>;

const diagnosisSchema = z.object({
  seen: probedSchema,
  hypotheses: z.array(z.object({ title: z.string(), prediction: z.string() })),
  results,
  conclusion: z.object({
    established: z.boolean(),
    hypothesis: z.int(),
    cause: z.string(),
    file: z.optional(z.string()),
    quote: z.optional(z.string()),
    next: z.string(),
  }),
});
export type Diagnosis = z.infer<typeof diagnosisSchema>;

const probes = z.array(probeSchema).check(z.maxLength(20));

export const probeRoutines = [
  defineRoutine({
    name: 'probe',
    description: 'Runs a command, with a server if it needs one, and holds its output to what was expected',
    schema: z.object({ probe: probeSchema, copy: z._default(z.boolean(), false) }),
    isCheck: true,
    run: async ({ probe, copy }, context) => (await import('./run-probe.ts')).runProbe(probe, copy, context),
  }),
  defineRoutine({
    name: 'run_proofs',
    description: 'Runs probes in order in one copy of the project, and fails at the first that misses',
    schema: z.object({ probes }),
    isCheck: true,
    claimsWorkspace: true,
    run: async (given, context) => (await import('./run-probes.ts')).runProbes(given.probes, false, context),
  }),
  defineRoutine({
    name: 'run_experiments',
    description: 'Runs probes side by side, each in its own copy of the project',
    schema: z.object({ probes }),
    run: async (given, context) => (await import('./run-probes.ts')).runProbes(given.probes, true, context),
  }),
  defineRoutine({
    name: 'proof_report',
    description: 'Says whether what was built has been shown to work',
    schema: proofSchema,
    isCheck: true,
    run: async (proof, context) => (await import('./proof.ts')).concludeProof(proof, context),
  }),
  defineRoutine({
    name: 'debug_facts',
    description: 'Gives the recent commits and the uncommitted files',
    schema: z.object({}),
    run: async (_, context) => (await import('./cause.ts')).gatherFacts(context),
  }),
  defineRoutine({
    name: 'debug_reproduce',
    description: 'Runs a probe that is meant to show a failure, in a copy of the project',
    schema: z.object({ probe: probeSchema }),
    isCheck: true,
    run: async ({ probe }, context) => (await import('./cause.ts')).reproduce(probe, context),
  }),
  defineRoutine({
    name: 'debug_report',
    description: 'Gives the cause with its evidence, or fails as not established',
    schema: diagnosisSchema,
    isCheck: true,
    run: async (diagnosis, context) => (await import('./cause.ts')).concludeCause(diagnosis, context),
  }),
];
