import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import * as z from 'zod/mini';
import { createApp } from '../../src/app/app.ts';
import { launchRun } from '../../src/engine/launch.ts';
import type { StepKind } from '../../src/engine/step-kind.ts';
import { optionsFor } from '../../src/session/jobs.ts';
import { parseWorkflow } from '../../src/workflows/validate.ts';
import { createProject, root } from '../../tests/support/project.ts';
import { chain, type Shape } from './shapes.ts';

const pauseKind: StepKind<{ pause: number }> = {
  key: 'pause',
  schema: z.object({ pause: z.number() }),
  prepare: ({ fields }) => ({
    async run() {
      if (fields.pause > 0) await sleep(fields.pause);
      return { status: 'done', output: fields.pause };
    },
  }),
};

/** Runs Node in a home of its own, and gives the number that it prints. */
export async function sampleProcess(
  node: string,
  args: string[],
  input: unknown,
  more: { cwd?: string; env?: object } = {},
): Promise<number> {
  const project = await createProject({ protocol: 'none', env: more.env });
  try {
    const options = {
      cwd: more.cwd ?? project.folder,
      env: project.env,
      extendEnv: false,
      input: JSON.stringify(input),
    };
    return Number((await execa(node, args, options)).stdout);
  } finally {
    await project.dispose();
  }
}

/** The time of one run in a fresh process, which is this benchmark started again. */
export const sampleEngine = (shape: Shape, node = process.execPath): Promise<number> =>
  sampleProcess(node, [process.argv[1], '--sample'], shape);

/** From launch to the end of the run, with its journal on disk. */
async function timeRun(shape: Shape): Promise<number> {
  const { engine, gateway, tools, roles, workspace, settings } = createApp({
    root,
    workspace: process.cwd(),
    env: process.env,
  });
  const kinds = new Map<string, StepKind>([['pause', pauseKind]]);
  const steps = shape.map(({ id, needs, ms }) => ({ id, needs, pause: ms }));
  const { workflow } = parseWorkflow(JSON.stringify({ name: 'bench', steps }), 'bench', { kinds, tools, roles });
  const launch = {
    workflow,
    includes: {},
    source: 'bench',
    workspace,
    inputs: {},
    options: optionsFor({}, settings.read()),
  };
  const start = performance.now();
  const { status } = await (await launchRun({ ...engine, kinds }, gateway.directory, launch)).ended;
  if (status !== 'done') throw new Error(`The run ended as ${status}.`);
  return performance.now() - start;
}

if (process.argv[2] === '--sample') {
  const shape = (await json(process.stdin)) as Shape;
  await timeRun(chain(1));
  console.log(await timeRun(shape));
  process.exit();
}
