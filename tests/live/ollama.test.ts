import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { startWorkflow } from '../../src/session/jobs.ts';
import { ledgerOf } from '../support/conversation.ts';
import { dummyKey } from '../support/fake-server/server.ts';
import { writeFiles } from '../support/project.ts';
import { appFor, setUp } from '../support/setup.ts';
import { parrotTemplate, startOllama, toolsTemplate, Unavailable } from './ollama-server.ts';

let ollama: Awaited<ReturnType<typeof startOllama>>;
let unavailable: string | undefined;
beforeAll(async () => {
  ollama = await startOllama().catch((error) => {
    if (!(error instanceof Unavailable)) throw error;
    unavailable = error.message;
  });
});
afterAll(() => ollama?.stop());
beforeEach((context) => context.skip(unavailable !== undefined, unavailable));

const question = 'What is the capital of France?';
const native = (files) => setUp({ protocol: 'none', files, env: { OLLAMA_HOST: ollama.url } });
const flow = (...steps) => ({ 'flow.yaml': { name: 'flow', steps } });
/** This model makes a token of each word. */
const filler = (tokens) => 'The river runs down to the quiet grey sea. '.repeat(tokens / 10);

const chargesOf = (project) => ledgerOf(project).map(({ settled }) => settled);

test('a running Ollama is picked up with no questions, and its usage reaches the receipt and the ledger', async () => {
  const project = await native();
  const turn = await project.json('-p', question);
  expect(turn).toMatchObject({ status: 'done', costUsd: 0, output: expect.stringContaining('Paris') });
  expect(chargesOf(project)).toEqual([
    expect.objectContaining({
      model: 'ollama/smol:latest',
      billing: 'local',
      usage: expect.objectContaining(turn.tokens),
    }),
  ]);
  expect(chargesOf(project)[0].estimated).toBeUndefined();
  expect(turn.tokens.input).toBeGreaterThan(100);
  expect(turn.tokens.output).toBeGreaterThan(0);
});

test("a workflow passes a command's output to the model, and the model's to a command", async () => {
  const project = await native(
    flow(
      { id: 'country', run: 'printf Japan' },
      { id: 'ask', needs: ['country'], prompt: 'What is the capital of {{ steps.country.output }}?' },
      { id: 'save', needs: ['ask'], run: 'echo {{ steps.ask.output }} > answer.txt' },
    ),
  );
  expect((await project.json('run', 'flow.yaml', '--permissions', 'all')).status).toBe('done');
  expect(project.read('answer.txt')).toContain('Tokyo');
});

test('stopping in the middle of a reply ends the run, and what was generated is in the ledger', async () => {
  const project = await native(flow({ id: 'story', prompt: 'Write a very long story about a lighthouse.' }));
  const app = appFor(project);
  const definition = app.catalogFor(project.folder).load('flow.yaml');
  const run = await startWorkflow(app, { ...definition, workspace: project.folder, inputs: {}, options: {} });
  run.listen(({ type }) => type === 'step.text' && run.stop());
  expect((await run.ended).status).toBe('stopped');
  expect(chargesOf(project)).toMatchObject([{ estimated: true }]);
  expect(chargesOf(project)[0].usage.output).toBeGreaterThan(0);
  expect((await project.json('-p', question)).status).toBe('done');
});

test("a prompt longer than Ollama's default window arrives whole", async () => {
  const turn = await (await native()).json('-p', `${filler(4500)}\n\n${question}`);
  expect(turn.status).toBe('done');
  expect(turn.tokens.input).toBeGreaterThan(4500);
});

test("a prompt longer than the model's window fails, and says so", async () => {
  const turn = await (await native()).json('-p', `${filler(9000)}\n\n${question}`);
  expect([turn.status, turn.exitCode]).toEqual(['failed', 1]);
  expect(turn.summary).toMatch(/too long.*8192 tokens/);
});

test('a step that needs tools says that this model has none', async () => {
  const project = await native(flow({ id: 'edit', prompt: 'Edit a file.', tools: ['edit'] }));
  expect((await project.json('run', 'flow.yaml')).summary).toMatch(/smol:latest cannot use tools/);
});

const protocols = {
  Ollama: () => ({ env: { OLLAMA_HOST: ollama.url }, provider: 'ollama' }),
  Chat: () => ({ settings: { servers: { local: { url: `${ollama.url}/v1` } } }, provider: 'local' }),
  Responses: () => ({ env: { OPENAI_BASE_URL: `${ollama.url}/v1`, OPENAI_API_KEY: dummyKey }, provider: 'openai' }),
  Anthropic: () => ({ env: { ANTHROPIC_BASE_URL: ollama.url, ANTHROPIC_API_KEY: dummyKey }, provider: 'anthropic' }),
};

describe.each(Object.keys(protocols))('over the %s protocol', (protocol) => {
  async function connect(template, files) {
    await ollama.derive('tooled', template);
    onTestFinished(() => ollama.remove('tooled'));
    const { env, settings, provider } = protocols[protocol]();
    const project = await setUp({ protocol: 'none', files, env });
    const model = `${provider}/tooled`;
    writeFiles(project.home, {
      'settings.json': { version: 1, model, prices: { [model]: { input: 1, output: 2 } }, ...settings },
    });
    return project;
  }

  /** Has the model say `words`, and nothing else, to a request that offers `read`. */
  async function saying(words) {
    const files = {
      'note.txt': 'The secret word is plum.',
      ...flow({ id: 'look', prompt: 'Read note.txt.', tools: ['read'] }),
    };
    return (await connect(parrotTemplate(words), files)).json('run', 'flow.yaml');
  }

  test('chat is answered, and priced by the usage that the server reports', async () => {
    const project = await connect(toolsTemplate);
    const turn = await project.json('-p', question);
    expect(turn).toMatchObject({ status: 'done', output: expect.stringContaining('Paris') });
    expect(chargesOf(project).map(({ estimated }) => estimated)).toEqual([undefined]);
    expect(turn.costUsd).toBeCloseTo((turn.tokens.input + 2 * turn.tokens.output) / 1e6, 8);
    expect(turn.tokens.input).toBeGreaterThan(100);
  });

  const call = '{"name": "read", "arguments": {"path": "note.txt"}}';
  test.each([
    ['made', `<tool_call>${call}</tool_call>`],
    ['printed as text', call],
  ])('a tool call that is %s is run, and its result reaches the model', async (_, words) => {
    const receipt = await saying(words);
    expect([receipt.status, receipt.steps[0].output]).toEqual(['done', expect.stringContaining('plum')]);
  });

  test.each([
    ['printed with the wrong arguments', call.replace('path', 'file'), /printed a tool call as text/],
    [
      'made to a tool that does not exist',
      `<tool_call>${call.replace('read', 'open')}</tool_call>`,
      /printed a tool call|empty reply/,
    ],
  ])('a tool call that is %s fails the step visibly', async (_, words, reason) => {
    const receipt = await saying(words);
    expect([receipt.status, receipt.summary]).toEqual(['failed', expect.stringMatching(reason)]);
  });
});
