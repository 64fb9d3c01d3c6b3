import { once } from 'node:events';
import { expect, test } from 'vitest';
import { billOf } from '../support/batched-runs.ts';
import { openChat } from '../support/chat.ts';
import { clientsFor, dialects } from '../support/served-gateway.ts';
import { setUp } from '../support/setup.ts';

const ask = (gateway, text) => dialects.anthropic.ask(clientsFor(gateway), text).then(dialects.anthropic.whole);
const addressIn = (text) => ({
  url: /ANTHROPIC_BASE_URL=(\S+)/.exec(text)[1],
  token: /ANTHROPIC_API_KEY=(\S+)/.exec(text)[1],
});

test("weft gateway serves until it is interrupted, keeps its token, and spends under the month's cap", async () => {
  const project = await setUp({ script: () => ({ text: 'ok', usage: { output: 2000 } }) });
  async function start() {
    const child = project.weft(['gateway', '--port', '0', '--budget', '1']);
    return { child, ...addressIn(String(await once(child.stdout, 'data'))) };
  }
  const first = await start();
  expect(await ask(first, 'Hello')).toBe('ok');
  const taken = await project.weft(['gateway', '--port', new URL(first.url).port]);
  expect(taken).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('--port') });
  first.child.kill('SIGINT');
  expect(await first.child).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('1 call and $0.02 of $1.00'),
  });
  expect((await project.json('budget')).gatewayUsd).toBeCloseTo(billOf(project.server), 8);
  expect((await project.weft(['budget'])).stdout).toContain('Through the gateway: $0.02');

  const second = await start();
  expect(second.token).toBe(first.token);
  await project.weft(['budget', 'month', '0.025']);
  await expect(ask(second, 'More')).rejects.toThrow('weft budget month');
  second.child.kill('SIGTERM');
  expect((await second.child).stderr).toContain("a call was refused, as it did not fit this month's budget");
});

test('/gateway starts and stops it in the chat', async () => {
  const chat = await openChat(await setUp());
  await chat.send('/gateway --port 0');
  const gateway = addressIn(await chat.sees('OPENAI_API_KEY='));
  expect(await ask(gateway, 'Hello')).toBe('ok');
  await chat.send('/gateway');
  await chat.sees('stopped, after 1 call');
  await expect(ask(gateway, 'Hello')).rejects.toThrow(/^Connection/);
});
