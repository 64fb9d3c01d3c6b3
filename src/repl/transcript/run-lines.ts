import { type Entry, openCalls } from '../../agent/history.ts';
import type { StepStatus } from '../../engine/events.ts';
import { type Receipt, receiptOf, type StepReceipt } from '../../engine/receipt.ts';
import { pathOf, type RunState, type StepState } from '../../engine/run-state.ts';
import { resultStep } from '../../engine/run-status.ts';
import type { OpenRun } from '../../session/run-board.ts';
import { escapesToChat } from '../../session/to-chat.ts';
import { turnStep } from '../../session/turn.ts';
import { count, formatDuration } from '../../text/amounts.ts';
import { headline } from '../../text/clip.ts';
import type { Tools } from '../../tools/tool.ts';
import { renderCard } from '../look/card.ts';
import { unmarked } from '../look/card-steps.ts';
import { remarkLines } from '../look/card-verdict.ts';
import { hanging, oneLine, safe, wrap } from '../look/cells.ts';
import { chatOutput, chatReceipt } from '../look/chat-receipt.ts';
import { grouped } from '../look/groups.ts';
import { markOf } from '../look/marks.ts';
import { callLine, conversationLines, foldedTo, indented, type Look, proseLines } from './entries.ts';
import { streamedLines } from './streamed-lines.ts';

/** What changes from frame to frame. */
export type Moment = { now: number; frame: number; tools: Tools; foreground?: OpenRun };

function titlesOfOpenCalls(transcript: readonly Entry[], tools: Tools): string[] {
  return openCalls(transcript).map(({ name, args }) => headline((args && tools.get(name)?.title(args)) ?? name));
}

/** A step's conversation so far, then whatever it is in the middle of. */
export function stepLines(step: StepState, streaming: string | undefined, look: Look, moment: Moment): string[] {
  const transcript = step.progress?.transcript ?? [];
  const lines = conversationLines(transcript, look);
  if (streaming?.trim()) return lines.concat('', streamedLines(step, streaming, look));
  return lines.concat(openCallLines(transcript, step.status, look, moment));
}

/** The calls that have no result: those under way, or those that a stop cut short. */
export function openCallLines(transcript: readonly Entry[], status: StepStatus, look: Look, moment: Moment): string[] {
  const atWork = status === 'running' || status === 'waiting';
  const open = openCalls(transcript);
  const together = (index: number) => open.slice(0, index + 1).every(({ name }) => moment.tools.get(name)?.together);
  const calls = titlesOfOpenCalls(transcript, moment.tools).map((title, index) => {
    const mark = markOf(
      atWork ? (index === 0 || together(index) ? status : 'pending') : 'skipped',
      look.theme,
      moment.frame,
    );
    return callLine(mark, title, undefined, look);
  });
  const afterCall = transcript.findLast((entry) => entry.role !== 'assistant' || entry.text.trim())?.role === 'tool';
  return calls.length > 0 && !afterCall ? ['', ...calls] : calls;
}

export function liveTurnLines(run: OpenRun, look: Look, moment: Moment): string[] {
  const { state, streaming } = run;
  const step = state.steps.get(turnStep);
  if (!step) return [];
  const lines = stepLines(step, streaming.get(turnStep), look, moment);
  if (state.status !== 'running' || step.status === 'waiting') return lines.concat(endingLines(receiptOf(state), look));
  const { theme } = look;
  const seconds = Math.floor((state.elapsedMs + moment.now - (state.since ?? moment.now)) / 1000);
  const facts = [step.note, seconds > 0 && formatDuration(seconds * 1000), run === moment.foreground && 'esc to stop'];
  return lines.concat(
    '',
    callLine(
      markOf('running', theme, moment.frame),
      'Working',
      facts.filter(Boolean).join(` ${theme.glyphs.dot} `),
      look,
    ),
  );
}

/** How a turn ended, where that was not with a reply. */
export function endingLines(given: Receipt, { theme, width }: Look): string[] {
  const receipt = chatReceipt(given);
  const {
    status,
    steps: [step],
  } = receipt;
  const words: Partial<Record<Receipt['status'], string>> = {
    running: step?.status === 'waiting' && receipt.waits[0]?.kind === 'batch' ? step.note : undefined,
    done: step?.note,
    failed: step?.note,
    stopped: oneLine(step?.note ?? 'Stopped', width - 4, theme),
    interrupted: 'Interrupted. /resume goes on from here.',
  };
  const text = words[status];
  const ending = text ? hanging(`${markOf(status, theme)} `, safe(text), width - 2) : [];
  const lines = [...ending, ...remarkLines(receipt, width - 2, theme)];
  return lines.length > 0 ? ['', ...indented(lines)] : [];
}

export function liveCardLines(run: OpenRun, look: Look, moment: Moment): string[] {
  const { state } = run;
  const receipt = receiptOf(state, moment.now);
  describeWork(receipt.steps, undefined, state, run, moment.tools);
  const dot = ` ${look.theme.glyphs.dot} `;
  const inFront = [
    escapesToChat(run) ? 'esc just chat' : 'esc stop',
    ...(state.waits.size === 0 ? ['ctrl+b background'] : []),
    'ctrl+t steps',
  ].join(dot);
  const hint =
    state.status === 'interrupted'
      ? `/resume ${run.id}`
      : run === moment.foreground
        ? inFront
        : `in the background${dot}/activity`;
  return ['', ...renderCard(receipt, { ...look, chat: true, hint, frame: moment.frame })];
}

/** Gives each step at work a note on what it is doing now. */
function describeWork(
  steps: StepReceipt[],
  parent: string | undefined,
  state: RunState,
  run: OpenRun,
  tools: Tools,
): void {
  for (const receipt of steps) {
    if (receipt.status !== 'running' && receipt.status !== 'waiting') continue;
    const path = pathOf(parent, receipt.id);
    const transcript = state.steps.get(path)?.progress?.transcript ?? [];
    const { children } = receipt;
    const asked = [...state.waits.values()].find((wait) => wait.path === path)?.request.reason;
    const line = run.streaming.get(path)?.slice(-300).trim().split('\n').at(-1);
    const writing = line && unmarked(line);
    // An agent's children are its helpers, and it has work of its own to show.
    const parts = children && transcript.length === 0 ? grouped(children) : undefined;
    const finished = parts?.filter(({ status }) => status === 'done' || status === 'reused').length;
    const tally =
      parts && `${finished} of ${parts === children ? parts.length : `${count(parts.length, 'plan')} merged`}`;
    receipt.note =
      asked ??
      receipt.note ??
      tally ??
      titlesOfOpenCalls(transcript, tools)[0] ??
      writing ??
      (transcript.length > 0 ? 'thinking' : undefined);
    if (children) describeWork(children, path, state, run, tools);
  }
}

/** The card as it stays, and below it the last step's output where the card does not already say it all. */
export function receiptLines(receipt: Receipt, look: Look): string[] {
  const last = resultStep(receipt.steps);
  const output = chatOutput(last).trim();
  const said =
    !output ||
    receipt.checks.some(({ summary }) => summary === output) ||
    (output === last?.note && output.length < 24);
  const below =
    last?.model || last?.prose || last?.status === 'reused'
      ? proseLines(output, look)
      : foldedTo(indented(wrap(safe(output), look.width - 2)), 30, look);
  return ['', ...renderCard(receipt, { ...look, chat: true }), ...(said ? [] : ['', ...below])];
}
