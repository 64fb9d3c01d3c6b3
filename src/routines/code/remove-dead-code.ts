import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { createPatch } from 'diff';
import type { StepContext, StepResult } from '../../engine/step-kind.ts';
import { decodeSource } from '../../repo/index/extract.ts';
import { type Import, syntaxOf } from '../../repo/index/facts.ts';
import { importersOf } from '../../repo/index/importers.ts';
import { type IndexedFile, referencesOf } from '../../repo/index/repo-index.ts';
import { ifPresent } from '../../store/files.ts';
import type { Home } from '../../store/home.ts';
import { count } from '../../text/amounts.ts';
import { clip, headline } from '../../text/clip.ts';
import { digestBytes } from '../../text/digest.ts';
import { groupBy } from '../../text/group-by.ts';
import { code, paragraphs, place, section } from '../../text/markdown.ts';
import { refusal, UserError } from '../../text/user-error.ts';
import type { Candidate, Removal, Verdict } from './code-routines.ts';
import { compareRemoval, type Versions } from './compare-removal.ts';
import { projectIndex, repositoryIndex } from './project-index.ts';
import { moduleName } from './public-surface.ts';

const label = ({ path, line, name }: Candidate) => `${place(path, line)} ${code(name)}`;
const maxPatch = 12_000;

/** Only a candidate can be removed, and only where every verdict on it says so. */
export async function planRemoval(
  candidates: Candidate[],
  verdicts: Verdict[],
  context: StepContext,
  home: Home,
): Promise<StepResult> {
  const { root, files } = await projectIndex(context, home);
  const byId = groupBy(verdicts, ({ id }) => id);
  const dead = candidates.filter(({ id }) => byId.get(id)?.every((verdict) => verdict.dead));
  const kept = candidates
    .filter((each) => !dead.includes(each))
    .map(
      (each) =>
        `${label(each)}: ${headline(byId.get(each.id)?.find((verdict) => !verdict.dead)?.reason ?? 'it was not judged', 200)}`,
    );
  const removals = [...groupBy(dead, ({ path }) => path)].map(([path, remove]): Removal => {
    const file = join(root, path);
    const bytes = readFileSync(file);
    const before = digestBytes(bytes);
    context.actor.snapshots.copies.keep(before, { bytes, mode: statSync(file).mode });
    return { path, remove, before, parsed: !files.get(path)?.flawed };
  });
  const note = `${dead.length} of ${count(candidates.length, 'candidate')} confirmed`;
  const unjudged = candidates.filter(({ id }) => !byId.has(id)).length;
  return {
    status: 'done',
    note,
    output: paragraphs(`${note} as dead.`, section('Kept after a closer look', kept)),
    data: { removals, files: removals.map(({ path, remove }) => ({ path, remove })) },
    caveat: unjudged > 0 ? `${count(unjudged, 'candidate')} got no verdict` : undefined,
  };
}

/** Holds the files against the plan: tests do not notice the loss of code that they never used. */
export async function checkRemoval(
  removals: Removal[],
  appendix: string,
  context: StepContext,
  home: Home,
): Promise<StepResult> {
  const index = await projectIndex(context, home);
  const repository = await repositoryIndex(context, home).catch(refusal);
  const views = [{ index, prefix: '' }, ...(repository && !(repository instanceof UserError) ? [repository] : [])].map(
    ({ index, prefix }) => ({ prefix, importers: importersOf(index.files.values()) }),
  );
  const importsOf = (path: string) => views.flatMap(({ prefix, importers }) => importers.get(prefix + path) ?? []);
  const [faults, patches, uncompared]: [string[], string[], string[]] = [[], [], []];
  const left: Candidate[] = [];
  for (const { path, remove, before, parsed } of removals) {
    const file = index.files.get(path);
    const names = new Set(file?.definitions.map(({ name }) => name));
    const used = new Set(file ? referencesOf(file) : []);
    if (parsed && file?.flawed) faults.push(`${path} no longer parses`);
    for (const { name } of remove) if (!names.has(name) && used.has(name)) faults.push(`${path} still uses ${name}`);
    const versions = versionsOf(path, before, context);
    if (!versions) {
      uncompared.push(path);
      left.push(...remove.filter(({ name }) => names.has(name)));
      continue;
    }
    // In Python, what a module imports is its own to offer.
    const isTaken = (name: string) =>
      path.endsWith('__init__.py') ||
      (path.endsWith('.py') &&
        importsOf(path).some(({ from, as }) => as.names.includes(name) || reaches(from, as, name)));
    const { strayLine, left: inPlace } = await compareRemoval(versions, remove, isTaken);
    left.push(...inPlace);
    if (strayLine === undefined) continue;
    const text = headline(versions.before.split('\n')[strayLine - 1] ?? '', 80);
    faults.push(`${path} was changed beyond what was confirmed, first at its old line ${strayLine}: ${text}`);
    patches.push(clip(createPatch(path, versions.before, versions.after), maxPatch));
  }
  if (faults.length > 0) return { status: 'failed', note: faults[0], findings: [...faults, ...patches].join('\n') };
  const gone = removals.flatMap(({ remove }) => remove).filter((each) => !left.includes(each));
  const caveats = [
    left.length > 0 && `${count(left.length, 'confirmed definition')} not removed`,
    uncompared.length > 0 && `no copy of ${uncompared.join(', ')} was kept, so more may have gone`,
  ];
  return {
    status: 'done',
    note: `${count(gone.length, 'definition')} removed`,
    output: paragraphs(
      section('Removed', gone.map(label)),
      section('Confirmed, but still in place', left.map(label)),
      appendix,
    ),
    caveat: caveats.filter(Boolean).join('; ') || undefined,
  };
}

function versionsOf(path: string, fingerprint: string | undefined, { actor }: StepContext): Versions | undefined {
  const [old, grammar] = [fingerprint && actor.snapshots.copies.find(fingerprint), syntaxOf(path)?.grammar];
  if (!old || !grammar) return undefined;
  const now = ifPresent(() => readFileSync(join(actor.workspace, path))) ?? Buffer.alloc(0);
  return { before: decodeSource(old.bytes), after: decodeSource(now), grammar };
}

/** Whether a file uses a name that it can only have from this import of a whole module. */
const reaches = (from: IndexedFile, as: Import, name: string) =>
  (as.reexport || moduleName(as)) &&
  referencesOf(from).includes(name) &&
  !from.imports.some(({ source, names, alias }) => [source, alias, ...names].includes(name));
