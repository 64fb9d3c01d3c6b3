import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { clip } from '../text/clip.ts';
import { contains, realPath } from './paths.ts';

const maxLength = 32_000;

/** The project's notes for agents: AGENTS.md, or else CLAUDE.md, in each folder from the repository's root down. */
export async function readInstructions(workspace: string): Promise<string> {
  const folders = foldersFromRoot(workspace);
  const notes = folders.map(async (folder) => {
    const file = ['AGENTS.md', 'CLAUDE.md'].map((name) => realPath(folder, name)).find((path) => existsSync(path));
    // A link out of the repository would send any of the user's files to the model unasked.
    return file && contains(folders[0] ?? workspace, file) ? new TextDecoder().decode(await readFile(file)).trim() : '';
  });
  return clip((await Promise.all(notes)).filter(Boolean).join('\n\n'), maxLength);
}

function foldersFromRoot(workspace: string): string[] {
  const folders = [workspace];
  for (let folder = workspace; !existsSync(join(folder, '.git')); folders.unshift(folder)) {
    if (dirname(folder) === folder) return [workspace];
    folder = dirname(folder);
  }
  return folders;
}
