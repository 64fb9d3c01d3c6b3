import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { openMatcher } from '../../src/workflows/matcher/matcher.ts';
import { labelledRequests, score } from '../support/labelled-requests.ts';
import { root, writeFiles } from '../support/project.ts';
import { appFor, setUp } from '../support/setup.ts';

const builtin = join(root, 'builtin');
const data = (file) => JSON.parse(readFileSync(join(root, file), 'utf8'));
const jobs = data('builtin/matching/jobs.json');
const entries = [...Object.keys(jobs), 'claude-code', 'codex', 'plan-build'].map((name) => ({
  name,
  origin: 'builtin' as const,
  file: '',
}));
const matcher = openMatcher(builtin, '');
const started = (text, topics = []) => matcher.match(text, entries, topics)?.workflow;
const requests = (name) => labelledRequests(join(root, 'tests/workflows/requests', name));

describe('the built-in workflows', () => {
  // Only counts are compared, so that a failure shows no held-out request to whoever is changing the matcher.
  test.each([
    ['held-out.txt', 0.9, 0, 0],
    ['tuning.txt', 0.95, 0, 0],
    ['hard.txt', 0.84, 2, 1],
    ['wordy.txt', 0.79, 0, 1],
  ])('%s has %f matched, with at most %i near misses started and %i wrong workflows', (name, share, starts, wrong) => {
    const { falseStarts, missed, wanted } = score(requests(name), started);
    const mistaken = falseStarts.filter(({ workflow }) => workflow).length;
    expect(1 - (missed.length + mistaken) / wanted).toBeGreaterThanOrEqual(share);
    expect(falseStarts.length - mistaken).toBeLessThanOrEqual(starts);
    expect(mistaken).toBeLessThanOrEqual(wrong);
  });

  test('the held-out requests are at least half as many as those for tuning, and no judged one is trained on', () => {
    const folder = join(root, 'scripts/matcher/requests');
    const trained = new Set(
      readdirSync(folder).flatMap((file) => labelledRequests(join(folder, file)).map(({ text }) => text.toLowerCase())),
    );
    const [tuning, heldOut] = [requests('tuning.txt'), requests('held-out.txt')];
    expect(heldOut.length * 2).toBeGreaterThanOrEqual(tuning.length);
    const judged = [...tuning, ...heldOut, ...requests('hard.txt'), ...requests('wordy.txt')];
    expect(judged.filter(({ text }) => trained.has(text.toLowerCase())).length).toBe(0);
  });

  test.each([
    'fix the error in the X',
    'the X is broken, fix it',
    'investigate the failure of the X',
    'review the changes to the X',
    'write tests for the X',
    'build a X and prove it works',
    'remove the unused files from the X',
  ])('"%s" starts a job on code for software, and not for an everyday thing', (frame) => {
    expect(started(frame.replace('X', 'parser'))).toBeDefined();
    for (const thing of ['canoe', 'boiler', 'bicycle']) expect(started(frame.replace('X', thing))).toBeUndefined();
  });

  test('any commit may be reviewed', () => {
    for (const id of ['920cd33', 'abc1234', '0f'.repeat(20)]) expect(started(`review commit ${id}`), id).toBe('review');
  });

  test('each is started by its own triggers', () => {
    const files = readdirSync(join(builtin, 'workflows')).map((file) =>
      parse(readFileSync(join(builtin, 'workflows', file), 'utf8')),
    );
    const examples = files.flatMap(({ name, triggers = [] }) => triggers.map((text) => ({ text, workflow: name })));
    expect(score(examples, started)).toMatchObject({ missed: [], falseStarts: [] });
  });

  test('a name said as a phrase starts its workflow, and a longer phrase does not', () => {
    expect(
      ['Check my machine.', 'ok, check this machine please', 'understand our codebase'].map((text) => started(text)),
    ).toEqual(['check-machine', 'check-machine', 'understand-codebase']);
    for (const text of ["don't check my machine", 'check my washing machine', 'check my machine learning essay'])
      expect(started(text), text).toBeUndefined();
  });

  test('every class that a job names is in the lexicon', () => {
    const { grammar, synonyms, concepts, fields } = data('scripts/matcher/lexicon.json');
    const known = Object.keys({ ...grammar, ...synonyms, ...concepts, ...fields });
    const named = JSON.stringify(jobs).match(/\b[A-Z]{2,}\b/g);
    expect(named.filter((name) => !known.includes(name))).toEqual([]);
  });

  test('no request starts anything once it is negated, quoted, reported or asked about', () => {
    const orders = requests('tuning.txt').filter(
      ({ text, workflow }) => workflow && /^(fix|write|review|make|run|debug|find|draft|compare) [\w ]+$/.test(text),
    );
    const frames = [
      "don't X",
      'please do not X',
      'how do I X?',
      'should I X',
      '"X"',
      '> X',
      '```\nX\n```',
      'she said: X',
      'translate this:\nX',
      'I will X',
      'X. Never mind.',
      'my boss asked me to X',
    ];
    const texts = orders.flatMap(({ text }) => frames.map((frame) => frame.replace('X', text)));
    expect(texts.length).toBeGreaterThan(500);
    expect(texts.filter((text) => started(text))).toEqual([]);
  });

  test('any text at all is read without a fault', () => {
    const piece = fc.oneof(fc.string(), fc.constantFrom('fix', 'and', ':', ',', '"', '\n', 'constructor', '__proto__'));
    fc.assert(
      fc.property(fc.array(piece), (pieces) => void started(pieces.join(' '))),
      { seed: 6, numRuns: 300 },
    );
    expect(started(`fix this crash\n\n${'    at f (a.js:1)\n'.repeat(100_000)}`)).toBe('fix-bug');
  });

  test('a follow-up starts a workflow only where the conversation has something for it to refer to', () => {
    expect([started('fix it'), started('fix it', ['FAULT'])]).toEqual([undefined, 'fix-bug']);
    expect([started('now review that'), started('now review that', ['CHANGES'])]).toEqual([undefined, 'review']);
    const after = {
      'can you fix that?': 'fix-bug',
      'ok, fix it please': 'fix-bug',
      'please fix': 'fix-bug',
      'find the cause': 'debug',
      'review this': 'review',
      'ship it': 'review-and-ship',
      "don't fix it": undefined,
      'fix the typo': undefined,
      'explain it': undefined,
      'undo that': undefined,
      'commit it': undefined,
      'do it': undefined,
      'try again': undefined,
      'go on': undefined,
      'ignore it': undefined,
      'show it to me': undefined,
    };
    const found = Object.keys(after).map((text) => [text, started(text, ['FAULT', 'CHANGES'])]);
    expect(Object.fromEntries(found)).toEqual(after);
  });

  test("a workflow's name does not hide a larger job that it is part of", () => {
    expect(started('run a review on the cart changes')).toBe('review');
    expect(started('run a review on the cart changes and, if nothing blocks it, ship it')).toBe('review-and-ship');
  });

  test('a flow starts only by its name', () => {
    expect(matcher.match('run plan-build on the login page', entries)).toMatchObject({
      workflow: 'plan-build',
      job: 'the login page',
    });
    expect(started('use the codex flow to add a footer')).toBe('codex');
    for (const text of ['plan and build a login page', 'codex is slow', 'what is plan-build?'])
      expect(started(text), text).toBeUndefined();
  });
});

