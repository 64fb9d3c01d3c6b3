import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';

/** Runs an installed `weft` through a workflow that needs its built-in files and its ripgrep. */
export async function expectToWork(program, project) {
  const steps = [
    { id: 'find', tool: 'search', with: { pattern: 'needle' } },
    { id: 'show', needs: ['find'], run: 'echo {{ steps.find.output }}' },
  ];
  project.write({ 'hay.txt': 'a needle\n', '../find.yaml': { name: 'find', steps } });
  const weft = async (...args) => {
    const { stdout } = await execa(program, [...args, '--json'], {
      cwd: project.folder,
      env: project.env,
      extendEnv: false,
      stdin: 'ignore',
    });
    return JSON.parse(stdout);
  };
  const receipt = await weft('run', join(project.base, 'find.yaml'), '--permissions', 'all');
  expect([receipt.status, receipt.steps[1].output]).toEqual(['done', expect.stringMatching(/hay\.txt[\s\S]*a needle/)]);
  expect((await weft('workflow', 'list')).map(({ name }) => name)).toContain('fix-bug');
}
