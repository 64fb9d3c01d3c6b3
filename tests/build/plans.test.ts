import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { orderPlans } from '../../src/build/plans/order-plans.ts';
import { readPlans, writePlans } from '../../src/build/plans/plan-files.ts';
import { openPrd } from '../../src/build/plans/prd.ts';
import { writeFiles } from '../support/project.ts';

const task = (id, files, more = {}) => ({ id, title: id, files, acceptance: [], depends_on: [], covers: [], ...more });
const plan = (id, tasks, depends_on = []) => ({ id, title: id, text: '', depends_on, background: [], tasks });
const needsOf = (...plans) =>
  Object.fromEntries(orderPlans(plans, []).flatMap(({ tasks }) => tasks.map(({ key, needs }) => [key, needs])));

function read(files) {
  const folder = mkdtempSync(join(tmpdir(), 'weft-plans-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFiles(folder, files);
  return { folder, plans: () => readPlans(folder, 'plans') };
}

describe('the graph', () => {
  test('tasks that share a file, or name a folder and a file in it, go in plan order', () => {
    expect(
      needsOf(plan('01-a', [task('T1', ['src/']), task('T2', ['src.js'])]), plan('02-b', [task('T1', ['./src/a.js'])])),
    ).toEqual({
      '01-a:T1': [],
      '01-a:T2': [],
      '02-b:T1': ['01-a:T1'],
    });
  });

  test('a shared file follows a dependency that points to a later plan', () => {
    const plans = orderPlans(
      [plan('01-a', [task('T1', ['x'], { depends_on: ['02:T1'] })]), plan('02-b', [task('T1', ['x'])])],
      [],
    );
    expect(plans.map(({ id, after }) => [id, after])).toEqual([
      ['02-b', []],
      ['01-a', ['02-b']],
    ]);
  });

  test.each([
    [[plan('01-a', [task('T1', ['a'], { depends_on: ['T9'] })])], '01-a:T1 depends on "T9", which does not exist'],
    [[plan('01-a', [task('T1', ['a'])], ['07'])], 'the plan "07", which does not exist'],
    [
      [plan('01-a', [task('T1', ['a'], { depends_on: ['T2'] }), task('T2', ['b'], { depends_on: ['T1'] })])],
      'Tasks wait for each other in a cycle',
    ],
    [
      [
        plan('01-a', [task('T1', ['a']), task('T2', ['b'], { depends_on: ['02:T1'] })]),
        plan('02-b', [task('T1', ['c'], { depends_on: ['01:T1'] })]),
      ],
      'Plans wait for each other in a cycle: 01-a → 02-b → 01-a',
    ],
    [[plan('01-a', [task('T1', ['src/../../a'])])], 'outside the repository'],
    [[plan('01-a', [task('T1', ['/etc/passwd'])])], 'outside the repository'],
    [[plan('01-a', [task('T1', ['.git/config'])])], "git's own"],
    [[plan('01-a', [task('T1', ['a']), task('t1', ['b'])])], '01-a:t1 is there twice'],
  ])('faulty plans are refused with the reason: %#', (plans, reason) => {
    expect(() => orderPlans(plans, [])).toThrow(reason);
  });

  test('no two tasks that share a file can be under way together, and each outranks those after it', () => {
    const paths = fc.array(fc.constantFrom('a', 'a/x', 'a/y', 'ab', 'b', 'b/x/z', 'c', 'd'), {
      minLength: 1,
      maxLength: 2,
    });
    const property = fc.property(
      fc.array(fc.array(paths, { minLength: 1, maxLength: 5 }), { minLength: 1, maxLength: 4 }),
      (shape) => {
        const tasks = orderPlans(
          shape.map((lists, at) =>
            plan(
              `0${at}`,
              lists.map((files, index) => task(`T${index}`, files)),
            ),
          ),
          [],
        ).flatMap((each) => each.tasks);
        const ancestors = ({ needs }) =>
          needs.flatMap((key) => [key, ...ancestors(tasks.find((each) => each.key === key))]);
        for (const [index, later] of tasks.entries())
          for (const earlier of tasks.slice(0, index)) {
            const shares = later.files.some((one) =>
              earlier.files.some((other) => `${one}/`.startsWith(`${other}/`) || other.startsWith(`${one}/`)),
            );
            if (shares) expect(ancestors(later)).toContain(earlier.key);
            if (later.needs.includes(earlier.key))
              expect([shares, earlier.priority > later.priority]).toEqual([true, true]);
          }
      },
    );
    fc.assert(property, { seed: 8, numRuns: 100 });
  });
});

describe('the files', () => {
  const toml = '# Tâches\n[[task]]\nid = "T1"\ntitle = "Café"\nfiles = ["é.js"]\n';
  const markdown = '---\ndepends_on: [01]\n---\n# Crème\n\nText.\n';

  test('a byte-order mark and CRLF change nothing, and what is written reads back the same', () => {
    const clean = read({ '02-x/plan.md': markdown, '02-x/tasks.toml': toml });
    const saved = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
    const plans = clean.plans();
    expect(plans).toMatchObject([{ id: '02-x', title: 'Crème', depends_on: ['01'], tasks: [{ title: 'Café' }] }]);
    expect(read({ '02-x/plan.md': saved(markdown), '02-x/tasks.toml': saved(toml) }).plans()).toEqual(plans);
    writePlans(clean.folder, plans);
    expect(clean.plans()).toEqual(plans);
  });

  test.each([
    [{ 'a/plan.md': '' }, 'plans/a has no tasks.toml'],
    [{ 'a/plan.md': '', 'a/tasks.toml': `${toml}oops` }, 'plans/a/tasks.toml:6:'],
    [
      { 'a/plan.md': '', 'a/tasks.toml': `${toml}depend_on = []` },
      'tasks.toml:2: "depend_on" is not a known key. Did you mean "depends_on"?',
    ],
    [
      { 'a/plan.md': '---\ndepends-on: [b]\n---\n', 'a/tasks.toml': toml },
      'plan.md:2: "depends-on" is not a known key',
    ],
  ])('a fault is named with its file: %#', (files, reason) => {
    expect(read(files).plans).toThrow(reason);
  });
});

test("a task's extract is the sections that it covers, or else those that its words point to", () => {
  const prd = openPrd(
    '# Clock\n## Parsing\nDurations such as 90s are parsed.\n```\n# not a heading\n```\n## Colours\nOutput is red.\n',
  );
  expect(prd.sections.map(({ id, heading }) => `${id} ${heading}`)).toEqual(['S1 Parsing', 'S2 Colours']);
  const guessed = task('Parse durations', ['a']);
  expect(prd.extractFor(guessed).map(({ section }) => section.id)).toEqual(['S1', 'S1']);
  expect(prd.extractFor(task('T', ['a'], { covers: ['colours'] }))).toMatchObject([{ text: 'Output is red.' }]);
  expect(prd.uncovered([plan('a', [guessed])])).toMatchObject([{ heading: 'Colours' }]);
});

test.for([
  ['category', 'categories'],
  ['log', 'Logging'],
  ['filter', 'filters'],
  ['address', 'addresses'],
])('a task about "%s" finds the section that says "%s"', ([title, word]) => {
  const prd = openPrd(`# One\nSomething else.\n# Two\n${word}\n`);
  expect(prd.coveredBy(task(title, []))).toMatchObject([{ heading: 'Two' }]);
});
