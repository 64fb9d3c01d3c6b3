import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { approve } from '../../src/commands/settle.ts';
import { journalFile } from '../../src/engine/run-store.ts';
import { addChannel } from '../../src/messages/channels.ts';
import { note, setUpSends, startMail, startWebhook } from '../support/channels.ts';
import { latch } from '../support/chat.ts';
import { nextEvent } from '../support/runs.ts';

const kinds = ({ waits }) => waits.map(({ kind }) => kind);

test('a send asks in every mode, and read-only denies it', async () => {
  const mail = await startMail();
  const weft = await setUpSends([mail]);
  for (const permissions of ['ask', 'auto', 'all'])
    expect(kinds(await weft.run({ permissions }))).toEqual(['approval']);
  expect((await weft.run({ permissions: 'read-only' })).status).toBe('failed');
  expect(mail.received).toEqual([]);
});

test('a rejected send is skipped and stops the run', async () => {
  const mail = await startMail();
  const weft = await setUpSends(
    [mail],
    [
      { id: 'tell', send: note },
      { id: 'next', needs: ['tell'], run: 'true' },
    ],
  );
  const { status, statuses, summary } = await weft.command('reject', [(await weft.run()).id, 'too early']);
  expect([status, statuses, mail.received]).toEqual(['stopped', { tell: 'skipped', next: 'skipped' }, []]);
  expect(summary).toBe('Not sent: you rejected it (too early)');
});

test('again repeats a finished send only with --force, and says when the message has changed', async () => {
  const mail = await startMail();
  const weft = await setUpSends([mail]);
  const { id } = await weft.run();
  await weft.command('answer', [id, 'Subject: Edited']);
  await weft.command('approve', [id]);
  const again = await weft.command('again', [id]);
  expect([again.status, again.statuses.tell]).toEqual(['done', 'reused']);
  weft.define([{ id: 'tell', send: { ...note, body: 'Monday.' } }]);
  const changed = await weft.command('again', [again.id]);
  expect([changed.status, mail.received.length]).toEqual(['partial', 1]);
  const forced = await weft.command('again', [changed.id], { force: 'tell' });
  expect([kinds(forced), mail.received.length]).toEqual([['approval'], 1]);
  await weft.command('approve', [forced.id]);
  expect(mail.received.map(({ body }) => body.trim())).toEqual([note.body, 'Monday.']);
});

test('a loop does not send the same message twice', async () => {
  const mail = await startMail();
  const check = { id: 'check', needs: ['tell'], run: 'test -e seen || ! touch seen', loop: { to: 'tell', max: 2 } };
  const weft = await setUpSends([mail], [{ id: 'tell', send: note }, check]);
  const receipt = await weft.command('approve', [(await weft.run()).id]);
  expect([receipt.status, receipt.step('tell').round, mail.received.length]).toEqual(['done', 2, 1]);
});

test('a run and its again, approved at the same moment, send one message', async () => {
  const mail = await startMail();
  const weft = await setUpSends([mail]);
  const { id } = await weft.run();
  const again = await weft.command('again', [id]);
  await Promise.all([id, again.id].map((each) => weft.command('approve', [each])));
  expect(mail.received.length).toBe(1);
});

test('a connection that drops after the data is uncertain, through resume and again, until the user decides', async () => {
  const mail = await startMail();
  mail.afterData = (_, drop) => drop();
  const weft = await setUpSends([mail]);
  const { id } = await weft.run();
  for (const command of ['approve', 'resume', 'again'])
    expect(kinds(await weft.command(command, [id]))).toEqual(['uncertain']);
  expect(mail.received.length).toBe(1);
  expect(kinds(await weft.command('approve', [id]))).toEqual(['uncertain']);
  expect([(await weft.command('reject', [id])).status, mail.received.length]).toEqual(['partial', 2]);
});

test('a send that was in doubt only while another run had it on its way is not made again', async () => {
  const mail = await startMail();
  const arrived = new Promise((resolve) => Object.assign(mail, { afterData: resolve }));
  const weft = await setUpSends([mail]);
  const { id } = await weft.run();
  const again = await weft.command('again', [id]);
  const first = weft.command('approve', [id]);
  const accept = await arrived;
  mail.afterData = (done) => done();
  const { run } = await weft.call('resume', [again.id]);
  run.setAttended(true);
  const doubt = await nextEvent(run, 'wait.opened');
  accept();
  expect([doubt.request.kind, (await first).status]).toEqual(['uncertain', 'done']);
  run.settle(doubt.id, { type: 'approve' });
  expect([(await run.ended).steps.get('tell').status, mail.received.length]).toEqual(['reused', 1]);
});

test('an approval that was given before a send became uncertain does not send it again', async () => {
  const mail = await startMail();
  mail.afterData = (_, drop) => drop();
  const weft = await setUpSends([mail]);
  const { id } = await weft.run();
  const givenAt = Date.now();
  await weft.command('approve', [id]);
  const late = approve.run({ args: [id], options: {} }, { app: weft.app, givenAt });
  await expect(late).rejects.toThrow(/had moved on.*may or may not.*--id w2/s);
  expect(mail.received.length).toBe(1);
});

