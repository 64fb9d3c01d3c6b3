import { lstatSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { ifPresent } from '../store/files.ts';
import { userHomeOf } from '../store/home.ts';
import { heldDocuments, keepWork } from '../store/vault.ts';
import { count, few } from '../text/amounts.ts';
import { headline } from '../text/clip.ts';
import { messageOf } from '../text/user-error.ts';
import { readableBy } from '../tools/readable.ts';
import { compileRules } from '../tools/rules.ts';
import { asText } from '../workflows/template.ts';
import type { RunStatus } from './events.ts';
import type { LiveRun } from './live-run.ts';
import { receiptOf } from './receipt.ts';
import { resultStep } from './run-status.ts';
import { isTurn } from './run-store.ts';

const documents = /\.(pptx|docx|xlsx|od[pst]|pdf|eml|png|jpe?g|gif|webp|mp4|mov|webm|mp3|wav|m4a|srt)$/i;
/** These are a report where the run wrote them anew, and part of the project where it only edited them. */
const reports = /\.(md|txt|csv|html)$/i;
const maxDocuments = 50;
const maxBytes = 2 ** 30;

/** Puts a settled run's result and documents in the vault. It comes before `run.ended`, so a crash cannot skip it. */
export function saveWork(run: LiveRun, status: RunStatus): void {
  const { engine, state, emit } = run;
  const { id, at, workspace, inputs, worlds = [], scheduled } = state.header;
  if (isTurn(id)) return;
  const { workflow, title, summary, steps } = receiptOf({ ...state, status });
  const result = asText(resultStep(steps)?.output).trim();
  try {
    const { kept, over } = documentsOf(run);
    kept.push(...heldDocuments(engine.home, id));
    if (!result && kept.length === 0) return;
    const gist = headline(result, 120).replace(/^#+ /, '') || count(kept.length, 'document');
    const names = worlds.map(({ name }) => name);
    const work = { id, workflow, title, status, summary, at, headline: gist, workspace, worlds: names, inputs };
    keepWork(engine.home, { ...work, scheduled: Boolean(scheduled) }, result, kept);
    emit({ type: 'run.saved', documents: kept.length, length: result.length });
    if (over.length > 0)
      emit({ type: 'run.remarked', text: `The vault keeps 50 documents and 1 GiB of a run, so not ${few(over)}` });
  } catch (error) {
    emit({ type: 'run.remarked', text: `Its work could not be put in the vault: ${messageOf(error)}` });
  }
}

function documentsOf({ engine, state }: LiveRun): { kept: string[]; over: string[] } {
  const { workspace, worktree } = state.header;
  const made = [...state.changes].flatMap(([name, { before, after }]) =>
    after && (documents.test(name) || (before === null && reports.test(name))) ? name : [],
  );
  const [kept, over]: [string[], string[]] = [[], []];
  if (made.length === 0) return { kept, over };
  const rules = compileRules(engine.settings.read(workspace).rules, workspace, () => userHomeOf(engine.childEnv()));
  const policy = { mode: 'ask' as const, workspace, guarded: [], rules, grants: new Set<string>() };
  let bytes = 0;
  for (const name of made.sort()) {
    const file = isAbsolute(name) ? name : join(worktree?.folder ?? workspace, name);
    const stats = ifPresent(() => lstatSync(file));
    if (!stats?.isFile() || !readableBy(policy, isAbsolute(name) ? '/' : workspace)(name)) continue;
    if (kept.length === maxDocuments || bytes + stats.size > maxBytes) over.push(name);
    else {
      kept.push(file);
      bytes += stats.size;
    }
  }
  return { kept, over };
}
