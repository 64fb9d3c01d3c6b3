import type { StepContext, StepResult } from '../../engine/step-kind.ts';
import { openCheckout } from '../../repo/checkout.ts';
import { headline } from '../../text/clip.ts';
import { fenced, paragraphs } from '../../text/markdown.ts';
import { callTool } from '../../tools/call-tool.ts';
import { read } from '../../tools/read.ts';
import { findQuote } from '../find-quote.ts';
import { mayGoBack } from './may-go-back.ts';
import type { Probe, Probed } from './probe.ts';
import type { Diagnosis } from './routines.ts';
import { runProbe } from './run-probe.ts';

/** What has changed lately, which is where most new failures come from. */
export async function gatherFacts({ actor }: StepContext): Promise<StepResult> {
  const repo = openCheckout(actor);
  const [log, status] = await Promise.all([
    repo.ask('log', '-8', '--date=short', '--format=%h %ad %s', '--stat=100,60,8', '--', '.'),
    repo.ask('status', '--short', '--branch', '--', '.'),
  ]);
  const output = [
    `System: ${process.platform} ${process.arch}`,
    status && `Not committed:\n${status.split('\n').slice(0, 60).join('\n')}`,
    log && `Recent commits:\n${log}`,
  ];
  return { status: 'done', note: headline(log) || 'No git history', output: paragraphs(...output) };
}

/** Once its loop is used up the work goes on, since a reasoned guess is still worth having. */
export async function reproduce(probe: Probe, context: StepContext): Promise<StepResult> {
  const result = await runProbe(probe, true, context);
  if (result.data?.outcome === 'held' && marksNothing(probe)) {
    result.note = 'It expects only exit code 0, which marks no failure';
    result.output = paragraphs(String(result.output), `${result.note}.`);
    result.data = { ...result.data, outcome: 'missed', note: result.note };
  }
  const [data, output] = [{ seen: result.data }, String(result.output)];
  if (result.data?.outcome === 'held') return { status: 'done', note: headline(probe.title), output, data };
  const missed = { note: `Not reproduced. ${result.note}`, output, data };
  return mayGoBack(context) ? { status: 'failed', ...missed, findings: output } : { status: 'untested', ...missed };
}

/** A cause is established only on a failure that was seen, and a prediction that was made beforehand and held. */
export async function concludeCause(diagnosis: Diagnosis, context: StepContext): Promise<StepResult> {
  const { seen, hypotheses, results, conclusion } = diagnosis;
  const chosen = results[conclusion.hypothesis - 1];
  const place = await placeOf(conclusion, context);
  const doubt = doubtOf(diagnosis, chosen) ?? (typeof place === 'object' ? place.problem : undefined);
  const outcomes = { held: 'prediction held', missed: 'prediction failed', unable: 'not tested' };
  const tried = hypotheses.map(({ title, prediction }, index) => {
    const { outcome, note } = results[index] ?? { outcome: 'unable' as const, note: '' };
    return `${index + 1}. ${title}: ${outcomes[outcome]}. Predicted: ${prediction}${outcome === 'held' ? '' : ` (${note})`}`;
  });
  const evidence = ['### The failure', seen.record, '### Hypotheses', tried.join('\n')];
  if (doubt) {
    const output = [
      `The cause is not established: ${doubt}.`,
      `Best guess: ${conclusion.cause}`,
      `Next: ${conclusion.next}`,
      ...evidence,
      '### Experiments',
      ...results.map(({ record }) => record),
    ].join('\n\n');
    // Other hypotheses are no help while the failure itself has not been seen.
    const findings = seen.outcome === 'held' && mayGoBack(context) ? output : undefined;
    return { status: 'failed', note: `Not established: ${doubt}`, output, findings };
  }
  const output = [
    `Cause: ${conclusion.cause}`,
    typeof place === 'string' && place,
    `Fix: ${conclusion.next}`,
    '### Evidence',
    chosen?.record,
    ...evidence,
  ];
  return { status: 'done', note: headline(conclusion.cause), output: paragraphs(...output) };
}

function doubtOf({ seen, conclusion }: Diagnosis, chosen?: Probed): string | undefined {
  if (seen.outcome !== 'held') return 'the failure was not reproduced';
  if (!conclusion.established) return 'the experiments do not single out a cause';
  if (chosen?.outcome !== 'held') return 'no experiment bore out the cause that was named';
  return seen.probe && chosen.probe && whyIdle(chosen.probe, seen.probe);
}

const marksNothing = ({ exit, shows, lacks }: Probe) => exit === 0 && ![...shows, ...lacks].some((text) => text.trim());
const wordsOf = ({ command, server }: Probe): string[] => `${server?.start ?? ''} ${command}`.match(/[^\s;'"]+/g) ?? [];

/** Why an experiment would have come out the same whatever the cause. */
function whyIdle(experiment: Probe, failure: Probe): string | undefined {
  const [words, failing] = [wordsOf(experiment), wordsOf(failure)];
  const isSame = words.join(' ') === failing.join(' ') && !experiment.network === !failure.network;
  if (isSame) return 'its experiment only ran the failure again';
  if (experiment.exit !== 0 || experiment.shows.some((text) => text.trim())) return undefined;
  // With no text to show, it can only predict that the failure goes away.
  const wouldDiffer = failure.exit !== 0 || !marksNothing(experiment);
  return wouldDiffer && words.some((word) => failing.includes(word))
    ? undefined
    : 'its experiment predicted nothing that could have come out otherwise';
}

/** The lines at fault, where they are in a file, at the number that they really have. */
async function placeOf({ file, quote = '' }: Diagnosis['conclusion'], { actor }: StepContext) {
  if (!file) return undefined;
  const { failed, output, text } = await callTool('place', read, { path: file }, actor);
  const at = failed ? undefined : findQuote(quote, (output ?? text).split('\n'))[0]?.[0];
  if (at === undefined) return { problem: `the code that was blamed is not in ${file}` };
  return `\`${file}:${at + 1}\`\n\n${fenced(quote.trim())}`;
}
