import { join } from 'node:path';
import { sourceText } from '../../repo/source-text.ts';

/** `binding`: the program refuses the project if it is older. Otherwise the project may work all the same. */
export type LeastVersion = { version: string; file: string; binding: boolean };

/** `unless` are files that pick another version than the one that answers outside the project. */
type Source = { files: string[]; pattern: RegExp; advisory?: boolean; unless?: string[] };

const sources = new Map<string, Source>([
  ['go', { files: ['go.mod', 'go.work'], pattern: /^go\s+([\d.]+)/m }],
  [
    'cargo',
    {
      files: ['Cargo.toml'],
      pattern: /^rust-version\s*=\s*["']([\d.]+)/m,
      unless: ['rust-toolchain', 'rust-toolchain.toml'],
    },
  ],
  ['cmake', { files: ['CMakeLists.txt'], pattern: /^\s*cmake_minimum_required\s*\(\s*VERSION\s+(\d+(?:\.\d+)*)/im }],
  ['meson', { files: ['meson.build'], pattern: /\bmeson_version\s*:\s*'>=\s*([\d.]+)/ }],
  [
    'node',
    {
      files: ['package.json'],
      pattern: /"engines"\s*:\s*\{[^}]*"node"\s*:\s*"(?:>=|\^|~)?\s*v?(\d+(?:\.\d+)*)/,
      advisory: true,
    },
  ],
  [
    'python3',
    {
      files: ['pyproject.toml'],
      pattern: /^requires-python\s*=\s*["'][>~]=\s*([\d.]+)/m,
      advisory: true,
      unless: ['.python-version'],
    },
  ],
]);

export function isOlder(version: string, other: string): boolean {
  const own = version.split('.').map(Number);
  const gaps = other.split('.').map((part, place) => Number(part) - (own[place] ?? 0));
  return (gaps.find((gap) => gap !== 0) ?? 0) > 0;
}

/** The newest version of a program that any of these folders asks for. */
export function leastVersion(program: string, workspace: string, folders: string[]): LeastVersion | undefined {
  const source = sources.get(program);
  if (!source) return undefined;
  const { files, pattern, advisory, unless = [] } = source;
  const pins = (folder: string) => unless.some((name) => sourceText(workspace, join(folder, name)));
  return ['.', ...folders]
    .filter((folder) => !pins('.') && !pins(folder))
    .flatMap((folder) => files.map((name) => join(folder, name)))
    .flatMap((file) => {
      const version = pattern.exec(sourceText(workspace, file) ?? '')?.[1];
      return version ? { version, file, binding: !advisory } : [];
    })
    .sort((one, other) => (isOlder(one.version, other.version) ? 1 : -1))[0];
}
