import { expect, test } from 'vitest';
import { calling, filesUnder, replies } from '../support/conversation.ts';
import { setUp } from '../support/setup.ts';

const said = ({ messages }) => messages.map(({ text }) => text);

test('the answer goes to standard output, and tool calls and retries to standard error', async () => {
  const limited = { status: 429, error: 'Slow down', headers: { 'retry-after': '0.1' } };
  const script = replies(limited, calling('read', { path: 'a' }, { text: 'Looking.' }), 'It says \x1b[2Jalpha.');
  const { stdout, stderr, exitCode } = await (await setUp({ files: { a: 'alpha' }, script })).weft([
    '-p',
    'what is in a?',
  ]);
  expect([stdout, exitCode]).toEqual(['It says alpha.', 0]);
  expect(stderr).toMatch(/Retry 1 of 5 in 0\.1s: anthropic: Slow down \(HTTP 429\)\.\n.*Read a: 1 line/);
});

test('piped input is added to the text, or is the text', async () => {
  const project = await setUp();
  await project.weft(['-p', 'explain'], { input: 'a log\n' });
  await project.weft(['-p'], { input: 'a log\n' });
  expect(project.server.requests.map(said)).toEqual([['explain\n\na log'], ['a log']]);
  expect(await project.weft(['-p'])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('nothing to send') });
});

test('-c continues the last thread, thinking included', async () => {
  const project = await setUp({ script: () => ({ thinking: 'so', text: 'ok' }) });
  for (const args of [
    ['-p', 'one'],
    ['-p', 'two'],
    ['-c', '-p', 'three'],
  ])
    await project.weft(args);
  expect(project.server.requests.map(said)).toEqual([['one'], ['two'], ['two', 'ok', 'three']]);
  expect(project.server.requests[2].body.messages[1].content[0].type).toBe('thinking');
});

test('--json prints one document, for an answer and for a failure', async () => {
  const project = await setUp({ script: replies('ok', { status: 400, error: 'No' }) });
  const [good, bad] = [await project.json('-p', 'go'), await project.json('-p', 'go')];
  expect([good.status, good.output, good.costUsd > 0, good.exitCode]).toEqual(['done', 'ok', true, 0]);
  expect([bad.status, bad.output, bad.exitCode]).toEqual(['failed', undefined, 1]);
});

test('an edit waits with exit 3, and `weft approve` finishes the turn and adds it to the thread', async () => {
  const project = await setUp({
    files: { a: 'one\n' },
    script: replies(calling('edit', { path: 'a', old: 'one', new: 'two' }), 'Changed.'),
  });
  const waiting = await project.weft(['-p', 'change it']);
  expect([waiting.exitCode, waiting.stdout, project.read('a')]).toEqual([3, '', 'one\n']);
  expect(waiting.stderr).toMatch(/Edit a[\s\S]*-\s*one[\s\S]*\+\s*two/);
  const approved = await project.weft(['approve', /weft approve ([\w-]+)/.exec(waiting.stderr)[1]]);
  expect([approved.exitCode, approved.stdout, project.read('a')]).toEqual([0, 'Changed.', 'two\n']);
  await project.weft(['-c', '-p', 'why?']);
  expect(project.server.requests.map(said).slice(2)).toEqual([
    ['change it', '', 'Edited a (+1 -1).', 'Changed.', 'why?'],
  ]);
});

test("a question waits, and `weft answer` gives the model the user's words", async () => {
  const project = await setUp({
    script: replies(calling('ask_user', { question: 'Colour?' }), ({ results }) => results[0].text),
  });
  const { id, exitCode } = await project.json('-p', 'paint');
  expect([exitCode, (await project.weft(['answer', id, 'dark', 'blue'])).stdout]).toEqual([3, 'dark blue']);
});

test.each([
  ['anthropic', 'ANTHROPIC_API_KEY', 'anthropic/claude-sonnet-5-6'],
  ['responses', 'OPENAI_API_KEY', 'openai/gpt-6-luna'],
  ['chat', 'LOCAL_KEY', 'local/fake-model'],
  ['ollama', 'OLLAMA_API_KEY', 'ollama-cloud/fake:8b'],
])('a bad key over %s is one clear line, and is written nowhere', async (protocol, variable, model) => {
  const project = await setUp({ protocol, env: { [variable]: 'sk-wrong-key' }, server: { keyed: true } });
  if (protocol === 'chat')
    await project.weft([
      'providers',
      'add',
      'local',
      `${project.server.url}/compatible/v1`,
      '--key-variable',
      variable,
    ]);
  const { stdout, stderr, exitCode } = await project.weft(['-p', 'go', '--model', model]);
  expect([stdout, stderr]).toEqual([
    '',
    `${model.split('/')[0]} did not accept the API key (HTTP 401). Check ${variable}.`,
  ]);
  expect(exitCode).toBeGreaterThan(0);
  expect(JSON.stringify(filesUnder(project.base))).not.toContain('sk-wrong');
});
