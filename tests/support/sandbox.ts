import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { writeFiles } from './project.ts';
import { needs } from './setup.ts';

export const needsSandbox = (context) => needs(context, 'bwrap', ['--unshare-all', '--ro-bind', '/', '/', 'true']);

/** Gives the project a machine on which bubblewrap is refused, as it is in many containers. */
export function withoutSandbox(project) {
  writeFiles(project.base, { 'refusing/bwrap': '#!/bin/sh\nexit 1\n' });
  chmodSync(join(project.base, 'refusing/bwrap'), 0o755);
  project.env.PATH = `${join(project.base, 'refusing')}${delimiter}${project.env.PATH}`;
}
