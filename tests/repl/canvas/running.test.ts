import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { mouse, openCanvas, partsOf } from '../../support/canvas.ts';
import { openChat } from '../../support/chat.ts';
import { setUpCreation, step } from '../../support/fake-media.ts';
import { plain, streamsOf } from '../../support/media-files.ts';
import { needs, setUp } from '../../support/setup.ts';
import { keys } from '../../support/terminal.ts';

beforeEach((context) => needs(context, 'ffmpeg', ['-version']));

const { enter, escape: esc, down, right } = keys;
const picture = step('picture', 'make', { prompt: 'A harbour' });
const edited = step('edited', 'edit', { prompt: 'At night' }, 'picture');
const modelsOf = ({ media }) => media.paid.splice(0).map(({ model }) => model);
const withSteps = (...steps) => setUpCreation([], { workflows: { mine: { steps } } });

test('in a terminal of 80x24 a graph is drawn, connected, disconnected and run', async () => {
  const project = await setUp({ protocol: 'none', files: { 'my photo.png': plain('red') } });
  const chat = await openChat(project, { env: { COLORTERM: 'truecolor' } });
  const parts = (id) => partsOf(chat.lines(), id);
  const press = (typed, wanted) => {
    chat.type(typed);
    return chat.sees(wanted);
  };
  await chat.send('/create');
  await chat.sees('4. blank');
  await press('4', 'Press a to add a step');
  await press(`aimp${enter}`, 'my photo.png');
  await press(enter, '○ import');
  await press(`aexp${enter}`, 'Its ending picks the format');
  await press(`out.jpg${enter}`, /○ import +○ +○ export/);

  await press(mouse.click(parts('import').right), /import +◉/);
  await press(mouse.click(parts('export').left), /import +●─+▸● export/);
  await press(mouse.click(parts('export').head), /○ import +○ +○ export/);
  await press(`${keys.left}c${right}${enter}`, /import +●─+▸● export/);
  await press(`${keys.left}${enter}`, /○ import +○ +○ export/);
  await press('u', '2 to run · Nothing to pay');

  expect(await press('r', '1. Yes, once')).toMatch(/✓ done.*\? asks.*Create out\.jpg/s);
  await chat.sees('tab look around');
  await press('y', /Done in .* saved out\.jpg.*▀{20}/s);
  const y = chat.lines().findIndex((line) => line.includes('▀'));
  const cell = chat.screen.buffer.active.getLine(y).getCell(chat.lines()[y].indexOf('▀'));
  expect(cell.getFgColor()).toBe(0xdc1e1e);
  expect(streamsOf(join(project.folder, 'out.jpg')).video).toMatchObject({ width: 64, height: 36 });
  await press(esc, 'untitled is saved. To open it again: /create untitled');
});

test('after a restart and under a new name, new music is all that is shown to cost, and all that is paid for', async () => {
  const project = await withSteps(picture, step('music', 'music', { prompt: 'Calm' }));
  const first = await openCanvas(project, 'mine', { permissions: 'ask' });
  await first.sees('2 to run · About $0.83');
  first.type('r');
  expect(await first.sees('1. Yes')).toMatch(/○ picture.*Music +\$0\.80.*Spend about \$0\.83/s);
  expect(modelsOf(project)).toEqual([]);
  first.type('y');
  await first.sees(/Done in .* \$0\.83 spent/);
  first.type('n', keys.ctrl('u'), 'Harbour film', enter);
  await first.close();
  expect(modelsOf(project)).toHaveLength(2);

  const second = await openCanvas(project, 'harbour-film');
  await second.sees('Up to date');
  second.type(down, enter, enter, ' and slow', enter, esc);
  expect(await second.sees('1 to run, 1 reused · About $0.80')).toMatch(/↺ reuse.*\$0\.80/s);
  second.type('r');
  await second.sees('Done in');
  expect(modelsOf(project)).toEqual(['elevenlabs/music']);
});

test('a new creation is not given a name that another was run under, nor so its results', async () => {
  const project = await withSteps(picture);
  const first = await openCanvas(project, 'blank');
  first.type('a', 'make', enter, 'A harbour', enter, 'r');
  await first.sees('Done in');
  first.type('n', '-harbour', enter);
  await first.close();
  expect((await openCanvas(project, 'blank')).lines()[0]).toBe('Canvas: untitled-2');
});

test('Stop keeps the job that is under way and starts no other, and nothing can be changed meanwhile', async () => {
  const project = await withSteps(picture, edited);
  const canvas = await openCanvas(project, 'mine');
  project.media.holding = true;
  canvas.type('r');
  await canvas.sees(/busy.*fal is working on it/s);
  canvas.type('d');
  expect(canvas.text()).toContain('It cannot be changed or started while it runs');
  canvas.type(mouse.click({ x: 3, y: 1 }));
  project.media.holding = false;
  await canvas.sees(/Stopped in .* \$0\.03 spent · to run again: About \$0\.06/);
  expect(modelsOf(project)).toEqual(['flux-2-pro']);
});

test('after a crash, Run takes over the paid job and shows its progress, rather than that of a reused step', async () => {
  const project = await withSteps(picture, edited);
  const { media } = project;
  media.fault = (stage, job) => (stage === 'status' && job.model.endsWith('edit') ? 'hang' : undefined);
  const child = project.weft(['run', 'mine', '--permissions', 'all']);
  while (media.paid.length < 2) await media.next('status');
  child.kill('SIGKILL');
  await child;
  Object.assign(media, { fault: () => undefined, holding: true });
  const canvas = await openCanvas(project, 'mine');
  canvas.type('r');
  await canvas.sees(/busy.*edited: Edit.*fal is working on it/s);
  media.holding = false;
  await canvas.sees('Done in');
  expect(modelsOf(project)).toEqual(['flux-2-pro', 'flux-2-pro/edit']);
});

test('a failed step is picked with its reason, and what follows it shows as skipped', async () => {
  const project = await withSteps(picture, edited);
  project.media.fault = (stage) => (stage === 'submit' ? 422 : undefined);
  const canvas = await openCanvas(project, 'mine');
  canvas.type(right, right, 'r');
  expect(await canvas.sees('Failed in')).toMatch(/failed.*skipped.*picture: Make · failed.*It went wrong/s);
});

test('a question that does not fit says so', async () => {
  const project = await withSteps(...Array.from({ length: 20 }, (_, at) => ({ ...picture, id: `p${at}` })));
  const canvas = await openCanvas(project, 'mine', { permissions: 'ask' });
  canvas.type('r');
  expect(await canvas.sees('1. Yes')).toContain('5 more lines. Tab, then esc, shows all of it in the chat.');
  canvas.type('s');
  await canvas.sees('Stopped in');
  expect(modelsOf(project)).toEqual([]);
});

test('a missing key is shown on its step before any run', async () => {
  const project = await setUpCreation([], { keys: [], workflows: { mine: { steps: [picture] } } });
  expect(await (await openCanvas(project, 'mine')).sees('1 step not ready')).toMatch(/! to do.*FAL_KEY/s);
});

test('the footer counts what a run on the canvas has spent so far', async () => {
  const chat = await openChat(await withSteps(picture, { id: 'pause', needs: ['picture'], ask: 'Keep it?' }), {
    args: ['--permissions', 'all'],
  });
  await chat.send('/create mine');
  await chat.sees('About $');
  chat.type('r');
  expect(await chat.sees('Keep it?')).toMatch(/\$0\.0[1-9]\/\$5\.00/);
});
