import { describeFault } from './user-error.ts';

/** After what leads up to a hint, or on a line of its own, which may be a code block. A command with `--json` is for a shell alone. */
const hint = /(?<=: |[\n`(]|\n {4}|\b(?:or|and|see) )weft (?=[a-z])(?![^\n`]* --json\b)/g;

/**
 * Weft's own words, as the chat shows them. A hint is written as `weft COMMAND`, since what is recorded in one place
 * may be read in the other. Never for a file, a reply or what is to be approved, which must be shown as they are.
 */
export const inChat = (text: string): string => text.replace(hint, '/');

export const faultInChat = (error: unknown): string => inChat(describeFault(error));