test('a send that is stopped after the data says so, and a resume asks', async () => {
  const mail = await startMail();
  const weft = await setUpSends([mail]);
  const run = await weft.start();
  mail.afterData = run.stop;
  run.setAttended(true);
  run.settle((await nextEvent(run, 'wait.opened')).id, { type: 'approve' });
  expect((await run.ended).steps.get('tell').note).toContain('may or may not');
  expect([kinds(await weft.command('resume', [run.state.header.id])), mail.received.length]).toEqual([
    ['uncertain'],
    1,
  ]);
});

test('a send that outlasts its step says that it may have left, and a resume asks', async () => {
  const mail = await startMail();
  mail.afterData = () => {};
  const weft = await setUpSends([mail], [{ id: 'tell', send: note, timeout: '1500ms' }]);
  const { id, summary } = await weft.command('approve', [(await weft.run()).id]);
  expect(summary).toMatch(/Timed out.*may or may not/);
  expect(kinds(await weft.command('resume', [id]))).toEqual(['uncertain']);
});

test('a refusal is certain, and a resume brings the edited draft back for a new approval', async () => {
  const mail = await startMail();
  const weft = await setUpSends([mail]);
  const { id } = await weft.run();
  await weft.command('answer', [id, 'Body: My own words.']);
  mail.password = 'changed';
  const failed = await weft.command('approve', [id]);
  expect([failed.status, failed.summary]).toEqual([
    'failed',
    expect.stringMatching(/Not sent.*Bad \[channel secret\]/),
  ]);
  const { waits } = await weft.command('resume', [id]);
  expect(waits).toMatchObject([{ kind: 'approval', preview: { text: expect.stringContaining('My own words.') } }]);
});

test.each([
  [[429, 429], 'done', 1],
  [[429, 429, 429], 'failed', 0],
  [[403], 'failed', 0],
  [[502], 'waiting', 1],
  [['drop'], 'waiting', 1],
])('a webhook that answers %j leaves the run %s with %i posted', async (faults, status, posts) => {
  const hook = await startWebhook('slack');
  hook.faults = [...faults];
  const weft = await setUpSends([hook], [{ id: 'tell', send: { body: 'Hello' } }]);
  expect([(await weft.command('approve', [(await weft.run()).id])).status, hook.posts.length]).toEqual([status, posts]);
});

test('two processes approve at once, the sender is killed after the data, and it has left once', async () => {
  const mail = await startMail();
  const arrived = latch();
  mail.afterData = arrived.open;
  const weft = await setUpSends([mail]);
  const { id } = await weft.run();
  const approvers = [1, 2].map(() => weft.weft(['approve', id, '--id', 'w1']));
  await arrived.opened;
  for (const approver of approvers) approver.kill('SIGKILL');
  await Promise.all(approvers);
  expect([kinds(await weft.command('resume', [id])), mail.received.length]).toEqual([['uncertain'], 1]);
});

test("a channel's secret is redacted as what it is, also when another window added it", async () => {
  const { channel } = await startWebhook('slack');
  const { app } = await setUpSends([]);
  expect(app.engine.redact(channel.secret)).toBe(channel.secret);
  await addChannel(app.home, channel);
  await expect.poll(() => app.engine.redact(channel.secret), { timeout: 10_000 }).toBe('[channel secret]');
});

test('an edited draft in an older journal is taken up', async () => {
  const weft = await setUpSends([await startMail()]);
  const { id } = await weft.run();
  await weft.command('answer', [id, 'Body: My own words.']);
  const file = journalFile(weft.app.home, id);
  const older = readFileSync(file, 'utf8').replace(/"step.remembered"(.*?),"key":"draft 1"/, '"step.kept"$1');
  expect(older).toContain('"step.kept"');
  writeFileSync(file, older);
  const { waits } = await weft.command('resume', [id]);
  expect(waits).toMatchObject([{ preview: { text: expect.stringContaining('My own words.') } }]);
});

test('where another process sends, only an approval that names the doubt sends again', async () => {
  const mail = await startMail();
  mail.afterData = (_, drop) => drop();
  const weft = await setUpSends([mail]);
  const run = await weft.start();
  const { id } = run.state.header;
  run.setAttended(true);
  await nextEvent(run, 'wait.opened');
  const doubt = nextEvent(run, 'wait.opened');
  await weft.command('approve', [id]);
  await doubt;
  mail.afterData = (done) => done();
  await expect(weft.command('approve', [id])).rejects.toThrow(/may or may not.*--id w2/s);
  expect(mail.received.length).toBe(1);
  await weft.command('approve', [id], { id: 'w2' });
  expect([(await run.ended).status, mail.received.length]).toEqual(['done', 2]);
});
