import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { resumeRun } from '../../src/engine/control.ts';
import { receiptOf } from '../../src/engine/receipt.ts';
import { finished, startTurn, startWorkflow } from '../../src/session/jobs.ts';
import { appFor, setUp } from './setup.ts';

/** A script that gives these replies in order, and the last one from then on. A function is given the request. */
export function replies(...list) {
  let next = 0;
  return (request) => {
    const reply = list[Math.min(next++, list.length - 1)];
    return typeof reply === 'function' ? reply(request) : reply;
  };
}

export const calling = (name, args, rest = {}) => ({ calls: [{ name, args }], ...rest });

/** The text of every file below a folder, by path. */
export function filesUnder(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  return Object.fromEntries(
    paths.filter((path) => statSync(path).isFile()).map((path) => [path, readFileSync(path, 'utf8')]),
  );
}

/** Each call in the ledger that was not turned away: what was reserved for it, and beside that how it was settled. */
export function ledgerOf(project) {
  const entries = Object.entries(filesUnder(project.home))
    .filter(([path]) => /ledger\/.*jsonl$/.test(path))
    .flatMap(([, text]) =>
      text
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
    );
  return entries
    .filter(
      ({ type, id }) => type === 'reserved' && !entries.some((other) => other.type === 'released' && other.id === id),
    )
    .map((reserved) => ({
      ...reserved,
      settled: entries.find(({ type, id }) => type === 'settled' && id === reserved.id),
    }));
}

/** A project with one thread open in this process. Work ends in its receipt, with `output`, `note` and `events`. */
export async function converse({ patience = {}, ...options } = {}) {
  const project = await setUp(options);
  const app = appFor(project, patience);
  const thread = app.threads.open(app.workspace);

  async function follow(starting, onEvent) {
    const run = await starting;
    const events = [];
    run.listen((event) => {
      events.push(event);
      onEvent?.(event, run);
    });
    const receipt = receiptOf(await finished(app, run));
    const { output, note } = receipt.steps.at(-1);
    return { ...receipt, output, note, events };
  }

  return {
    ...project,
    app,
    requests: project.server.requests,
    say: (text, { onEvent, ...chosen } = {}) =>
      follow(startTurn(app, { thread, said: { text, typed: text } }, { permissions: 'all', ...chosen }), onEvent),
    async run(steps, { onEvent, ...chosen } = {}) {
      project.write({ '../job.yaml': { name: 'job', steps } });
      const definition = app.catalogFor(app.workspace).load(join(project.base, 'job.yaml'));
      const request = {
        ...definition,
        workspace: app.workspace,
        inputs: {},
        options: { permissions: 'all', ...chosen },
      };
      return follow(startWorkflow(app, request), onEvent);
    },
    resume: (id, chosen = {}) => follow(resumeRun(app.engine, app.gateway.directory, id, chosen, true)),
  };
}
