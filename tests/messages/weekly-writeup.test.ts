import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { openCheckout } from '../../src/repo/checkout.ts';
import { readPeriod } from '../../src/routines/period.ts';
import { authorsIn } from '../../src/routines/week/authors-in.ts';
import { periodIn } from '../../src/routines/week/period-in.ts';
import { setUpRuns } from '../support/runs.ts';

async function setUpWeek(options) {
  const weft = await setUpRuns([{ id: 'a', run: 'true' }], options);
  const git = (...args) => execFileSync('git', args, { cwd: weft.folder, env: weft.env });
  function commit(subject, daysAgo, path, author = 'Zoë <zoe@example.com>') {
    weft.write({ [path]: `${subject}\n` });
    git('add', path);
    git(
      'commit',
      '-qm',
      subject,
      '-m',
      'Because users asked.',
      `--author=${author}`,
      `--date=${new Date(Date.now() - daysAgo * 864e5).toISOString()}`,
    );
  }
  function makeHistory() {
    git('init', '-qb', 'main');
    git('config', 'user.name', 'Zoë');
    git('config', 'user.email', 'zoe@example.com');
    commit('Old work', 30, 'old.js');
    commit('Parse durations', 2, 'src/é.js');
    commit('Their work', 1, 'theirs.js', 'Sam <sam@example.com>');
    git('switch', '-qc', 'cache');
    commit('Start a cache', 1, 'src/cache.js');
    git('switch', '-q', 'main');
  }
  return {
    ...weft,
    git,
    commit,
    makeHistory,
    writeUp: (input = []) => weft.command('run', ['weekly-writeup'], { input }),
  };
}

test("with no model it gives the user's commits and runs of the period, as partial", async () => {
  const weft = await setUpWeek({ protocol: 'none' });
  weft.makeHistory();
  await weft.run({}, 'tidy up');
  const { status, step } = await weft.writeUp();
  const { output } = step('facts');
  expect(status).toBe('partial');
  for (const fact of [
    '2 commits by Zoë on 2 days: 2 files, +2 -0.',
    '- Parse durations (',
    '`cache`: 1 commit',
    'w, "tidy up": done',
    'commits by Sam (1)',
  ])
    expect(output).toContain(fact);
  expect(output).not.toMatch(/Old work|Their work/);
  expect((await weft.writeUp(['author=all', 'period=6 weeks'])).step('facts').data).toMatchObject({
    commits: 4,
    runs: 1,
  });
  expect((await weft.writeUp(['author=sam'])).step('facts').data.commits).toBe(1);
});

test('the job says whose work it is, unless the input does', async () => {
  const weft = await setUpWeek({ protocol: 'none' });
  weft.makeHistory();
  await weft.run({}, 'tidy up');
  const facts = async (job, input = []) =>
    (await weft.command('run', ['weekly-writeup', job], { input })).step('facts');
  expect((await facts('what the team did')).data).toMatchObject({ commits: 3, runs: 1 });
  expect((await facts('what Sam did in the last 7 days')).data).toMatchObject({ commits: 1, runs: 0 });
  expect((await facts('what Sam and I did')).data).toMatchObject({ commits: 3, runs: 1 });
  expect((await facts('what Dave did')).output).toContain('No commits by Dave');
  expect((await facts('what the team did', ['author=me'])).data.commits).toBe(2);
});

test('a request names an author only as the one whose work it is', async () => {
  const weft = await setUpWeek({ protocol: 'none' });
  weft.makeHistory();
  const [sam, roe] = ['Sam <sam@example.com>', 'Samira Roe <sr@example.com>'];
  weft.commit('More', 1, 'more.js', roe);
  const repo = openCheckout({ workspace: weft.folder, env: weft.env });
  for (const [job, authors] of [
    ['what did everyone do last week', ['all']],
    ["the backend team's weekly update", ['all']],
    ["summarise sam's work", [sam]],
    ['what has Samira Roe been working on', [roe]],
    ['commits by Roe and Sam.', [roe, sam]],
    ["my update, and mention Sam's work", ['me']],
    ["an update for the team's weekly meeting, like Sam's report", undefined],
    ["last week's work, and Acme's progress", undefined],
  ])
    expect([job, await authorsIn(job, repo)]).toEqual([job, authors]);
});

test('an agent writes from the facts, and is not called where there are none', async () => {
  const weft = await setUpWeek({ script: () => 'A good week.' });
  const empty = await weft.writeUp();
  expect([empty.status, weft.asked()]).toEqual(['done', []]);
  expect(empty.step('facts').output).toContain('not in a git repository');
  weft.makeHistory();
  expect((await weft.writeUp()).step('write').output).toBe('A good week.');
  expect(weft.asked()).toEqual([expect.stringMatching(/Parse durations.*Because users asked/s)]);
});

