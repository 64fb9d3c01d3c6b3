import { constants, existsSync, mkdirSync, mkdtempSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { copyFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { listFolder } from '../store/files.ts';
import type { Copy } from './copies.ts';
import { mirrorPackages } from './mirror-packages.ts';

const linkedWhole = ['.venv', 'venv', 'vendor', '.tox', 'lua_modules'];
/** What an editable install builds among a Python package's sources, and the package cannot be imported without. */
const builtInPlace = /\.so$|^_?version\.py$/;

/**
 * Gives `work` a temporary copy of these files, with installed packages linked in. `replaced` has other contents for
 * some paths, or none where the file is to be missing.
 */
export async function withProjectCopy<T>(
  workspace: string,
  files: string[],
  work: (copy: string) => Promise<T>,
  replaced: ReadonlyMap<string, Copy | undefined> = new Map(),
): Promise<T> {
  const copy = realpathSync.native(mkdtempSync(join(tmpdir(), 'weft-copy-')));
  try {
    const paths = [...new Set([...files, ...replaced.keys()])];
    for (const path of paths) {
      const [to, other] = [join(copy, path), replaced.get(path)];
      mkdirSync(dirname(to), { recursive: true });
      if (other) writeFileSync(to, other.bytes, { mode: other.mode });
      else if (!replaced.has(path)) await copyFile(join(workspace, path), to, constants.COPYFILE_FICLONE);
    }
    await lendInstalled(workspace, copy, new Set(paths));
    return await work(copy);
  } finally {
    await rm(copy, { recursive: true, force: true });
  }
}

async function lendInstalled(workspace: string, copy: string, paths: Set<string>): Promise<void> {
  const folders = new Set(['.']);
  for (const path of paths)
    for (let above = dirname(path); !folders.has(above); above = dirname(above)) folders.add(above);
  for (const folder of folders) {
    const isPythonPackage = paths.has(join(folder, '__init__.py'));
    for (const name of listFolder(join(workspace, folder))) {
      const path = join(folder, name);
      const [from, to] = [join(workspace, path), join(copy, path)];
      if (paths.has(path) || !existsSync(from)) continue;
      if (existsSync(name === 'node_modules' ? `${from}/` : join(from, 'pyvenv.cfg')))
        mirrorPackages(path, { workspace, copy, folders });
      else if (existsSync(to)) continue;
      else if (linkedWhole.includes(name)) symlinkSync(from, to);
      else if (isPythonPackage && builtInPlace.test(name)) await copyFile(from, to, constants.COPYFILE_FICLONE);
    }
  }
}
