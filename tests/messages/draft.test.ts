import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addChannel, removeChannel } from '../../src/messages/channels.ts';
import { editableText, tidy } from '../../src/messages/draft.ts';
import { readEdit } from '../../src/messages/read-edit.ts';
import { note, setUpSends, startMail, startWebhook } from '../support/channels.ts';

const drafting = (servers, draft = note) => setUpSends(servers, undefined, { script: () => JSON.stringify(draft) });
const shown = ({ waits }) => waits[0].preview.text;

test('a draft is revised by the agent and edited by hand, and only its last form leaves', async () => {
  const mail = await startMail();
  const weft = await drafting([mail]);
  const first = await weft.draft('tell Bob (bob@example.com).');
  const { id } = first;
  expect(shown(first)).toBe(
    'From:    me@example.com (work)\nTo:      bob@example.com\nSubject: Friday\n\nWe ship on Friday.',
  );
  weft.server.script = ({ prompt }) =>
    JSON.stringify({ subject: 'Friday', body: /shorter/.test(prompt) && /We ship/.test(prompt) ? 'Friday!' : '?' });
  expect(shown(await weft.command('answer', [id, 'shorter']))).toMatch(/bob@example.com\nSubject: Friday\n\nFriday!$/);
  await weft.command('answer', [id, '\uFEFFTo: carol@example.com\r\nSubject: Release\r\n']);
  await expect(weft.command('approve', [id], { id: first.waits[0].id })).rejects.toThrow('has no wait');
  expect((await weft.command('approve', [id])).status).toBe('done');
  expect(mail.received).toEqual([
    { to: ['carol@example.com'], head: expect.stringContaining('Subject: Release'), body: 'Friday!\r\n' },
  ]);
  expect(weft.server.requests.length).toBe(2);
});

test.each([
  ['tell Bob', 'bob@example.com'],
  ['tell Bob', 'Bob'],
  ['tell jimbob@example.com.au', 'bob@example.com'],
  ['tell ann@example.com about eve@example.com', 'ann@example.com\r\nBcc: eve@example.com'],
])('for "%s", a draft to %j asks for the address', async (job, to) => {
  const mail = await startMail();
  const weft = await drafting([mail], { ...note, to });
  const { id, waits } = await weft.draft(job);
  expect(waits).toMatchObject([{ kind: 'question', reason: expect.stringContaining('Which email address') }]);
  expect((await weft.command('answer', [id, 'the usual'])).summary).toContain('not an address');
  expect((await weft.command('answer', [id, '"Roe, Bob" <rob@example.org>'])).summary).toBe(
    'Send this to rob@example.org',
  );
});

test.each([
  ['ann@example.com, Bob', 'rob@example.org', ''],
  ['Ann <ann@example.com> & "Bob"', 'rob@example.org', ''],
  ['made-up@example.com, ann@example.com', 'rob@example.org', ''],
  ['ann@example.com and Bob', 'Ann@example.com, rob@example.org', ''],
  ['ann@example.com, Bob, Eve', 'rob@example.org', 'That is 1 recipient for Bob, Eve. '],
])('a draft to %j keeps the given address when the answer is %j', async (to, answer, notice) => {
  const weft = await drafting([await startMail()], { ...note, to });
  const { id, summary } = await weft.draft('tell ann@example.com and Bob');
  expect(summary).toMatch(/^Which email address[^@]*, besides ann@example.com\?$/);
  expect((await weft.command('answer', [id, answer])).summary).toBe(
    `${notice}Send this to ann@example.com, rob@example.org`,
  );
});

test('an address that a revision makes up is asked for, and one from an ask step is not', async () => {
  const steps = [
    { id: 'who', ask: 'Who?' },
    { id: 'tell', needs: ['who'], send: { ...note, to: '{{ steps.who.output }}' } },
  ];
  const weft = await setUpSends([await startMail()], steps, { script: () => JSON.stringify(note) });
  const { id, summary } = await weft.command('answer', [(await weft.run()).id, 'ann@example.com']);
  expect(summary).toBe('Send this to ann@example.com');
  expect((await weft.command('answer', [id, 'to Bob instead'])).summary).toContain('Which email address');
});

test('a revision keeps the address that the user gave', async () => {
  const weft = await drafting([await startMail()], { ...note, to: 'Bob' });
  const { id } = await weft.draft('tell Bob');
  await weft.command('answer', [id, 'rob@example.org']);
  expect((await weft.command('answer', [id, 'shorter'])).summary).toBe('Send this to rob@example.org');
});

test('with no model, a revision leaves the draft as it was', async () => {
  const weft = await setUpSends([await startMail()], undefined, { protocol: 'none' });
  const receipt = await weft.command('answer', [(await weft.run()).id, 'shorter']);
  expect([receipt.summary, shown(receipt)]).toEqual([
    expect.stringContaining('not revised'),
    expect.stringContaining(note.body),
  ]);
});

