import type { App } from '../app/app.ts';
import type { Outcome } from '../commands/command.ts';
import type { RunEvent } from '../engine/events.ts';
import type { OwnedRun } from '../engine/own-run.ts';
import { exitCodes, receiptOf } from '../engine/receipt.ts';
import type { RunState } from '../engine/run-state.ts';
import { isTurn } from '../engine/run-store.ts';
import { howToSettle } from '../engine/waits.ts';
import { markOf, renderCard } from '../repl/look/card.ts';
import { oneLine } from '../repl/look/cells.ts';
import { renderPreview } from '../repl/look/preview.ts';
import { onHangUp } from '../repl/terminal/hang-up.ts';
import { finished } from '../session/jobs.ts';
import { printable } from '../text/printable.ts';
import { asText } from '../workflows/template.ts';
import { askAtTerminal } from './ask-at-terminal.ts';
import type { Output } from './output.ts';

/** Shows what a command came to, and gives the exit code. */
export async function present(app: App, outcome: Outcome, output: Output): Promise<number> {
  if (outcome.type === 'run') return watchRun(app, outcome.run, output);
  if (outcome.type === 'receipt') {
    if (output.format === 'events') output.json(receiptOf(outcome.state));
    else printResult(outcome.state, output);
    return 0;
  }
  // Listened for before anything is shown, since whoever reads that may interrupt at once.
  const stopped = outcome.type === 'service' && interrupted().then(outcome.stop);
  for (const warning of ('warnings' in outcome && outcome.warnings) || []) output.aside(printable(warning));
  if (output.format === 'text') output.print(printable(outcome.text));
  else output.json(outcome.json);
  if (!stopped) return 0;
  app.notices.listen((text) => output.aside(printable(text)));
  output.aside(await stopped);
  return 0;
}

const interrupted = () =>
  new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, resolve);
  });

/** Sees a run to its end without a screen. */
export async function watchRun(app: App, run: OwnedRun, output: Output): Promise<number> {
  const { state } = run;
  if (output.format === 'events') output.json(state.header);
  run.listen((event) => {
    if (event.type === 'step.text') return;
    if (output.format === 'events') return output.json(event);
    const line = progressLine(event, state, output);
    if (line) output.aside(line);
  });
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, run.stop);
  onHangUp(() => run.setAttended(false));
  if (process.stdin.isTTY && process.stderr.isTTY) askAtTerminal(run, output);
  await finished(app, run);
  if (output.format !== 'events') printResult(state, output);
  return exitCodes[state.status];
}

function progressLine(event: RunEvent, state: RunState, { asideTheme: theme, width }: Output): string | undefined {
  const turn = isTurn(state.header.id);
  if (event.type === 'run.started')
    return turn ? undefined : theme.dim(`${state.header.workflow.name}: run ${state.header.id}`);
  if (event.type === 'run.remarked') return `${markOf('untested', theme)} ${oneLine(event.text, width * 2, theme)}`;
  if (event.type === 'batch.submitted') return theme.dim(`  submitted as batch ${printable(event.id)}`);
  if (event.type === 'batch.checked' && event.problem)
    return theme.dim(`  ${oneLine(event.problem, width * 2, theme)}`);
  if (!('path' in event)) return undefined;
  const step = state.steps.get(event.path);
  const name = step?.title ?? event.path;
  const detail = (text: string) => theme.dim(`  ${oneLine(turn ? text : `${name}: ${text}`, width * 2, theme)}`);
  if (event.type === 'step.retrying' || event.type === 'step.noted') return detail(step?.note ?? '');
  if (event.type === 'step.compacted') return detail('the conversation was compacted');
  if (event.type === 'step.said' && event.entry.role === 'tool')
    return detail([event.entry.title, event.entry.summary].filter(Boolean).join(': '));
  if (turn) return undefined;
  if (event.type === 'step.started')
    return `${markOf('running', theme)} ${oneLine(name, width, theme)}${step && step.round > 1 ? ` (round ${step.round})` : ''}`;
  if (event.type !== 'step.finished') return undefined;
  return `${markOf(event.status, theme)} ${oneLine(`${name}: ${event.repeat ? 'going back' : event.status}${event.note ? `, ${event.note}` : ''}`, width * 2, theme)}`;
}

function printResult(state: RunState, output: Output): void {
  const receipt = receiptOf(state, Date.now());
  const { id, status, steps, waits } = receipt;
  const last = steps.at(-1);
  const text = last?.status === 'done' || last?.status === 'reused' ? printable(asText(last.output)) : '';
  if (output.format === 'json') output.json(isTurn(id) ? { ...receipt, output: last?.output } : receipt);
  else if (isTurn(id)) {
    if (text) output.print(text);
    else if (status !== 'waiting') output.aside(printable(last?.note ?? `The turn is ${status}.`));
  } else {
    output.print(renderCard(receipt, { width: output.width, theme: output.theme }).join('\n'));
    if (text && text !== last?.note) output.print(`\n${text}`);
  }
  if (status === 'waiting' && waits.some(({ kind }) => kind === 'batch'))
    output.aside(`\nTo collect its batches: weft resume ${id} (with --wait, it stays until they end)`);
  const asked = waits.flatMap((wait) => (wait.kind === 'batch' ? [] : [wait]));
  for (const wait of asked) {
    const preview =
      'preview' in wait && wait.preview ? renderPreview(wait.preview, output.width, output.asideTheme) : [];
    const how = howToSettle(asked.length > 1 ? `${id} --id ${wait.id}` : id, wait);
    output.aside(['', `Needs you: ${printable(wait.reason)}`, ...preview, `To go on: ${how}`].join('\n'));
  }
  if (status === 'interrupted' && output.format === 'text') output.aside(`To go on: weft resume ${id}`);
}
