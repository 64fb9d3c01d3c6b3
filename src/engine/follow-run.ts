import { ifPresent } from '../store/files.ts';
import type { Home } from '../store/home.ts';
import { readJournal } from '../store/journal.ts';
import { applyEvent } from './apply-event.ts';
import { journalVersion, type RunEvent } from './events.ts';
import type { RunState } from './run-state.ts';
import { foldRun, journalFile, markInterrupted, ownerOf } from './run-store.ts';

/** A run that this process only reads. */
export type FollowedRun = {
  state: RunState;
  /** Whether any process owned it at the last look. */
  owned: boolean;
  /** Takes in what has been written since the last look. */
  catchUp(): RunEvent[];
};

export function followRun(home: Home, id: string): FollowedRun | undefined {
  const folded = foldRun(home, id);
  if (!folded) return undefined;
  const { state } = folded;
  let { end } = folded;
  const followed: FollowedRun = {
    state,
    owned: false,
    catchUp() {
      // Looked at on both sides of the read, since an owner may come or go during it.
      const wasOwned = ownerOf(home, id) !== undefined;
      const page = ifPresent(() => readJournal<RunEvent>(journalFile(home, id), journalVersion, end)) ?? {
        entries: [],
        end,
      };
      end = page.end;
      for (const event of page.entries) applyEvent(state, event);
      followed.owned = wasOwned || ownerOf(home, id) !== undefined;
      if (state.status === 'running' && !followed.owned) markInterrupted(state);
      return page.entries;
    },
  };
  followed.catchUp();
  return followed;
}

/** A run as it stands. One that says it is running and has no owner is `interrupted`. */
export const loadRun = (home: Home, id: string): RunState | undefined => followRun(home, id)?.state;
