import * as z from 'zod/mini';

const texts = z._default(z.array(z.string().check(z.minLength(1))), () => []);

/** A command, and what it must show. A model proposes it before it runs, and code alone says whether that held. */
export const probeSchema = z.object({
  title: z.string(),
  command: z.string(),
  exit: z._default(z.union([z.int(), z.literal('nonzero')]), 0),
  shows: texts,
  lacks: texts,
  /** Runs while the command does. `ready` is a command that succeeds once it is listening. */
  server: z.optional(z.object({ start: z.string(), ready: z.string() })),
  network: z.optional(z.boolean()),
  /** In seconds. */
  timeout: z._default(z.number().check(z.gt(0), z.lte(600)), 60),
});
export type Probe = z.infer<typeof probeSchema>;

/** `record` is Markdown with the command and its real output. */
export const probedSchema = z.object({
  title: z.string(),
  outcome: z.enum(['held', 'missed', 'unable']),
  note: z.string(),
  record: z.string(),
  /** What was run and expected. Older runs have not kept it. */
  probe: z.optional(probeSchema),
});
export type Probed = z.infer<typeof probedSchema>;
