import { expect, test } from 'vitest';
import { readEdit } from '../../src/messages/read-edit.ts';
import { note, setUpSends, startMail, startWebhook } from '../support/channels.ts';
import { latch } from '../support/chat.ts';
import { nextEvent } from '../support/runs.ts';

const edit = 'To: carol@example.com\n\nMy own words.';
const edited = { preview: { text: expect.stringMatching(/carol@example.com.*My own words\.$/s) } };
const recipients = ({ received }) => received.flatMap(({ to }) => to);

test('after a kill on the way, again repeats the edited draft, with or without --force', async () => {
  const mail = await startMail();
  const arrived = latch();
  mail.afterData = arrived.open;
  const weft = await setUpSends([mail]);
  const { id } = await weft.run();
  await weft.command('answer', [id, edit]);
  const sender = weft.weft(['approve', id]);
  await arrived.opened;
  sender.kill('SIGKILL');
  await sender;
  mail.afterData = (done) => done();
  const [again, forced] = [await weft.command('again', [id]), await weft.command('again', [id], { force: 'tell' })];
  for (const { waits } of [again, forced]) expect(waits).toMatchObject([{ kind: 'uncertain', ...edited }]);
  expect((await weft.command('approve', [again.id])).status).toBe('done');
  expect(recipients(mail)).toEqual(['carol@example.com', 'carol@example.com']);
});

test.each([
  ['still waits', undefined, {}],
  ['was discarded', 'reject', {}],
  ['was sent, and is forced', 'approve', { force: 'tell' }],
])('again keeps the edits to a draft that %s, until the workflow gives another', async (_, command, options) => {
  const weft = await setUpSends([await startMail()]);
  const { id } = await weft.run();
  await weft.command('answer', [id, edit]);
  if (command) await weft.command(command, [id]);
  const again = await weft.command('again', [id], options);
  expect(again.waits).toMatchObject([{ kind: 'approval', ...edited }]);
  await weft.command('answer', [again.id, 'Subject: Later']);
  expect((await weft.command('again', [again.id], options)).waits[0].preview.text).toMatch(/carol.*Later/s);
  weft.define([{ id: 'tell', send: { ...note, body: 'Monday.' } }]);
  expect((await weft.command('again', [again.id], options)).waits[0].preview.text).toMatch(/bob.*Monday/s);
});

test('a run that waits while its again tries an edited draft offers that one as the repeat', async () => {
  const mail = await startMail();
  mail.afterData = (_, drop) => drop();
  const weft = await setUpSends([mail]);
  const { id } = await weft.run();
  const again = await weft.command('again', [id]);
  const { run } = await weft.call('resume', [id]);
  run.setAttended(true);
  const asked = await nextEvent(run, 'wait.opened');
  await weft.command('answer', [again.id, edit]);
  await weft.command('approve', [again.id]);
  const doubt = nextEvent(run, 'wait.opened');
  run.settle(asked.id, { type: 'approve' });
  expect((await doubt).request).toMatchObject({ kind: 'uncertain', ...edited });
  run.stop();
  await run.ended;
});

test('a new message is not passed off as the repeat of one that is in doubt', async () => {
  const mail = await startMail();
  mail.afterData = (_, drop) => drop();
  const weft = await setUpSends([mail]);
  const { id } = await weft.command('approve', [(await weft.run()).id]);
  weft.define([{ id: 'tell', send: { ...note, body: 'Monday.' } }]);
  expect((await weft.command('again', [id])).waits[0].reason).toContain(`Run ${id} tried another version`);
});

test.each([
  ['To: a@b.c\nCc: d@e.f', false, { to: 'a@b.c' }, ['Cc: d@e.f']],
  ['Cc: d@e.f', false, {}, ['Cc: d@e.f']],
  ['bcc:d@e.f\nSubject: S\n\nText', false, { subject: 'S', body: '\nText' }, ['bcc:d@e.f']],
  ['To: a@b.c\nTo: d@e.f', false, { to: 'a@b.c' }, ['To: d@e.f']],
  ['Priority: high\nSubject: S', false, { subject: 'S' }, ['Priority: high']],
  ['To: a@b.c,\n  d@e.f', false, { to: 'a@b.c, d@e.f' }, []],
  ['To: a\nCc: d\nSubject: S\n\nText', true, { to: 'a', subject: 'S', body: '\nText' }, ['Cc: d']],
  ['Subject: S\n\nCc: d', false, { subject: 'S', body: '\nCc: d' }, []],
  ['Subject: S\nhttps://example.com', false, { subject: 'S', body: 'https://example.com' }, []],
  ['Body: Text\nCc: d', false, { body: 'Text\nCc: d' }, []],
  ['Note: we ship', true, { body: 'Note: we ship' }, []],
  ['Tone: warmer', false, undefined, undefined],
])('the edit %j (whole: %s) sets %j and leaves out %j', (text, isWhole, fields, strays) => {
  expect(readEdit(text, isWhole)).toEqual(fields && { fields, strays });
});

test('a header that a message cannot have is named, and kept for the editor, and the body stays', async () => {
  const weft = await setUpSends([await startMail()]);
  const { waits } = await weft.command('answer', [(await weft.run()).id, 'To: carol@example.com\nCc: dan@example.com']);
  expect(waits[0].reason).toMatch(/^Left out "Cc: dan@example.com".*Send this to carol@example.com$/);
  expect(waits[0].preview.text).toMatch(/Subject: Friday\n\nWe ship on Friday\.$/);
  expect(waits[0].draft.text).toContain('\nCc: dan@example.com\n');
});

const post = { channel: 'slack', to: 'the team', subject: '', body: 'Hello' };
async function posting(draft = post) {
  const [slack, discord] = [await startWebhook('slack'), await startWebhook('discord')];
  discord.channel.name = 'fans';
  return setUpSends([await startMail(), slack, discord], undefined, { script: () => JSON.stringify(draft) });
}

test.each([
  [[], /^Send this to team on Slack$/],
  [['to=bob@example.com'], /^Send this to bob@example.com$/],
  [['to=#fans'], /^Send this to fans on Discord$/],
  [['to=Bob'], /^There is no channel "Bob"\. Which/],
  [['to=bob@example.com', 'channel=slack'], /^No email goes to bob@example.com.*Send this to team on Slack$/],
])('where the agent picks Slack, the inputs %j lead to %s', async (input, reason) => {
  expect((await (await posting()).draft('tell them', { input })).waits[0].reason).toMatch(reason);
});

test.each([
  ['To: bob@example.com', /^Send this to bob@example.com$/],
  ['Channel: team\nTo: bob@example.com\nSubject:\n\nHello', /^Send this to bob@example.com$/],
  ['To: fans', /^Send this to fans on Discord$/],
  ['To: Bob', /^There is no channel "Bob"\. Which/],
  ['Subject: Hi', /^Send this to team on Slack$/],
  ['send it to bob@example.com instead', /^Send this to bob@example.com$/],
])('a draft for Slack that is answered with %j leads to %s', async (text, reason) => {
  const weft = await posting();
  const { id } = await weft.draft('tell them');
  weft.server.script = () => JSON.stringify({ ...post, to: 'bob@example.com' });
  expect((await weft.command('answer', [id, text])).waits[0].reason).toMatch(reason);
});

test('an email that is moved to Slack stays there through a revision', async () => {
  const weft = await posting({ ...note, channel: 'email' });
  const { id } = await weft.draft('tell bob@example.com');
  for (const text of ['Channel: team\nTo: bob@example.com', 'shorter'])
    expect((await weft.command('answer', [id, text])).waits[0].reason).toMatch(/Send this to team on Slack$/);
});
