import type { Entry } from '../../agent/history.ts';
import { contains, fileAt } from '../../repo/paths.ts';
import type { Environment } from '../../store/home.ts';
import type { Tool, Tools } from '../../tools/tool.ts';

type Result = Extract<Entry, { role: 'tool' }>;
type Attempt = { file: string; result: Result; denied: boolean };

type Setting = {
  workspace: string;
  env: Environment;
  /** All of Weft's tools, since an agent CLI may call one that it was not offered. */
  known: Tools;
  offered: readonly Tool[];
  /** The only paths on which a denial counts. */
  within?: string[];
};

/**
 * Whatever the agent says, an edit that was denied is missing until that file is edited after all. Where the user
 * turned it down with other directions, any edit that was made will do in its place.
 */
export function deniedEdit(transcript: readonly Entry[], setting: Setting): string | undefined {
  const attempts = attemptsIn(transcript, setting);
  const lastMade = new Map(attempts.flatMap(({ file, denied }, index) => (denied ? [] : [[file, index]])));
  const missing = attempts.findLast(({ file, result, denied }, index) => {
    if (!denied || (result.directed && lastMade.size > 0)) return false;
    if (isStray(file, setting)) return false;
    return ![...lastMade].some(([made, at]) => at > index && contains(file, made));
  });
  return missing && `Its edit was not made. ${missing.result.text}`;
}

/** The denied edits that do not count, being of files that were never the step's to change. */
export function strayEdits(transcript: readonly Entry[], setting: Setting): Result[] {
  return attemptsIn(transcript, setting).flatMap(({ file, result, denied }) =>
    denied && isStray(file, setting) ? result : [],
  );
}

const isStray = (file: string, { within }: Setting) =>
  within?.every((path) => !contains(path, file) && !contains(file, path)) ?? false;

/** A command counts only in a step that is meant to edit, since a reviewer may just have tried to keep a log. */
function attemptsIn(transcript: readonly Entry[], { workspace, env, known, offered }: Setting): Attempt[] {
  const isEditor = offered.some(({ effect }) => effect === 'write');
  const paths = new Map<string, unknown>();
  return transcript.flatMap((result) => {
    if (result.role === 'assistant') for (const { id, args } of result.calls) paths.set(id, args?.path);
    if (result.role !== 'tool') return [];
    const { name, callId, refused, failed, edit, files = ['.'] } = result;
    const attempt = (path: unknown, denied: boolean) => ({
      file: fileAt(typeof path === 'string' ? path : '.', workspace, env),
      result,
      denied,
    });
    if (name === 'delete' || known.get(name)?.effect === 'write')
      return refused || !failed ? [attempt(paths.get(callId), Boolean(refused))] : [];
    return isEditor && edit ? files.map((file) => attempt(file, edit === 'denied')) : [];
  });
}
