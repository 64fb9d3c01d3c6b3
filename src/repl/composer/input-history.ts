import * as z from 'zod/mini';
import { openDocument } from '../../store/document.ts';
import { dataPath, type Home } from '../../store/home.ts';
import type { Redact } from '../../text/redact.ts';

/** What the user has sent, oldest first. */
export type InputHistory = { entries(): string[]; add(text: string): void };

const schema = z.object({ entries: z._default(z.array(z.string()), () => []) });
const maxEntries = 1000;
const maxTotalLength = 250_000;

function withEntry(entries: string[], text: string): string[] {
  const all = [...entries.filter((entry) => entry !== text), text].slice(-maxEntries);
  let length = all.reduce((sum, entry) => sum + entry.length, 0);
  while (length > maxTotalLength && all.length > 1) length -= all.shift()?.length ?? 0;
  return all;
}

export function openInputHistory(home: Home, redact: Redact, report: (error: unknown) => void): InputHistory {
  const document = openDocument(dataPath(home, 'history.json'), 1, schema);
  let known: string[] | undefined;
  let reported = false;
  /** The chat works on without the file, so once is enough. */
  function failed(error: unknown): void {
    if (!reported) report(error);
    reported = true;
  }
  function entries(): string[] {
    try {
      known ??= document.read().entries;
    } catch (error) {
      known = [];
      failed(error);
    }
    return known;
  }
  return {
    entries,
    add(typed) {
      const text = redact(typed);
      if (text.length > maxTotalLength / 5) return;
      known = withEntry(entries(), text);
      document.update((data) => Object.assign(data, { entries: withEntry(data.entries, text) })).catch(failed);
    },
  };
}
