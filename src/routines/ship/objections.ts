import { pathOf } from '../../engine/run-state.ts';
import type { StepContext, StepResult } from '../../engine/step-kind.ts';
import { count, few } from '../../text/amounts.ts';
import { bullets } from '../../text/markdown.ts';
import { UserError } from '../../text/user-error.ts';
import type { Actor } from '../../tools/act.ts';
import { Declined } from '../../tools/wait.ts';
import type { Evidence } from './routines.ts';

/** Asks in every mode. A no ends the run. */
export async function goOnDespite(facts: string[], question: string, actor: Actor): Promise<void> {
  const text = facts.join('\n');
  const answer = await actor.wait(`despite ${text}`, { kind: 'approval', reason: question, preview: { text } });
  if (answer.type !== 'approve') throw new Declined(`Nothing was shipped. ${facts[0]}`);
}

/** Failed checks end it. Only the user may pass over untested ones, weakened tests or serious findings, and the pull request says so. */
export async function weighEvidence(
  { checks, alone, summary, serious, weakened }: Evidence,
  context: StepContext,
): Promise<StepResult> {
  const outcome = context.run.steps.get(pathOf(context.state.parent, checks))?.outcome;
  if (!outcome?.checks && outcome?.status !== 'untested')
    throw new UserError(`The step "${checks}" has run no checks.`);
  if (outcome.checks?.some((check) => check.outcome === 'failed') && outcome.status !== 'untested')
    return { status: 'failed', note: `Checks failed: ${outcome.note}` };

  const doubt = outcome.status === 'untested' ? outcome.note : (alone?.doubt ?? outcome.caveat);
  const found = serious.length > 0 && `${count(serious.length, 'serious finding')} left open`;
  const weaker = weakened.length > 0 && 'The tests were weakened';
  const facts = [
    ...(found ? [`The review has ${found}:`, ...serious.map((each) => `- ${each}`)] : []),
    ...(weaker ? [`${weaker}:`, ...weakened.map((each) => `- ${each}`)] : []),
    ...(doubt ? [`The checks are untested: ${doubt}`] : []),
    ...(alone?.advice ? [alone.advice] : []),
  ];
  if (facts.length > 0)
    await goOnDespite(facts, `${found || weaker || 'It is untested'}. Ship it all the same?`, context.actor);
  // What the findings are stays here: a pull request is public, and one of them may be a way in.
  // So does the reason that a check could not run, which names this machine's paths.
  const told = doubt?.replace(/(blocked by the sandbox|could not run) \(.*?\)(?=\)?(;|$))/g, 'could not run');
  const weakening = weaker ? [`${weaker}: ${few(weakened)}`] : [];
  const output = bullets([
    `Checks: ${told ? `untested. ${told}` : (alone?.passed ?? outcome.note)}`,
    ...weakening,
    `Review by a model: ${summary}`,
  ]);
  return {
    status: 'done',
    note: facts.length > 0 ? 'You chose to go on' : 'Nothing against it',
    output,
    caveat: [...(found ? [found] : []), ...weakening].join('; ') || undefined,
  };
}
