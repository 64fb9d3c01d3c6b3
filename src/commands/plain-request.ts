import type { App } from '../app/app.ts';
import type { RunOptions } from '../engine/events.ts';
import type { OwnedRun } from '../engine/own-run.ts';
import { isTurn } from '../engine/run-store.ts';
import type { Said } from '../session/attachments.ts';
import { type Origin, startTurn, startWorkflow } from '../session/jobs.ts';
import type { Thread } from '../session/thread.ts';
import { UserError } from '../text/user-error.ts';
import type { Definition } from '../workflows/catalog.ts';
import { missingInputs } from '../workflows/inputs.ts';
import type { Topic } from '../workflows/matcher/follow-up.ts';
import type { Match } from '../workflows/matcher/matcher.ts';
import { confirmInputs, type InputForm } from './input-form.ts';

/** It takes the matcher down all of its usual paths. */
export const warmUpRequest = 'The tests fail. Could you find the bug, and fix it?';

/** What a follow-up may refer to. Only the latest exchange counts, since "it" seldom reaches further back. */
function topicsOf(app: App, thread: Thread | undefined): Topic[] {
  const last = thread?.events.findLast(({ type }) => type === 'ended' || type === 'shell');
  if (last?.type === 'shell') return app.matcher().tellsOfFault(last.output) ? ['FAULT'] : [];
  if (last?.type !== 'ended') return [];
  const { receipt, entries, run } = last;
  const changed = receipt.filesChanged.length > 0;
  const [asked] = entries;
  const fault =
    receipt.checks.some(({ outcome }) => outcome === 'failed') ||
    receipt.workflow === 'debug' ||
    (isTurn(run) && !changed && asked?.role === 'user' && app.matcher().tellsOfFault(asked.text));
  return [...(fault ? ['FAULT' as const] : []), ...(changed ? ['CHANGES' as const] : [])];
}

/** The workflow that a message asks for. Only what was typed can ask; what was pasted can only show a fault. */
export function matchSaid(app: App, { text, typed }: Said, thread?: Thread): Match | undefined {
  const topics = topicsOf(app, thread);
  if (text !== typed && app.matcher().tellsOfFault(text)) topics.push('FAULT');
  if (text !== typed && /^(diff --git|@@ -\d)/m.test(text)) topics.push('CHANGES');
  const entries = app.catalogFor(app.workspace).entries();
  const match = app.matcher().match(typed, entries, topics);
  // The job must have the pasted text too.
  return match && text !== typed ? { ...match, job: undefined } : match;
}

/** The matched workflow's file. One that is not valid is reported, and the message stays chat. */
export function loadMatched(app: App, { workflow }: Match, tell: (text: string) => void): Definition | undefined {
  try {
    return app.catalogFor(app.workspace).load(workflow);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    tell(`This would start ${workflow}, but its file is not valid, so it is taken as chat. ${error.message}`);
    return undefined;
  }
}

/** Starts the workflow that a message asks for, or else a turn of chat. */
export async function startRequest(
  app: App,
  origin: Origin,
  options: Partial<RunOptions>,
  form?: InputForm,
): Promise<OwnedRun> {
  const { said, thread } = origin;
  const match = matchSaid(app, said, thread);
  const definition = match && loadMatched(app, match, app.notices.tell);
  if (!definition) return startTurn(app, origin, options);

  const job = match.job ?? said.text;
  const inputs = await confirmInputs(app, definition, job ? { job } : {}, form);
  if (!inputs) return startTurn(app, origin, options);
  const missing = missingInputs(definition.workflow, Object.keys(inputs));
  if (missing.length === 0)
    return startWorkflow(
      app,
      { ...definition, workspace: app.workspace, inputs, options, matched: match.reason },
      origin,
    );
  const how = missing.map((name) => (name === 'job' ? 'JOB' : `--input ${name}=VALUE`)).join(' ');
  app.notices.tell(`This is taken as chat, since ${match.workflow} needs more: weft run ${match.workflow} ${how}`);
  return startTurn(app, origin, options);
}
