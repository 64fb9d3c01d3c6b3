import { headline } from '../text/clip.ts';
import type { Amended } from '../tools/sends.ts';
import type { Channel } from './channels.ts';
import { channelToReach, onlyChannel } from './choose-channel.ts';
import type { Draft } from './draft.ts';
import { readEdit } from './read-edit.ts';

/** What an answer does to a draft. `told` is what the user typed that may hold an address. */
export type Change = { fields?: Partial<Draft>; told?: string; notice?: string; strays?: string[] };

type Amending = {
  draft: Draft;
  /** The draft as the workflow gave it. */
  first: Draft;
  channels: Channel[];
  revise(change: string): Promise<Partial<Draft> | string>;
};

/** Takes an answer as an edit where it is one, and otherwise has an agent redraft. */
export async function amend({ text, edited }: Amended['answer'], amending: Amending): Promise<Change> {
  const { draft, first, channels } = amending;
  const shown = onlyChannel(draft, channels);
  const current = shown?.name ?? draft.channel;

  /** A new recipient decides the channel, unless the user changed that too. A post shows none, so any is new. */
  function routed(fields: Partial<Draft>): Partial<Draft> {
    const { to = '', channel = current } = fields;
    const isNew = to.trim() && (to.trim() !== draft.to || (shown && shown.kind !== 'smtp'));
    return isNew && channel.trim() === current
      ? { ...fields, channel: channelToReach(to.trim(), current, channels) }
      : fields;
  }

  const edit = readEdit(text, edited);
  if (edit) return { fields: routed(edit.fields), told: edit.fields.to, ...leftOut(edit.strays) };
  const revised = await amending.revise(text);
  if (typeof revised === 'string') return { notice: `It was not revised: ${revised}` };
  // The agent sees the first draft too, and may go back to it from the address and channel that the user then gave.
  const isAsked = (value = '') => value !== '' && text.toLowerCase().includes(value.toLowerCase());
  const to = revised.to && (revised.to !== first.to || isAsked(revised.to)) ? revised.to : draft.to;
  const channel = (isAsked(revised.channel) && revised.channel) || undefined;
  const asked = channel ? { channel } : isAsked(to) && to.includes('@') ? routed({ to }) : {};
  return { fields: { ...revised, to, channel: draft.channel, ...asked }, told: text };
}

function leftOut(strays: string[]): Change {
  const lines = strays.map((line) => `"${headline(line, 60)}"`).join(', ');
  const notice = `Left out ${lines}: a message has only one To (with commas), a Subject and, after a blank line, its text.`;
  return strays.length > 0 ? { notice, strays } : {};
}
