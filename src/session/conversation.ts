import { narrate } from '../agent/history.ts';
import type { Prompts } from '../agent/prompts.ts';
import type { Conversation } from '../engine/events.ts';
import type { Receipt } from '../engine/receipt.ts';
import type { Home } from '../store/home.ts';
import { clip } from '../text/clip.ts';
import { asText } from '../workflows/template.ts';
import type { Attachments } from './attachments.ts';
import { replyFilter } from './reply-filter.ts';
import { historyOf, type Thread } from './thread.ts';

const maxConversationLength = 24_000;
const maxMessageLength = 12_000;
const maxImages = 4;

/** The part of a thread that a run may need: the latest messages, with tool output cut short, and what is attached. */
export function conversationFor(
  thread: Thread,
  attached: Attachments,
  workflow: string,
  home: Home,
): Conversation | undefined {
  const withoutReplies = replyFilter(thread, home);
  const parts: string[] = [];
  const images = [...attached.images];
  let length = 0;
  for (const entry of historyOf(thread).toReversed()) {
    // A run is given its worlds as they are now, and within their own budget.
    if (entry.role === 'user' && entry.world) continue;
    // A reply is for the run that asked. Even a result that was built on it would spare the next run from asking.
    const replied = entry.role === 'user' ? entry.replied : undefined;
    if (replied && replied.workflow === workflow) continue;
    const hide = withoutReplies(entry);
    const text = replied?.text ?? entry.text;
    const part = clip(
      narrate(entry.role === 'tool' ? entry : { ...entry, text: hide(text) }, (result) => clip(hide(result), 600)),
      maxMessageLength,
    );
    length += part.length;
    if (length > maxConversationLength) break;
    parts.unshift(part);
    if (entry.role === 'user' && images.length < maxImages) images.push(...(entry.images ?? []));
  }
  const text = [...parts, attached.text].filter(Boolean).join('\n\n');
  return text || images.length > 0 ? { text, images } : undefined;
}

/** A finished run, as the thread's model is told of it. */
export function resultText(receipt: Receipt, diffs: string[], prompts: Prompts): string {
  const share = Math.max(200, Math.floor(12_000 / receipt.steps.length));
  const steps = receipt.steps.map(
    ({ id, status, output, note }) =>
      `<step id="${id}" status="${status}">\n${clip(asText(output ?? note), share)}\n</step>`,
  );
  return prompts('run-result', {
    workflow: receipt.workflow,
    inputs: clip(JSON.stringify(receipt.inputs), 2000),
    status: receipt.summary ? `${receipt.status} (${receipt.summary})` : receipt.status,
    files: clip(receipt.filesChanged.join(', '), 2000) || 'none',
    steps: clip(
      [...steps, ...(diffs.length > 0 ? [`<edits>\n${clip(diffs.join('\n'), 6000)}\n</edits>`] : [])].join('\n'),
      20_000,
    ),
  });
}
