import { promptTokens } from '../budget/prices.ts';
import { applyBatchEvent, endStepCall } from '../gateway/batches/batch-book.ts';
import { addChanges } from '../repo/snapshot.ts';
import { formatDuration } from '../text/amounts.ts';
import { addChildren, answerableFor, stepsToRetry } from './child-steps.ts';
import type { RunEvent } from './events.ts';
import {
  followClock,
  progressOf,
  type RunState,
  type StepState,
  setOptions,
  stepAt,
  stopClock,
  stopClocks,
} from './run-state.ts';
import { extendTrail } from './run-trail.ts';
import { climb, end, finish, nextRound, retry, settle, withdrawWaits } from './transitions.ts';

/** The one way in which a run's state changes, for its owner and for any reader of its journal. */
export function applyEvent(state: RunState, event: RunEvent): void {
  extendTrail(state, event);
  switch (event.type) {
    case 'run.started':
      // Where the last owner died, its clocks ran until its last event.
      stopClocks(state, state.updatedAt);
      if (event.retry) for (const { step, midCall } of stepsToRetry(state)) retry(step, midCall);
      state.status = 'running';
      state.since = event.at;
      break;
    case 'run.configured':
      setOptions(state, event.options);
      break;
    case 'run.ended':
      end(state, event.status, event.at);
      break;
    case 'run.remarked':
      if (!state.remarks.includes(event.text)) state.remarks.push(event.text);
      break;
    case 'run.saved':
      state.saved = { documents: event.documents, length: event.length };
      break;
    case 'run.reconciled':
      state.costUsd += event.usd;
      state.doubtUsd += event.doubtUsd;
      break;
    case 'skill.used':
      state.skills.push(event.name);
      break;
    case 'checks.frozen':
      state.checks = event.checks;
      break;
    case 'wait.settled':
      settle(state, event.id, event.answer, event.at);
      break;
    default:
      if ('path' in event) {
        const step = stepAt(state, event.path);
        const { status, since } = step;
        applyStepEvent(state, step, event);
        if (step.status !== status || step.since !== since) followClock(state, step, event.at);
      } else applyBatchEvent(state.batches, event);
  }
  state.updatedAt = event.at;
}

function applyStepEvent(state: RunState, step: StepState, event: Extract<RunEvent, { path: string }>): void {
  switch (event.type) {
    case 'steps.added':
      addChildren(state, step, event.steps);
      break;
    case 'step.started':
      withdrawWaits(state, step);
      step.status = 'running';
      step.since = event.at;
      step.note = undefined;
      step.percent = undefined;
      break;
    case 'step.noted':
      step.note = event.note;
      step.percent = event.percent;
      break;
    case 'step.remembered':
      step.memory = { ...step.memory, [event.key]: event.value };
      break;
    case 'step.kept':
      step.memory = { ...step.memory, [`draft ${step.round}`]: event.value };
      break;
    case 'step.restarted':
      step.progress = undefined;
      state.unended = state.unended.filter(({ path }) => path !== step.path);
      break;
    case 'step.paused':
      Object.assign(step, { status: 'waiting', note: event.reason });
      stopClock(step, event.at);
      break;
    case 'step.continued':
      withdrawWaits(state, step);
      Object.assign(step, { status: 'running', note: undefined, percent: undefined, since: event.at });
      break;
    case 'step.retrying':
      step.note = `Retry ${event.retry.attempt - 1} of ${event.retry.of - 1} in ${formatDuration(event.retry.delayMs)}: ${event.retry.reason}`;
      break;
    case 'step.raised':
      climb(step);
      Object.assign(progressOf(step), { raised: true, setback: event.reason });
      break;
    case 'step.tuned':
      step.tuning = event.tuning;
      break;
    case 'step.said':
      progressOf(step).transcript.push(event.entry);
      progressOf(step).setback = undefined;
      if (event.entry.role === 'assistant') endStepCall(state.batches, step.path, false);
      step.note = undefined;
      break;
    case 'step.compacted':
      progressOf(step).compacted = { history: event.history, from: progressOf(step).transcript.length };
      break;
    case 'step.charged': {
      const { usd, usage, model } = event.charge;
      for (let at: StepState | undefined = step; at; at = at.parent ? state.steps.get(at.parent) : undefined)
        at.costUsd += usd;
      step.model = model;
      if (event.charge.billing === 'plan') step.plan = true;
      if (step.progress) step.progress.cached = event.charge.cached;
      state.costUsd += usd;
      state.doubtUsd += (event.charge.atMostUsd ?? usd) - usd;
      const input = promptTokens(usage);
      state.tokens = {
        input: state.tokens.input + input,
        output: state.tokens.output + usage.output,
        context: input + usage.output,
      };
      break;
    }
    case 'step.intended': {
      const { intents } = progressOf(step);
      intents.set(event.key, { changes: event.changes, times: (intents.get(event.key)?.times ?? 0) + 1 });
      if (event.watched) state.unended.push({ path: event.path, key: event.key, title: event.watched });
      break;
    }
    case 'step.touched': {
      for (const progress of answerableFor(state, step).map(progressOf)) {
        if (event.observed) progress.observed.push(event.observed);
        for (const [path, { after }] of Object.entries(event.changes ?? {})) progress.written.set(path, after);
        if (event.changes) addChanges(progress.changes, event.changes);
      }
      if (event.changes) addChanges(state.changes, event.changes);
      const ended = state.unended.findLastIndex(({ path, key }) => path === event.path && key === event.ended);
      if (ended >= 0) state.unended.splice(ended, 1);
      break;
    }
    case 'wait.opened': {
      const { waits } = progressOf(step);
      const wait = {
        id: event.id,
        path: event.path,
        request: event.request,
        since: waits.get(event.key)?.since ?? event.at,
      };
      if (!waits.has(event.key)) state.waitsOpened++;
      state.asked ||= event.request.kind !== 'limit';
      waits.set(event.key, wait);
      state.waits.set(wait.id, wait);
      step.status = 'waiting';
      stopClock(step, event.at);
      break;
    }
    case 'step.finished': {
      const { type: _type, path: _path, at, repeat, ...outcome } = event;
      finish(state, step, outcome, at);
      state.baseline ??= outcome.baseline;
      if (!repeat) break;
      step.repeats++;
      for (const path of repeat.paths) nextRound(state, stepAt(state, path));
      stepAt(state, repeat.to).findings = repeat.findings;
      climb(stepAt(state, repeat.to));
      step.note = outcome.note;
    }
  }
}
