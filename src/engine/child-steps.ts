import type { RunEventBody } from './events.ts';
import { newStep, pathOf, progressOf, type RunState, type StepState, stepAt } from './run-state.ts';

type Added = Extract<RunEventBody, { type: 'steps.added' }>['steps'];

const parentOfHelper = (state: RunState, { parent, calledAt }: StepState) =>
  parent && calledAt !== undefined ? stepAt(state, parent) : undefined;

/** A fan-out names all its children at once, and again on a resume. An agent adds helpers one at a time. */
export function addChildren(state: RunState, parent: StepState, added: Added): void {
  for (const { id, title, helper } of added) {
    if (state.steps.has(pathOf(parent.path, id))) continue;
    const child = newStep(id, title, parent.path);
    state.steps.set(child.path, child);
    if (!helper) continue;
    child.calledAt = progressOf(parent).transcript.length;
    parent.children.push(child.path);
    state.helpersStarted++;
  }
  if (!added[0]?.helper) parent.children = added.map(({ id }) => pathOf(parent.path, id));
}

/** The steps whose results depend on what this one reads and writes: itself, and the agent that it is helping. */
export function answerableFor(state: RunState, step: StepState): StepState[] {
  return [step, parentOfHelper(state, step) ?? []].flat();
}

/**
 * The steps that a resume may try again. A helper is among them only if it was cut short and its parent has not moved
 * on. That parent is `midCall`: it goes back to waiting for the helper, rather than being told to try again.
 */
export function stepsToRetry(state: RunState): { step: StepState; midCall: boolean }[] {
  const waiting = new Set<StepState>();
  const steps = [...state.steps.values()].filter((step) => {
    const parent = parentOfHelper(state, step);
    if (!parent) return true;
    const since = progressOf(parent).transcript.slice(step.calledAt);
    const awaited = step.status !== 'done' && step.status !== 'failed' && since.every(({ role }) => role === 'tool');
    if (awaited) waiting.add(parent);
    return awaited;
  });
  return steps.map((step) => ({ step, midCall: waiting.has(step) }));
}
