import type { App } from '../app/app.ts';
import type { RunOptions } from '../engine/events.ts';
import type { Thread } from '../session/thread.ts';
import { UserError } from '../text/user-error.ts';

export async function openChat(_app: App, _thread: Thread | undefined, _options: Partial<RunOptions>): Promise<number> {
  throw new UserError('This build has no screen. Use: weft -p "TEXT"');
}
