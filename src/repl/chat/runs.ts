import { describeActivity, needsUser } from '../../commands/activity.ts';
import { resumeRun } from '../../engine/control.ts';
import { loadRun } from '../../engine/follow-run.ts';
import type { RunState, StepState } from '../../engine/run-state.ts';
import { stepsInOrder } from '../../engine/run-state.ts';
import { isSettled } from '../../engine/run-status.ts';
import { findRunId, isTurn } from '../../engine/run-store.ts';
import type { OpenRun } from '../../session/run-board.ts';
import { runsIn } from '../../session/thread.ts';
import { formatDuration, formatUsd } from '../../text/amounts.ts';
import { clip, headline } from '../../text/clip.ts';
import { UserError } from '../../text/user-error.ts';
import { noteOf } from '../look/card-steps.ts';
import { oneLine } from '../look/cells.ts';
import { chatOutput } from '../look/chat-receipt.ts';
import { searchable } from '../panels/picker.ts';
import { type Look, outputLines } from '../transcript/entries.ts';
import { type Moment, stepLines } from '../transcript/run-lines.ts';
import { type Chat, saying } from './chat.ts';

const maxShownOutput = 200_000;

export function nameOf({ header }: RunState): string {
  const name = header.workflow.title ?? header.workflow.name;
  return header.inputs.job ? `${name}: ${headline(header.inputs.job, 40)}` : name;
}

export function toBackground({ session, stage }: Chat): void {
  const run = session.foreground;
  const movable = run && !isTurn(run.id);
  if (movable) session.focus();
  stage.flash(movable ? 'In the background; /activity brings it back' : 'There is no workflow in front');
}

/** Shows a run live at the end of the transcript, in its own thread where that belongs to this folder. */
function bringForward(chat: Chat, run: OpenRun): void {
  const { app, session, stage } = chat;
  const { thread, workspace } = run.state.header;
  if (thread && workspace === app.workspace && thread !== session.thread.header.id)
    chat.open(app.threads.open(workspace, thread));
  session.focus(run);
  stage.transcript.raise(run.id);
  stage.viewport.toEnd();
  void stage.loadMarkdown();
}

export async function offerToResume(chat: Chat, run: OpenRun, pick = chat.stage.pick): Promise<void> {
  const { app, session } = chat;
  const options = [
    { label: 'Resume it', summary: 'finished work is not done again', value: 'resume' },
    { label: 'Stop it', summary: 'it can still be resumed later', value: 'stop' },
    { label: 'Not now', value: 'later' },
  ];
  const choice = await pick({ title: `This was interrupted: ${nameOf(run.state)}`, options });
  if (choice === 'stop') await session.board.stop(run);
  if (choice === 'resume')
    bringForward(chat, session.board.adopt(await resumeRun(app.engine, app.gateway.directory, run.id, {}, false)));
}

export async function pickActivity(chat: Chat): Promise<void> {
  const { board } = chat.session;
  board.poll();
  const options = () =>
    board
      .all()
      .filter(({ state }) => !isSettled(state.status))
      .sort((one, other) => Number(needsUser(other.state)) - Number(needsUser(one.state)))
      .map((run) => ({
        label: nameOf(run.state),
        summary: describeActivity(run.state),
        group: needsUser(run.state) ? 'Needs you' : 'Running',
        value: run,
      }));
  const run = await chat.stage.pick({
    title: 'Activity',
    options,
    live: true,
    empty: 'Nothing is running, and nothing needs you.',
  });
  if (run) await openRun(chat, run.id);
}

export async function openRun(chat: Chat, id: string): Promise<void> {
  const { board } = chat.session;
  board.poll();
  const run = board.get(id);
  if (!run) return chat.submit(saying(`/show ${id}`));
  if (run.state.status === 'interrupted' && run.state.waits.size === 0) await offerToResume(chat, run);
  else bringForward(chat, run);
}

/** Lets the user read the transcript of a step: of the run named, the one in front, or the thread's latest. */
export async function openSteps({ app, session, stage, theme }: Chat, typed?: string): Promise<void> {
  const latest = runsIn(session.thread).findLast((run) => !isTurn(run));
  const inFront = session.foreground && !isTurn(session.foreground.id) ? session.foreground.id : undefined;
  const id = typed ? findRunId(app.home, typed) : (inFront ?? latest);
  const open = id ? session.board.get(id) : undefined;
  const state = open?.state ?? (id ? loadRun(app.home, id) : undefined);
  if (!state) throw new UserError('No workflow has run in this thread yet.');

  const steps = stepsInOrder(state);
  const options = steps.map(({ path, id, title, status, model, note }) => ({
    label: `${'  '.repeat(path.split('/').length - 1)}${theme.glyphs[status]} ${title ?? id}`,
    summary: noteOf({ status, model, note }) ?? status,
    value: path,
  }));
  const selected = Math.max(
    0,
    steps.findIndex(({ status }) => status === 'running' || status === 'waiting' || status === 'failed'),
  );
  const path = await stage.pick({ title: `Open a step of: ${nameOf(state)}`, options: searchable(options), selected });
  const chosen = path && state.steps.get(path);
  if (!chosen) return;
  await stage.loadMarkdown();
  const render = (look: Look, moment: Moment) => {
    const step = (open?.state ?? state).steps.get(chosen.path) ?? chosen;
    return describeStep(step, open?.streaming.get(step.path), look, moment);
  };
  stage.page(chosen.title ?? chosen.id, { render, live: chosen.outcome === undefined && open !== undefined });
}

function describeStep(step: StepState, streaming: string | undefined, look: Look, moment: Moment): string[] {
  const { theme, width } = look;
  const facts = [
    step.status,
    step.round > 1 && `round ${step.round}`,
    step.model,
    formatDuration(step.elapsedMs),
    step.costUsd > 0 && formatUsd(step.costUsd),
    noteOf(step),
  ];
  const output = chatOutput(step.outcome);
  const body = step.progress?.transcript.length
    ? stepLines(step, streaming, look, moment)
    : output
      ? ['', ...outputLines(clip(output, maxShownOutput), look)]
      : [];
  return ['', theme.dim(oneLine(facts.filter(Boolean).join(` ${theme.glyphs.dot} `), width, theme)), ...body];
}
