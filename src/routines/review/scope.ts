import type { StepContext, StepResult } from '../../engine/step-kind.ts';
import { openCheckout } from '../../repo/checkout.ts';
import { count } from '../../text/amounts.ts';
import { clip } from '../../text/clip.ts';
import { bullets, fenced, paragraphs } from '../../text/markdown.ts';
import { UserError } from '../../text/user-error.ts';
import type { Actor } from '../../tools/act.ts';
import { readableBy } from '../../tools/readable.ts';
import { isSecret } from '../../tools/secrets.ts';
import { type Change, findChange } from './change.ts';
import { type FileDiff, splitIntoParts } from './diff.ts';
import { splitSupplied } from './supplied.ts';
import { readTarget, type Target } from './target.ts';
import { describeLeftOut, type LeftOut } from './untracked.ts';
import { speaksOfOwnWork } from './wording.ts';

const maxRequestLength = 8000;
const maxParts = 60;
const maxListed = 100;
const generated =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|[^/]+\.lock)$|\.min\.(js|css)$|\.(js|css)\.map$/;

/** Works out what is under review, and lays it out in parts. With `since`, the job's words do not narrow it. */
export async function scopeReview(job: string, since: string, { actor }: StepContext): Promise<StepResult> {
  const { change, paths, request } = await whatIsMeant(job, since, actor);
  const { what, files: all, leftOut, elsewhere } = change;

  const policy = actor.policy();
  function whyUnread({ path, state }: FileDiff): string | undefined {
    if (isSecret(path)) return 'may hold secrets';
    if (!readableBy(policy)(path)) return 'withheld by your rules';
    if (state === 'binary') return state;
    return generated.test(path) && !paths.includes(path) ? 'generated' : undefined;
  }
  const unread: LeftOut[] = [];
  const files = all.filter((file) => {
    const why = whyUnread(file);
    if (why) unread.push({ path: file.path, why });
    return !why;
  });

  const parts = splitIntoParts(files);
  if (parts.length > maxParts)
    throw new UserError(
      `The change would take ${parts.length} parts to read, over the limit of ${maxParts}. Name some paths, or fewer commits.`,
    );
  const size = (some: FileDiff[]) =>
    ['+', '-']
      .map((sign) => sign + some.flatMap(({ lines }) => lines.filter(({ mark }) => mark === sign)).length)
      .join(' ');
  const subject = `${what}: ${count(files.length, 'file')}, ${size(files)}${parts.length > 1 ? `, in ${parts.length} parts` : ''}`;
  const listed = bullets(
    files.map((file) => `${file.path} (${file.state}, ${size([file])})`),
    maxListed,
  );
  const asked = clip(request.trim(), maxRequestLength);
  const warning = 'The files in this folder may differ from the version under review.';
  const output = paragraphs(
    `Under review is ${subject}.`,
    listed,
    elsewhere && warning,
    asked && `The user's request, which may say what to look for or to leave alone:\n\n${fenced(asked)}`,
  );
  return {
    status: 'done',
    note: parts.length > 0 ? subject : 'Nothing to review',
    output,
    caveat: parts.length === 0 && unread.length > 0 ? 'none of the changed files could be reviewed' : undefined,
    data: { parts, subject: parts.length > 0 ? subject : what, unread: [...unread, ...leftOut].map(describeLeftOut) },
  };
}

/** The change to review, the paths that the job names, and the job less any text that is itself under review. */
async function whatIsMeant(
  job: string,
  since: string,
  actor: Actor,
): Promise<{ change: Change; paths: string[]; request: string }> {
  const repo = openCheckout(actor);
  const inRepository = async (target: Target) => ({
    change: await findChange(target, repo, actor),
    paths: target.paths,
    request: job,
  });
  if (since) return inRepository({ paths: [], revision: { type: 'branch', base: since } });

  const { request, files, isPatch } = splitSupplied(job);
  if (!isPatch) {
    const target = await readTarget(request, actor.workspace, repo);
    // Beside a request about the repository, a block is more likely an error or a rule to hold the work against.
    if (files.length === 0 || target.revision || target.paths.length > 0 || speaksOfOwnWork(request))
      return inRepository(target);
  }
  const what = `the ${isPatch ? 'patch' : 'code'} that you gave`;
  return { change: { what, files, leftOut: [], elsewhere: true }, paths: [], request };
}
