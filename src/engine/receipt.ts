import type { AnswerCache } from '../budget/entries.ts';
import { describeBatch, heldFor } from '../gateway/batches/batch-book.ts';
import type { WaitRequest } from '../tools/wait.ts';
import type { CheckResult, RunStatus, StepStatus, Tuning } from './events.ts';
import { type RunState, type StepState, stepAt } from './run-state.ts';
import { isSettled, topSteps } from './run-status.ts';

export type StepReceipt = Tuning & {
  id: string;
  title?: string;
  group?: string;
  /** In a group: from when until when it worked, by the run's clock. */
  spanMs?: [number, number];
  status: StepStatus;
  output?: unknown;
  data?: Record<string, unknown>;
  prose?: boolean;
  hints?: boolean;
  needless?: boolean;
  note?: string;
  caveat?: string;
  cached?: AnswerCache;
  round: number;
  costUsd: number;
  durationMs: number;
  model?: string;
  plan?: boolean;
  children?: StepReceipt[];
};

export type Receipt = {
  id: string;
  workflow: string;
  title: string;
  /** Where a request in plain words started it: what matched. */
  matched?: string;
  /** Where a schedule started it: the time that it was due. */
  scheduled?: string;
  flow?: boolean;
  status: RunStatus;
  /** Why it has that status, in a line. */
  summary: string;
  startedAt: string;
  durationMs: number;
  costUsd: number;
  /** Present where calls broke off, so that their cost is not known exactly. */
  atMostUsd?: number;
  budgetUsd: number;
  remarks: string[];
  /** Those that came in by themselves, or that an agent loaded. */
  skills?: string[];
  tokens: { input: number; output: number };
  workspace: string;
  /** The branch that holds its work, where the user's folder was left as it was. */
  branch?: string;
  thread?: string;
  inputs: Record<string, string>;
  steps: StepReceipt[];
  /** From the last step that ran checks. */
  checks: CheckResult[];
  /** The findings of loops that ran out of rounds. */
  open?: string;
  filesChanged: string[];
  /** Present where its work is in the vault. `mention`: its reader is likely to want it from there. */
  vault?: { documents: number; mention: boolean };
  waits: ({ id: string; step: string } & (WaitRequest | { kind: 'batch'; reason: string }))[];
};

/** More than a screen holds. */
const longResult = 4000;

export function receiptOf(state: RunState, now = state.updatedAt): Receipt {
  const { header, options } = state;
  const duration = ({ elapsedMs, since }: { elapsedMs: number; since?: number }) =>
    elapsedMs + (since === undefined ? 0 : Math.max(0, now - since));
  let checks: CheckResult[] = [];
  function stepReceipt(step: StepState): StepReceipt {
    const { id, title, status, note, round, model, outcome } = step;
    const children =
      step.children.length > 0 ? step.children.map((path) => stepReceipt(stepAt(state, path))) : undefined;
    if (outcome?.checks && !outcome.baseline) checks = outcome.checks;
    return {
      id,
      title,
      group: step.group,
      spanMs: step.beganMs === undefined ? undefined : [step.beganMs, (outcome && step.endedMs) ?? duration(state)],
      status,
      output: outcome?.output,
      data: outcome?.data,
      prose: outcome?.prose,
      hints: outcome?.hints,
      needless: outcome?.needless,
      note,
      caveat: outcome?.caveat,
      cached: outcome?.cached,
      round,
      costUsd: cents(step.costUsd),
      durationMs: duration(step),
      model,
      ...step.tuning,
      plan: step.plan,
      children,
    };
  }
  const steps = topSteps(state).map(stepReceipt);
  const waits = waitsOf(state);
  return {
    id: header.id,
    workflow: header.workflow.name,
    title: header.workflow.title ?? header.workflow.name,
    matched: header.matched,
    scheduled: header.scheduled && new Date(header.scheduled.due).toISOString(),
    flow: header.workflow.flow,
    status: state.status,
    summary: summarize(state, steps, waits),
    startedAt: new Date(header.at).toISOString(),
    durationMs: duration(state),
    costUsd: cents(state.costUsd),
    atMostUsd: state.doubtUsd > 0 ? cents(state.costUsd + state.doubtUsd) : undefined,
    budgetUsd: options.budgetUsd,
    remarks: [...state.remarks, ...unsettledBatches(state)],
    skills: state.skills.length > 0 ? [...state.skills] : undefined,
    tokens: { input: state.tokens.input, output: state.tokens.output },
    workspace: header.workspace,
    branch: header.branch,
    thread: header.thread,
    inputs: header.inputs,
    steps,
    checks,
    open: [...state.steps.values()].flatMap(({ outcome }) => outcome?.open ?? []).join('\n') || undefined,
    vault: state.saved && {
      documents: state.saved.documents,
      mention: Boolean(header.scheduled) || state.saved.documents > 0 || state.saved.length > longResult,
    },
    filesChanged:
      topSteps(state).find(({ outcome }) => outcome?.filesChanged)?.outcome?.filesChanged ??
      [...state.changes.keys()].sort(),
    waits,
  };
}

/** Those that need a person come first. */
export function waitsOf({ waits, batches, status }: RunState): Receipt['waits'] {
  return [
    ...[...waits.values()].map(({ id, path, request }) => ({ id, step: path, ...request })),
    ...(isSettled(status) ? [] : [...batches.open.values()]).map((batch) => ({
      id: batch.tag,
      step: batch.calls[0]?.step ?? '',
      kind: 'batch' as const,
      reason: describeBatch(batch),
    })),
  ];
}

function unsettledBatches({ header, batches, status }: RunState): string[] {
  return (isSettled(status) ? [...batches.open.values()] : []).map(
    (batch) =>
      `A batch has not been seen to end, so ${heldFor(batch)} stays held. To settle it: weft stop ${header.id}`,
  );
}

/** Takes off the noise of adding fractions. */
const cents = (usd: number) => Number(usd.toFixed(8));

function summarize(state: RunState, steps: StepReceipt[], waits: Receipt['waits']): string {
  const about = (step?: StepReceipt) => (step ? `${step.title ?? step.id}: ${step.note ?? step.status}` : '');
  switch (state.status) {
    case 'failed':
      return about(steps.find((step) => step.status === 'failed'));
    case 'waiting':
      return waits[0]?.reason ?? '';
    case 'stopped':
      return topSteps(state).find(({ status, outcome }) => status === 'stopped' || outcome?.rejected)?.note ?? '';
    case 'partial': {
      const untested = steps.find((step) => step.status === 'untested');
      if (!untested) return steps.find((step) => step.caveat)?.caveat ?? '';
      const { kind } = state.header.workflow.steps[steps.indexOf(untested)] ?? {};
      const built = kind === 'verify' || kind === 'run' || (kind !== 'send' && state.changes.size > 0);
      return `${built ? 'built but untested. ' : ''}${about(untested)}`;
    }
    case 'interrupted':
      return 'its process ended before it did';
    default:
      return '';
  }
}

/** The models that these steps and their children used, in order, each once. */
export function modelsUsed(steps: StepReceipt[]): string[] {
  return [...new Set(steps.flatMap(({ model, children = [] }) => [model ?? [], modelsUsed(children)].flat()))];
}
