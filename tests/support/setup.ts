import { spawnSync } from 'node:child_process';
import { expect, onTestFinished } from 'vitest';
import { createApp } from '../../src/app/app.ts';
import { createProject, root } from './project.ts';

/** A project that is cleared away after the test, which fails if the fake server had to refuse an invalid request. */
export async function setUp(options = {}) {
  const project = await createProject(options);
  onTestFinished(async () => {
    await project.dispose();
    expect(project.server.rejected).toEqual([]);
  });
  return project;
}

/** The product in this process, for tests that need its parts. Retries come at once. */
export function appFor(project, patience = {}) {
  return createApp({
    root,
    workspace: project.folder,
    env: project.env,
    patience: { attempts: 3, firstDelayMs: 1, stallMs: 60_000, ...patience },
  });
}

/** Skips a test whose system program is missing, with the reason. In CI that is a failure. */
export function needs(context, program, args = ['--version']) {
  if (spawnSync(program, args, { stdio: 'ignore' }).status === 0) return;
  const reason = `\`${[program, ...args].join(' ')}\` does not work here; install it to run this test`;
  if (process.env.CI) throw new Error(reason);
  context.skip(reason);
}
