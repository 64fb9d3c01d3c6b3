import { typedAddressesIn } from '../text/addresses.ts';
import { hasAttached } from '../text/attached.ts';
import { textsIn } from '../text/texts-in.ts';
import { emptyTrail, markTrail, type Trail } from '../tools/web/trail.ts';
import type { RunEvent, RunHeader } from './events.ts';
import type { RunState } from './run-state.ts';

/** What the thread had seen, and the addresses in the user's inputs and in the workflow itself. */
export function startTrail(header: RunHeader): Trail {
  const { trail: inherited, conversation, inputs, workflow, includes, worlds = [] } = header;
  const trail = emptyTrail();
  markTrail(trail, inherited ?? { readFiles: Boolean(conversation?.text || conversation?.images.length) });
  for (const { text, addresses } of worlds) markTrail(trail, { readFiles: Boolean(text), addresses });
  const written = textsIn([workflow, includes]).filter((text) => text.includes('://'));
  markTrail(trail, { addresses: [...Object.values(inputs), ...written].flatMap(typedAddressesIn) });
  return trail;
}

/** Called before the event is applied to its step. */
export function extendTrail({ trail, steps }: RunState, event: RunEvent): void {
  if (event.type === 'step.touched') markTrail(trail, { ...event.trail });
  // Journals from before there was a trail tell of reading only by what was observed.
  if (event.type === 'step.touched' && event.observed && !event.trail) trail.readFiles = true;
  // A reused result holds what its step read in the earlier run, or was told by one that did.
  if (event.type === 'step.finished' && event.status === 'reused' && event.reuse?.observed.length)
    trail.readFiles = true;
  if (event.type === 'wait.settled') markTrail(trail, { addresses: textsIn(event.answer).flatMap(typedAddressesIn) });
  if (event.type !== 'step.said' || event.entry.role !== 'user' || event.entry.aside) return;
  // An agent's first message is its request, which may hold what other models wrote.
  if (steps.get(event.path)?.progress?.transcript.length) markTrail(trail, saidByUser(event.entry));
}

export const saidByUser = ({ text, images }: { text: string; images?: unknown[] }) => ({
  addresses: typedAddressesIn(text),
  readFiles: Boolean(images?.length) || hasAttached(text),
});
