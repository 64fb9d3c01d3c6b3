import { basename, dirname, join } from 'node:path';
import type { StepResult } from '../../engine/step-kind.ts';
import { strayEdits } from '../../engine/steps/denied-edits.ts';
import { isTestFile } from '../../repo/index/file-roles.ts';
import {
  commit,
  discardWorktree,
  isReady,
  openWorktree,
  uncommit,
  uncommitted,
  type Worktree,
} from '../../repo/worktrees/worktree.ts';
import { clip, headline } from '../../text/clip.ts';
import { bullets } from '../../text/markdown.ts';
import { asText } from '../../workflows/template.ts';
import { runRole } from '../agents.ts';
import { isWithin } from '../context/signatures.ts';
import { commonParts, indexOf } from '../context/surroundings.ts';
import { taskBrief } from '../context/task-brief.ts';
import { clear, headOf, integrate } from '../integrate.ts';
import type { OrderedTask } from '../plans/plan.ts';
import type { Site } from '../site.ts';

export type TaskData = { commit: string };

/** Tools write these beside a manifest, so a task that may change the one may change the other. */
const manifestsOf: Record<string, string> = {
  'package-lock.json': 'package.json',
  'pnpm-lock.yaml': 'package.json',
  'yarn.lock': 'package.json',
  'bun.lock': 'package.json',
  'Cargo.lock': 'Cargo.toml',
  'go.sum': 'go.mod',
  'uv.lock': 'pyproject.toml',
  'poetry.lock': 'pyproject.toml',
  'Gemfile.lock': 'Gemfile',
};

const ownerOf = (file: string) => join(dirname(file), manifestsOf[basename(file)] ?? basename(file));

/** One agent, in a worktree that holds the work that it depends on. Only its declared files are committed. */
export async function task(site: Site, key: string): Promise<StepResult> {
  const { context, repository } = site;
  const { state, run } = context;
  const own = site.task(key);
  const starts = own.needs.flatMap((need) => site.dataOf<TaskData>(`build/${need}`)?.commit ?? []);
  const tree = site.treeOf(key, starts[0]);
  const trailer = `Weft-Task: ${run.header.id} ${key}`;

  // Git may know of an end that the journal does not.
  const last = await repository.git.try(repository.project, [
    'log',
    '-1',
    '--format=%H%n%B',
    `refs/heads/${tree.branch}`,
    '--',
  ]);
  const [head = '', , ...body] = last.out.toString().trim().split('\n');
  if (body.at(-1) === trailer) return finish(site, tree, head, body.slice(0, -1).join('\n').trim(), isReady(tree));

  const wasCut = state.progress && (!isReady(tree) || run.unended.some(({ path }) => path === state.path));
  await openWorktree(repository, tree, site.main.folder);
  if (wasCut) {
    // Nobody knows how far its command got, and in a worktree it is safe to start again.
    await clear(site, tree);
    context.emit({ type: 'step.restarted', path: state.path });
  }
  if (starts.length > 1 && !state.memory?.start) {
    await integrate(site, tree, starts, `Join the work that ${key} needs`);
    context.remember('start', await headOf(site, tree));
  }

  const forced = site.isForced(own.plan) && state.attempt > 1;
  const result = forced
    ? { status: 'done' as const, output: 'Forced forward as it stood.' }
    : await work(site, own, tree);
  if (result.status === 'failed') return { ...result, findings: result.note ?? '' };
  if (result.status !== 'done') return result;

  await uncommit(repository, tree, String(state.memory?.start ?? tree.base));
  const changed = await uncommitted(repository, tree);
  const declared = changed.filter(
    (file) => !file.startsWith('../') && [file, ownerOf(file)].some((each) => isWithin(own.files, each)),
  );
  const strays = changed.filter((file) => !declared.includes(file) && ownerOf(file) === file);
  if (declared.length === 0 && !forced && !onlyAdvises(site, own)) {
    const note = `It changed none of its files${strays.length > 0 ? `, only ${strays.join(', ')}` : ''}`;
    return { status: 'failed', note, findings: `${note}.` };
  }
  const left = strays.length > 0 ? `Left out, as the task does not declare them: ${strays.join(', ')}` : '';
  if (left) site.remark(`${key} changed files that it does not declare, which were left out: ${strays.join(', ')}`);
  const summary = [clip(asText(result.output), 2000), left].filter(Boolean).join('\n\n');
  return finish(
    site,
    tree,
    await commit(repository, tree, declared, `${headline(own.title, 100)}\n\n${summary}\n\n${trailer}`),
    summary,
    changed.length > declared.length,
  );
}

/** A role with no tool that writes, such as the researcher, gives its answer to the tasks that come after it. */
function onlyAdvises({ roles }: Site, { role = '' }: OrderedTask): boolean {
  return roles.get(role)?.tools?.every((tool) => !['write', 'edit', 'shell'].includes(tool)) ?? false;
}

/** A change to configuration alone needs little of a model, and one that fails it is tried again a tier up. */
function startsLower({ context }: Site, { role, model, files }: OrderedTask): boolean {
  const { options } = context.run;
  if (role || model || options.model || options.preset === 'quality') return false;
  return files.every(
    (file) => /\.(json|ya?ml|toml|ini|cfg|conf)$|(^|\/)\.(\w+ignore|editorconfig)$/.test(file) && !isTestFile(file),
  );
}

async function work(site: Site, own: OrderedTask, tree: Worktree): Promise<StepResult> {
  const { context, roles, prd } = site;
  const role = own.role ?? (own.files.every(isTestFile) ? 'test-writer' : 'implementer');
  const index = await indexOf(site, tree);
  const opening = site.say('task', {
    key: own.key,
    task: [own.title, own.description].filter(Boolean).join('\n\n'),
    files: bullets(
      own.files.map((file) => (index.paths.some((path) => isWithin([file], path)) ? file : `${file} (new)`)),
    ),
    acceptance: bullets(own.acceptance.length > 0 ? own.acceptance : [own.title]),
  });
  const [plan, needs, tokens] = [site.plan(own.plan), own.needs.map(site.task), roles.get(role)?.context ?? 8000];
  const advice = needs
    .filter((need) => onlyAdvises(site, need))
    .map(({ key }) => asText(site.stepOf(key)?.outcome?.output));
  const common = [{ heading: 'What was found out for this task', items: advice }, ...commonParts(site)];
  const nudged = context.scope.findings === undefined ? opening : `${opening}\n\n${site.say('nudge')}`;
  const brief = await taskBrief({ opening: nudged, task: own, plan, needs, index, prd, common, tokens });
  const result = await runRole(site, { role, brief, model: own.model }, startsLower(site, own) ? -1 : 0);
  const { workspace, env, policy } = context.actor;
  const setting = { workspace, env, known: site.services.tools, offered: [], within: policy().claims };
  for (const { title } of strayEdits(context.state.progress?.transcript ?? [], setting))
    site.remark(`${own.key} was kept from a file that it does not declare (${title})`);
  return result;
}

async function finish(
  site: Site,
  tree: Worktree,
  head: string,
  summary: string,
  mayHoldMore: boolean,
): Promise<StepResult> {
  if (mayHoldMore) await clear(site, tree);
  await discardWorktree(site.repository, tree);
  return { status: 'done', output: summary, note: headline(summary), data: { commit: head } };
}
