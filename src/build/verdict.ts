import { caveatsOf } from '../engine/checks/caveats.ts';
import type { StepOutcome } from '../engine/events.ts';
import { openWorktree } from '../repo/worktrees/worktree.ts';
import { answerOf, engage } from './agents.ts';
import { fitBrief } from './context/fit-brief.ts';
import { clear } from './integrate.ts';
import type { OrderedPlan } from './plans/plan.ts';
import { objectionsIn, reportShape } from './review-report.ts';
import { mergeId, type Site } from './site.ts';

export const hasLanded = (site: Site, { id }: OrderedPlan): boolean => site.stepOf(mergeId(id))?.status === 'done';

/** The step that a plan is stuck at, where the fault is its own. */
export function obstacleOf(site: Site, { id, tasks }: OrderedPlan) {
  return [...tasks.map(({ key }) => key), id, mergeId(id)]
    .map((name) => site.stepOf(name))
    .find((step) => step?.status === 'failed' || step?.status === 'stopped');
}

/** The regression run on exactly the tree that the branch now has. */
export async function finalGate(site: Site, tip: string): Promise<StepOutcome | undefined> {
  const tree = await site.repository.git(site.repository.project, ['rev-parse', `${tip}^{tree}`]);
  const landed = site.plans().filter((plan) => hasLanded(site, plan));
  return landed
    .map(({ id }) => site.stepOf(mergeId(id), 'gate')?.outcome)
    .findLast((outcome) => outcome?.data?.tree === tree);
}

/** Every reason why a build whose plans have all landed is still not `done`. */
export async function doubtsAbout(site: Site, tip: string, last: StepOutcome | undefined): Promise<string[]> {
  const plans = site.plans();
  const forced = plans.filter(({ id }) => site.isForced(id)).map(({ id }) => id);
  // An old failure that one merge left, a later one may have cured. A weakened test stays weakened.
  const lasting = plans
    .flatMap(({ id }) => [site.stepOf(id, 'gate'), site.stepOf(mergeId(id), 'gate')])
    .flatMap((gate) => caveatsOf(gate?.outcome))
    .filter(({ old }) => !old);
  const doubts = [
    forced.length > 0 && `unverified: you forced ${forced.join(', ')}`,
    !last && 'unverified: the branch has changed since its last check',
    last?.status === 'untested' && `built but untested. ${last.note}`,
    ...[...caveatsOf(last), ...lasting].map(({ text }) => text),
  ].flatMap((doubt) => doubt || []);
  return doubts.length > 0 ? [...new Set(doubts)] : unmetRequirements(site, tip);
}

/** Each plan was reviewed alone, so with several, someone must look at whether together they do what was asked. */
async function unmetRequirements(site: Site, tip: string): Promise<string[]> {
  const { spec } = site;
  if (!spec.prd || spec.review !== 'full' || site.plans().length < 2) return [];
  await checkOut(site, tip);
  const role = 'full-loop-validator';
  const brief = fitBrief(site, role, site.say('validate'), [{ heading: 'The requirements', items: [spec.prd.text] }]);
  const [validator] = await engage(site, {
    role,
    brief,
    output: reportShape,
    worktree: site.main.folder,
    readOnly: true,
  });
  if (!answerOf(validator)) return [`the whole was not held against the PRD: ${validator?.note}`];
  return objectionsIn(answerOf(validator)).map((line) => `a requirement may be unmet: ${line}`);
}

export async function checkOut(site: Site, commit: string): Promise<void> {
  await openWorktree(site.repository, site.main);
  await clear(site, site.main);
  await site.repository.git(site.main.root, ['reset', '--quiet', '--hard', commit]);
}
