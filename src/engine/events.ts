import type { Entry } from '../agent/history.ts';
import type { AnswerCache, Charge } from '../budget/entries.ts';
import type { BatchEvent } from '../gateway/batches/batch-book.ts';
import type { Retry } from '../gateway/call.ts';
import type { Effort, Image } from '../gateway/protocol.ts';
import type { CheckKind, Checks } from '../repo/detect.ts';
import type { FileChanges } from '../repo/snapshot.ts';
import type { Worktree } from '../repo/worktrees/worktree.ts';
import type { PermissionMode, PresetName } from '../store/settings.ts';
import type { Observation } from '../tools/tool.ts';
import type { Answer, WaitRequest } from '../tools/wait.ts';
import type { TrailMark } from '../tools/web/trail.ts';
import type { Definition } from '../workflows/catalog.ts';
import type { FrozenWorld } from '../worlds/run-worlds.ts';
import type { FailingTests } from './checks/failing-tests.ts';
import type { RoleEfforts } from './steps/efforts.ts';

export const journalVersion = 1;

export type StepStatus =
  'pending' | 'running' | 'waiting' | 'done' | 'reused' | 'untested' | 'failed' | 'skipped' | 'stopped';
export type RunStatus = 'running' | 'interrupted' | 'waiting' | 'done' | 'partial' | 'failed' | 'stopped';

export type RunOptions = {
  permissions: PermissionMode;
  budgetUsd: number;
  jobs: number;
  batch?: boolean;
  model?: string;
  /** `model` is only the chat's current one, so it gives way to a workflow's exact model. */
  chatModel?: boolean;
  preset?: PresetName;
  /** The plans of a build that the user has forced past their gates. */
  forced?: string[];
};

/** What a run knows of the thread that it was started in. */
export type Conversation = {
  text: string;
  images: Image[];
  /** It holds only what was attached to the request, and so nothing from the thread's world. */
  onlyAttached?: boolean;
};

/** The schedule that started a run, the occurrence that it is for, and digests of what it began with. */
export type ScheduledMark = {
  name: string;
  due: number;
  basis: Record<string, string>;
  /** The user's own mode was `ask`. */
  asking?: boolean;
  /** The providers that it needs on the user's own servers. */
  servers?: string[];
};

/** The first line of a run's journal: everything that is frozen at its start. */
export type RunHeader = Definition & {
  type: 'run';
  version: number;
  id: string;
  at: number;
  workspace: string;
  inputs: Record<string, string>;
  options: RunOptions;
  checks?: Checks;
  /** Its work goes to this branch, and the user's folder stays as it is. */
  branch?: string;
  /** Where all its steps work, under `--worktree`. */
  worktree?: Worktree;
  thread?: string;
  conversation?: Conversation;
  /** The world that it was started in, and those that it draws on, home first. */
  world?: string;
  worlds?: FrozenWorld[];
  /** Its agents are told only what its steps say: no world, skill or conversation. */
  bare?: boolean;
  efforts?: RoleEfforts;
  /** What the receipt must say from the start. */
  remarks?: string[];
  /** Where a request in plain words started it: what matched. */
  matched?: string;
  /** Such a run is read-only for good, whatever its options are later set to. */
  scheduled?: ScheduledMark;
  /** Rules that the user had already allowed in the thread. */
  grants?: string[];
  /** What had been read, and which addresses given, in the thread. */
  trail?: TrailMark;
  /** For `again`: the run whose results may be reused, and the steps that may not. */
  previous?: string;
  force?: string[];
  /** What that run found before any edit, and the edits that it left. */
  earlier?: { baseline: Baseline; changes: FileChanges };
};

/** What one check command showed. */
export type CheckResult = {
  kind: CheckKind;
  command: string;
  /** Where it ran, unless that is the top of the workspace. */
  cwd?: string;
  outcome: 'passed' | 'failed' | 'unable';
  summary: string;
  failures: string[];
  counts?: { passed: number; failed: number; skipped: number };
};

/** One reason why checks that pass are still in doubt. `old`: it is of failures that were there before any edit. */
export type Caveat = { text: string; old?: boolean };

export type Baseline = { checks: CheckResult[]; workspace?: string; failingTests?: FailingTests };

