import { resolve } from 'node:path';
import type { App } from '../app/app.ts';
import { expandHome, userHomeOf } from '../store/home.ts';

/** In the chat there is no shell to expand `~`. */
export const pathTyped = (typed: string, { workspace, env }: App): string =>
  resolve(workspace, expandHome(typed, userHomeOf(env)));
