import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { channels } from '../../src/commands/channels.ts';
import { note, password, setUpSends, startMail, startWebhook } from '../support/channels.ts';
import { openChat } from '../support/chat.ts';
import { keys } from '../support/terminal.ts';

const call = async ({ app }, line, secret = '', options = {}) =>
  channels.run({ args: line.split(' '), options }, { app, readSecret: async () => secret });

const filesWith = (home, text) =>
  readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name), 'utf8').includes(text))
    .map(({ name }) => name);

test.each(['slack', 'discord'])('a %s channel is added, tested and removed with nothing posted', async (kind) => {
  const { channel, posts } = await startWebhook(kind);
  const weft = await setUpSends([]);
  expect((await call(weft, `add team ${kind}`, channel.secret)).json.works).toBe(true);
  expect((await call(weft, `add gone ${kind}`, `${channel.secret}0`)).json.works).toBe(false);
  await expect(call(weft, 'test gone')).rejects.toThrow('answered 404');
  await expect(call(weft, `add Team ${kind}`, channel.secret)).rejects.toThrow('already');
  await expect(call(weft, `add other ${kind} ${channel.secret}`)).rejects.toThrow('stays in your history');
  expect(JSON.stringify(await call(weft, 'list'))).not.toContain('token');
  for (const name of ['team', 'gone']) await call(weft, `remove ${name}`);
  expect([posts, filesWith(weft.home, 'token')]).toEqual([[], []]);
});

test('a password is kept with the keys, and nowhere else even if a run is given it', async () => {
  const { channel } = await startMail();
  const weft = await setUpSends([], [{ id: 'tell', send: { ...note, body: '{{ inputs.job }}' } }]);
  const options = { host: [`127.0.0.1:${channel.port}`], from: ['Me <me@example.com>'], user: ['me'] };
  expect((await call(weft, 'add work email', password, options)).json.works).toBe(true);
  expect((await weft.command('approve', [(await weft.run({}, `It is ${password}`)).id])).status).toBe('done');
  expect(filesWith(weft.home, password)).toEqual(['keys.json']);
});

test('in the chat a draft connects a channel, is edited there and in $EDITOR, and is sent', async () => {
  const { channel, posts } = await startWebhook('slack');
  const weft = await setUpSends([], undefined, { script: () => JSON.stringify({ subject: '', body: note.body }) });
  const chat = await openChat(weft, { env: { EDITOR: 'perl -pi -e s/Friday/Monday/' } });
  const press = async (seen, key) => {
    await chat.sees(seen);
    chat.type(key);
  };
  await chat.send(`/channels add team slack ${channel.secret}`);
  await chat.sees('stays in your history');
  await chat.send('/run draft-message tell the team');
  await press('Connect a channel', 'a');
  await press('Add Slack', '2');
  await press('A name for it', `my team${keys.enter}`);
  await press('That will not do', `team${keys.enter}`);
  await press('webhook URL', `${keys.paste(channel.secret)}${keys.enter}`);
  await press('1. Send', 'e');
  await press('Edit the message', `${keys.ctrl('j')}Thanks${keys.enter}`);
  // A second Enter, meant as a new paragraph, leads back to the editor.
  await press(/Thanks.*› 2\. Edit it.*enter choose/s, keys.enter);
  await press('Edit the message', keys.ctrl('g'));
  await press(/Monday.*1\. Send/s, `y${keys.enter}`);
  await chat.sees('Sent to team on Slack');
  expect(posts.map(({ text }) => text)).toEqual(['We ship on Monday.\nThanks']);
  expect(filesWith(weft.home, 'webhook-token')).toEqual(['keys.json']);
});