const sunday = new Date(2027, 0, 10, 15);
test.each([
  ['this week', 4, 11],
  ['Last week', 28, 4],
  ['7 days', 4, 11],
  ['past two weeks', 28, 11],
  ['2027-01-05..2027-01-06', 5, 7],
  ['since 2027-01-08', 8, 11],
])('the period "%s" runs from day %i up to day %i', (text, from, until) => {
  const period = readPeriod(text, sunday);
  expect([period.from.getDate(), period.until.getDate()]).toEqual([from, until]);
});

test('a period is found in a request, and a bad one is refused', () => {
  expect(["sum up last week's work", 'over the last week'].map(periodIn)).toEqual(['last week', undefined]);
  for (const text of ['soon', '2026-02-30', '0 days', '2027-01-08..2027-01-01', '99999999999 weeks'])
    expect(() => readPeriod(text, sunday)).toThrow(/period/);
});

const wednesday = new Date(2027, 2, 31, 15);
const daysOf = (job) => {
  const { from, until } = readPeriod(periodIn(job) ?? '7 days', wednesday);
  return [from, new Date(until.getTime() - 1)].map((day) => day.toLocaleDateString('sv').slice(5)).join(' ');
};
test.each([
  ['write up last month', '02-01 02-28'],
  ["a weekly-style recap of last month's work", '02-01 02-28'],
  ['the past month', '03-01 03-31'],
  ['this quarter, briefly', '01-01 03-31'],
  ['last year', '01-01 12-31'],
  ['previous week', '03-22 03-28'],
  ['what I did in the previous week', '03-22 03-28'],
  ['the week before last', '03-15 03-21'],
  ['two weeks ago', '03-15 03-21'],
  ['the week of 2027-03-10', '03-08 03-14'],
  ['last weeks update', '03-22 03-28'],
  ['last week and this week', '03-22 03-31'],
  ['year to date', '01-01 03-31'],
  ['past five days', '03-27 03-31'],
  ['the last twenty-one days', '03-11 03-31'],
  ['the last couple of weeks', '03-18 03-31'],
  ['the past fortnight', '03-18 03-31'],
  ['sum up 3 days of work', '03-29 03-31'],
  ['my commits since Monday, for this week', '03-29 03-31'],
  ['since last Wednesday', '03-24 03-31'],
  ['since the start of the month', '03-01 03-31'],
  ['Monday to Friday', '03-22 03-26'],
  ['between 2027-03-01 and 2027-03-05', '03-01 03-05'],
  ['what I did yesterday', '03-30 03-30'],
  ['write up 2027-03-02', '03-02 03-02'],
  ['a report for December', '12-01 12-31'],
  ['my work over the past week', '03-25 03-31'],
  ["It's Friday, do the weekly for today's standup, since I may be off for two days", '03-25 03-31'],
  ["my weekly update for the January launch, and mention last month's outage", '03-25 03-31'],
  ['my weekly update, and mention that we launch in June', '03-25 03-31'],
  ['a status update. Say that v2.1 ships this quarter', '03-25 03-31'],
  ['write up my week, I was out from Monday to Tuesday', '03-25 03-31'],
  ['my weekly update for April and Tom', '03-25 03-31'],
  ['my update, in the same format as last month', '03-25 03-31'],
  ['a status update on the Q1 roadmap and about our 30-day trial', '03-25 03-31'],
  ['a status update for the 2027-03-02 meeting', '03-25 03-31'],
  ['an update for Tom, and say what I did last month', '02-01 02-28'],
  ["hi, I'm writing a report for December", '12-01 12-31'],
  ['mention the outage, and cover last month', '02-01 02-28'],
  ['a report for May', '05-01 05-31'],
  ['since March 3rd', '03-03 03-31'],
  ['what I did since Dec 15', '12-15 03-31'],
  ['from the 28th of December to Jan 8, 2027', '12-28 01-08'],
  ['between 1 Feb and 14 Feb', '02-01 02-14'],
  ['the week of March 10', '03-08 03-14'],
  ['a report for Sept', '09-01 09-30'],
  ['a 2-week overview', '03-18 03-31'],
  ['write up Dec 28-31', '12-28 12-31'],
  ['my weekly update for Mar. 8th to 12th, 2027', '03-08 03-12'],
  ['the week of March 8–12', '03-08 03-12'],
  ['write up 8-12 March', '03-08 03-12'],
  ['between March 8 and 12', '03-08 03-12'],
  ['write up 8 and 9 March', '03-08 03-09'],
  ['write up Dec 28-Jan 1', '12-28 01-01'],
  ['write up March 29 - April 2', '03-29 04-02'],
  ['write up March 8 onwards', '03-08 03-31'],
  ['write up November and December', '11-01 12-31'],
  ['a report for December, January and February', '12-01 02-28'],
  ['a report for December, and April wants it short', '12-01 12-31'],
  ['write up Oct-Dec', '10-01 12-31'],
  ['write up February of last year', '02-01 02-28'],
  ['write up 2026', '01-01 12-31'],
  ['my work in 2027', '01-01 03-31'],
  ['write up last Thursday', '03-25 03-25'],
  ["sum up Monday's work", '03-29 03-29'],
  ['write up Monday and Tuesday', '03-29 03-30'],
  ['write up Monday to Tuesday last week', '03-22 03-23'],
  ['what I did on Monday last week', '03-22 03-22'],
  ['write up yesterday and today', '03-30 03-31'],
  ["Friday status time, and I missed last Friday's update", '03-25 03-31'],
  ['what April did', '03-25 03-31'],
  ['my update, due Friday this week', '03-29 03-31'],
  ['a status update on ticket 2026 for Friday, since Tom asked', '03-25 03-31'],
  ['a status update, since the boss wants one', '03-25 03-31'],
])('the request "%s" covers %s', (job, days) => expect(daysOf(job)).toBe(days));

