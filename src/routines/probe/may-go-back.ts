import type { StepContext } from '../../engine/step-kind.ts';

/** Whether this step's loop has a round left. */
export const mayGoBack = ({ scope, state }: StepContext): boolean =>
  state.repeats < (scope.workflow.steps.find(({ id }) => id === state.id)?.loop?.max ?? 0);
