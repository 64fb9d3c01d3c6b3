import type { Receipt, StepReceipt } from '../../engine/receipt.ts';
import { inChat } from '../../text/hints.ts';
import { asText } from '../../workflows/template.ts';

/** A receipt whose hints say what to type in the chat. */
export function chatReceipt(receipt: Receipt): Receipt {
  return {
    ...receipt,
    summary: inChat(receipt.summary),
    remarks: receipt.remarks.map(inChat),
    checks: receipt.checks.map((check) => ({ ...check, summary: inChat(check.summary) })),
    steps: receipt.steps.map(chatStep),
  };
}

export const chatOutput = ({ output, hints }: Pick<StepReceipt, 'output' | 'hints'> = {}): string =>
  hints ? inChat(asText(output)) : asText(output);

/** The note of any other step is its output, or what it asks to do. */
const explained = ['failed', 'untested', 'stopped', 'skipped'];

const chatStep = (step: StepReceipt): StepReceipt => ({
  ...step,
  note: step.note && explained.includes(step.status) ? inChat(step.note) : step.note,
  children: step.children?.map(chatStep),
});
