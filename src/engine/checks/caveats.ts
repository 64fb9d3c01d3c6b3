import type { Caveat, StepOutcome } from '../events.ts';

/** A result's caveats, and the one line that says them all. */
export function withCaveats(caveats: Caveat[]): Pick<StepOutcome, 'caveat' | 'caveats'> {
  return caveats.length > 0 ? { caveat: caveats.map(({ text }) => text).join('; '), caveats } : {};
}

/** Older journals have only the line. The pattern is for what they hold, and does not follow today's wording. */
export function caveatsOf({ caveat, caveats }: Pick<StepOutcome, 'caveat' | 'caveats'> = {}): Caveat[] {
  return caveats ?? caveat?.split('; ').map((text) => ({ text, old: /^\S+ old failures? left/.test(text) })) ?? [];
}
