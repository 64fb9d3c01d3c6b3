import type { StepContext, StepResult } from '../../engine/step-kind.ts';
import { resultOfChildren } from '../../engine/steps/children.ts';
import { addChanges, type FileChange } from '../../repo/snapshot.ts';
import { headline } from '../../text/clip.ts';
import { type Probe, type Probed, probedSchema } from './probe.ts';
import { withProofFolder } from './proof-copy.ts';

/**
 * Each probe is a step of its own, so a resume repeats none. Experiments run side by side. Proofs share one copy,
 * so they run in order and stop at the first that fails.
 */
export async function runProbes(probes: Probe[], inCopies: boolean, context: StepContext): Promise<StepResult> {
  const runAll = () =>
    context.runChildren(
      probes.map((item, index) => ({
        step: {
          id: String(index + 1),
          title: headline(item.title, 60),
          kind: 'tool',
          needs: inCopies || index === 0 ? [] : [String(index)],
          optional: true,
          fields: { tool: 'probe', with: { probe: '{{ item }}', copy: inCopies } },
        },
        scope: { item },
      })),
    );
  // A worktree is a copy already.
  const children = await (inCopies || context.scope.worktree ? runAll() : withProofFolder(context, runAll));
  const together = resultOfChildren(children, undefined);
  // A step with no record was stopped, or turned down by the user.
  if (children.some(({ status, outcome }) => (status === 'failed' || status === 'stopped') && !outcome?.data))
    return together;

  const results = children.map(({ title = '', outcome, note = 'It was not run' }): Probed => {
    const unrun = { title, outcome: 'unable', note, record: `**${title}**: not run. ${note}` } as const;
    return probedSchema.safeParse(outcome?.data).data ?? unrun;
  });
  const output = results.map(({ record }, index) => `(${index + 1}) ${record}`).join('\n\n');
  const tally = (wanted: Probed['outcome']) => results.filter(({ outcome }) => outcome === wanted).length;
  const data = { results, ran: tally('held') + tally('missed') > 0 };
  if (together.status === 'failed') return { ...together, output, data, findings: output };

  const changes = new Map<string, FileChange>();
  for (const { progress } of children) addChanges(changes, Object.fromEntries(progress?.changes ?? []));
  const edited = [...changes].flatMap(([path, { before }]) => (before ? path : []));
  const caveat = edited.length > 0 ? `running it changed ${edited.join(', ')}` : undefined;
  const unable = tally('unable') > 0 ? `, ${tally('unable')} could not run` : '';
  const note = probes.length > 0 ? `${tally('held')} of ${probes.length} as expected${unable}` : 'Nothing to run';
  return { status: 'done', note, output: output || note, data, caveat };
}
