import * as z from 'zod/mini';
import { openDocument } from '../store/document.ts';
import { dataPath, type Home } from '../store/home.ts';

const schema = z.object({ threads: z._default(z.record(z.string(), z.string()), () => ({})) });

const open = (home: Home) => openDocument(dataPath(home, 'left.json'), 1, schema);

/** Notes the thread that the user was cut off from, or left with work going, so that they come back to it. */
export function rememberLeft(home: Home, workspace: string, thread: string): Promise<void> {
  return open(home).update(({ threads }) => {
    threads[workspace] = thread;
  });
}

export async function takeLeft(home: Home, workspace: string): Promise<string | undefined> {
  const document = open(home);
  const thread = document.read().threads[workspace];
  if (thread) await document.update(({ threads }) => delete threads[workspace]);
  return thread;
}
