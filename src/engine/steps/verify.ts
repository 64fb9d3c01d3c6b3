import * as z from 'zod/mini';
import { checkKinds } from '../../repo/toolchains/toolchain.ts';
import { listOf } from '../../workflows/file-schema.ts';
import type { StepKind } from '../step-kind.ts';

const schema = z.strictObject({
  verify: z.pipe(listOf(z.enum(checkKinds)), z.array(z.enum(checkKinds)).check(z.minLength(1))),
  baseline: z.optional(z.boolean()),
  proves: z.optional(z.string()),
});
export type VerifyFields = z.infer<typeof schema>;

/** The project's own checks, run and read by the engine. */
export const verifyKind: StepKind<VerifyFields> = {
  key: 'verify',
  schema,
  isCheck: () => true,
  templates: ({ proves = '' }) => [{ path: ['proves'], text: proves }],
  check: ({ fields }) =>
    fields.baseline && fields.proves
      ? [{ path: ['proves'], reason: 'is a baseline, which comes before any fix and so proves none' }]
      : [],
  claimsWorkspace: () => true,
  prepare: ({ fields }, context) => ({
    run: async () => (await import('../checks/verify.ts')).verify(fields, context),
  }),
};
