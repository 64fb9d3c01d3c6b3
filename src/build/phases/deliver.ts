import type { StepResult } from '../../engine/step-kind.ts';
import { closeWorktree } from '../../repo/worktrees/worktree.ts';
import { publishBranch } from '../../routines/ship/publish.ts';
import { headline } from '../../text/clip.ts';
import { asText } from '../../workflows/template.ts';
import type { BuildData } from '../report.ts';
import type { Site } from '../site.ts';
import { checkOut } from '../verdict.ts';
import { tipOf } from './join.ts';

const reportOf = ({ context }: Site) => asText(context.run.steps.get('build')?.outcome?.output);

/** The report stays the run's result, with what became of the branch below it. */
const belowReport = (site: Site, result: StepResult): StepResult => ({
  ...result,
  prose: true,
  output: [reportOf(site), '---', asText(result.output) || result.note].join('\n\n'),
});

export async function pullRequest(site: Site): Promise<StepResult> {
  const { branch, baseBranch = '', prd } = site.spec;
  const title =
    /^#+ +(.+)/m.exec(prd?.text ?? '')?.[1] ??
    site
      .plans()
      .map((plan) => plan.title)
      .join(', ');
  const request = { branch, base: baseBranch, title: headline(title, 100), body: reportOf(site) };
  return { ...belowReport(site, await publishBranch(site.context, request)), hints: true };
}

/** Runs the project's own command in a checkout of exactly the commit that was checked. */
export async function deploy(site: Site): Promise<StepResult> {
  const { context, main, spec } = site;
  const { verified, commit } = site.dataOf<BuildData>('build') ?? {};
  if (!verified || !commit)
    return { status: 'skipped', needless: true, note: 'Not deployed, as the build is not done' };
  if ((await tipOf(site)) !== commit)
    return { status: 'failed', note: `Not deployed, as ${spec.branch} has moved since it was checked` };
  await checkOut(site, commit);
  const step = {
    id: 'command',
    title: spec.deploy,
    kind: 'run',
    needs: [],
    fields: { run: spec.deploy, access: 'outside' },
  };
  const [ran] = await context.runChildren([{ step, scope: { worktree: main.folder } }]);
  await closeWorktree(site.repository, main);
  return belowReport(site, { status: ran?.outcome?.status ?? 'failed', note: ran?.note, output: ran?.outcome?.output });
}
