import type { Document } from 'yaml';
import { messageWithin } from '../../text/line-faults.ts';
import type { KeyPath } from '../../text/schema-issues.ts';
import { messageOf, UserError } from '../../text/user-error.ts';
import { rewrite, valueIn } from '../../workflows/rewrite.ts';
import { InvalidWorkflow } from '../../workflows/validate.ts';
import { type Keys, keysOf } from './outline.ts';

export type Fault = { path: KeyPath; reason: string };

/** A draft's keys, where it has any, and what `check` finds wrong with it. */
export function readDraft(text: string, check: (text: string) => void): { top?: Keys; faults: Fault[] } {
  let top: Keys | undefined;
  try {
    const value = valueIn(text);
    if (value === keysOf(value)) top = keysOf(value);
    check(text);
    return { top, faults: [] };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const reason = messageWithin('draft', error);
    return { top, faults: error instanceof InvalidWorkflow ? error.faults : [{ path: [], reason }] };
  }
}

/** A change that would leave the text unreadable, such as by taking an anchor away, is refused. */
export function changeDraft(text: string, edit: (document: Document) => void): string {
  try {
    const next = rewrite(text, edit);
    valueIn(next);
    return next;
  } catch (error) {
    throw error instanceof UserError ? error : new UserError(`${messageOf(error)}. Press y to change it as YAML.`);
  }
}
