import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { createAdmission, type Ticket } from '../../engine/admission.ts';
import { verifyAgainst } from '../../engine/checks/verify.ts';
import type { CheckResult } from '../../engine/events.ts';
import type { StepResult } from '../../engine/step-kind.ts';
import { type CheckKind, checkKinds, checksOrProblem } from '../../repo/detect.ts';
import { namesIn } from '../../repo/run-git.ts';
import type { FileChange } from '../../repo/snapshot.ts';
import { fillSubmodules } from '../../repo/worktrees/submodules.ts';
import { openWorktree, type Worktree } from '../../repo/worktrees/worktree.ts';
import { digestBytes } from '../../text/digest.ts';
import { clear, keepEdits } from '../integrate.ts';
import type { OrderedPlan } from '../plans/plan.ts';
import { sendBack } from '../setbacks.ts';
import { mergeId, type Site } from '../site.ts';
import { assemblyOf } from './join.ts';

/** Exactly what the checks ran on. */
export type GateData = { commit: string; tree: string };

/** A compiler uses several cores by itself, so checks share the processors however many agents there are. */
const processors = createAdmission(() => Math.max(2, availableParallelism() >> 1));

/** Records what fails before any edit. */
export async function preflight(site: Site): Promise<StepResult> {
  const { context, main, repository } = site;
  await openWorktree(repository, main);
  const { checks } = checksOrProblem(main.folder, context.actor.env);
  if (checks) context.emit({ type: 'checks.frozen', checks });
  const [check] = await context.runChildren([
    {
      step: {
        id: 'checks',
        title: 'Build, test, lint',
        kind: 'verify',
        needs: [],
        fields: { verify: [...checkKinds], baseline: true },
      },
      scope: { worktree: main.folder },
    },
  ]);
  await clear(site, main);
  return { status: check?.outcome?.status ?? 'failed', note: check?.note };
}

/** The project's checks on a plan's branch, held against what they gave on the work that it started from. */
export async function gate(site: Site, plan: OrderedPlan, merging: boolean): Promise<StepResult> {
  const { context, repository } = site;
  const { run, state } = context;
  const tree = site.treeOf(plan.id);
  await openWorktree(repository, tree, site.main.folder);
  // What a check that was cut short left behind is not the user's work.
  if (state.memory?.checking) await clear(site, tree);
  else await keepEdits(site, tree, plan.id);
  // No commit holds an edit inside a submodule, so no pass may rest on one.
  await fillSubmodules(repository.git, repository.top, tree.root);

  const assembly = assemblyOf(site, merging ? mergeId(plan.id) : plan.id);
  const [commit = '', treeId = '', fromTree] = (
    await repository.git(tree.root, ['rev-parse', 'HEAD', 'HEAD^{tree}', `${assembly.from}^{tree}`])
  ).split('\n');
  const earlier = checksBefore(
    site,
    merging ? site.plans().map(({ id }) => id) : plan.after,
    merging ? fromTree : undefined,
  );
  const lints =
    (!merging || assembly.interfaces.length > 0) &&
    !earlier.some(({ kind, outcome }) => kind === 'lint' && outcome === 'unable');
  const kinds: CheckKind[] = lints ? [...checkKinds] : ['build', 'test'];
  const comparison = {
    hadTests: (run.checks?.test.length ?? 0) > 0,
    baseline: { ...run.baseline, checks: earlier },
    // The queue sees what the tasks did to older tests. Here it is what the fixes did to the tasks' own.
    changes: await changesSince(site, tree, merging ? assembly.from : assembly.first),
  };
  const result = await checking(site, tree, () => verifyAgainst(comparison, kinds, context));
  const judged = { ...result, data: { commit, tree: treeId } };
  if (result.findings === undefined) return judged;
  if (site.isForced(plan.id))
    return { ...judged, status: 'untested', findings: undefined, note: `Forced: ${result.note}` };
  const failed = (result.checks ?? []).filter(({ outcome }) => outcome !== 'passed');
  const old = new Set(earlier.flatMap(({ failures }) => failures));
  const signs = failed
    .flatMap(({ failures, summary }) => (failures.length > 0 ? failures : summary))
    .filter((sign) => !old.has(sign));
  const light = failed.some(({ kind }) => kind === 'build') || failed.every(({ kind }) => kind === 'lint');
  sendBack(site, { from: 'gate', note: result.note ?? '', findings: result.findings, signs, light });
  return judged;
}

async function checking(site: Site, tree: Worktree, work: () => Promise<StepResult>): Promise<StepResult> {
  const { context } = site;
  const ticket: Ticket = { slot: true, claims: [], lenders: [] };
  await context.idly(Promise.resolve(processors.enter(ticket)));
  try {
    context.actor.signal.throwIfAborted();
    context.remember('checking', true);
    return await work();
  } finally {
    processors.leave(ticket);
    await clear(site, tree);
    context.remember('checking', false);
  }
}

/** The results on the tree that has landed, or else on one of these plans, or else before the build. */
function checksBefore(site: Site, plans: string[], tree?: string): CheckResult[] {
  const gates = plans
    .toSorted((one, other) => Number(site.isForced(one)) - Number(site.isForced(other)))
    .flatMap((id) => site.stepOf(mergeId(id), 'gate')?.outcome ?? []);
  const latest =
    gates.findLast(({ data, status }) => status !== 'failed' && (tree === undefined || data?.tree === tree))?.checks ??
    [];
  const first = site.context.run.baseline?.checks ?? [];
  return [...latest, ...first.filter(({ command }) => !latest.some((check) => check.command === command))];
}

async function changesSince(
  { repository: { git }, context }: Site,
  { folder }: Worktree,
  commit: string,
): Promise<Map<string, FileChange>> {
  const { snapshots } = context.actor;
  const fields = namesIn(
    await git(folder, ['diff', '--name-status', '--relative', '--no-renames', '-z', commit, 'HEAD']),
  );
  const changes = new Map<string, FileChange>();
  for (let at = 0; at < fields.length; at += 2) {
    const path = fields[at + 1] ?? '';
    const bytes =
      fields[at] === 'A' ? undefined : (await git.try(folder, ['cat-file', '--filters', `${commit}:./${path}`])).out;
    if (bytes) snapshots.copies.keep(digestBytes(bytes), { bytes, mode: 0o644 });
    const [before, after] = [bytes ? digestBytes(bytes) : null, snapshots.fingerprint(join(folder, path))];
    // Git also lists a file whose mode is all that changed.
    if (before !== after) changes.set(path, { before, after });
  }
  return changes;
}
