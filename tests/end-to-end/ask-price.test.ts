import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openChat } from '../support/chat.ts';
import { launcher } from '../support/project.ts';
import { setUp } from '../support/setup.ts';
import { keys, startTerminal } from '../support/terminal.ts';

const model = 'anthropic/claude-novel-9';
const start = () => setUp({ script: () => 'Priced and answered.' });
const pricesOf = ({ home }) => JSON.parse(readFileSync(join(home, 'settings.json'), 'utf8')).prices;

function atTerminal(project) {
  const args = [launcher, '-p', 'hello', '--model', model];
  const terminal = startTerminal(process.execPath, args, { cwd: project.folder, env: project.env });
  onTestFinished(terminal.close);
  return terminal;
}

test.each([
  [
    'the chat',
    async (project) => {
      const chat = await openChat(project, { args: ['--model', model] });
      await chat.send('hello');
      return chat;
    },
  ],
  ['a terminal', atTerminal],
])('%s asks for an unknown price until it is given, and then the request runs', async (_, open) => {
  const project = await start();
  const screen = await open(project);
  async function answer(text) {
    screen.type(text);
    await screen.sees(text);
    screen.type(keys.enter);
  }
  await screen.sees('has no known price');
  await answer('cheap');
  await screen.sees('Give two amounts');
  expect(project.server.requests).toEqual([]);
  await answer('$2.5, 14');
  await screen.sees('Priced and answered.');
  expect(pricesOf(project)).toEqual({ [model]: { input: 2.5, output: 14 } });
});

test('with no price given, or no terminal, nothing is called and the command that sets one is named', async () => {
  const project = await start();
  const terminal = atTerminal(project);
  await terminal.sees('has no known price');
  terminal.type(keys.enter);
  await terminal.sees('INPUT OUTPUT');
  expect(await project.weft(['-p', 'hello', '--model', model])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(`weft providers price ${model} INPUT OUTPUT`),
  });
  expect(project.server.requests).toEqual([]);
});
