import type { App } from '../app/app.ts';
import type { Lack } from '../app/library/readiness.ts';
import { pipelineOf } from '../workflows/pipeline.ts';
import { type Command, prefixIn, report, wordedIn } from './command.ts';
import { run } from './start.ts';
import { withVerbs } from './workflow-verbs.ts';

const readiness = () => import('../app/library/readiness.ts');

export type FlowListing = Awaited<ReturnType<typeof listFlows>>[number];

const flowsIn = (app: App) =>
  app
    .catalogFor(app.workspace)
    .list()
    .filter(({ flow }) => flow);

export async function listFlows(app: App) {
  const { lacksOf } = await readiness();
  const catalog = app.catalogFor(app.workspace);
  const flows = await Promise.all(
    flowsIn(app).map(async (entry) => {
      if (entry.problem) return { ...entry, pipeline: [], ready: false, missing: [] };
      const definition = catalog.load(entry.name);
      const missing: Lack[] = await lacksOf(app, definition);
      return { ...entry, pipeline: pipelineOf(definition.workflow, app.engine), ready: missing.length === 0, missing };
    }),
  );
  return flows.sort((one, other) => Number(other.ready) - Number(one.ready));
}

export function readinessOf({ ready, missing, problem }: FlowListing): string {
  if (problem) return 'invalid';
  const providers = missing.map(({ model }) => (model.includes('/') ? model.split('/')[0] : 'a model'));
  return ready ? 'ready' : `unavailable: needs ${[...new Set(providers)].join(', ')}`;
}

export const flow: Command = {
  name: 'flow',
  aliases: ['flows'],
  summary: 'Put several agents on one job',
  ...withVerbs({
    noun: 'flow',
    names: (app) => flowsIn(app).map(({ name, description }) => ({ value: name, summary: description })),

    async list({ app, chat }) {
      const flows = await listFlows(app);
      const advice = (await readiness()).adviceFor(flows.flatMap(({ missing }) => missing));
      const blocks = flows.map((each) => {
        const when = each.when ?? each.description;
        const lines = [
          `${each.name}  ${readinessOf(each)}`,
          each.problem ?? each.pipeline.join(' > '),
          when && `Use it when: ${when}`,
        ];
        return lines.filter(Boolean).join('\n  ');
      });
      const fork = `Or fork a flow onto the models that you have: ${prefixIn({ chat })}flow fork NAME --my-models`;
      return report(
        [
          ...blocks,
          ...(advice.length > 0 ? [[...advice.map((line) => wordedIn({ chat }, line)), fork].join('\n')] : []),
        ].join('\n\n'),
        flows,
      );
    },

    start: run.run,
  }),
};