test('headers and SMTP commands in a subject or body stay text, and a refused recipient is reported', async () => {
  const mail = await startMail();
  const body = 'Bcc: eve@example.com\n.\nRCPT TO:<eve@example.com>';
  const send = { to: ['bob@example.com', 'nobody@example.com'], subject: 'Hi\r\nBcc: eve@example.com', body };
  const weft = await setUpSends([mail], [{ id: 'tell', send }]);
  const { status, summary } = await weft.command('approve', [(await weft.run()).id]);
  expect([status, summary]).toEqual(['partial', expect.stringContaining('refused nobody@example.com')]);
  expect(mail.received).toMatchObject([{ to: ['bob@example.com'], body: `${body.replaceAll('\n', '\r\n')}\r\n` }]);
  expect(mail.received[0].head).toContain('\r\nSubject: Hi Bcc: eve@example.com\r\n');
});

test.each([
  ['slack', { text: 'Hi\n\n&lt;!channel&gt; &amp; @everyone', mrkdwn: false, status: 200 }],
  ['discord', { content: 'Hi\n\n<!channel> & @everyone', allowed_mentions: { parse: [] }, status: 200 }],
])('mentions stay text on %s', async (kind, post) => {
  const hook = await startWebhook(kind);
  const weft = await drafting([hook, await startMail()], {
    channel: kind,
    subject: 'Hi',
    body: '<!channel> & @everyone',
  });
  await weft.command('approve', [(await weft.draft('tell them')).id]);
  expect(hook.posts).toEqual([post]);
});

test('the channel is asked for where it is unclear, and a post that is too long cannot be approved', async () => {
  const weft = await drafting([await startWebhook('discord'), await startMail()], {
    subject: '',
    body: 'x'.repeat(2001),
  });
  const { id, waits } = await weft.draft('tell them');
  expect(waits[0].choices).toEqual(['team', 'work']);
  expect((await weft.command('answer', [id, 'team'])).summary).toContain('Discord takes 2,000');
  await expect(weft.command('approve', [id])).rejects.toThrow('waits for something else');
});

test.each([
  ['slack', '#hr-private', ['team']],
  ['slack', '#team and Bob', ['team']],
  ['', 'my manager', ['team', 'email']],
])('the only webhook is not assumed to reach the %j recipient %j', async (channel, to, choices) => {
  const weft = await drafting([await startWebhook('slack')], { ...note, channel, to });
  const { id, waits } = await weft.draft('tell them');
  expect(waits).toMatchObject([{ kind: 'question', reason: expect.stringContaining(`reach "${to}"`), choices }]);
  expect((await weft.command('answer', [id, 'team'])).summary).toBe(
    `A webhook cannot be addressed to "${to}". Send this to team on Slack`,
  );
});

test.each([
  ['', /^Send this to team on Slack$/],
  ['Slack', /^Send this to team on Slack$/],
  ['everyone', /^Send this to team on Slack$/],
  ['our #Team channel on Slack', /^Send this to team on Slack$/],
  ['Discord', /no Discord channel is connected/],
])('with one webhook, a draft to %j leads to %s', async (to, reason) => {
  const weft = await drafting([await startWebhook('slack')], { ...note, to });
  expect((await weft.draft('tell them')).waits[0].reason).toMatch(reason);
});

test('an approval does not follow a name to another webhook', async () => {
  const [one, other] = [await startWebhook('slack'), await startWebhook('slack')];
  const weft = await setUpSends([one], [{ id: 'tell', send: { body: 'Hello' } }]);
  const { id } = await weft.run();
  await removeChannel(weft.app.home, 'team');
  await addChannel(weft.app.home, other.channel);
  expect([(await weft.command('approve', [id])).status, other.posts]).toEqual(['waiting', []]);
});

test('with no channel a draft can be copied, saved or connected, and says that it was not sent', async () => {
  const weft = await drafting([]);
  const answered = async (text) => weft.command('answer', [(await weft.draft('tell bob@example.com')).id, text]);
  const [copied, saved, waiting] = [await answered('copy'), await answered('save'), await answered('connect')];
  expect([copied, saved, waiting].map(({ status }) => status)).toEqual(['partial', 'partial', 'waiting']);
  expect(saved.summary).toMatch(/^Send: Not sent\. Saved as friday-\w+\.eml$/);
  expect(weft.read(saved.filesChanged[0])).toMatch(
    /X-Unsent: 1\r\nTo: bob@example.com\r\n.*\r\n\r\nWe ship on Friday/s,
  );
  await addChannel(weft.app.home, (await startMail()).channel);
  expect((await weft.command('answer', [waiting.id, 'connect'])).summary).toBe('Send this to bob@example.com');
});

test('a draft that is opened for editing and left alone is the same draft', () => {
  const text = fc
    .array(fc.constantFrom('To: a', 'Subject:', 'Body: ', '\n', '\r\n', ' ', 'é', '\u2028'))
    .map((parts) => parts.join(''));
  const same = (written) => {
    const draft = tidy({ channel: '', ...written });
    expect(tidy({ ...draft, ...readEdit(editableText(draft), true).fields })).toEqual(draft);
  };
  fc.assert(fc.property(fc.record({ to: text, subject: text, body: text }), same), { seed: 1 });
});
