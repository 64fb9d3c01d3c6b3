import type { Checkout } from '../../repo/checkout.ts';
import { contains } from '../../repo/paths.ts';
import { few } from '../../text/amounts.ts';
import { UserError } from '../../text/user-error.ts';
import type { Base } from '../review/remotes.ts';
import { describedBy, endsPhrase, isExcluded, isUsualBranch } from '../review/wording.ts';

const name = String.raw`(?:the )?(?<before>branch )?["\x60]?(?<name>\w(?:[\w./-]*\w)?)["\x60]?(?<after> branch)?`;
const naming = (lead: string, job: string) =>
  [...job.slice(0, 4000).matchAll(new RegExp(String.raw`\b(?:${lead}) (?=(?<all>${name}))`, 'gi'))].flatMap((match) => {
    const { name = '', before, after, all = '' } = match.groups ?? {};
    const rest = job.slice(match.index + match[0].length + all.length);
    return endsPhrase(rest) ? { name, isCalledBranch: Boolean(before ?? after) } : [];
  });

/** The branch that a job wants its pull request to go into, as in "open a PR against develop". */
export async function baseWanted(
  job: string,
  current: string,
  home: string | undefined,
  repo: Checkout,
): Promise<Base | undefined> {
  const prefix = home ? `refs/remotes/${home}/` : 'refs/heads/';
  for (const said of naming(
    '(?:pr|request|merge|ship|review)(?: [\\w/-]+){0,6}? (?:against|into|onto|targeting)|(?:pr|request) to|base',
    job,
  )) {
    const name = home && said.name.startsWith(`${home}/`) ? said.name.slice(home.length + 1) : said.name;
    if (await repo.commitOf(prefix + name)) return { name, ref: prefix + name };
    if (name !== current && (isUsualBranch(name) || (await repo.commitOf(`refs/heads/${name}`))))
      throw new UserError(
        `${home ?? 'This repository'} has no branch ${name} that is known here, for a pull request to go into.`,
      );
  }
  return undefined;
}

/** What is shipped is all that is checked out, so a job that asks for another branch or for a part is refused. */
export async function refuseOtherWork(
  job: string,
  current: string,
  base: Base,
  uncommitted: string[],
  repo: Checkout,
): Promise<void> {
  for (const { name, isCalledBranch } of naming('ship|push|review|(?:pr|request) (?:for|from)', job)) {
    const isNamed = (isCalledBranch || /[^a-z]/i.test(name)) && name !== current && name !== base.name;
    if (isNamed && (await repo.commitOf(`refs/heads/${name}`)))
      throw new UserError(`Weft ships the branch that is checked out. Run git switch ${name} first.`);
  }

  const unwanted = await unwantedAmong(uncommitted, job.slice(0, 4000), repo);
  if (unwanted.length > 0)
    throw new UserError(
      `Weft checks and ships all the changes in this folder, which would take in ${few(unwanted)}. Put those aside first, with git stash push --include-untracked --keep-index -- FILE.`,
    );
}

async function unwantedAmong(uncommitted: string[], job: string, repo: Checkout): Promise<string[]> {
  if (/\bstaged\b/i.test(job) && describedBy(job)?.type === 'staged') {
    const loose = new Set(await repo.list('ls-files', '-z', '--modified', '--others', '--exclude-standard'));
    return uncommitted.filter((path) => loose.has(path));
  }
  const [wanted, excluded] = [new Set<string>(), new Set<string>()];
  for (const { 0: word, index } of job.matchAll(/[\w./-]*[./][\w./-]*[\w/]/g)) {
    const lead = job.slice(0, index).replace(/\b(commit|ship|push|include|add) (?=\S*$)/i, '');
    const isOnly =
      /\b(only|just) (?:(?:ship|commit|push|the|my|changes?|files?|in|to|under) )*(?:\S+(?:,| and) )*["`]?$/i.test(
        lead,
      );
    const into = isExcluded(lead) || /\bleave $/i.test(lead) ? excluded : isOnly ? wanted : undefined;
    for (const path of uncommitted)
      if (contains(word.replace(/\/$/, ''), path) || path.endsWith(`/${word}`)) into?.add(path);
  }
  return uncommitted.filter((path) => excluded.has(path) || (wanted.size > 0 && !wanted.has(path)));
}
