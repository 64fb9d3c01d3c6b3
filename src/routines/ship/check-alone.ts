import { lstatSync, mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { runChecks } from '../../engine/checks/run-checks.ts';
import { pathOf } from '../../engine/run-state.ts';
import type { StepContext, StepResult } from '../../engine/step-kind.ts';
import { openCheckout } from '../../repo/checkout.ts';
import { detectChecks } from '../../repo/detect.ts';
import { environmentInCopy, lendInstalled, withSpareFolder } from '../../repo/project-copy.ts';
import { namesIn } from '../../repo/run-git.ts';
import { isByProduct } from '../../repo/worktrees/dependencies.ts';
import { few } from '../../text/amounts.ts';
import { paragraphs } from '../../text/markdown.ts';
import { checkOut, type Draft, withDraft } from './draft.ts';
import type { Alone } from './routines.ts';
import { unshipped } from './unshipped.ts';

/** The checks ran in the user's folder. Where that holds more than the commit will, they must pass without it too. */
export async function checkAlone({ checks, shipment, since }: Alone, context: StepContext): Promise<StepResult> {
  const { actor } = context;
  const outcome = context.run.steps.get(pathOf(context.state.parent, checks))?.outcome;
  if (outcome?.status !== 'done' || !outcome.checks)
    return { status: 'done', note: 'No pass to confirm', data: { result: {} } };
  const kinds = outcome.checks.map(({ kind }) => kind);
  const fork = await openCheckout(actor).read(['merge-base', since, shipment.head]);

  async function runIn(folder: string, draft: Draft, setUp: string[]) {
    await checkOut(draft, folder);
    await lendInstalled(actor.workspace, folder, new Set(namesIn(await draft.git(['ls-files', '-z']))));
    const found = detectChecks(actor.workspace, actor.env);
    const inCopy = {
      ...context,
      actor: { ...actor, env: environmentInCopy(actor.workspace, folder, actor.env) },
      note() {},
    };
    const run = () => runChecks(kinds, { frozen: found, current: found }, inCopy, { folder, version: 'with the fix' });
    const runs = await run();
    if (runs.every(({ result }) => result.outcome === 'passed')) return runs;
    // These are linked only now, so that what the checks build is the copy's own.
    const lacking = setUp.filter(
      (path) => !lstatSync(join(folder, path), { throwIfNoEntry: false }) && !isByProduct(actor.workspace, path),
    );
    for (const path of lacking) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      symlinkSync(join(actor.workspace, path), join(folder, path));
    }
    return lacking.length > 0 ? run() : runs;
  }

  return withDraft(actor, shipment.fresh, async (draft) => {
    const { extra, setUp } = await unshipped(draft, fork);
    if (extra.length === 0) return { status: 'done', note: 'It is what was checked', data: { result: {} } };
    context.note(`In a copy, without ${few(extra)}`);
    const runs = await withSpareFolder((folder) => runIn(folder, draft, setUp));
    const failing = runs.filter(({ result }) => result.outcome !== 'passed');
    const summary = (failing.length > 0 ? failing : runs).map(({ result }) => result.summary).join('; ');
    if (runs.length > 0 && failing.length === 0)
      return { status: 'done', note: summary, data: { result: { passed: summary } } };
    const doubt = `They do not pass on the commit alone (${summary || 'none was found'})`;
    const advice = `The commit lacks what this folder has in ${few(extra)}. To ship a file, git add it (-f if it is ignored). To ship a hidden edit, clear the file's skip-worktree or assume-unchanged mark first.`;
    const output = paragraphs(`${doubt}.`, advice, ...failing.map(({ digest }) => digest));
    return {
      status: 'untested',
      note: `The checks do not pass without ${few(extra)}`,
      output,
      data: { result: { doubt, advice } },
    };
  });
}
