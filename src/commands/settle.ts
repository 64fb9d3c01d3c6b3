import { settleRun, stopRun } from '../engine/control.ts';
import { isSettled } from '../engine/run-status.ts';
import { ownerOf } from '../engine/run-store.ts';
import { chooseWait, howToSettle } from '../engine/waits.ts';
import { UserError } from '../text/user-error.ts';
import type { Answer } from '../tools/wait.ts';
import type { Command, CommandContext, CommandInput, Outcome } from './command.ts';
import { completeRun, pickRun } from './pick-run.ts';
import { readRunOptions, runOptions } from './run-options.ts';

const options = [{ name: 'id', value: 'WAIT', summary: 'which wait, where there are several' }, ...runOptions];

async function settle(
  answer: Answer,
  { args: [typed], options }: CommandInput,
  context: CommandContext,
): Promise<Outcome> {
  const { engine, gateway } = context.app;
  const state = pickRun(typed, context, ({ waits }) => waits.size > 0);
  const { id } = state.header;
  const wait = chooseWait(state, answer, options.id?.at(-1));
  // The second of two approvals would otherwise allow what the first led to, such as sending a message again.
  if (answer.type === 'approve' && !options.id && wait.since > (context.givenAt ?? Infinity))
    throw new UserError(
      `Run ${id} had moved on before this reached it, and now asks: ${wait.request.reason}\n${howToSettle(`${id} --id ${wait.id}`, wait.request)}`,
    );
  // An approval that is handed to an owner returns before the effect ends, so its giver has not heard of the doubt.
  if (answer.type === 'approve' && !options.id && wait.request.kind === 'uncertain' && ownerOf(engine.home, id))
    throw new UserError(
      `Run ${id} now asks: ${wait.request.reason}\n${howToSettle(`${id} --id ${wait.id}`, wait.request)}`,
    );
  const result = await settleRun(engine, gateway.directory, id, answer, wait.id, readRunOptions(options));
  return 'ended' in result ? { type: 'run', run: result } : { type: 'receipt', state: result };
}

export const answer: Command = {
  name: 'answer',
  summary: 'Answer the question that a run waits on',
  args: ['<run>', '<text...>'],
  options,
  complete: completeRun,
  run: (input, context) => settle({ type: 'answer', text: input.args[1] ?? '' }, input, context),
};

export const approve: Command = {
  name: 'approve',
  summary: 'Approve what a run waits for',
  args: ['[run]'],
  options: [
    { name: 'always', summary: 'and the like of it for the rest of the run' },
    { name: 'auto', summary: 'and allow edits here and sandboxed commands for this run' },
    ...options,
  ],
  complete: completeRun,
  run: (input, context) =>
    settle(
      { type: 'approve', ...(input.options.always && { always: true }), ...(input.options.auto && { auto: true }) },
      input,
      context,
    ),
};

export const reject: Command = {
  name: 'reject',
  summary: 'Reject what a run waits for, with or without a reason',
  args: ['[run]', '[feedback...]'],
  options,
  complete: completeRun,
  run: (input, context) => settle({ type: 'reject', feedback: input.args[1] }, input, context),
};

export const stop: Command = {
  name: 'stop',
  summary: 'Stop a run',
  args: ['[run]'],
  complete: completeRun,
  async run({ args: [typed] }, context) {
    const { id } = pickRun(typed, context, ({ status }) => !isSettled(status)).header;
    return { type: 'receipt', state: await stopRun(context.app.engine, id) };
  },
};
