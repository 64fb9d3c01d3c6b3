import type { Entry } from '../agent/history.ts';
import type { AnswerCache } from '../budget/entries.ts';
import { type BatchBook, emptyBook } from '../gateway/batches/batch-book.ts';
import type { Checks } from '../repo/detect.ts';
import type { FileChange, FileChanges } from '../repo/snapshot.ts';
import type { Observation } from '../tools/tool.ts';
import type { Answer, WaitRequest } from '../tools/wait.ts';

import type { Trail } from '../tools/web/trail.ts';
import type { Baseline, RunHeader, RunOptions, RunStatus, StepOutcome, StepStatus, Tuning } from './events.ts';
import { startTrail } from './run-trail.ts';

/** `since` is when it was first opened, which a resume does not change. */
export type Wait = { id: string; path: string; request: WaitRequest; since: number; answer?: Answer };

/** What a step has done in this round, kept so that it can go on after an interruption. */
export type Progress = {
  transcript: Entry[];
  /** The conversation as the model sees it after a compaction; the transcript goes on from `from`. */
  compacted?: { history: Entry[]; from: number };
  /** Why the last attempt ended, until the agent has been told. */
  setback?: string;
  /** The cache that its latest reply came from. */
  cached?: AnswerCache;
  /** It has had this round's one move to a higher tier. */
  raised?: boolean;
  waits: Map<string, Wait>;
  intents: Map<string, { changes?: FileChanges; times: number }>;
  observed: Observation[];
  /** How it left each file that it wrote, even one that was already so. */
  written: Map<string, FileChange['after']>;
  changes: Map<string, FileChange>;
};

export type StepState = {
  id: string;
  path: string;
  parent?: string;
  title?: string;
  /** Siblings in one group are shown together, under its name. */
  group?: string;
  memory?: Record<string, unknown>;
  status: StepStatus;
  round: number;
  attempt: number;
  /** How often its own loop has gone back. */
  repeats: number;
  /** How many tiers its failures have moved it up. */
  climbs?: number;
  findings?: string;
  note?: string;
  /** How far its work has got, where its latest note said. */
  percent?: number;
  outcome?: StepOutcome;
  progress?: Progress;
  children: string[];
  /** Only on a helper: how long its parent's transcript was when it was called. */
  calledAt?: number;
  costUsd: number;
  model?: string;
  tuning?: Tuning;
  /** A subscription paid for some of it. */
  plan?: boolean;
  /** Time spent working, not waiting, up to `since` where it is working now. */
  elapsedMs: number;
  since?: number;
  /** Only in a group: the run's clock when it first began, and when it last ended. */
  beganMs?: number;
  endedMs?: number;
};

/** A fold over a run's journal. The owner, the card and a resume all work from this. */
export type RunState = {
  header: RunHeader;
  status: RunStatus;
  options: RunOptions;
  checks?: Checks;
  baseline?: Baseline;
  steps: Map<string, StepState>;
  /** The unsettled ones, oldest first. */
  waits: Map<string, Wait>;
  waitsOpened: number;
  /** It has waited for the user, in any round. */
  asked?: boolean;
  /** The user has answered a question of its. */
  replied?: boolean;
  batches: BatchBook;
  helpersStarted: number;
  grants: Set<string>;
  trail: Trail;
  changes: Map<string, FileChange>;
  /** Commands that began and have no recorded end, so that `changes` lacks what they did. */
  unended: { path: string; key: string; title: string }[];
  costUsd: number;
  /** What calls that broke off may have cost beyond that. */
  doubtUsd: number;
  remarks: string[];
  skills: string[];
  /** What the vault has of it. */
  saved?: { documents: number; length: number };
  tokens: { input: number; output: number; context: number };
  elapsedMs: number;
  since?: number;
  updatedAt: number;
};

export function initialState(header: RunHeader): RunState {
  return {
    header,
    status: 'running',
    options: header.options,
    checks: header.checks,
    baseline: header.earlier?.baseline,
    steps: new Map(header.workflow.steps.map(({ id, title }) => [id, newStep(id, title)])),
    waits: new Map(),
    waitsOpened: 0,
    batches: emptyBook(),
    helpersStarted: 0,
    grants: new Set(header.grants),
    trail: startTrail(header),
    changes: new Map(),
    unended: [],
    costUsd: 0,
    doubtUsd: 0,
    remarks: [...(header.remarks ?? [])],
    skills: [],
    tokens: { input: 0, output: 0, context: 0 },
    elapsedMs: 0,
    updatedAt: header.at,
  };
}

export function setOptions(state: RunState, options: Partial<RunOptions>): void {
  state.options = { ...state.options, ...options, ...(state.header.scheduled && { permissions: 'read-only' }) };
}

export const pathOf = (parent: string | undefined, id: string): string => (parent ? `${parent}/${id}` : id);

export function newStep(id: string, title?: string, parent?: string): StepState {
  return {
    id,
    path: pathOf(parent, id),
    parent,
    title,
    status: 'pending',
    round: 1,
    attempt: 1,
    repeats: 0,
    children: [],
    costUsd: 0,
    elapsedMs: 0,
  };
}

export function stepAt(state: RunState, path: string): StepState {
  const step = state.steps.get(path);
  if (!step) throw new Error(`Run ${state.header.id} has no step "${path}".`);
  return step;
}

export function progressOf(step: StepState): Progress {
  step.progress ??= {
    transcript: [],
    waits: new Map(),
    intents: new Map(),
    observed: [],
    written: new Map(),
    changes: new Map(),
  };
  return step.progress;
}

export function stopClock(clock: { elapsedMs: number; since?: number }, at: number): void {
  if (clock.since !== undefined) clock.elapsedMs += Math.max(0, at - clock.since);
  clock.since = undefined;
}

/** Keeps the clocks that depend on a step's: its group's, and its parents', which rest while all below them wait. */
export function followClock(state: RunState, step: StepState, at: number): void {
  const now = state.elapsedMs + (state.since === undefined ? 0 : Math.max(0, at - state.since));
  if (step.group && step.status === 'running') step.beganMs ??= now;
  if (step.group && step.outcome) step.endedMs = now;
  if (step.parent === undefined) return;
  const parent = stepAt(state, step.parent);
  const rests =
    step.since === undefined &&
    [...state.waits.values()].some(({ path }) => path.startsWith(`${parent.path}/`)) &&
    parent.children.every((path) => stepAt(state, path).since === undefined);
  if (rests) stopClock(parent, at);
  else if (parent.status === 'running' && state.since !== undefined) parent.since ??= at;
  followClock(state, parent, at);
}

export function stopClocks(state: RunState, at: number): void {
  stopClock(state, at);
  for (const step of state.steps.values()) stopClock(step, at);
}

/** The steps that have a state, each before its children. */
export function stepsInOrder(state: RunState, paths = state.header.workflow.steps.map(({ id }) => id)): StepState[] {
  return paths
    .flatMap((path) => state.steps.get(path) ?? [])
    .flatMap((step) => [step, ...stepsInOrder(state, step.children)]);
}
