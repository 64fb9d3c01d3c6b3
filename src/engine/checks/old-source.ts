import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Copy } from '../../repo/copies.ts';
import { isTestFile } from '../../repo/index/file-roles.ts';
import { withProjectCopy } from '../../repo/project-copy.ts';
import { changesSinceBaseline } from '../earlier-work.ts';
import type { StepContext } from '../step-kind.ts';

/** `without the fix` has the tests as they are now, and the rest as it was before the run. */
export type Version = 'without the fix' | 'with the fix' | 'before any edit';

/** Gives `work` a temporary copy of one version of the project. Nothing where such a copy cannot be made. */
export async function withVersion<T>(
  version: Version,
  { run, actor }: StepContext,
  work: (copy: string) => Promise<T>,
): Promise<T | undefined> {
  const { workspace, snapshots } = actor;
  const files = await snapshots.take(workspace);
  if (!files) return undefined;
  const keepsTests = version === 'without the fix';
  const paths = [...files.keys()];
  const reverted = new Map<string, Copy | undefined>();
  for (const [path, { before }] of changesSinceBaseline(run)) {
    if (/^(\/|\.\.\/)/.test(path)) continue;
    const exists = snapshots.fingerprint(join(workspace, path)) !== null;
    // An ignored file that the run edited is in every version, so that they differ by the edits alone.
    if (exists) paths.push(path);
    if (version === 'with the fix') continue;
    if (keepsTests && isTestFile(path)) {
      // Written anew, so that it is compiled again with the old headers, which a Makefile may not know that it uses.
      const file = join(workspace, path);
      if (exists) reverted.set(path, { bytes: readFileSync(file), mode: statSync(file).mode });
      continue;
    }
    const old = before ? snapshots.copies.find(before) : undefined;
    if (before && !old) return undefined;
    const hasTests = old && exists && keepsTests && path.endsWith('.rs');
    reverted.set(path, hasTests ? { ...old, bytes: Buffer.from(withTestsOf(join(workspace, path), old.bytes)) } : old);
  }
  return withProjectCopy(workspace, paths, work, reverted);
}

/** Rust keeps a file's tests in a module at its end, or in another file that it declares. */
const rustTests = /^#\[cfg\(test\)]\s*(?:#\[[^\n]*\s*)*(?:pub\S* )?mod \w+(?:;| \{.*)/gms;

function withTestsOf(file: string, old: Buffer): string {
  return [old.toString().replace(rustTests, ''), ...(readFileSync(file, 'utf8').match(rustTests) ?? [])].join('\n');
}
