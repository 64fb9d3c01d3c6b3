import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesUnder } from '../support/conversation.ts';
import { dummyKey } from '../support/fake-server/server.ts';
import { writeFiles } from '../support/project.ts';
import { setUp } from '../support/setup.ts';

const models = (project) => project.server.requests.map(({ model }) => model);

test.each([
  ['an Anthropic key', 'anthropic', 'claude-sonnet-5-6'],
  ['an OpenAI key', 'responses', 'gpt-6.2-sol'],
  ['a running Ollama', 'ollama', 'fake:8b'],
])('%s is picked up with no questions', async (_, protocol, model) => {
  const project = await setUp({ protocol });
  expect(await project.weft(['-p', 'hello'])).toMatchObject({ stdout: 'ok', stderr: '', exitCode: 0 });
  expect(models(project)).toEqual([model]);
});

test('with no provider, what needs a model exits 2 with the way out before anything runs, and the rest works', async () => {
  const steps = [{ id: 'touch', run: 'touch made' }];
  const files = {
    'plain.yaml': { name: 'plain', steps },
    'mixed.yaml': { name: 'mixed', steps: [...steps, { id: 'say', prompt: 'Hi' }] },
  };
  const project = await setUp({ protocol: 'none', files });
  for (const args of [
    ['-p', 'hello'],
    ['run', 'mixed.yaml', '--permissions', 'all'],
  ]) {
    expect(await project.weft(args)).toMatchObject({
      exitCode: 2,
      stdout: '',
      stderr: expect.stringMatching(/^No model provider.*ANTHROPIC_API_KEY.*Ollama.*\/providers.*$/),
    });
  }
  expect(project.has('made')).toBe(false);
  expect([(await project.json('run', 'plain.yaml', '--permissions', 'all')).status, project.has('made')]).toEqual([
    'done',
    true,
  ]);
});

test('a key is stored with mode 600 and nowhere else, is used at once, and can be removed', async () => {
  const project = await setUp({ protocol: 'none' });
  const file = join(project.home, 'keys.json');
  const outputs = [
    await project.weft(['providers', 'key', 'anthropic'], { input: `${dummyKey}\n` }),
    await project.weft(['providers', '--json']),
    await project.weft(['-p', 'hello', '--events']),
  ];
  expect(outputs.map(({ exitCode, stdout, stderr }) => [exitCode, (stdout + stderr).includes(dummyKey)])).toEqual(
    Array(3).fill([0, false]),
  );
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(
    Object.entries(filesUnder(project.base)).flatMap(([path, text]) => (text.includes(dummyKey) ? path : [])),
  ).toEqual([file]);
  await project.weft(['providers', 'remove', 'anthropic']);
  expect((await project.weft(['-p', 'hello'])).exitCode).toBe(2);
});

test.each([
  ['the provider refuses it', [], 'sk-wrong', 'did not accept'],
  ['it is two words', [], 'sk-wrong words', 'not a key'],
  ['it is given as an argument', ['sk-wrong'], dummyKey, 'history'],
])('a key is not stored when %s', async (_, args, input, reason) => {
  const project = await setUp({ protocol: 'none' });
  const { exitCode, stderr } = await project.weft(['providers', 'key', 'openai', ...args], { input });
  expect([exitCode, stderr.includes(reason), stderr.includes('sk-'), filesUnder(project.home)]).toEqual([
    2,
    true,
    false,
    {},
  ]);
});

test('an added server is listed and used', async () => {
  const project = await setUp({ protocol: 'none' });
  await project.weft(['providers', 'add', 'studio', `${project.server.url}/compatible/v1`]);
  expect((await project.json('providers')).flatMap(({ name, connected }) => (connected ? name : []))).toEqual([
    'studio',
  ]);
  expect([(await project.weft(['-p', 'hello'])).stdout, models(project)]).toEqual(['ok', ['fake-model']]);
});

test('`weft model` shows and sets the model, and the tiers follow its provider', async () => {
  const project = await setUp({ env: { OPENAI_API_KEY: dummyKey } });
  await project.weft(['model', 'openai/gpt-6.1-terra']);
  expect(await project.json('model')).toEqual({
    model: 'openai/gpt-6.1-terra',
    small: 'openai/gpt-6-luna',
    medium: 'openai/gpt-6.1-terra',
    large: 'openai/gpt-6.3-astra',
  });
  expect(await project.json('model', 'large')).toEqual({ model: 'anthropic/claude-opus-5-6' });
  expect((await project.weft(['model', 'antropic/x'])).stderr).toContain('Did you mean "anthropic"?');
  await project.weft(['-p', 'hello']);
  expect(models(project)).toEqual(['claude-opus-5-6']);
});

test('a named model is never replaced by one that is connected', async () => {
  const project = await setUp();
  const { exitCode, stderr } = await project.weft(['-p', 'hello', '--model', 'openai/gpt-6-luna']);
  expect([exitCode, stderr, models(project)]).toEqual([2, expect.stringContaining('OPENAI_API_KEY'), []]);
});

test('tiers in the settings must name models', async () => {
  const project = await setUp();
  writeFiles(project.home, { 'settings.json': { tiers: { medium: 'small', small: 'medium' } } });
  expect(await project.weft(['-p', 'hello'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('settings.json: "small" is not a model'),
  });
});
