import { existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify, TomlError } from 'smol-toml';
import * as z from 'zod/mini';
import { ifPresent, listFolder, makePrivateFolder, readPlainText } from '../../store/files.ts';
import { readKeys, splitFrontMatter } from '../../store/front-matter.ts';
import { replaceFile } from '../../store/replace-file.ts';
import { headline } from '../../text/clip.ts';
import { suggest } from '../../text/nearest.ts';
import { conform } from '../../text/schema-issues.ts';
import { UserError } from '../../text/user-error.ts';
import { frontMatterSchema, idSchema, type Plan, planLimits, type Task, taskSchema } from './plan.ts';

const read = (file: string) => readPlainText(file, planLimits.bytes);

/** Reads a folder that has one folder for each plan. Errors name the file as it lies below `shown`. */
export function readPlans(folder: string, shown = folder): Plan[] {
  if (!ifPresent(() => statSync(folder))?.isDirectory()) throw new UserError(`${shown}: there is no such folder.`);
  const names = listFolder(folder)
    .filter(
      (name) => !name.startsWith('.') && ['plan.md', 'tasks.toml'].some((file) => existsSync(join(folder, name, file))),
    )
    .sort(new Intl.Collator('en', { numeric: true }).compare);
  if (names.length === 0)
    throw new UserError(`${shown} holds no plans. Each is a folder, such as 01-core, with a plan.md and a tasks.toml.`);
  if (names.length > planLimits.plans)
    throw new UserError(`${shown} holds ${names.length} plans, over the limit of ${planLimits.plans}.`);
  return names.map((name) => {
    const [place, label] = [join(folder, name), join(shown, name)];
    const id = conform(idSchema, name.normalize().replaceAll(' ', '-'));
    if ('problems' in id) throw new UserError(`${label}: rename this folder, as ${id.problems[0]?.reason}.`);
    const missing = ['plan.md', 'tasks.toml'].find((file) => !existsSync(join(place, file)));
    if (missing) throw new UserError(`${label} has no ${missing}.`);
    return {
      id: id.value,
      ...parsePlan(read(join(place, 'plan.md')), join(label, 'plan.md'), id.value),
      tasks: parseTasks(read(join(place, 'tasks.toml')), join(label, 'tasks.toml')),
    };
  });
}

function parsePlan(whole: string, file: string, id: string): Omit<Plan, 'id' | 'tasks'> {
  const parts = splitFrontMatter(whole) ?? { head: '', line: 2, body: whole };
  const { keys, lineOf } = readKeys(frontMatterSchema, parts, file, ['depends_on', 'background']);
  // Other keys are the writer's own, but a misspelt dependency would silently change the order.
  const near = Object.keys(keys).find((key) => key !== 'depends_on' && /^depend/i.test(key));
  if (near) throw new UserError(`${file}:${lineOf([near])}: "${near}" is not a known key. Did you mean "depends_on"?`);
  const text = parts.body.trim();
  const { title = /^#+ +(.+)/m.exec(text)?.[1] ?? id, depends_on, background } = keys;
  return { title: headline(title, 100), text, depends_on: depends_on ?? [], background: background ?? [] };
}

const tasksSchema = z.strictObject({
  version: frontMatterSchema.shape.version,
  task: z.array(taskSchema, 'must be one or more [[task]] tables').check(z.minLength(1)),
});

function parseTasks(text: string, file: string): Task[] {
  let value: unknown;
  try {
    value = parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new UserError(`${file}:${error.line}: ${headline(error.message)}.`);
  }
  const parsed = conform(tasksSchema, value);
  if ('value' in parsed) return parsed.value.task;
  const starts = text.split('\n').flatMap((line, index) => (/^\s*\[\[\s*task\s*]]/.test(line) ? index + 1 : []));
  const keys = ['task', ...Object.keys(taskSchema.shape)];
  const lines = parsed.problems.slice(0, 10).map(({ path, reason, unknownKey }) => {
    const advice = unknownKey ? suggest(String(path.at(-1)), keys) : '';
    return `${file}:${starts[Number(path[1])] ?? 1}: ${reason}.${advice}`;
  });
  throw new UserError(lines.join('\n'));
}

/** Replaces the folder with these plans, in the form that `readPlans` takes. */
export function writePlans(folder: string, plans: Plan[]): void {
  rmSync(folder, { recursive: true, force: true });
  for (const { id, title, text, depends_on, background, tasks } of plans) {
    const head = Object.entries({ version: 1, title, depends_on, ...(background.length > 0 && { background }) });
    const lines = head.map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
    makePrivateFolder(join(folder, id));
    replaceFile(join(folder, id, 'plan.md'), ['---', ...lines, '---', text, ''].join('\n'), { mode: 0o600 });
    replaceFile(join(folder, id, 'tasks.toml'), `${stringify({ version: 1, task: tasks })}\n`, { mode: 0o600 });
  }
}
