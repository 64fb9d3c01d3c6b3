import type { Entry } from '../agent/history.ts';
import type { Prompts } from '../agent/prompts.ts';
import { type Receipt, receiptOf, type StepReceipt } from '../engine/receipt.ts';
import { repliesTo } from '../engine/replies.ts';
import type { RunState } from '../engine/run-state.ts';
import { isSettled, resultStep } from '../engine/run-status.ts';
import { isTurn } from '../engine/run-store.ts';
import type { Home } from '../store/home.ts';
import { clip } from '../text/clip.ts';
import { asText } from '../workflows/template.ts';
import type { FrozenWorld } from '../worlds/run-worlds.ts';
import { resultText } from './conversation.ts';
import { type Thread, type ThreadEventBody, worldOf } from './thread.ts';
import { turnStep } from './turn.ts';

const maxKeptOutput = 20_000;

/** Adds a settled run's result to its thread, once, whichever process gets there first. */
export async function recordRun(thread: Thread, state: RunState, prompts: Prompts, home: Home): Promise<void> {
  if (!isSettled(state.status)) return;
  const run = state.header.id;
  await thread.append((): ThreadEventBody | undefined => {
    const earlier = thread.events.flatMap((event) => (event.type === 'ended' && event.run === run ? event : []));
    const receipt = forThread(receiptOf(state), isTurn(run));
    if (JSON.stringify(earlier.at(-1)?.receipt) === JSON.stringify(receipt)) return undefined;
    const foreign = foreignWorlds(thread, state);
    if (foreign.length > 0) {
      const values = { workflow: receipt.workflow, status: receipt.status, worlds: foreign.join(', ') };
      return {
        type: 'ended',
        run,
        receipt,
        entries: [{ role: 'user', aside: true, text: prompts('run-elsewhere', values) }],
      };
    }
    if (!isTurn(run)) return { type: 'ended', run, receipt, entries: [entryFor(state, prompts, home)] };
    const { transcript = [], compacted } = state.steps.get(turnStep)?.progress ?? {};
    const recorded = earlier.reduce((sum, { entries }) => sum + entries.length, 0);
    return {
      type: 'ended',
      run,
      receipt,
      entries: transcript.slice(recorded),
      compacted: recorded === 0 ? compacted : undefined,
    };
  });
}

function entryFor(state: RunState, prompts: Prompts, home: Home): Entry {
  const receipt = receiptOf(state);
  const tell = (steps: StepReceipt[]) => resultText({ ...receipt, steps }, diffsOf(state), prompts);
  const questions = state.header.workflow.steps.flatMap(({ id, kind }) => (kind === 'ask' ? id : []));
  const text = tell(receipt.steps);
  const replies = state.replied || state.header.previous ? repliesTo(home, state.header.id) : [];
  if (replies.length === 0 && questions.length === 0) return { role: 'user', aside: true, text };
  const others = tell(receipt.steps.filter(({ id }) => !questions.includes(id)));
  return { role: 'user', aside: true, text, replied: { workflow: state.header.workflow.name, text: others, replies } };
}

/** The worlds, other than the thread's, that the result may draw on. */
function foreignWorlds(thread: Thread, { header }: RunState): string[] {
  const { world, worlds = [], conversation } = header;
  // An `again` keeps the world and the conversation of its first run, in whatever thread it is asked for.
  const isForeign = ({ origin, text }: FrozenWorld) =>
    origin ? world !== worldOf(thread) && Boolean(text || conversation?.text) : Boolean(text);
  return worlds.filter(isForeign).map(({ name }) => name);
}

/** The run's own journal keeps every output whole; the thread needs only what the card and its reader show. */
function forThread(receipt: Receipt, turn: boolean): Receipt {
  const slim = (step: StepReceipt, last = false): StepReceipt => ({
    ...step,
    output: last && step.output !== undefined ? clip(asText(step.output), maxKeptOutput) : undefined,
    data: undefined,
    children: step.children?.map((child) => slim(child)),
  });
  const result = turn ? undefined : resultStep(receipt.steps);
  return {
    ...receipt,
    steps: receipt.steps.map((step) => slim(step, step === result)),
  };
}

function diffsOf(state: RunState): string[] {
  const entries = [...state.steps.values()].flatMap((step) => step.progress?.transcript ?? []);
  return entries.flatMap((entry) => (entry.role === 'tool' && entry.diff ? `${entry.title}\n${entry.diff}` : []));
}
