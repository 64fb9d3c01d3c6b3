import { type Channel, type ChannelKind, kindNamed } from './channels.ts';
import type { Draft } from './draft.ts';

const holdsAddress = (to: string) => /\S@/.test(to);
const called = (word: string, all: Channel[]) =>
  all.filter(({ name }) => name.toLowerCase() === word.replace(/^#/, '').toLowerCase());

const wordsOf = (text: string) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const filler = /^(the|our|my|in|on|channel|server|workspace|chat|all|everyone|everybody)$/;
/** Whom a recipient or a channel's name stands for: "team" for "our #team channel", and no one for "Slack". */
const whoIs = (text: string) =>
  wordsOf(text)
    .filter((word) => !filler.test(word) && !kindNamed(word))
    .join('');

/** A webhook takes no recipient, so only its name says whom it reaches. */
export const reaches = ({ kind, name }: Channel, to: string): boolean =>
  kind === 'smtp' || ['', whoIs(name)].includes(whoIs(to));

/** The channels that a draft could go through, and the kind that it needs. `problem` is why none can be assumed. */
export function channelsFor(
  { channel, to }: Draft,
  all: Channel[],
): { fitting: Channel[]; kind?: ChannelKind; problem?: string } {
  const named = called(channel || to, all);
  if (named.length > 0) return { fitting: named };
  const kind = kindNamed(channel) ?? (holdsAddress(to) ? 'smtp' : wordsOf(to).map(kindNamed).find(Boolean));
  const fitting = all.filter((each) => !kind || each.kind === kind);
  if (channel && !kindNamed(channel)) return { fitting, kind, problem: `There is no channel "${channel}".` };
  const meant = [called(to, fitting), fitting.filter(({ name }) => whoIs(to) && whoIs(name) === whoIs(to))];
  const isReached = holdsAddress(to) || fitting.some((each) => reaches(each, to));
  const problem = isReached ? undefined : `No channel is known to reach "${to}".`;
  return { fitting: meant.find(({ length }) => length > 0) ?? fitting, kind, problem };
}

/** A draft's channel, where there is nothing to ask. */
export function onlyChannel(draft: Draft, all: Channel[]): Channel | undefined {
  const { fitting, problem } = channelsFor(draft, all);
  return fitting.length === 1 && !problem ? fitting[0] : undefined;
}

/**
 * The channel for a recipient that the user gave: the present one where it can reach them. A webhook takes no
 * recipient, so there a name is taken for a channel's, and asked about if none has it.
 */
export function channelToReach(to: string, channel: string, all: Channel[]): string {
  const kind = called(channel, all)[0]?.kind ?? kindNamed(channel);
  if (holdsAddress(to)) return kind === 'smtp' ? channel : 'email';
  return called(to, all).length > 0 || (kind && kind !== 'smtp') ? to : channel;
}
