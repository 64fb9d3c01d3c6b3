import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { openLibrary } from '../../src/app/library/library.ts';
import { createEditorPanel } from '../../src/repl/editor/editor-panel.ts';
import { createEditorModel } from '../../src/repl/editor/model.ts';
import { cells } from '../../src/repl/look/cells.ts';
import { createTheme } from '../../src/repl/look/theme.ts';
import { root } from '../support/project.ts';
import { appFor, setUp } from '../support/setup.ts';

async function editors() {
  const app = appFor(await setUp());
  const library = openLibrary(app);
  const offers = { kinds: app.engine.kinds, roles: () => [{ value: 'planner' }], models: () => [{ value: 'small' }] };
  return (text) => {
    const model = createEditorModel({ text, offers, check: (next) => library.check({ text: next }) });
    const set = (label, value) => {
      const { field, place } = model.rows.find((row) => row.label === label);
      model.set(field, place, value);
    };
    const needs = () => Object.fromEntries(parse(model.text).steps.map(({ id, needs = [] }) => [id, needs.join()]));
    return { model, set, needs };
  };
}

const pipeline = `# Mine
name: mine # keep this
inputs:
  tone: { default: 007 }
steps:
  # About a
  - id: a
    prompt: "Be {{ inputs.tone }}"
    colour: green

  - { id: b, needs: [a], prompt: "Go on from {{ steps.a.output }}" }

  - id: c
    needs: [b]
    prompt: Review
    loop: { to: a, until: APPROVE, max: 2 }
`;

test('a script step is added, given its script and its model, and is then valid', async () => {
  const { model, set } = (await editors())('name: mine\ninstructions: Look');
  model.addStep(['steps', 1], 'script', 'Fan');
  set('Script', "return agent('one')");
  set('Model', 'small');
  expect(parse(model.text).steps[1]).toMatchObject({ script: "return agent('one')", model: 'small', needs: ['work'] });
  expect(model.faults).toEqual([]);
});

test('a change leaves every other line as it was, comments and unknown keys too', async () => {
  const { model, set } = (await editors())(pipeline);
  set('Name', 'ours');
  model.enter(['steps', 0]);
  set('Effort', 'high');
  expect(model.text).toBe(pipeline.replace('name: mine', 'name: ours').replace('green\n', 'green\n    effort: high\n'));
  expect(model.rows.at(-1)).toMatchObject({ label: 'Other keys', value: 'colour' });
  expect(model.faults).toMatchObject([
    { path: ['steps', 0, 'colour'], reason: expect.stringContaining('not a known key') },
  ]);
  model.undo();
  model.undo();
  expect(model.text).toBe(pipeline);
});

test('a new id or input name is followed wherever the old one was used', async () => {
  const { model, set, needs } = (await editors())(pipeline.replace('    colour: green\n', ''));
  model.enter(['steps', 0]);
  expect(() => set('Id', 'b')).toThrow('Another step');
  set('Id', 'first');
  model.enter(['inputs', 'tone']);
  set('Name', 'mood');
  set('Required', true);
  expect([model.faults, needs()]).toEqual([[], { first: '', b: 'first', c: 'b' }]);
  expect(model.text).toMatch(/mood: .*required: true[\s\S]*inputs\.mood[\s\S]*steps\.first\.output[\s\S]*to: first/);
});

test('adding, moving and removing steps keeps them one pipeline, in the order shown', async () => {
  const open = await editors();
  const action = fc.tuple(fc.constantFrom('prompt', 'verify', 'up', 'down', 'remove'), fc.nat(5));
  const property = fc.property(fc.array(action, { maxLength: 8 }), (actions) => {
    const { model } = open('name: x\nsteps:\n  - { id: a, role: planner }\n');
    for (const [kind, number] of actions) {
      const { length } = parse(model.text).steps;
      const path = ['steps', number % length];
      model.enter([]);
      if (kind === 'up' || kind === 'down') model.shift(path, kind === 'up' ? -1 : 1);
      else if (kind !== 'remove') model.addStep(['steps', number % (length + 1)], kind, 'Café: step');
      else if (length > 1) model.remove(path);
    }
    const { steps } = parse(model.text);
    expect(model.faults).toEqual([]);
    for (const [index, { needs = [] }] of steps.entries()) {
      if (index > 0) expect(needs).toContain(steps[index - 1].id);
      expect(steps.slice(0, index).map(({ id }) => id)).toEqual(expect.arrayContaining(needs));
    }
  });
  fc.assert(property, { seed: 7, numRuns: 60 });
});

test('a plan executor asks the step above for a plan, and a change of mode drops only what no longer fits', async () => {
  const { model, set } = (await editors())('name: x\nflow: true\nsteps:\n  - { id: a, role: planner, model: large }\n');
  model.addStep(['steps', 1], 'execute', 'Do it');
  expect([model.faults, parse(model.text).steps]).toMatchObject([
    [],
    [{ output: 'plan' }, { id: 'do-it', execute: 'steps.a.output', model: 'large' }],
  ]);
  set('Model', undefined);
  expect(model.faults).toEqual([{ path: ['steps', 1, 'model'], reason: expect.stringContaining('needs a model') }]);
  set('Mode', 'verify');
  expect(parse(model.text).steps[1]).toEqual({ id: 'do-it', title: 'Do it', needs: ['a'], verify: ['build', 'test'] });
});

test('branches written as a map can be changed and moved', async () => {
  const text =
    'name: x\nsteps:\n  - id: a\n    branches:\n      one: First\n      # Why two\n      two: { prompt: Second }\n';
  const { model, set } = (await editors())(text);
  model.enter(['steps', 0, 'branches', 0]);
  set('Model', 'small');
  model.back();
  model.shift(['steps', 0, 'branches', 0], 1);
  expect(parse(model.text).steps[0].branches).toEqual([
    { name: 'two', prompt: 'Second' },
    { name: 'one', prompt: 'First', model: 'small' },
  ]);
  expect(model.text).toContain('# Why two');
});

test('no keys on any text break the editor or overflow its screen', async () => {
  const open = await editors();
  const texts = [
    pipeline,
    readFileSync(join(root, 'builtin/flows/market-analysis.yaml'), 'utf8'),
    'name: [',
    'name: 名前\ninputs: { a: }\nsteps: [3, &s { id: s, branches: 4, loop: 1 }, *s]',
    '{"name": "x", "steps": {}}',
  ];
  const key = fc.constantFrom('down', 'down', 'up', 'enter', 'enter', 'escape', 'end', ...'adJKu1235', '語 x');
  const look = { width: 40, theme: createTheme({}, false), expanded: false };
  const host = { width: () => 37, keep() {}, redraw() {}, close() {}, editAsYaml: () => new Promise(() => {}) };
  const property = fc.property(
    fc.constantFrom(...texts),
    fc.array(key, { minLength: 25, maxLength: 25 }),
    (text, keys) => {
      const panel = createEditorPanel(open(text).model, host);
      for (const name of keys) {
        panel.handle(/^[a-z]{2,}$/.test(name) ? { type: 'key', name } : { type: 'text', text: name });
        const lines = panel.view().body(look, 12);
        expect([lines.length, lines.filter((line) => cells(line) > 40 || line.includes('could not go on'))]).toEqual([
          12,
          [],
        ]);
      }
    },
  );
  fc.assert(property, { seed: 7, numRuns: 60 });
});
