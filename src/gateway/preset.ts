import type { Effort } from './protocol.ts';

/** How a preset moves a task from its role's tier. Sizes are in tokens, and a rule that is left out never applies. */
export type Preset = {
  summary: string;
  upFrom?: number;
  readOnlyDownBelow?: number;
  simpleDownBelow?: number;
  effort?: Effort;
  fast?: boolean;
};
