import type { StepContext, StepResult } from '../../engine/step-kind.ts';
import { type Checkout, openCheckout } from '../../repo/checkout.ts';
import { count, few } from '../../text/amounts.ts';
import { headline } from '../../text/clip.ts';
import { fenced } from '../../text/markdown.ts';
import { printable } from '../../text/printable.ts';
import { NotSent } from '../../tools/sends.ts';
import { defaultBase, remotesOf } from '../review/remotes.ts';
import { describeLeftOut, sortUntracked } from '../review/untracked.ts';
import { hooksLine } from './hooks.ts';
import type { Commit, Shipment } from './routines.ts';
import { runProgram, sendOnce } from './send-once.ts';
import { changedSince, driftFrom } from './shipment.ts';
import { stagedOnly } from './staged.ts';

const hooks = ['pre-commit', 'prepare-commit-msg', 'commit-msg', 'post-commit'];
/** Each word is a shell variable, and a script is itself one argument. */
const pathsAtOnce = 500;

/** Commits exactly what was reviewed and checked, on a branch of its own. Anything else is a finding, for a loop. */
export async function commitShipment(request: Commit, context: StepContext): Promise<StepResult> {
  const { shipment } = request;
  const { actor } = context;
  const repo = openCheckout(actor);
  const paths = Object.keys(shipment.marks);
  const tried = actor
    .sends()
    .attempts('commit')
    .some(({ run, state }) => run === context.run.header.id && state !== 'unsent');
  const currentBranch = () => repo.ask('branch', '--show-current');

  async function whatMoved(): Promise<string | undefined> {
    if ((await repo.commitOf('HEAD')) !== shipment.head) return 'The branch moved';
    const drift = await driftFrom(shipment, repo, actor);
    if (drift.length > 0) return `${few(drift)} changed`;
    const staged = (await stagedOnly(shipment.head, repo)).filter((path) => !shipment.dropped?.includes(path));
    return staged.length > 0 ? `Another version of ${few(staged)} was staged` : undefined;
  }

  /** A hook may have rewritten a file, or added one. */
  async function committed(): Promise<StepResult> {
    const [commit, branch] = await Promise.all([repo.commitOf('HEAD'), currentBranch()]);
    const drift = [...(await driftFrom(shipment, repo, actor)), ...(await changedSince(commit, repo))];
    if (drift.length > 0) return stale(`${few([...new Set(drift)])} changed`);
    const note = `${commit.slice(0, 7)} on ${branch}`;
    return { status: 'done', note, output: `The change is committed: ${note}.`, data: { branch, commit } };
  }

  if (tried && paths.length > 0 && (await repo.commitOf('HEAD^')) === shipment.head) return committed();
  const moved = await whatMoved();
  if (moved) return stale(moved);
  const current = await currentBranch();
  const usual = await defaultBase(repo, (await remotesOf(repo, current)).push);
  const mustBranch = !current || current === shipment.base || current === usual?.name;
  if (!mustBranch && paths.length === 0) return committed();

  const branch = mustBranch ? await unusedName(request.branch, shipment.base, repo) : current;
  const message = printable(actor.redact(`${headline(request.subject)}\n\n${request.body.trim()}`)).trim();
  const shown = [
    `Branch: ${branch}${mustBranch ? ` (new, from ${current || 'a detached HEAD'})` : ''}`,
    ...(paths.length > 0
      ? [
          ...(await hooksLine(repo, actor.workspace, hooks)),
          ...(await filesOf(shipment, repo, context)),
          'Message:',
          message,
        ]
      : []),
  ].join('\n');

  let late: string | undefined;
  async function perform() {
    // The question may have stood for hours.
    late = (await currentBranch()) === current ? await whatMoved() : 'The branch was switched';
    if (late) throw new NotSent(late);
    const git = (args: string[], input?: string) => runProgram(['git', ...args], actor, { input });
    const switched = mustBranch && (await git(['switch', '--quiet', '--no-track', '--create', branch]));
    if (switched && (switched.exitCode !== 0 || paths.length === 0)) return switched;
    const staged = await repo.read(['write-tree']);
    let result = await git(['add', '--update']);
    for (let at = 0; at < shipment.fresh.length && result.exitCode === 0; at += pathsAtOnce)
      result = await git([
        'add',
        '--',
        ...shipment.fresh.slice(at, at + pathsAtOnce).map((path) => `:(literal)${path}`),
      ]);
    if (result.exitCode === 0) result = await git(['commit', '--quiet', '--cleanup=whitespace', '--file=-'], message);
    // Without --reset, every file would lose its skip-worktree or assume-unchanged mark.
    if (result.exitCode !== 0) await git(['read-tree', '--reset', staged]);
    return result;
  }

  const title = paths.length > 0 ? `Commit ${count(paths.length, 'file')} to ${branch}` : `Make the branch ${branch}`;
  const command = ['git', 'commit', '-m', message];
  const result = await sendOnce({ key: 'commit', title, to: branch, shown, command, undoable: true, perform }, context);
  if (late) return stale(late);
  if ('printed' in result) return committed();
  const note = `The commit failed: ${headline(result.complaint)}`;
  return { status: 'failed', note, output: `The commit failed:\n\n${fenced(result.complaint)}` };
}

function stale(what: string): StepResult {
  const note = `${what} after the review and the checks began`;
  return { status: 'failed', note, findings: note };
}

async function filesOf({ head, marks, fresh }: Shipment, repo: Checkout, { actor }: StepContext): Promise<string[]> {
  const among = async (filter: string) =>
    repo.list('diff', '--no-renames', '--name-only', `--diff-filter=${filter}`, '-z', head, '--');
  const [added, deleted] = [new Set([...fresh, ...(await among('A'))]), new Set(await among('D'))];
  const stateOf = (path: string) => (added.has(path) ? 'new' : deleted.has(path) ? 'deleted' : 'changed');
  const others = await repo.list('ls-files', '-z', '--others', '--exclude-standard');
  const { kept, leftOut } = sortUntracked(
    others.filter((path) => !Object.hasOwn(marks, path)),
    actor.policy(),
  );
  const out = [...leftOut, ...kept.map((path) => ({ path, why: 'appeared after the review began' }))];
  return [
    'Files:',
    ...Object.keys(marks)
      .sort()
      .map((path) => `  ${stateOf(path).padEnd(8)}${path}`),
    ...(out.length > 0 ? ['Left out:', ...out.map((each) => `  ${describeLeftOut(each)}`)] : []),
  ];
}

/** A model's suggestion as a name that git takes and that no branch has, here or on a remote. */
async function unusedName(suggested: string, base: string, repo: Checkout): Promise<string> {
  const words = suggested.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase().slice(0, 60).split('/');
  const parts = words.flatMap((part) => part.match(/[a-z0-9]+/g)?.join('-') ?? []);
  const refs = await repo.read(['for-each-ref', '--format=%(refname)', 'refs/heads', 'refs/remotes']);
  const taken = [base, ...refs.split('\n').map((ref) => ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, ''))];
  // A branch is a file, so it cannot lie below another.
  const stem = parts.join(taken.some((name) => parts.join('/').startsWith(`${name}/`)) ? '-' : '/') || 'change';
  for (let serial = 1; ; serial++) {
    const name = serial === 1 ? stem : `${stem}-${serial}`;
    if (!taken.some((other) => other === name || other.startsWith(`${name}/`))) return name;
  }
}
