import { type FileDiff, parsePastedPatch, wholeFile } from './diff.ts';

/** `request` is the job's own words. `files` is a patch or code that came with them, and `isPatch` says which. */
export type Supplied = { request: string; files: FileDiff[]; isPatch: boolean };

const fence = /^[ \t]*(`{3,}|~{3,}).*\n([\s\S]*?)(?:^[ \t]*\1[ \t]*$|(?![\s\S]))/gm;
const patchStart = /^(?:diff --git |--- \S.*\n\+\+\+ \S|@@ -\d[\d,]* \+\d)/m;
const codeLine = /^\s+\S|[{}();:]\s*$| = |^(?:import|from|def|class|func|fn|end|#include|#!)\b/;

const isCode = (text: string): boolean => {
  const lines = text.split('\n').filter((line) => line.trim());
  return lines.length > 0 && lines.filter((line) => codeLine.test(line)).length * 2 >= lines.length;
};

/** Parts a job from what was pasted or piped into it, whose words name nothing in the repository. */
export function splitSupplied(job: string): Supplied {
  const text = job.replaceAll('\r\n', '\n');
  const blocks = [...text.matchAll(fence)].map(([, , block = '']) => block);
  const patchAt = text.search(patchStart);
  const fenceAt = text.search(fence);
  // A patch of a Markdown file has fences of its own.
  if (patchAt !== -1 && (fenceAt === -1 || patchAt < fenceAt)) {
    const [request = ''] = text.slice(0, patchAt).split(/^(?:commit|From) [0-9a-f]{40}/m);
    return { request: request.trim(), files: parsePastedPatch(text.slice(patchAt)), isPatch: true };
  }
  const [, first = text, rest = ''] = /^(.*)\n([\s\S]*)/.exec(text) ?? [];
  const bare = blocks.length === 0 && isCode(rest);
  const request = (bare ? first : text.replace(fence, '')).trim();
  const patches = blocks.filter((block) => patchStart.test(block));
  if (patches.length > 0) return { request, files: patches.flatMap(parsePastedPatch), isPatch: true };
  const files = (bare ? [rest.replace(/^\n+/, '')] : blocks).map((block, index, all) =>
    wholeFile(all.length > 1 ? `snippet ${index + 1}` : 'snippet', block, 'given with the job'),
  );
  return { request, files, isPatch: false };
}
