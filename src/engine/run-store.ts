import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ifPresent, listFolder, makePrivateFolder } from '../store/files.ts';
import { dataPath, type Home } from '../store/home.ts';
import { findId, newId } from '../store/ids.ts';
import { readJournal } from '../store/journal.ts';
import { withLock } from '../store/lock.ts';
import { isAlive, markOf, type ProcessMark } from '../store/process-mark.ts';
import { UserError } from '../text/user-error.ts';
import { applyEvent } from './apply-event.ts';
import { journalVersion, type RunEvent, type RunHeader } from './events.ts';
import { openFolder, takeRequests } from './run-requests.ts';
import { initialState, type RunState, stopClocks } from './run-state.ts';

/** A turn of plain chat is a run too, kept apart so that it does not fill the history. */
export const isTurn = (id: string): boolean => id.startsWith('t-');
export const newRunId = (turn = false): string => `${turn ? 't-' : ''}${newId()}`;

export const journalFile = (home: Home, id: string): string =>
  dataPath(home, isTurn(id) ? 'turns' : 'runs', `${id}.jsonl`);

const idsIn = (home: Home, folder: string) =>
  listFolder(dataPath(home, folder)).flatMap((name) => (name.endsWith('.jsonl') ? name.slice(0, -6) : []));

export const listRunIds = (home: Home): string[] => idsIn(home, 'runs').sort().reverse();
/** Runs and turns together, newest first. */
export const listAllIds = (home: Home): string[] => newestFirst([...idsIn(home, 'runs'), ...idsIn(home, 'turns')]);
const stampOf = (id: string) => (isTurn(id) ? id.slice(2) : id);
export const newestFirst = (ids: string[]): string[] =>
  ids.sort((one, other) => (stampOf(one) < stampOf(other) ? 1 : -1));
export const listOpenRunIds = (home: Home): string[] => listFolder(dataPath(home, 'open')).sort().reverse();
export const findRunId = (home: Home, typed: string): string => findId(typed, listAllIds(home), 'run');

/** Nothing where the journal is gone, or its process died before the first line was whole. */
export function readRunJournal(
  home: Home,
  id: string,
): { header: RunHeader; events: RunEvent[]; end: number } | undefined {
  const page = ifPresent(() => readJournal<RunEvent>(journalFile(home, id), journalVersion));
  const header = page?.entries[0] as RunHeader | undefined;
  return page && header && { header, events: page.entries.slice(1), end: page.end };
}

export function foldRun(home: Home, id: string): { state: RunState; end: number } | undefined {
  const journal = readRunJournal(home, id);
  if (!journal) return undefined;
  const state = initialState(journal.header);
  for (const event of journal.events) applyEvent(state, event);
  return { state, end: journal.end };
}

export function markInterrupted(state: RunState): void {
  state.status = 'interrupted';
  stopClocks(state, state.updatedAt);
}

export function requireRun<T>(id: string, found: T | undefined): T {
  if (!found) throw new UserError(`Run ${id} ended before anything was recorded.`);
  return found;
}

export function ownerOf(home: Home, id: string): ProcessMark | undefined {
  const text = ifPresent(() => readFileSync(join(openFolder(home, id), 'owner'), 'utf8'));
  const [, pid, started = ''] = /^1 (\d+) (\d*)\n$/.exec(text ?? '') ?? [];
  const owner = { pid: Number(pid), started };
  return pid && isAlive(owner) ? owner : undefined;
}

/** For a run that no other process can know of yet. */
export function ownNewRun(home: Home, id: string): void {
  const { pid, started } = markOf();
  makePrivateFolder(openFolder(home, id));
  writeFileSync(join(openFolder(home, id), 'owner'), `1 ${pid} ${started}\n`);
}

export class AlreadyOwned extends UserError {}

export function ownRun(home: Home, id: string): Promise<void> {
  return withLock(journalFile(home, id), () => {
    const owner = ownerOf(home, id);
    if (owner)
      throw new AlreadyOwned(
        `Run ${id} is already running, in process ${owner.pid}. Stop it first with: weft stop ${id}`,
      );
    // A stop that was meant for an owner who has died is not meant for us.
    takeRequests(home, id);
    ownNewRun(home, id);
  });
}

export function disownRun(home: Home, id: string, settled: boolean): void {
  // Moved away in one step, or the folder of a new owner could be deleted with it.
  const gone = settled ? dataPath(home, `closed-${newId()}`) : join(openFolder(home, id), 'owner');
  if (settled) ifPresent(() => renameSync(openFolder(home, id), gone));
  rmSync(gone, { recursive: true, force: true, maxRetries: 3 });
}

/** The run that this one is an `again` of, however many lie between; itself where it is none. */
export function firstRunOf(home: Home, id: string): string {
  let first = id;
  for (let next: string | undefined = id; next; next = readRunJournal(home, next)?.header.previous) first = next;
  return first;
}