/** How an agent's model was set, where an effort or the fast tier was asked for. */
export type Tuning = {
  /** As used. Nothing where the model has no such setting. */
  effort?: Effort;
  /** Only where the model could not be given it. */
  effortAsked?: Effort;
  /** False where it was asked for and not to be had. */
  fast?: boolean;
};

export type StepOutcome = {
  status: Exclude<StepStatus, 'pending' | 'running' | 'waiting'>;
  output?: unknown;
  /** The fields that `steps.ID.output.FIELD` names, where the output is text for people. */
  data?: Record<string, unknown>;
  /** In a flow: what its agent did, for the agents that need it. */
  transcript?: string;
  /** The findings that its loop had no rounds left for. */
  open?: string;
  /** The output is Markdown, though no model wrote it. */
  prose?: boolean;
  /** The output is Weft's own words, with commands in it that the chat shows as its own. */
  hints?: boolean;
  /** It was skipped because its `if` found nothing to do, which holds up nothing and fails nothing. */
  needless?: boolean;
  /** It was skipped because the user rejected its send, which stops the run. */
  rejected?: boolean;
  /** One line for the card: the gist of the result, or why there is none. */
  note?: string;
  /** Why this result, though usable, keeps the run from being `done`. */
  caveat?: string;
  /** For checks: the same, reason by reason. */
  caveats?: Caveat[];
  /** The cache that its answer came from. */
  cached?: AnswerCache;
  checks?: CheckResult[];
  baseline?: Baseline;
  /** What the run as a whole changed, where that is not all that its steps touched. */
  filesChanged?: string[];
  /** When `again` may reuse it: under the same key, while these observations still hold. */
  reuse?: { key: string; observed: Observation[] };
};

/** A step's path is its key, after those of its parents: `review/security`. */
export type RunEventBody =
  | { type: 'run.started'; retry?: boolean }
  | { type: 'run.configured'; options: Partial<RunOptions> }
  | { type: 'run.ended'; status: Exclude<RunStatus, 'running'> }
  /** Something that the receipt must say, such as that a cap is nearly reached. */
  | { type: 'run.remarked'; text: string }
  /** Its result, of this many characters, and its documents are in the vault. */
  | { type: 'run.saved'; documents: number; length: number }
  /** What the ledger has for the run and the journal lacks, because a process died during a call. */
  | { type: 'run.reconciled'; usd: number; doubtUsd: number }
  | { type: 'skill.used'; name: string }
  | { type: 'checks.frozen'; checks: Checks }
  | { type: 'steps.added'; path: string; steps: { id: string; title?: string; group?: string; helper?: boolean }[] }
  | { type: 'step.started'; path: string }
  | { type: 'step.noted'; path: string; note: string; percent?: number }
  | { type: 'step.remembered'; path: string; key: string; value: unknown }
  /** Only in older journals: a send's draft, which is now remembered. */
  | { type: 'step.kept'; path: string; value: unknown }
  /** What it had done in this round is void, and it begins again. */
  | { type: 'step.restarted'; path: string }
  /** It waits for something other than a person, until `step.continued`. */
  | { type: 'step.paused'; path: string; reason: string }
  | { type: 'step.continued'; path: string }
  | { type: 'step.retrying'; path: string; retry: Retry }
  /** It goes on one tier up, where the agent is told the reason. */
  | { type: 'step.raised'; path: string; reason: string }
  | { type: 'step.tuned'; path: string; tuning: Tuning }
  | { type: 'step.said'; path: string; entry: Entry }
  | { type: 'step.compacted'; path: string; history: Entry[] }
  | { type: 'step.charged'; path: string; charge: Charge }
  | { type: 'step.intended'; path: string; key: string; changes?: FileChanges; watched?: string }
  | {
      type: 'step.touched';
      path: string;
      changes?: FileChanges;
      observed?: Observation;
      ended?: string;
      trail?: TrailMark;
    }
  // A loop's decision is part of the result, so no crash can come between the two.
  | ({ type: 'step.finished'; path: string; repeat?: { paths: string[]; to: string; findings: string } } & StepOutcome)
  | BatchEvent
  | { type: 'wait.opened'; path: string; id: string; key: string; request: WaitRequest }
  | { type: 'wait.settled'; id: string; answer: Answer };

export type RunEvent = RunEventBody & { at: number };

/** Shown as it arrives and never stored: the whole reply follows as `step.said`. */
export type TextEvent = { type: 'step.text'; path: string; delta: string };
