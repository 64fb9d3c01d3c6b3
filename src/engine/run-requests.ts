import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { ifPresent, listFolder } from '../store/files.ts';
import { dataPath, type Home } from '../store/home.ts';
import { newId } from '../store/ids.ts';
import { replaceFile } from '../store/replace-file.ts';
import { permissionModes, presetNames } from '../store/settings.ts';
import { attempt } from '../text/attempt.ts';
import type { Answer } from '../tools/wait.ts';
import type { RunOptions } from './events.ts';

/** What another process may ask of a run's owner. */
export type RunRequest =
  | { type: 'stop' }
  | { type: 'configure'; options: Partial<RunOptions> }
  | { type: 'settle'; id: string; answer: Answer; options?: Partial<RunOptions> };

/** In place of a request that cannot be acted on. */
type Unreadable = { type: 'unreadable'; why: string };

const version = 1;

/** Made only when it is needed, since most runs are never left a request. */
function requestSchema(): z.ZodMiniType<RunRequest> {
  const flag = z.optional(z.boolean());
  const options = z.partial(
    z.object({
      permissions: z.enum(permissionModes),
      budgetUsd: z.number().check(z.gte(0)),
      jobs: z.int().check(z.gte(1)),
      batch: z.boolean(),
      model: z.string(),
      chatModel: z.boolean(),
      preset: z.enum(presetNames),
      forced: z.array(z.string()),
    } satisfies Record<keyof RunOptions, unknown>),
  );
  const answer = z.union([
    z.object({ type: z.literal('answer'), text: z.string(), edited: flag }),
    z.object({ type: z.literal('approve'), always: flag, auto: flag }),
    z.object({ type: z.literal('reject'), feedback: z.optional(z.string()) }),
  ]);
  return z.union([
    z.object({ type: z.literal('stop') }),
    z.object({ type: z.literal('configure'), options }),
    z.object({ type: z.literal('settle'), id: z.string(), answer, options: z.optional(options) }),
  ]);
}

/** Exists until the run is settled, and holds its owner and the requests left for it. */
export const openFolder = (home: Home, id: string): string => dataPath(home, 'open', id);

export function leaveRequest(home: Home, id: string, request: RunRequest): void {
  const file = join(openFolder(home, id), `${newId()}.request`);
  ifPresent(() => replaceFile(file, JSON.stringify({ version, ...request }), { mode: 0o600 }));
}

export function takeRequests(home: Home, id: string): (RunRequest | Unreadable)[] {
  const folder = openFolder(home, id);
  return listFolder(folder)
    .filter((name) => name.endsWith('.request'))
    .sort()
    .map((name) => {
      const request = readRequest(join(folder, name));
      rmSync(join(folder, name), { force: true, recursive: true });
      return request;
    });
}

function readRequest(file: string): RunRequest | Unreadable {
  const json = attempt(() => JSON.parse(readFileSync(file, 'utf8')));
  if (json?.version > version) return { type: 'unreadable', why: 'came from a newer Weft' };
  const request = json?.version === version ? requestSchema().safeParse(json).data : undefined;
  return request ?? { type: 'unreadable', why: 'was damaged' };
}
