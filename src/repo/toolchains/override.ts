import { join, normalize } from 'node:path';
import * as z from 'zod/mini';
import { openDocument } from '../../store/document.ts';
import { UserError } from '../../text/user-error.ts';
import { contains } from '../paths.ts';
import { isPlaceholder } from './package-scripts.ts';
import { type CheckCommand, type CheckKind, checkKinds } from './toolchain.ts';

const overrideFile = '.weft/checks.json';

const command = z.string().check(z.regex(/\S/));
const entry = z.union([command, z.strictObject({ command, cwd: z.optional(z.string()) })]);
const entries = z.optional(z.union([entry, z.array(entry)]));
const schema = z.strictObject({ build: entries, test: entries, lint: entries });

/** The commands that a project names for itself. They pass the same gate as its scripts, so they need no trust. */
export function readOverride(workspace: string): Partial<Record<CheckKind, CheckCommand[]>> {
  const { file, read } = openDocument(join(workspace, overrideFile), 1, schema);
  const given = read();
  function complete(each: z.infer<typeof entry>): CheckCommand {
    const { command, cwd = '.' } = typeof each === 'string' ? { command: each } : each;
    if (cwd.startsWith('/') || !contains(workspace, join(workspace, cwd)))
      throw new UserError(`${file}: the cwd "${cwd}" must be a relative path inside the project.`);
    return { command, cwd: normalize(cwd).replace(/\/$/, '') };
  }
  const checks = ({ command }: CheckCommand) => !isPlaceholder(command);
  return Object.fromEntries(
    checkKinds.flatMap((kind) => (given[kind] ? [[kind, [given[kind]].flat().map(complete).filter(checks)]] : [])),
  );
}
