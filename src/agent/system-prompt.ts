import { readInstructions } from '../repo/instructions.ts';
import type { Prompts } from './prompts.ts';

/** Nothing in it changes from call to call, so providers can cache it and thinking stays valid. */
export async function systemPrompt(
  parts: (string | undefined)[],
  workspace: string,
  prompts: Prompts,
): Promise<string> {
  const instructions = await readInstructions(workspace);
  const surroundings = prompts('surroundings', { workspace, platform: process.platform });
  return [...parts, surroundings, instructions && prompts('project-notes', { instructions })]
    .filter(Boolean)
    .join('\n\n');
}
