import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { contains, realPath } from '../../repo/paths.ts';
import { type Environment, userHomeOf } from '../../store/home.ts';
import type { Policy } from '../gate.ts';
import { secretFolders, secretNames, secretsAtHome } from '../secrets.ts';

/** `private` is a folder of the sandbox's own, in place of the machine's. */
export type Use = 'write' | 'read' | 'hidden' | 'private';
export type Place = { path: string; use: Use };

/** What a command may do where. A later place overrides those before it; all the rest can be read. */
export type Layout = { places: Place[]; temp: string; network: boolean; readOnly: boolean; scratch?: boolean };

export type Confinement = {
  policy: Policy;
  env: Environment;
  /** A copy of the workspace, to be written in its stead. */
  copy?: string;
  network: boolean;
  readOnly: boolean;
  /** Its temp folder can be written though all else is `readOnly`. */
  scratch?: boolean;
  withheld: string[];
  revealed: string[];
};

/** Other programs keep their sockets and scratch files here. Only Linux can put other folders in their place. */
const replaced = process.platform === 'linux' ? ['/tmp', '/var/tmp', '/run'] : [];

export const protectedNames = ['.git', '.weft', '.mcp.json'];

/** The folders just below a replaced one that hold the workspace, the home folder or programs. */
function keptFolders(workspace: string, env: Environment): string[] {
  const needed = [workspace, userHomeOf(env), ...(env.PATH ?? '').split(delimiter)].filter((path) => isAbsolute(path));
  const kept = replaced.flatMap((folder) =>
    needed.flatMap((path) =>
      contains(folder, path) ? join(folder, path.slice(folder.length).split('/')[1] ?? '') : [],
    ),
  );
  return [...new Set(kept)].filter((folder) => !replaced.includes(folder) && existsSync(folder));
}

/** Whether a path is one that the sandbox has for itself, so that it does not mean the machine's file. */
export function isPrivate(path: string, workspace: string, env: Environment): boolean {
  return (
    replaced.some((folder) => contains(folder, path)) &&
    ![workspace, ...keptFolders(workspace, env)].some((folder) => contains(folder, path))
  );
}

export function allowedUse({ places }: Pick<Layout, 'places'>, path: string): Use {
  return places.findLast((place) => contains(place.path, path))?.use ?? 'read';
}

export function layOut(confinement: Confinement, temp: string, caches: string[]): Layout {
  const { policy, env, copy, network, readOnly, scratch, withheld, revealed } = confinement;
  const { workspace, project = workspace, guarded, rules } = policy;
  const written = copy ?? workspace;
  const roots = (subject: string) =>
    rules.flatMap((rule) => (rule.kind !== 'allow' && rule.subject === subject && rule.root) || []);
  const atHome = [...secretFolders, ...secretNames, ...secretsAtHome].map((name) => join(userHomeOf(env), name));
  const present = (paths: string[]) => paths.filter((path) => existsSync(path)).map((path) => realPath('/', path));
  const places: Place[] = [];
  function add(use: Use, paths: string[], fits: (now: Use) => boolean = () => true): void {
    for (const path of new Set(paths)) if (fits(allowedUse({ places }, path))) places.push({ path, use });
    places.sort((one, other) => one.path.length - other.path.length);
  }

  add('private', present(replaced));
  // The name server's address is often kept below /run.
  add('read', [
    ...[workspace, project].flatMap((folder) => keptFolders(folder, env)),
    policy.checkout ?? workspace,
    workspace,
    ...present(network ? ['/etc/resolv.conf'] : []),
  ]);
  add(readOnly ? 'read' : 'write', [written, ...caches]);
  // Vite cannot load its configuration without writing here. What it writes is gone when the command ends.
  if (scratch) add('private', present([join(written, 'node_modules/.vite-temp')]));
  const own = protectedNames.map((name) => join(written, name));
  // A bare name holds at any depth, so it has no root; the one at the top is what it most often means.
  const named = rules.flatMap(({ kind, subject, pattern, root }) =>
    kind !== 'allow' && subject === 'edit' && !root ? join(written, pattern) : [],
  );
  add('read', present([...own, ...named, ...roots('edit')]), (now) => now === 'write');
  const hidden = present([...guarded, ...atHome, ...roots('read'), ...withheld]).filter((path) => path !== workspace);
  add('hidden', hidden, (now) => now === 'read' || now === 'write');
  add('read', revealed, (now) => now === 'hidden');
  return {
    places: places.filter((place) => place.use !== 'hidden' || !revealed.includes(place.path)),
    temp,
    network,
    readOnly,
    scratch,
  };
}
