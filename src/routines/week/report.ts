import { basename, dirname } from 'node:path';
import type { Receipt } from '../../engine/receipt.ts';
import { count, formatUsd } from '../../text/amounts.ts';
import { headline } from '../../text/clip.ts';
import { groupBy } from '../../text/group-by.ts';
import { bullets, paragraphs, section } from '../../text/markdown.ts';
import { addDays, type Period } from '../period.ts';
import type { Commit, History } from './commits.ts';

export type Facts = { period: Period; history?: History; runs: Receipt[]; unreadable: number };

const shown = { commits: 200, commitsADay: 8, runs: 20, areas: 5, people: 6, reasons: 60 };

const dayName = (at: Date | number, year?: 'numeric') =>
  new Date(at).toLocaleDateString('en-GB', { weekday: 'short', day: 'numeric', month: 'short', year }).replace(',', '');

const grouped = <T>(items: T[], keyOf: (item: T) => string) => [...groupBy(items, keyOf)];

const largestFirst = <T>(groups: [string, T[]][]) => groups.sort(([, one], [, other]) => other.length - one.length);

const bySize = (one: Commit, other: Commit) => other.files.length - one.files.length;

function sizeOf(files: Commit['files']): string {
  const sum = (side: 'added' | 'removed') => files.reduce((total, file) => total + file[side], 0).toLocaleString('en');
  return `${count(new Set(files.map(({ path }) => path)).size, 'file')}, +${sum('added')} -${sum('removed')}`;
}

function peopleIn(commits: Commit[]): string {
  const people = largestFirst(grouped(commits, ({ name }) => name)).map(([name, own]) => `${name} (${own.length})`);
  return [...people.slice(0, shown.people), ...(people.length > shown.people ? ['others'] : [])].join(', ');
}

/** The facts as a page that can be read with no write-up. */
export function reportOn({ period, history, runs, unreadable }: Facts): string {
  const last = addDays(period.until, -1);
  const span = `${period.from < last ? `${dayName(period.from)} to ` : ''}${dayName(last, 'numeric')}`;
  return paragraphs(
    `# ${history ? `${basename(history.root)}: ` : ''}${span}`,
    history?.isCut &&
      'This clone is shallow: commits of the period may be missing, and the size of the oldest here is unknown and not counted. `git fetch --unshallow` gets the rest.',
    ...(history
      ? aboutCommits(history)
      : ['This folder is not in a git repository, so there are no commits to report.']),
    ...aboutRuns(runs, history === undefined),
    unreadable > 0 && `${count(unreadable, 'run')} could not be read.`,
  );
}

function aboutCommits({ author, commits, others }: History): string[] {
  const rest =
    others.length > 0 ? [`Not counted: commits by ${peopleIn(others)}. \`--input author=all\` adds them.`] : [];
  if (commits.length === 0) return [`No commits${author ? ` by ${author}` : ''}.`, ...rest];
  const files = commits.flatMap((commit) => commit.files);
  const days = grouped(commits, ({ at }) => dayName(at));
  const several = new Set(commits.map(({ name }) => name)).size > 1;
  const line = ({ id, subject, name, elsewhere }: Commit) =>
    `${headline(subject, 120)} (${[id.slice(0, 7), several && name, elsewhere && `on ${elsewhere}`].filter(Boolean).join(', ')})`;
  const perDay =
    commits.length > shown.commits ? Math.max(shown.commitsADay, Math.floor(shown.commits / days.length)) : Infinity;
  const areas = largestFirst(grouped(files, ({ path }) => dirname(path).split('/').slice(0, 2).join('/')));
  const unmerged = grouped(commits, ({ elsewhere }) => elsewhere ?? '').filter(([branch]) => branch);
  return [
    `${count(commits.length, 'commit')} by ${several ? peopleIn(commits) : commits[0]?.name} on ${count(days.length, 'day')}${files.length > 0 ? `: ${sizeOf(files)}` : ''}.`,
    ...rest,
    ...days.flatMap(([day, own]) => [
      `## ${day}`,
      bullets((own.length > perDay ? own.toSorted(bySize) : own).map(line), perDay),
    ]),
    section(
      'Where the work was',
      areas.map(([area, own]) => `${area === '.' ? 'Top level' : `\`${area}\``}: ${sizeOf(own)}`),
      shown.areas,
    ),
    section(
      'Not on this branch',
      unmerged.map(([branch, own]) => `\`${branch}\`: ${count(own.length, 'commit')}`),
      shown.areas,
    ),
  ];
}

function aboutRuns(runs: Receipt[], everywhere: boolean): string[] {
  if (runs.length === 0) return everywhere ? ['No Weft runs.'] : [];
  const outcomes = largestFirst(grouped(runs, ({ status }) => status)).map(
    ([status, own]) => `${own.length} ${status}`,
  );
  const cost = runs.reduce((total, { costUsd }) => total + costUsd, 0);
  const line = ({ startedAt, title, inputs, status, summary, workspace }: Receipt) =>
    `${dayName(Date.parse(startedAt))}: ${title}${inputs.job ? `, "${headline(inputs.job, 80)}"` : ''}${everywhere ? ` in ${basename(workspace)}` : ''}: ${status}${summary ? ` (${headline(summary, 100)})` : ''}`;
  return [
    '## Weft runs',
    `${count(runs.length, 'run')} (${outcomes.join(', ')})${cost > 0 ? `, costing ${formatUsd(cost)}` : ''}. Newest first:`,
    bullets(runs.map(line), shown.runs),
  ];
}

/** Why the largest commits were made, which the writer needs and a reader of the list does not. */
export function reasonsIn(commits: Commit[]): string {
  return commits
    .filter(({ body }) => body)
    .sort(bySize)
    .slice(0, shown.reasons)
    .map(({ id, body }) => `${id.slice(0, 7)}: ${headline(body, 240)}`)
    .join('\n');
}
