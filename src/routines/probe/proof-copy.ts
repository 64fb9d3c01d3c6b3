import { type Dirent, existsSync, mkdirSync, mkdtempSync, readlinkSync, realpathSync } from 'node:fs';
import { lstat, mkdir, readdir, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { Halt } from '../../engine/execution.ts';
import type { StepContext } from '../../engine/step-kind.ts';
import { openCheckout } from '../../repo/checkout.ts';
import { contains } from '../../repo/paths.ts';
import { copyWithTimes, lendInstalled } from '../../repo/project-copy.ts';
import type { Actor } from '../../tools/act.ts';

/** Past this much, the rest is linked where the sandbox keeps it from being written. */
const limits = { bytes: 2 ** 30, entries: 100_000 };

/** Gives the probes below this step a folder for their copy. It lasts through a wait, so each finds what the last left. */
export async function withProofFolder<T>({ state, remember, actor }: StepContext, work: () => Promise<T>): Promise<T> {
  const earlier = state.memory?.proofFolder;
  const isKept = typeof earlier === 'string' && existsSync(earlier);
  const folder = isKept ? earlier : realpathSync.native(mkdtempSync(join(tmpdir(), 'weft-proof-')));
  remember('proofFolder', folder);
  try {
    return await work();
  } finally {
    const { reason } = actor.signal;
    if (!(reason instanceof Halt && reason.reason === 'parked')) await rm(folder, { recursive: true, force: true });
  }
}

export const proofFolderOf = ({ run, state }: StepContext) =>
  run.steps.get(state.parent ?? '')?.memory?.proofFolder as string | undefined;

/**
 * The workspace as its user would run it, with what was built and whatever else git ignores. Where it is one folder of
 * a repository, the rest is linked around it. It is made on first use.
 */
export async function proofCopy(folder: string, actor: Actor): Promise<string> {
  const { workspace } = actor;
  const top = resolve(workspace, await openCheckout(actor).ask('rev-parse', '--show-cdup'));
  const [files, mark] = [join(folder, 'files'), join(folder, 'complete')];
  const inCopy = (path: string) => join(files, relative(dirname(top), path));
  const copy = inCopy(workspace);
  if (existsSync(mark)) return copy;
  await rm(files, { recursive: true, force: true });
  mkdirSync(copy, { recursive: true });
  for (let at = workspace; at !== top; at = dirname(at))
    for (const name of await readdir(dirname(at)))
      if (name !== basename(at)) await symlink(join(dirname(at), name), inCopy(join(dirname(at), name)));
  await lendInstalled(workspace, copy, await copyFiles(actor, inCopy, folder));
  await writeFile(mark, '');
  return copy;
}

/** Gives the paths that it has put there, which are all but installed packages. */
async function copyFiles(actor: Actor, inCopy: (path: string) => string, own: string): Promise<Set<string>> {
  const { workspace, sandbox, signal } = actor;
  const passedOver = [own, ...actor.policy().guarded];
  const mayLink = sandbox.works(workspace);
  const [folders, paths] = [[workspace], new Set<string>()];
  let room = limits.bytes;
  for (const folder of folders)
    for (const entry of await readdir(folder, { withFileTypes: true }).catch((): Dirent[] => [])) {
      signal.throwIfAborted();
      const from = join(folder, entry.name);
      const isInstalled = entry.name === 'node_modules' || existsSync(join(from, 'pyvenv.cfg'));
      // Another program may be at work in the folder.
      const stats = await lstat(from).catch(() => undefined);
      if (!stats || isInstalled || passedOver.includes(from)) continue;
      const to = inCopy(from);
      if (stats.isSymbolicLink()) {
        const target = resolve(folder, readlinkSync(from));
        await symlink(contains(workspace, target) ? inCopy(target) : target, to);
      } else if (mayLink && (entry.name === '.git' || stats.size > room || paths.size > limits.entries))
        await symlink(from, to);
      else if (stats.isDirectory()) {
        await mkdir(to);
        folders.push(from);
      } else if (stats.isFile()) {
        room -= stats.size;
        await copyWithTimes(from, to).catch((error) => {
          if (!['ENOENT', 'EACCES'].includes(error.code)) throw error;
        });
      }
      paths.add(relative(workspace, from));
    }
  return paths;
}
