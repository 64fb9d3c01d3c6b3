import { foldRun } from '../engine/run-store.ts';
import type { StepContext } from '../engine/step-kind.ts';
import type { Home } from '../store/home.ts';
import type { Attempt } from '../tools/sends.ts';
import type { Draft } from './draft.ts';

/** A draft as the user has left it. */
export type Desk = {
  draft: Draft;
  turn: number;
  /** What they have typed that may hold an address. */
  told: string[];
  /** Stands for the draft as the workflow gave it, before any edit. Older journals lack it. */
  source?: string;
  /** How many attempts had been made when it was taken over from another run. */
  tries?: number;
  notice?: string;
  /** The lines of the last edit that set nothing. */
  strays?: string[];
};

export const deskKey = ({ state }: StepContext): string => `draft ${state.round}`;

/**
 * The version to put to the user. Edits outlive an `again` while the workflow gives the same draft. A version that a
 * related run has tried to send since comes first, as only that one can be called a repeat.
 */
export function currentDesk(fresh: Desk, attempts: Attempt[], context: StepContext, home: Home): Desk {
  const { run, state } = context;

  function leftIn(id: string, assumed?: string): { desk?: Desk; previous?: string } {
    const other = foldRun(home, id)?.state;
    const desks = Object.values(other?.steps.get(state.path)?.memory ?? {}) as Desk[];
    return {
      desk: desks.findLast(({ source = assumed }) => source === fresh.source),
      previous: other?.header.previous,
    };
  }

  function inherited(id: string | undefined): Desk | undefined {
    if (!id) return undefined;
    const { desk, previous } = leftIn(id);
    return desk ?? inherited(previous);
  }

  const own = state.memory?.[deskKey(context)] as Desk | undefined;
  const kept = own ?? inherited(run.header.previous) ?? fresh;
  const at = attempts.findLastIndex((attempt) => attempt.state !== 'unsent');
  const last = attempts[at];
  const overtaken = last && last.run !== run.header.id && last.content === fresh.source && at >= (kept.tries ?? 0);
  if (!overtaken && (kept === own || kept === fresh)) return kept;

  const { draft, turn, told } = overtaken ? (leftIn(last.run, last.content).desk ?? fresh) : kept;
  // The turns go on from this run's own, or an answer to an earlier version would be taken for this one's.
  const desk = { draft, told, turn: own ? own.turn + 1 : turn, source: fresh.source, tries: attempts.length };
  context.remember(deskKey(context), desk);
  return desk;
}
