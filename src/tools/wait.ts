import type { CapName } from '../budget/caps.ts';

export type Preview = { diff: string } | { command: string } | { text: string; prose?: boolean };

/** A message that can still be changed. `text` is the form in which it is edited; `turn` counts the changes. */
export type OpenDraft = { text: string; turn: number };

/** The answers to a draft that has no channel to go through. */
export const unsentChoices = { connect: 'Connect a channel', copy: 'Copy it', save: 'Save it as an .eml file' };

/** Something that a person can settle. */
export type WaitRequest =
  | { kind: 'question'; reason: string; choices?: string[]; preview?: Preview; draft?: OpenDraft }
  | ApprovalRequest
  | { kind: 'uncertain'; reason: string; preview?: Preview }
  /** A plan's usage limit, or with `outage` a server that is down. At `until` it approves itself. */
  | { kind: 'limit'; reason: string; until: number; outage?: boolean }
  | BudgetRequest;

/** For a count of pictures or clips, the suggestion is in pieces. */
export type BudgetRequest = { kind: 'budget'; cap: CapName; reason: string; suggestedUsd: number };

export type ApprovalRequest = {
  kind: 'approval';
  reason: string;
  preview?: Preview;
  grant?: Grant;
  /** A yes holds for the rest of the run. */
  standing?: boolean;
  /** A yes is kept in the settings, and a no stops nothing. */
  lasting?: boolean;
  /** The words for a yes, where the usual ones would mislead. */
  yes?: string;
  auto?: AutoOffer;
  draft?: OpenDraft;
};

/** What the run's becoming `auto` would allow. `covers` says that this request would then not have been made. */
export type AutoOffer = { label: string; covers: boolean };

/** What "always" would allow, and how to say so. */
export type Grant = { rule: string; label: string };

export type Answer =
  /** With `edited`, the text is a whole draft, whatever it looks like. */
  | { type: 'answer'; text: string; edited?: boolean }
  | { type: 'approve'; always?: boolean; auto?: boolean }
  | { type: 'reject'; feedback?: string };

export function fits(request: WaitRequest, answer: Answer): boolean {
  if (answer.type === 'reject') return true;
  if (request.kind === 'budget') return answer.type === 'approve' || parseUsd(answer.text) !== undefined;
  if (request.kind === 'approval' && request.draft) return true;
  return (request.kind === 'question') === (answer.type === 'answer');
}

export function parseUsd(text: string): number | undefined {
  return /^\$?(\d+\.?\d*|\.\d+)$/.test(text.trim()) ? Number(text.trim().replace('$', '')) : undefined;
}

/** The cap that an answer other than a rejection asks for. */
export function amountOf(request: BudgetRequest, answer: Answer): number {
  return (answer.type === 'answer' ? parseUsd(answer.text) : undefined) ?? request.suggestedUsd;
}

/** Ends a step because the user said no and gave no other direction. */
export class Declined extends Error {}
