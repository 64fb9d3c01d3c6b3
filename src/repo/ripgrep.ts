import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Readable } from 'node:stream';
import { foldersAbove } from './folders-above.ts';
import { sourceText } from './source-text.ts';
import { fits } from './toolchains/members.ts';

const neverListed = [
  '.git',
  'node_modules',
  '__pycache__',
  '.pytest_cache',
  '.mypy_cache',
  '.ruff_cache',
  '.venv',
  '.tox',
];

/** Starts ripgrep over the project's own files: hidden ones too, but no ignored ones and no tool caches. */
export async function ripgrep(
  cwd: string,
  args: string[],
  signal?: AbortSignal,
): Promise<ChildProcessByStdio<null, Readable, Readable>> {
  const { rgPath } = await import('@vscode/ripgrep');
  const separator = args.includes('--') ? args.indexOf('--') : args.length;
  // The last glob that matches wins, so ours follow the caller's.
  const ours = ['--no-config', '--hidden', ...ignoreFlags(cwd), ...neverListed.map((name) => `--glob=!${name}`)];
  return spawn(rgPath, args.toSpliced(separator, 0, ...ours), { cwd, signal, stdio: ['ignore', 'pipe', 'pipe'] });
}

/** Ignore files count outside a repository too, but not those above one, nor those that leave out the whole project. */
function ignoreFlags(cwd: string): string[] {
  const above = foldersAbove(cwd);
  const inRepository = existsSync(join(above.at(-1) ?? cwd, '.git'));
  function hidesAll(folder: string): boolean {
    // No pattern that picks out some files fits such a name.
    const path = join(relative(folder, cwd), ' ');
    const lines = ['.gitignore', '.git/info/exclude'].flatMap((name) => sourceText(folder, name)?.split(/\s*\n/) ?? []);
    return lines.some((line) => line === '*' || (/^[^!#].*\*$/.test(line) && fits(path, line)));
  }
  return [...(inRepository ? [] : ['--no-require-git']), ...(above.some(hidesAll) ? ['--no-ignore-parent'] : [])];
}

/** The project's files, relative to it. `complete` is false when there are more than `limit`. */
export async function listFiles(workspace: string, limit: number): Promise<{ files: string[]; complete: boolean }> {
  const child = await ripgrep(workspace, ['--files', '--null']);
  child.stderr.resume();
  child.on('error', (error) => child.stdout.destroy(error));
  const files: string[] = [];
  let rest = '';
  for await (const chunk of child.stdout.setEncoding('utf8')) {
    const names = (rest + chunk).split('\0');
    rest = names.pop() ?? '';
    files.push(...names);
    if (files.length > limit) {
      child.kill();
      return { files: files.slice(0, limit).sort(), complete: false };
    }
  }
  return { files: files.sort(), complete: true };
}
