import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { checkKinds, detectChecks } from '../repo/detect.ts';
import { ifPresent, readText } from '../store/files.ts';
import { count } from '../text/amounts.ts';
import { UserError } from '../text/user-error.ts';
import { limits } from '../workflows/file-schema.ts';
import { type Command, report, table } from './command.ts';
import { completeWorkflow, run } from './start.ts';

const verbs = [
  { value: 'list', summary: 'List the workflows' },
  { value: 'show', summary: "Show a workflow's file" },
  { value: 'check', summary: 'Validate a workflow' },
];

export const workflow: Command = {
  name: 'workflow',
  aliases: ['workflows'],
  summary: 'Run a workflow, or list, show or check one',
  args: ['[name]', '[job...]'],
  options: run.options,
  startsWork: ({ args: [verb = 'list'] }) => !verbs.some(({ value }) => value === verb),
  complete(given, app) {
    if (given.length === 0) return [...completeWorkflow(app), ...verbs];
    return given.length === 1 && (given[0] === 'show' || given[0] === 'check') ? completeWorkflow(app) : [];
  },
  run(input, context) {
    const [verb = 'list', target] = input.args;
    const catalog = context.app.catalogFor(context.app.workspace);
    if (verb === 'list') {
      const entries = catalog.list();
      return report(
        table(
          entries.map(({ name, origin, description = '', problem }) => [
            name,
            origin,
            problem ? `invalid: ${problem.split('\n')[0]}` : description,
          ]),
        ),
        entries,
      );
    }
    if (verb !== 'show' && verb !== 'check') return run.run(input, context);
    if (!target) throw new UserError(`Say which workflow to ${verb}: a name or a file.`);
    const { name, steps, ...rest } = catalog.load(target).workflow;
    if (verb === 'check')
      return report(`${target} is valid: ${name}, ${count(steps.length, 'step')}.`, {
        valid: true,
        name,
        steps: steps.length,
      });
    const file = catalog.locate(target);
    const written = steps.map(({ fields, ...step }) => ({ ...step, ...(fields as object) }));
    return report(readText(file, limits.bytes).trimEnd(), { name, file, ...rest, steps: written });
  },
};

export const detect: Command = {
  name: 'detect',
  summary: 'Show the commands that build, test and lint a project',
  args: ['[folder]'],
  run({ args: [given = '.'] }, { app }) {
    const folder = resolve(app.workspace, given);
    if (!ifPresent(() => statSync(folder))?.isDirectory()) throw new UserError(`${given} is not a folder.`);
    const checks = detectChecks(folder, app.env);
    const json = Object.fromEntries(
      checkKinds.map((kind) => [kind, checks[kind].map(({ command, cwd }) => ({ command, cwd }))]),
    );
    return report(
      table(checkKinds.map((kind) => [kind, checks[kind].map(({ command }) => command).join(', ') || '(none)'])),
      json,
    );
  },
};