describe("a user's workflows", () => {
  async function withOwn(workflows) {
    const project = await setUp({ protocol: 'none' });
    const save = (name, triggers) =>
      writeFiles(project.home, { [`workflows/${name}.yaml`]: { name, triggers, steps: [{ id: 'a', run: 'true' }] } });
    for (const [name, triggers] of Object.entries(workflows)) save(name, triggers);
    const match = (text, app = appFor(project)) => {
      const own = app
        .catalogFor(app.workspace)
        .entries()
        .filter(({ origin }) => origin !== 'builtin');
      return app.matcher().match(text, [...entries.filter(({ name }) => !(name in workflows)), ...own])?.workflow;
    };
    return { project, save, match };
  }

  test('a trigger counts with synonyms, courtesies and details, but not in another mood or of another thing', async () => {
    const { match } = await withOwn({
      tidy: ['tidy up a module'],
      stage: ['deploy {service} to staging'],
      notes: ['release notes'],
      plate: ["what's on my plate?"],
      putzen: ['räume die Änderungen auf'],
      nightly: ['lint and deploy'],
      triage: ['good morning'],
    });
    const expected = {
      'tidy up a module': 'tidy',
      'could you clean up the parser module?': 'tidy',
      'tidy src/parse.js up please': 'tidy',
      'deploy the api to staging': 'stage',
      'push billing to staging': 'stage',
      'release notes': 'notes',
      'write the release notes for 2.0': 'notes',
      'What is on my plate today?': 'plate',
      'Räume die Änderungen auf': 'putzen',
      'lint and deploy': 'nightly',
      'Good morning!': 'triage',
      'good morning, what is a monad?': undefined,
      "don't tidy up a module": undefined,
      'how do I tidy up a module?': undefined,
      'tidy up the module docs': undefined,
      'tidy up my desk': undefined,
      'deploy to production': undefined,
      'deploy to staging failed again': undefined,
      'the release notes are wrong': undefined,
      'release notes look good': undefined,
      'delete the release notes': undefined,
      'he wrote "tidy up a module"': undefined,
    };
    expect(Object.fromEntries(Object.keys(expected).map((text) => [text, match(text)]))).toEqual(expected);
  });

  test('one with a similar name or the same job beats the built-in, and a narrower one takes only its own job', async () => {
    const { match } = await withOwn({
      'my-fix-bugs': [],
      inspect: ['review my changes'],
      'schema-tests': ['write tests for the schema'],
    });
    expect(match('the export crashes, fix it')).toBe('my-fix-bugs');
    expect(match('run fix-bug')).toBe('fix-bug');
    expect(match('look over this PR')).toBe('inspect');
    expect(match('review and ship my changes')).toBe('review-and-ship');
    expect(match('add tests for the schema')).toBe('schema-tests');
    expect(match('add tests for the cart')).toBe('write-tests');
  });

  test("one that has another usual name for a built-in's job beats it where that name is said", async () => {
    const { match } = await withOwn({ ship: [], slides: [], build: [] });
    const texts = ['ship my changes', 'make slides about our roadmap', 'build a parser and prove it works'];
    expect(texts.map((text) => match(text))).toEqual(['ship', 'slides', 'build-and-prove']);
    expect(match('open a PR for this branch')).toBe('review-and-ship');
  });

  test('two that fit equally start neither, unless one is typed as it is written', async () => {
    const { match } = await withOwn({ one: ['rotate the keys'], other: ['rotate keys'] });
    expect([match('please rotate our keys'), match('rotate the keys')]).toEqual([undefined, 'one']);
  });

  test('a fork matches just as the original did', async () => {
    const { triggers } = parse(readFileSync(join(builtin, 'workflows/fix-bug.yaml'), 'utf8'));
    const { match, project } = await withOwn({ 'fix-bug': triggers });
    const app = appFor(project);
    expect(
      requests('tuning.txt').filter(({ text }) => /fix/i.test(text) && match(text, app) !== started(text)),
    ).toEqual([]);
  });

  test('triggers are kept between processes, and read again when the file changes or the cache is damaged', async () => {
    const { match, save, project } = await withOwn({ keys: ['rotate the keys'] });
    const cache = join(project.home, 'triggers.json');
    expect(match('rotate the keys')).toBe('keys');
    const { ino } = statSync(cache);
    expect(match('rotate the keys')).toBe('keys');
    expect(statSync(cache).ino).toBe(ino);
    save('keys', ['renew the certs']);
    expect([match('rotate the keys'), match('renew the certs')]).toEqual([undefined, 'keys']);
    writeFileSync(cache, '{');
    expect(match('renew the certs')).toBe('keys');
  });
});
