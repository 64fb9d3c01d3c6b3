import type { StepResult } from '../../engine/step-kind.ts';
import { closeWorktree } from '../../repo/worktrees/worktree.ts';
import { count, formatUsd } from '../../text/amounts.ts';
import { digest } from '../../text/digest.ts';
import { bullets } from '../../text/markdown.ts';
import { shellWord } from '../../text/shell-quoted.ts';
import { UserError } from '../../text/user-error.ts';
import { offerOfAuto } from '../../tools/act.ts';
import { Declined } from '../../tools/wait.ts';
import { estimate } from '../estimate.ts';
import { orderPlans } from '../plans/order-plans.ts';
import type { OrderedPlan } from '../plans/plan.ts';
import { readPlans } from '../plans/plan-files.ts';
import type { Site } from '../site.ts';

/** Shows the plans as they are on disk, where the user may edit them. An approval holds only for what was shown. */
export async function approve(site: Site): Promise<StepResult> {
  const { context, spec } = site;
  const { actor, run } = context;
  const folder = site.file('plans');
  for (let shown = 0; ; shown++) {
    const plans = spec.plans ?? (await readUntilValid(site, folder));
    const { usd, capUsd } = await estimate(site, plans);
    const size = `${count(plans.length, 'plan')}, ${count(plans.flatMap(({ tasks }) => tasks).length, 'task')}, about ${formatUsd(usd)}`;
    const outline = describe(site, plans);
    const result: StepResult = { status: 'done', note: size, prose: true, data: { plans, estimateUsd: usd } };
    if (spec.planOnly) {
      await closeWorktree(site.repository, site.main);
      const how = spec.plans
        ? 'leave out --plan-only'
        : `edit them if you wish, then:\n\n    weft build ${shellWord(spec.prd?.name ?? '')} --plans ${shellWord(folder)} --budget ${capUsd}`;
      return {
        ...result,
        hints: true,
        data: { ...result.data, folder: spec.plans ? undefined : folder },
        output: `${outline}\n\n${size}. To build these plans, ${how}`,
      };
    }
    if (spec.unattended) return { ...result, output: outline };

    const cap = spec.capIsFixed ? run.options.budgetUsd : Math.max(capUsd, run.options.budgetUsd);
    const short = cap < capUsd ? `, which may not be enough (${formatUsd(capUsd)} would be)` : '';
    const answer = await actor.wait(`plans ${digest(plans)} ${shown}`, {
      kind: 'approval',
      reason: `Build ${size}, with a cap of ${formatUsd(cap)}${short}?`,
      preview: { text: `${outline}\n\nYou can edit them first, in ${folder}` },
      auto: offerOfAuto({ effect: 'none' }, actor.policy(), actor),
    });
    if (answer.type === 'reject' && answer.feedback)
      return { status: 'failed', note: 'You asked for changes', findings: answer.feedback };
    if (answer.type !== 'approve') throw new Declined(`You rejected the plans. They are in ${folder}`);
    if (digest(await readUntilValid(site, folder)) !== digest(plans)) continue;
    if (cap > run.options.budgetUsd) context.emit({ type: 'run.configured', options: { budgetUsd: cap } });
    return { ...result, output: outline };
  }
}

async function readUntilValid({ context, roles }: Site, folder: string): Promise<OrderedPlan[]> {
  for (let asked = 0; ; asked++) {
    try {
      return orderPlans(readPlans(folder), roles.names());
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const reason = 'The edited plans cannot be built. Read them again, once you have mended them?';
      const answer = await context.actor.wait(`invalid ${digest(error.message)} ${asked}`, {
        kind: 'approval',
        reason,
        preview: { text: error.message },
      });
      if (answer.type !== 'approve') throw new Declined(`You left the plans as they are, in ${folder}`);
    }
  }
}

function describe({ prd }: Site, plans: OrderedPlan[]): string {
  const listed = plans.map(({ id, title, after, tasks }) => {
    const lines = tasks.map((task) => `${task.id} ${task.title} (${task.files.join(', ')})`);
    return `${id}: ${title}${after.length > 0 ? `, after ${after.join(' and ')}` : ''}\n${bullets(lines)}`;
  });
  const uncovered = prd?.uncovered(plans) ?? [];
  const background =
    prd
      ?.uncovered(plans.map((plan) => ({ ...plan, background: [] })))
      .filter((section) => !uncovered.includes(section)) ?? [];
  const notes = Object.entries({ 'No task covers': uncovered, 'Taken as background': background }).flatMap(
    ([lead, sections]) => (sections.length > 0 ? `${lead}: ${sections.map(({ heading }) => heading).join('; ')}` : []),
  );
  return [...listed, ...notes].join('\n\n');
}
