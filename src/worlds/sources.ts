import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setImmediate as pause } from 'node:timers/promises';
import { contains, realPath } from '../repo/paths.ts';
import { listFiles } from '../repo/ripgrep.ts';
import { ifPresent, readPlainText } from '../store/files.ts';
import type { LayeredSettings } from '../store/folder-settings.ts';
import { type Environment, type Home, userHomeOf } from '../store/home.ts';
import { digestBytes } from '../text/digest.ts';
import { holdsKey } from '../text/key-forms.ts';
import type { Redact } from '../text/redact.ts';
import { codeOf, UserError } from '../text/user-error.ts';
import { readableBy } from '../tools/readable.ts';
import { compileRules } from '../tools/rules.ts';
import { secretsAtHome } from '../tools/secrets.ts';

export type WorldServices = { home: Home; settings: LayeredSettings; redact: Redact; childEnv(): Environment };

export type Text = { path: string; text: string; digest: string };
/** `meant`: it is kept out on purpose, or is no text, so a run need not speak of it. */
export type LeftOut = { path: string; why: string; meant?: boolean };
export type Source = { texts: Text[]; leftOut: LeftOut[]; bytes: number; tooLarge?: boolean };

export const worldLimits = { files: 5000, fileBytes: 2 ** 20, bytes: 8 * 2 ** 20, facts: 1000, factLength: 2000 };
export const sizeLimit = 'a world holds up to 8 MiB of text, and a folder in it up to 5,000 files';

/** Text as it would be had it been saved on any other system. */
export const readClean = (file: string): string => readPlainText(file, worldLimits.fileBytes).normalize().trim();

/** The text in a file or below a folder, as it is now, up to `room` bytes. */
export async function readSource(
  services: WorldServices,
  workspace: string,
  path: string,
  room: number,
): Promise<Source> {
  const source: Source = { texts: [], leftOut: [], bytes: 0 };
  const real = realPath(workspace, path);
  const stats = ifPresent(() => statSync(real));
  if (!stats) return { ...source, leftOut: [{ path, why: 'it does not exist' }] };
  const root = stats.isDirectory() ? real : dirname(real);
  const mayRead = readerOf(services, workspace, root);
  const { files, complete } = stats.isDirectory()
    ? await listFiles(root, worldLimits.files)
    : { files: [basename(real)], complete: true };
  source.tooLarge = !complete;

  for (const [index, name] of files.entries()) {
    // The chat goes on drawing meanwhile.
    if (index % 25 === 24) await pause();
    const file = join(root, name);
    const read = mayRead(name)
      ? readOne(file, services.redact)
      : { why: 'it may hold secrets, or a rule keeps it from being read', meant: true };
    if (typeof read !== 'string') source.leftOut.push({ path: file, ...read });
    else if (source.bytes + Buffer.byteLength(read) > room) return { ...source, tooLarge: true };
    else {
      source.bytes += Buffer.byteLength(read);
      source.texts.push({ path: file, text: read, digest: digestBytes(read) });
    }
  }
  return source;
}

/** Nobody is asked about a world's files, so whatever the mode, it takes only what may be read without asking. */
function readerOf({ home, settings, childEnv }: WorldServices, workspace: string, root: string) {
  const userHome = userHomeOf(childEnv());
  // Weft's own folders hold the other worlds.
  const closed = [home.config, home.data, ...secretsAtHome.map((name) => join(userHome, name))].map((path) =>
    realPath(workspace, path),
  );
  const rules = [workspace, root]
    .flatMap((folder) => compileRules(settings.read(folder).rules, folder, () => userHome))
    .filter(({ kind }) => kind !== 'allow');
  const allowed = readableBy({ mode: 'ask', workspace, guarded: [], rules, grants: new Set() }, root);
  return (name: string) => allowed(name) && !closed.some((path) => contains(path, join(root, name)));
}

function readOne(file: string, redact: Redact): string | Omit<LeftOut, 'path'> {
  try {
    const stats = statSync(file);
    if (!stats.isFile()) return { why: 'it is not a file' };
    if (stats.size > worldLimits.fileBytes) return { why: 'it is over 1 MiB', meant: !/\.(md|txt|csv)$/i.test(file) };
    const text = readClean(file);
    if (text.includes('\0')) return { why: 'it is not text', meant: true };
    return holdsKey(text, redact) ? { why: 'it holds what looks like a key', meant: true } : text;
  } catch (error) {
    if (!(error instanceof UserError)) return { why: `it cannot be read (${codeOf(error)})` };
    const bytes = readFileSync(file);
    const isUtf16 = /^(fffe|feff)/.test(bytes.toString('hex', 0, 2));
    return (bytes.includes(0) && !isUtf16) || /\.pdf$/i.test(file)
      ? { why: 'it is not text', meant: true }
      : { why: 'it is not UTF-8 text. Save it as UTF-8' };
  }
}