test.each([
  'the last few days',
  'last sprint',
  'the past weeks',
  'the past 5 working days',
  'since v1.2',
  'since February 30th',
  'since 3/4',
  'a report for Q1',
  'the first week of March',
  'a few weeks ago',
  'my monthly report',
  'recap since Christmas',
  'my weekly update since the Berlin offsite',
  'what I did since I got back',
  'my work over the holidays',
  'write up October and December',
  'write up Dec 28 and 31',
  'write up Dec 28-3',
  'write up Dec 28, 29 and 31',
  'write up the 28th',
  'write up 2025-2026',
  'everything after Dec 15',
  'write up mid-December',
  'my weekly update, I was off last week so cover the week before',
])('"%s" is refused, and not taken for the last 7 days', (job) => expect(() => daysOf(job)).toThrow('not a period'));

test('a commit with an old committer date counts, and hides none beneath it', async () => {
  const weft = await setUpWeek({ protocol: 'none' });
  weft.makeHistory();
  weft.env.GIT_COMMITTER_DATE = '2001-01-01T00:00:00Z';
  weft.commit('With a wrong clock', 0, 'clock.js');
  expect((await weft.writeUp()).step('facts').data.commits).toBe(3);
});

test('a shallow clone credits no commit with the whole tree, and is partial only if cut within the period', async () => {
  const weft = await setUpWeek({ script: () => 'A good week.' });
  weft.makeHistory();
  weft.commit('Latest', 0, 'latest.js');
  weft.git('branch', '-D', 'cache');
  const cutAt = (name) => weft.write({ '.git/shallow': weft.git('rev-parse', name) });
  cutAt('HEAD');
  const cut = await weft.writeUp();
  expect(cut.status).toBe('partial');
  expect(cut.step('facts').output).toMatch(/clone is shallow.*1 commit by Zoë on 1 day\./s);
  weft.env.GIT_COMMITTER_DATE = '2001-01-01T00:00:00Z';
  weft.commit('Long ago', 40, 'long-ago.js');
  cutAt('HEAD');
  expect((await weft.writeUp()).status).toBe('done');
});

test('a branch that was squashed and kept counts once, and only what came after is unmerged', async () => {
  const weft = await setUpWeek({ protocol: 'none' });
  const { git, commit } = weft;
  const facts = async (input) => (await weft.writeUp(input)).step('facts').output;
  weft.makeHistory();
  git('switch', '-q', 'cache');
  commit('Fill the cache', 1, 'src/cache.js');
  git('switch', '-q', 'main');
  commit('Meanwhile', 1, 'other.js', 'Sam <sam@example.com>');
  git('switch', '-q', 'cache');
  git('merge', '-q', '--no-edit', 'main');
  commit('Test the cache', 1, 'cache.test.js');
  git('switch', '-qc', 'rival', 'main');
  commit('Cache another way', 1, 'src/cache.js');
  commit('Test it another way', 1, 'cache.test.js');
  git('switch', '-q', 'main');
  git('merge', '-q', '--squash', 'cache');
  git('commit', '-qm', 'Add a cache (#12)');
  git('switch', '-q', 'cache');
  commit('Evict', 0, 'src/evict.js');
  expect(await facts()).toMatch(/^(?!.*#12).*7 commits by Zoë/s);
  git('switch', '-q', 'main');
  const merged = await facts();
  expect(merged).toMatch(/5 commits by Zoë.*Add a cache.*`rival`: 2 commits\n- `cache`: 1 commit/s);
  expect(merged).not.toMatch(/(Start a|Fill the|Test the) cache/);

  git('commit', '-q', '--amend', '--no-edit', '--author=Sam <sam@example.com>');
  expect(await facts()).toMatch(/7 commits by Zoë.*Fill the cache \(\w+\).*`cache`: 1 commit/s);
});
