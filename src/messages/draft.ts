import { readRecipients } from './addresses.ts';
import { type Channel, channelKinds } from './channels.ts';

/** `channel` is a channel's name or kind, and `to` is for email. Either may still be empty or wrong. */
export type Draft = { channel: string; to: string; subject: string; body: string };

/** What leaves. */
export type Message = { to: string[]; subject: string; body: string };

const oneLine = (text: string) => text.replace(/[\s\p{Cc}]+/gu, ' ').trim();

/** Done before a draft is shown, so that nothing need be done to it after it is approved. */
export function tidy({ channel, to, subject, body }: Draft): Draft {
  return {
    channel: oneLine(channel),
    to: oneLine(to),
    subject: oneLine(subject),
    body: body
      .replace(/\r\n?/g, '\n')
      .replace(/^\uFEFF?\n*/, '')
      .trimEnd(),
  };
}

/** What the user approves. */
export function showDraft({ to, subject, body }: Draft, channel?: Channel): string {
  const heading =
    channel && channel.kind !== 'smtp'
      ? [`To:      ${channel.name} (${channelKinds[channel.kind]})`]
      : [
          ...(channel ? [`From:    ${channel.from} (${channel.name})`] : []),
          `To:      ${readRecipients(to)?.join(', ') ?? `${to} (no address yet)`.trim()}`,
        ];
  return [...heading, `Subject: ${subject || '(none)'}`, '', body].join('\n');
}

/** The form in which a draft is edited by hand, which `readEdit` reads back. */
export function editableText({ to, subject, body }: Draft, channel?: Channel, strays: string[] = []): string {
  return [
    ...(channel ? [`Channel: ${channel.name}`] : []),
    ...(channel && channel.kind !== 'smtp' ? [] : [`To: ${to}`]),
    `Subject: ${subject}`,
    ...strays,
    '',
    body,
  ].join('\n');
}

/** Slack and Discord have no subject, so it becomes the first line. */
export const asPost = ({ subject, body }: Pick<Draft, 'subject' | 'body'>): string =>
  subject ? `${subject}\n\n${body}` : body;
