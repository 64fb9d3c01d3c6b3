import { accessSync, constants, existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { collectReusable } from '../engine/reuse.ts';
import type { StepContext } from '../engine/step-kind.ts';
import { fileAt, nearestExisting, shownPath } from '../repo/paths.ts';
import { replacingFiles } from '../repo/replacing-files.ts';
import { ifPresent } from '../store/files.ts';
import type { Home } from '../store/home.ts';
import { digest, digestBytes } from '../text/digest.ts';
import { UserError } from '../text/user-error.ts';
import { act } from '../tools/act.ts';
import { endingOf } from './formats.ts';
import { convert } from './local/convert.ts';
import { aType, describeMedia, type MediaFile, mediaOf } from './media-file.ts';
import type { Workshop } from './store.ts';

const formatBytes = (bytes: number) =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;

export function checkTarget(file: string, name: string): void {
  if (ifPresent(() => statSync(file))?.isFile() === false)
    throw new UserError(`${name} is there already, and is not a file.`);
  const folder = nearestExisting(dirname(file));
  if (!statSync(folder).isDirectory()) throw new UserError(`${name} cannot be saved: ${folder} is not a folder.`);
  for (const path of [folder, file].filter(existsSync))
    try {
      // Replacing by rename would otherwise get round a file's read-only bit.
      accessSync(path, constants.W_OK);
    } catch {
      throw new UserError(`${name} cannot be saved: ${path} is read-only.`);
    }
}

/** Whether the file is as this run, or one that it repeats, exported it. The vault has a copy of it then. */
function isOwn(name: string, fingerprint: string | null, { run, state }: StepContext, home: Home): boolean {
  if (state.memory?.[`saved ${name}`] === fingerprint) return true;
  return [...collectReusable(home, run.header.previous).values()]
    .flat()
    .filter((outcome) => mediaOf(outcome)?.saved === name)
    .flatMap(({ reuse }) => reuse?.observed ?? [])
    .some((seen) => seen.of === 'file' && seen.path === name && seen.fingerprint === fingerprint);
}

export async function exportFile(from: MediaFile, to: string, context: StepContext, home: Home, workshop: Workshop) {
  const { actor, run, state } = context;
  const path = fileAt(to, actor.workspace, actor.env);
  checkTarget(path, shownPath(actor.workspace, path));
  // It lies beside the workshop, for the process that takes the run up once it is approved.
  const ready = join(dirname(workshop.folder), `export-${digest([run.header.id, state.path, from.file, to])}`);
  try {
    const converted = existsSync(ready) ? ready : await convert(from, endingOf(to), workshop);
    const bytes = readFileSync(converted);
    if (converted !== from.file) renameSync(converted, ready);
    return await save(from, bytes, path, context, home);
  } finally {
    if (Object(actor.signal.reason).reason !== 'parked') rmSync(ready, { force: true });
  }
}

/** A file of the user's is replaced only on their word, whatever the permissions. */
async function save(from: MediaFile, bytes: Buffer, path: string, context: StepContext, home: Home) {
  const { actor } = context;
  const { workspace, snapshots } = actor;
  const name = shownPath(workspace, path);
  const old = ifPresent(() => statSync(path));
  const before = snapshots.fingerprint(path);
  const result = { ...from, saved: name };
  const isSame = before !== null && old?.size === bytes.length && readFileSync(path).equals(bytes);
  if (isSame) {
    actor.touched({ observed: { of: 'file', path: name, fingerprint: before } });
    return result;
  }

  async function perform(): Promise<void> {
    if (snapshots.fingerprint(path) !== before || (!old && ifPresent(() => statSync(path))))
      throw new UserError(`${name} changed in the meantime, so it was left alone. Resume to be asked about it.`);
    checkTarget(path, name);
    if (old && before && !before.startsWith('large:'))
      snapshots.copies.keep(before, { bytes: readFileSync(path), mode: old.mode });
    mkdirSync(dirname(path), { recursive: true });
    replacingFiles((replace) => replace(path, bytes));
  }
  const replaces = old !== undefined && !isOwn(name, before, context, home);
  const now = old && `Now: ${formatBytes(old.size)}, last changed ${old.mtime.toLocaleString('sv')}\nNew: `;
  const action = {
    access: { effect: 'write', path, replaces } as const,
    title: `${old ? 'Replace' : 'Create'} ${name}`,
    preview: { text: `${now ?? ''}${formatBytes(bytes.length)}, from ${aType(from.type)} of ${describeMedia(from)}` },
    changes: { [name]: { before, after: digestBytes(bytes) } },
    perform,
  };
  await act(`export ${before}`, action, actor);
  const after = snapshots.fingerprint(path);
  actor.touched({ changes: { [name]: { before, after } } });
  context.remember(`saved ${name}`, after);
  return result;
}
