import { changesSinceBaseline } from '../../engine/earlier-work.ts';
import { receiptOf } from '../../engine/receipt.ts';
import type { StepContext, StepResult } from '../../engine/step-kind.ts';
import { isTestFile } from '../../repo/index/file-roles.ts';
import type { FileChange } from '../../repo/snapshot.ts';
import { count } from '../../text/amounts.ts';
import { headline } from '../../text/clip.ts';
import { bullets } from '../../text/markdown.ts';
import { newTests } from '../code/new-tests.ts';
import { asksForCode } from './asks-for-code.ts';
import { mayGoBack } from './may-go-back.ts';
import type { Proof } from './routines.ts';

/** The judge can take a pass away, but gives none to what did not run. */
export function concludeProof({ built, results, unrun, judgement }: Proof, context: StepContext): StepResult {
  const { run } = context;
  const { checks } = receiptOf(run);
  const changes = changesSinceBaseline(run);
  const report = (opening: string) =>
    [
      opening,
      built,
      ...(checks.length > 0 ? ['### Checks', bullets(checks.map(({ summary }) => summary))] : []),
      ...(results.length > 0 ? ['### What was run', ...results.map(({ record }) => record)] : []),
    ].join('\n\n');

  if (judgement?.verdict === 'wrong') {
    const output = report(`It does not do what was asked. ${judgement.reason}`);
    return { status: 'failed', note: headline(judgement.reason, 300), output, findings: output };
  }
  const tests = newTests(run);
  if (tests.fault && mayGoBack(context)) return { status: 'failed', ...tests.fault };
  const gaps = [
    ...results.filter(({ outcome }) => outcome !== 'held').map(({ title, note }) => `${title}: ${note}`),
    ...unrun,
    ...(judgement?.verdict === 'unproved' ? [judgement.reason] : []),
  ];
  if (!judgement || gaps.length > 0) {
    const open = gaps.length > 0 ? gaps : ['Nothing was run to show that it works'];
    const output = report(`Built but untested:\n\n${bullets(open)}`);
    return { status: 'untested', note: headline(open[0] ?? '', 300), output };
  }
  const note = `Shown by ${count(results.length, 'command')}`;
  const isBuilt = [...changes.keys()].some((path) => !isTestFile(path));
  if (!isBuilt && asksForCode(String(context.scope.inputs.job ?? ''))) {
    const caveat = changes.size === 0 ? 'nothing was changed' : 'only tests were changed';
    return { status: 'done', note, caveat, output: report(`It was run, but ${caveat}. ${judgement.reason}`) };
  }
  const caveat = changes.size === 0 ? undefined : doubtOfTests(tests, changes);
  return { status: 'done', note, caveat, output: report(`It was run, and did what was asked. ${judgement.reason}`) };
}

function doubtOfTests(
  { files, gained, fault, doubt }: ReturnType<typeof newTests>,
  changes: Map<string, FileChange>,
): string | undefined {
  if (fault) return fault.note;
  if (doubt) return doubt;
  if (gained > 0) return undefined;
  const kept = files.filter(({ path }) => changes.get(path)?.after);
  if (kept.length === 0) return 'no test was added for it';
  // An assertion added to an old test leaves the count as it was.
  return kept.some(({ path, seen }) => seen || changes.get(path)?.before)
    ? undefined
    : 'nothing shows that a new test ran';
}
