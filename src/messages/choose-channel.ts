import { type Channel, type ChannelKind, kindNamed } from './channels.ts';
import type { Draft } from './draft.ts';

const holdsAddress = (to: string) => /\S@/.test(to);
const called = (word: string, all: Channel[]) =>
  all.filter(({ name }) => name.toLowerCase() === word.replace(/^#/, '').toLowerCase());

/** The channels that a draft could go through, and the kind that it needs. `unknown` is a name that none has. */
export function channelsFor(
  { channel, to }: Draft,
  all: Channel[],
): { fitting: Channel[]; kind?: ChannelKind; unknown?: string } {
  const named = called(channel || to, all);
  if (named.length > 0) return { fitting: named };
  const kind = kindNamed(channel) ?? (holdsAddress(to) ? 'smtp' : undefined);
  const fitting = all.filter((each) => !kind || each.kind === kind);
  const meant = called(to, fitting);
  if (channel && !kindNamed(channel)) return { fitting, kind, unknown: channel };
  return { fitting: meant.length > 0 ? meant : fitting, kind };
}

/** A draft's channel, where there is nothing to ask. */
export function onlyChannel(draft: Draft, all: Channel[]): Channel | undefined {
  const { fitting, unknown } = channelsFor(draft, all);
  return fitting.length === 1 && !unknown ? fitting[0] : undefined;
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
