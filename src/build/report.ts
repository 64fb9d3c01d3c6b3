import type { StepResult } from '../engine/step-kind.ts';
import { namesIn } from '../repo/run-git.ts';
import { replaceFile } from '../store/replace-file.ts';
import { count, formatUsd } from '../text/amounts.ts';
import { headline } from '../text/clip.ts';
import { bullets } from '../text/markdown.ts';
import { tipOf } from './phases/join.ts';
import type { TaskData } from './phases/task.ts';
import type { OrderedPlan, OrderedTask } from './plans/plan.ts';
import { mergeId, type Site } from './site.ts';
import { doubtsAbout, finalGate, hasLanded, obstacleOf } from './verdict.ts';

/** `verified`: every plan landed, and the checks passed on the branch as it is, with nothing to excuse. */
export type BuildData = { branch: string; commit: string; verified: boolean; report: string };

/** What the build came to, with a report that maps each requirement to its tasks and their evidence. */
export async function conclude(site: Site): Promise<StepResult> {
  const { spec, context } = site;
  const plans = site.plans();
  const tip = await tipOf(site);
  const last = await finalGate(site, tip);
  const waiting = plans.filter((plan) => !hasLanded(site, plan));
  const stuck = waiting.flatMap((plan) => {
    const step = obstacleOf(site, plan);
    return step ? { plan, step } : [];
  });
  const doubts = waiting.length > 0 ? [] : await doubtsAbout(site, tip, last);
  const merged = `${plans.length - waiting.length} of ${count(plans.length, 'plan')} merged into ${spec.branch}`;
  const { id } = context.run.header;
  const ways = stuck.map(
    ({ plan, step }) =>
      `**${plan.id} was set aside.** ${step.title}: ${step.note}\n\nIts work is in \`${site.treeOf(step.id.includes(':') ? step.id : plan.id).folder}\`, where you can mend it. To try again:\n\n    weft resume ${id}\n\nTo merge it unverified:\n\n    weft resume ${id} --force ${plan.id}`,
  );
  const output = [
    `${merged}${last ? `. On that branch: ${last.note}` : ''}`,
    ...ways,
    ...(doubts.length > 0 ? [bullets(doubts)] : []),
    '## Requirements',
    bullets(requirements(site, plans)),
    '## Plans',
    bullets(plans.map((plan) => `**${plan.id}** (${formatUsd(costOf(site, plan))}): ${evidenceFor(site, plan)}`)),
    ...(context.run.remarks.length > 0 ? ['## Notes', bullets(context.run.remarks)] : []),
  ].join('\n\n');
  const report = site.file('report.md');
  replaceFile(report, `${output}\n`, { mode: 0o600 });

  const data: BuildData = { branch: spec.branch, commit: tip, verified: waiting.length + doubts.length === 0, report };
  const { git, project } = site.repository;
  const diff = ['diff', '--name-only', '--relative', '--no-renames', '-z', spec.base, tip];
  const result = {
    output,
    data,
    prose: true,
    hints: true,
    filesChanged: namesIn(await git(project, diff)),
    checks: last?.checks ?? [],
  };
  const [first] = stuck;
  if (waiting.length === 0) return { ...result, status: 'done', note: merged, caveat: doubts.join('; ') || undefined };
  const status = stuck.some(({ step }) => step.status === 'stopped') ? 'stopped' : 'failed';
  return { ...result, status, note: first ? `${first.plan.id} was set aside: ${first.step.note}` : merged };
}

/** The PRD's sections, or with no PRD, each task's criteria. */
function requirements(site: Site, plans: OrderedPlan[]): string[] {
  const { prd } = site;
  const tasks = plans.flatMap((plan) => plan.tasks);
  const evidence = ({ key, plan }: OrderedTask) => {
    const commit = site.dataOf<TaskData>(`build/${key}`)?.commit?.slice(0, 7);
    const state = !hasLanded(site, site.plan(plan))
      ? 'not merged'
      : site.isForced(plan)
        ? 'merged unverified'
        : 'merged';
    return `${key} (${commit ? `${commit}, ${state}` : 'not built'})`;
  };
  if (!prd)
    return tasks.map(
      (task) =>
        `**${task.title}**${task.acceptance.length > 0 ? ` (${task.acceptance.join('; ')})` : ''}: ${evidence(task)}`,
    );
  const covered = new Map(tasks.map((task) => [task, prd.coveredBy(task)]));
  const uncovered = prd.uncovered(plans);
  return prd.sections.map((section) => {
    const own = tasks.filter((task) => covered.get(task)?.includes(section));
    const listed = own.map((task) => `${evidence(task)}${task.covers.length === 0 ? ', matched by its words' : ''}`);
    return `**${section.heading}**: ${listed.join('; ') || (uncovered.includes(section) ? 'no task covers it' : 'background')}`;
  });
}

function evidenceFor(site: Site, plan: OrderedPlan): string {
  const noteOf = (lead: string, ...ids: string[]) => {
    const step = site.stepOf(...ids);
    return step?.outcome && step.status !== 'skipped' && `${lead}${headline(step.note ?? step.status, 200)}`;
  };
  const blocked = !hasLanded(site, plan) && !obstacleOf(site, plan);
  return [
    hasLanded(site, plan)
      ? 'merged'
      : blocked
        ? `waits for ${plan.after.filter((id) => !hasLanded(site, site.plan(id))).join(', ')}`
        : 'set aside',
    noteOf('Gates: ', plan.id, 'gate'),
    site.spec.review === 'none' ? 'Not reviewed' : noteOf('', plan.id, 'review'),
    noteOf('After merging: ', mergeId(plan.id), 'gate'),
  ]
    .filter(Boolean)
    .join('. ');
}

const costOf = (site: Site, { id, tasks }: OrderedPlan) =>
  [id, mergeId(id), ...tasks.map(({ key }) => key)].reduce((sum, name) => sum + (site.stepOf(name)?.costUsd ?? 0), 0);
