import { receiptOf } from '../engine/receipt.ts';
import type { RunState } from '../engine/run-state.ts';
import { resultStep } from '../engine/run-status.ts';
import { isTurn } from '../engine/run-store.ts';
import { howToSettle } from '../engine/waits.ts';
import { printable } from '../text/printable.ts';
import { asText } from '../workflows/template.ts';
import type { Output } from './output.ts';

/** Cards and previews load only when one is drawn: the tables that measure text take 35 ms to compile. */
export async function printResult(state: RunState, output: Output): Promise<void> {
  const receipt = receiptOf(state, Date.now());
  const { id, status, steps, waits } = receipt;
  const last = steps.at(-1);
  const result = resultStep(steps);
  const text = printable(asText(result?.output));
  if (output.format === 'json') output.json(isTurn(id) ? { ...receipt, output: last?.output } : receipt);
  else if (isTurn(id)) {
    if (text) output.print(text);
    else if (status !== 'waiting') output.aside(printable(last?.note ?? `The turn is ${status}.`));
  } else {
    const { renderCard } = await import('../repl/look/card.ts');
    output.print(renderCard(receipt, { width: output.width, theme: output.theme }).join('\n'));
    if (text && text !== result?.note) output.print(`\n${text}`);
  }
  if (status === 'waiting' && waits.some(({ kind }) => kind === 'batch'))
    output.aside(`\nTo collect its batches: weft resume ${id} (with --wait, it stays until they end)`);
  const asked = waits.flatMap((wait) => (wait.kind === 'batch' ? [] : [wait]));
  for (const wait of asked) {
    const { renderPreview } = await import('../repl/look/preview.ts');
    const preview =
      'preview' in wait && wait.preview ? renderPreview(wait.preview, output.width, output.asideTheme) : [];
    // The id keeps an approval from going to a later version of a draft, or to a further try.
    const needsId = asked.length > 1 || wait.kind === 'uncertain' || ('draft' in wait && wait.draft);
    const how = howToSettle(needsId ? `${id} --id ${wait.id}` : id, wait);
    output.aside(['', `Needs you: ${printable(wait.reason)}`, ...preview, `To go on: ${how}`].join('\n'));
  }
  if (status === 'interrupted' && output.format === 'text') output.aside(`To go on: weft resume ${id}`);
}
