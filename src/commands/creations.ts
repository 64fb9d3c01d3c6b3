import type { App } from '../app/app.ts';
import { openLastRuns } from '../app/library/last-runs.ts';
import { listCreations } from '../app/list-creations.ts';
import type { RunHeader } from '../engine/events.ts';
import { listRunIds, readRunJournal } from '../engine/run-store.ts';
import { forecast } from '../media/forecast.ts';
import { priceLines, totalOf } from '../media/forecast-text.ts';
import { optionsFor } from '../session/jobs.ts';
import { UserError } from '../text/user-error.ts';
import type { Definition } from '../workflows/catalog.ts';
import { keptInputs, missingInputs, refuseUnknownInput } from '../workflows/inputs.ts';
import { type CommandContext, type CommandInput, type Outcome, prefixIn, report, table, wordedIn } from './command.ts';
import { readInputs } from './run-options.ts';

const maxRunsSearched = 200;

/** The latest run of a workflow in this folder, which is the one for `again` to reuse from. */
export function latestRunOf({ home, workspace }: App, { source }: Pick<Definition, 'source'>): RunHeader | undefined {
  const noted = openLastRuns(home, workspace).of(source);
  for (const id of [...listRunIds(home).slice(0, maxRunsSearched), ...(noted ? [noted] : [])]) {
    const header = readRunJournal(home, id)?.header;
    if (header && (id === noted || (header.source === source && header.workspace === workspace))) return header;
  }
  return undefined;
}

export function listing({ app, chat }: CommandContext): Outcome {
  const creations = listCreations(app);
  const rows = creations.map(({ name, paid, description = '' }) => [name, paid ? 'paid' : 'free', description]);
  return report(`${table(rows)}\n\nIts steps and prices: ${prefixIn({ chat })}create NAME`, creations);
}

export async function showForecast({ args: [name = '', job], options }: CommandInput, { app, chat }: CommandContext) {
  const { workspace } = app;
  const definition = app.catalogFor(workspace).load(name);
  const { workflow } = definition;
  const given = readInputs(options, job);
  refuseUnknownInput(workflow, Object.keys(given));
  const earlier = options.fresh ? undefined : latestRunOf(app, definition);
  const inputs = { ...(earlier && keptInputs(earlier, workflow)), ...given };
  const chosen = optionsFor({ ...earlier?.options, ...chat?.options }, app.settings.read(workspace));
  const outlook = await forecast(app, { ...definition, workspace, inputs, options: chosen, previous: earlier?.id });
  if (outlook.steps.length === 0)
    throw new UserError(`${name} has no media steps. ${prefixIn({ chat })}create lists the creations.`);

  const start = `${prefixIn({ chat })}${earlier ? `again ${earlier.id}` : `run ${name}`}`;
  const wanted = missingInputs(workflow, Object.keys(inputs)).map((each) =>
    each === 'job' ? 'JOB' : `--input ${each}=…`,
  );
  const takes = Object.entries(workflow.inputs).map(([input, { description = '' }]) => [`  ${input}`, description]);
  const blocks = [
    [workflow.title ?? workflow.name, workflow.description],
    [...priceLines(outlook.steps), totalOf(outlook)],
    wanted.length > 0 ? ['Inputs', table(takes)] : [],
    outlook.missing.length > 0
      ? ['It cannot run yet.', ...outlook.missing.map((line) => wordedIn({ chat }, line))]
      : [],
    [`To run it: ${[start, ...wanted].join(' ')}${Object.keys(given).length > 0 ? ', with these inputs' : ''}`],
  ];
  const text = blocks.map((lines) => lines.filter(Boolean).join('\n')).filter(Boolean);
  return report(text.join('\n\n'), { name: workflow.name, previous: earlier?.id ?? null, ...outlook });
}
