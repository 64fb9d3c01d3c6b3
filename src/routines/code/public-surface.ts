import { dirname, join } from 'node:path/posix';
import { entryPoints } from '../../repo/index/entry-points.ts';
import type { Import } from '../../repo/index/facts.ts';
import { isProductCode } from '../../repo/index/file-roles.ts';
import type { Importers } from '../../repo/index/importers.ts';
import type { Definition, IndexedFile, RepoIndex } from '../../repo/index/repo-index.ts';
import { loadedFiles } from './loaded-files.ts';

export const isScript = ({ language }: IndexedFile): boolean => language === 'TypeScript' || language === 'JavaScript';

export const ownName = ({ file = '' }: Import): string => /(\w+)(\/__init__)?\.pyi?$/.exec(file)?.[1] ?? '';

/** The name under which a Python import binds a module itself. Nothing where it takes names out of one. */
export function moduleName(as: Import): string | undefined {
  const [{ names, alias, reexport }, own] = [as, ownName(as)];
  return !reexport && (names.includes('*') || names.includes(own)) ? (alias ?? own) : undefined;
}

/** Whether those who use the file at `path` get all that the imported one offers. */
const passesOn = (path: string, as: Import) =>
  (as.reexport && as.names.includes('*')) || (path.endsWith('__init__.py') && /^[^_]/.test(moduleName(as) ?? ''));

/** Tells whether code outside the project may use a definition. In doubt, it may. */
export function publicSurface(
  index: RepoIndex,
  importers: Importers,
): (file: IndexedFile, definition: Definition) => boolean {
  const { files } = index;
  const known = new Set(index.paths);
  const above = (path: string, name: string): string | undefined =>
    path === '.' ? undefined : known.has(join(dirname(path), name)) ? dirname(path) : above(dirname(path), name);
  const isLoaded = loadedFiles(index, importers);

  const isPublicModule = ({ path, language, main }: IndexedFile) =>
    language === 'Python' &&
    (path.endsWith('__init__.py') ||
      // A file that at most tests import is used from outside, or a framework loads it by its name.
      (!main && isProductCode({ path }) && !importers.get(path)?.some(({ from }) => isProductCode(from))) ||
      (!/(^|\/)_[a-z]/.test(path) && ['pyproject.toml', 'setup.py', 'setup.cfg'].some((each) => above(path, each))));
  const open = new Set([
    ...entryPoints(index).flatMap(({ path }) => (path.endsWith('.py') ? [] : path)),
    ...[...files.values()].filter(isPublicModule).map(({ path }) => path),
  ]);
  // A set's iterator also visits what is added on the way.
  for (const path of open)
    for (const each of files.get(path)?.imports ?? []) if (each.file && passesOn(path, each)) open.add(each.file);

  return (file, definition) => {
    const { path, language, main } = file;
    const { name, kind, exported, signature } = definition;
    if (isScript(file)) {
      if (kind === 'method') return !name.startsWith('#') && !/^private\b/.test(signature);
      return (
        exported &&
        (open.has(path) || isLoaded(file, definition) || /^(export default|module\.exports =)/.test(signature))
      );
    }
    switch (language) {
      case 'Python':
        return !name.startsWith('_') && (kind === 'method' || kind === 'value' || open.has(path));
      case 'Rust':
        if (!exported || signature.startsWith('pub(')) return false;
        return !known.has(join(above(path, 'Cargo.toml') ?? '.', 'src/main.rs')) || !!above(path, 'lib.rs');
      case 'Go':
        return exported && (kind === 'method' || !(main || /(^|\/)internal\//.test(path)));
      case 'Java':
        return !/\bprivate\b/.test(signature);
      case 'C':
      case 'C++':
        return exported || /\.(h\w*|ipp)$/.test(path);
      default:
        return exported;
    }
  };
}
