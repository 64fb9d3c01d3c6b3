import type { AgentHost } from '../agent/run-agent.ts';
import type { Values } from '../workflows/template.ts';
import type { Step, StepSyntax, Workflow } from '../workflows/workflow.ts';
import type { FrozenWorld } from '../worlds/run-worlds.ts';
import type { RunEventBody, RunHeader, RunOptions, StepOutcome } from './events.ts';
import type { Engine } from './live-run.ts';
import type { RunState, StepState } from './run-state.ts';

/**
 * `unable`: it could not run at all, which is all that `optional` excuses. `findings` on a failure make it a failed
 * check, which a loop sends back.
 */
export type StepResult = Omit<StepOutcome, 'status' | 'reuse'> & {
  status: StepOutcome['status'] | 'unable';
  findings?: string;
};

/** What a step can see. */
export type Scope = Values & {
  workflow: Workflow;
  /** Inside a nested workflow: those of the run's worlds that it may draw on. */
  worlds?: FrozenWorld[];
  /** The steps whose outputs an agent is given. */
  upstream: readonly string[];
  /** What an earlier agent of a flow did on the way to its output. */
  transcript?(stepId: string): string | undefined;
  /** The word on which its loop ends. */
  until?: string;
  /** It may change nothing, whatever the run's permissions. */
  readOnly?: boolean;
  /** It is one of many, so what the user says during the run is not for it. */
  fannedOut?: boolean;
  /** An agent started it, and it is told nothing but its task. */
  helper?: boolean;
  /** The folder that it works in, where that is not the user's. No other run has it. */
  worktree?: string;
  /** How many tiers above its usual one it starts. */
  tiersUp?: number;
};

export type Child = { step: Step; scope?: Partial<Scope> };

export type StepContext = AgentHost & {
  run: RunState;
  state: StepState;
  scope: Scope;
  emit(event: RunEventBody): void;
  note(text: string, percent?: number): void;
  /** Journals a value, which is in `state.memory` from then on, through resumes, retries and rounds. */
  remember(key: string, value: unknown): void;
  settings: Engine['settings'];
  isAttended(): boolean;
  /** Waits for something outside the step, holding no slot and with its clock stopped. */
  idly<T>(promise: Promise<T>): Promise<T>;
  /** Counts as work while the step is also waiting for children, so that the run is not parked meanwhile. */
  busily<T>(promise: Promise<T>): Promise<T>;
  /** Runs steps below this one, on the same engine. Those finished before a resume are not run again. */
  runChildren(children: Child[], inner?: Pick<Scope, 'workflow' | 'inputs' | 'worlds'>): Promise<StepState[]>;
};

/** A step made ready: `content` is all that its result depends on, files aside. Without it, it is never reused. */
export type PreparedStep = { content?: unknown; run(): Promise<StepResult> };

/** A run that is about to start, or with `steps`, to go on. */
export type RunAhead = Pick<RunHeader, 'workflow' | 'includes' | 'workspace' | 'options'> &
  Partial<Pick<RunHeader, 'id' | 'inputs' | 'previous' | 'force'> & Pick<RunState, 'steps'>>;

export interface StepKind<Fields = unknown> extends StepSyntax<Fields> {
  /** It only runs children, so it takes no slot and has no time-out of its own. */
  isParent?: boolean;
  /** Its `writes` are claimed by each of its children instead. */
  passesClaims?: boolean;
  /** Whether it claims the whole workspace when it names no `writes`. */
  claimsWorkspace?(fields: Fields, workspace: string): boolean;
  /** The models that it will call; undefined stands for the user's default. */
  models?(fields: Fields, workflow: Workflow, options: RunOptions, workspace: string): (string | undefined)[];
  /** Whether it `needs` web search, or `excuses` the workflow from having any. */
  webSearch?(fields: Fields, workspace: string): 'needs' | 'excuses' | undefined;
  /** Called once before a run with steps of this kind starts or goes on. It refuses by throwing. */
  preflight?(run: RunAhead): Promise<void>;
  prepare(step: Step<Fields>, context: StepContext): PreparedStep | Promise<PreparedStep>;
}

export type StepKinds = ReadonlyMap<string, StepKind>;
