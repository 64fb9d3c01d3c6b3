import { gaveUp } from '../../agent/final-answer.ts';
import type { Roles } from '../../agent/roles.ts';
import type { CachePolicy } from '../../gateway/caches/answers.ts';
import type { KeyPath, Problem } from '../../text/schema-issues.ts';
import { placeholdersIn } from '../../workflows/template.ts';
import { isForced } from '../reuse.ts';
import type { RunState, StepState } from '../run-state.ts';
import type { StepContext, StepResult } from '../step-kind.ts';
import { type AgentFields, toolNamesOf } from './agent-fields.ts';
import type { PromptFields } from './prompt.ts';

/** What the caches may do for a step. `object` says what is wrong with an answer. */
export function cachePolicyOf(
  { cache, prompt, output }: PromptFields,
  { run, state, scope }: StepContext,
  wording: string,
  object: (answer: string) => Promise<string | undefined>,
): CachePolicy | undefined {
  if (cache === 'none' || scope.helper || isRepeat(run, state)) return undefined;
  const placed = placeholdersIn(prompt).flatMap(({ names: [root, id] }) => (root === 'steps' && id ? [id] : []));
  const results = () => [...scope.upstream, ...placed].map(scope.output);
  return {
    // The items of a list go under one name, so that a hundred hits make one remark.
    name: (scope.item !== undefined && state.parent) || state.path,
    refresh: isForced(run, state.path),
    accepts: async (answer) => !gaveUp(answer) && !(await object(answer)),
    similar:
      cache === 'similar'
        ? { wording, fixed: [run.header.conversation?.text, results(), scope.findings, output] }
        : undefined,
  };
}

/** Children are made anew for each round, so only the step above them knows that they have run before. */
function isRepeat(run: RunState, step: StepState | undefined): boolean {
  if (!step) return false;
  if (step.round > 1 || step.attempt > 1 || step.progress?.raised) return true;
  return isRepeat(run, step.parent ? run.steps.get(step.parent) : undefined);
}

/** The label is part of the result, so that a run which reuses the result shows it too. */
export function labelled(result: StepResult, { progress }: StepState): StepResult {
  const cached = progress?.cached;
  if (cached !== 'similar') return { ...result, cached };
  return { ...result, cached, note: ['From the similar cache', result.note].filter(Boolean).join(': ') };
}

export function checkCache(fields: AgentFields, roles: Roles, at: KeyPath = ['cache']): Problem[] {
  const [tool] = fields.cache === 'similar' ? toolNamesOf(fields, roles) : [];
  if (!tool) return [];
  const reason = `has "cache: similar" and the tool "${tool}", whose results can change. Set "tools: []", or drop "cache"`;
  return [{ path: at, reason }];
}
